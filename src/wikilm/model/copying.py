"""Copying from earlier in the article: a pointer sentinel mixture (Merity et al. 2016).

Each earlier place offers the token that followed it. One softmax over the places and a sentinel, which
stands for "ask the vocabulary's softmax", shares the probability out. This file is the definition;
`training/copy_gradient.py` is its fast twin for a training step on a CPU.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wikilm.model.softmax import MASKED

KEY = 32  # the width of a place's key
MATCHES = 3  # the longest run of equal tokens that earns a bonus
# What the scalars start as: the sharpness, a bonus for each length of run, the slope, the sentinel.
FIRST_SCALARS = (8.0, 1.0, 1.0, 1.0, -0.3, 6.0)
LEAST_CHANCE = 1e-30  # keeps a training loss finite

Memory = dict[str, Tensor]  # "keys" [batch, places, KEY], and the "tokens" read [batch, MATCHES - 1 + places]


class Cues(nn.Linear):
    """From a network's output to what copying needs of each position: its key, then its scalars."""

    def __init__(self, width: int) -> None:
        super().__init__(width, KEY + len(FIRST_SCALARS))
        self.weight.detach()[KEY:] = 0
        self.bias.detach()[KEY:] = torch.tensor(FIRST_SCALARS)


@dataclass(frozen=True)
class CopyGradient:
    """The loss of each target [batch, time], and its gradient."""

    losses: Tensor
    softmax_losses: Tensor  # which is the softmax's share of the target's probability
    queries: Tensor
    scalars: Tensor


@dataclass(frozen=True)
class Recall:
    """Some new positions, and the places that they may copy from: those in memory, then their own."""

    queries: Tensor  # [batch, time, KEY]
    scalars: Tensor  # [batch, time, MATCHES + 2]: the bonuses, the slope, the sentinel
    keys: Tensor  # [batch, places, KEY], without gradient
    tokens: Tensor  # [batch, MATCHES - 1 + places]
    reach: Tensor  # [batch, time]: how many places back the article and the window go

    @classmethod
    def of(cls, cues: Tensor, tokens: Tensor, memory: Memory, window: int, end_id: int) -> "Recall":
        """From cues [time, batch, ...] and the tokens [time, batch] that were read to make them.

        This moves `memory` on, past those tokens.
        """
        units, sharpness, scalars = cues.transpose(0, 1).split([KEY, 1, MATCHES + 2], dim=-1)
        units = normalize(units, dim=-1)
        keys = torch.cat([memory["keys"], units.detach()], dim=1)
        text = torch.cat([memory["tokens"], tokens.T.int()], dim=1)
        memory.update(keys=keys[:, -window:], tokens=text[:, -window - MATCHES + 1 :])

        places = torch.arange(keys.shape[1], device=keys.device)
        starts = (places * (text[:, MATCHES - 1 :] == end_id)).cummax(dim=1).values
        reach = (places - starts)[:, -len(tokens) :].clamp(max=window)
        return cls(units * sharpness, scalars, keys, text, reach)

    def last(self, time: int) -> "Recall":
        return replace(
            self,
            queries=self.queries[:, -time:],
            scalars=self.scalars[:, -time:],
            reach=self.reach[:, -time:],
        )

    @property
    def offered(self) -> Tensor:
        """The token after each place but the newest: [batch, places - 1]."""
        return self.tokens[:, MATCHES:]

    def runs(self) -> Iterator[Tensor]:
        """Whether the last token is the same at a place as here; then the last two, and so on.

        Each is [batch, time, places - 1], and false for the places that are not open to a position.
        """
        time, places = self.queries.shape[1], self.keys.shape[1]
        run = self._open
        for length in range(1, MATCHES + 1):
            tokens = self.tokens[:, MATCHES - length :][:, :places]
            run = run & (tokens[:, -time:, None] == tokens[:, None, :-1])
            yield run

    @cached_property
    def _distances(self) -> Tensor:
        numbers = torch.arange(self.keys.shape[1], dtype=torch.int32, device=self.keys.device)
        return numbers[-self.queries.shape[1] :, None] - numbers[:-1]

    @cached_property
    def _open(self) -> Tensor:
        return (self._distances >= 1) & (self._distances <= self.reach[..., None].int())

    def shares(self) -> tuple[Tensor, Tensor]:
        """The probability of each place [batch, time, places - 1], and of the sentinel [batch, time].

        A place scores by its key, by the log of its distance, and by its run of equal tokens.
        """
        *bonuses, slope, sentinel = self.scalars.split(1, dim=-1)
        scores = self.queries @ self.keys[:, :-1].mT
        scores.addcmul_(slope, self._distances.clamp(min=1).to(scores.dtype).log_())
        for bonus, run in zip(bonuses, self.runs(), strict=True):
            scores.addcmul_(bonus, run.to(scores.dtype))
        shares = torch.cat([scores.masked_fill_(~self._open, MASKED), sentinel], dim=-1).softmax(dim=-1)
        return shares[..., :-1], shares[..., -1]

    def chances(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """For targets [batch, time]: the probability that each is copied, and the sentinel's."""
        places, sentinel = self.shares()
        return (places * (self.offered[:, None] == targets[..., None].int())).sum(dim=-1), sentinel

    def gradient(self, targets: Tensor, softmax_losses: Tensor) -> CopyGradient:
        leaves = [tensor.detach().requires_grad_() for tensor in (softmax_losses, self.queries, self.scalars)]
        copied, sentinel = replace(self, queries=leaves[1], scalars=leaves[2]).chances(targets)
        losses = -(copied + sentinel * (-leaves[0]).exp() + LEAST_CHANCE).log()
        return CopyGradient(losses.detach(), *torch.autograd.grad(losses.sum(), leaves))

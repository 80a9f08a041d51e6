"""Copying from earlier in the article: a pointer sentinel mixture (Merity et al. 2016).

Each earlier position offers the token that followed it. One softmax shares the probability between the
positions and a sentinel, which stands for the softmax over the vocabulary. This file is the definition;
`training/kernels.py` is its fast twin for a training step on a CPU.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

KEY = 32  # the width of a position's key
MATCHES = 3  # the longest run of equal tokens that earns a bonus
# What the scalars start as: the sharpness, a bonus for each length of run, the slope, the sentinel.
INITIAL_SCALARS = (8.0, 1.0, 1.0, 1.0, -0.3, 6.0)
QUIET_SCALARS = (2.0, 1.0, 1.0, 1.0, -1.0, 9.0)  # these copy about 1% of the probability, even in a long text
MASKED = -1e9  # a logit that takes no part, and unlike -inf makes no NaN

# "keys" [batch, positions, KEY], and the "tokens" read [batch, MATCHES - 1 + positions]
Memory = dict[str, Tensor]


class PointerProjection(nn.Linear):
    """From a network's output to what copying needs of each position: its key, then its scalars."""

    def __init__(self, width: int) -> None:
        super().__init__(width, KEY + len(INITIAL_SCALARS))
        self.weight.detach()[KEY:] = 0
        self.bias.detach()[KEY:] = torch.tensor(INITIAL_SCALARS)


@dataclass(frozen=True)
class PointerAttention:
    """The attention of some new tokens over the positions in memory, and then over their own."""

    queries: Tensor  # [batch, time, KEY]
    scalars: Tensor  # [batch, time, MATCHES + 2]: the bonuses, the slope, the sentinel
    keys: Tensor  # [batch, positions, KEY], without gradient
    tokens: Tensor  # [batch, MATCHES - 1 + positions]
    reach: Tensor  # [batch, time]: how many positions back the article and the window go
    now: Tensor  # [time]: the position of each query

    @classmethod
    def of(
        cls, projections: Tensor, tokens: Tensor, memory: Memory, window: int, end_id: int
    ) -> "PointerAttention":
        """From projections [time, batch, ...] and the tokens [time, batch] that were read to make them.

        This appends those tokens to `memory`.
        """
        units, sharpness, scalars = projections.transpose(0, 1).split([KEY, 1, MATCHES + 2], dim=-1)
        units = normalize(units, dim=-1)
        keys = torch.cat([memory["keys"], units.detach().to(memory["keys"].dtype)], dim=1)
        text = torch.cat([memory["tokens"], tokens.T.int()], dim=1)
        memory.update(keys=keys[:, -window:], tokens=text[:, -window - MATCHES + 1 :])

        positions = torch.arange(keys.shape[1], device=keys.device)
        starts = (positions * (text[:, MATCHES - 1 :] == end_id)).cummax(dim=1).values
        reach = (positions - starts)[:, -len(tokens) :].clamp(max=window)
        return cls(units * sharpness, scalars, keys, text, reach, positions[-len(tokens) :])

    def select(self, lanes: Tensor, times: Tensor) -> "PointerAttention":
        """These times of these lanes of the batch."""
        queries, scalars, reach = (
            each[lanes[:, None], times] for each in (self.queries, self.scalars, self.reach)
        )
        return PointerAttention(
            queries, scalars, self.keys[lanes], self.tokens[lanes], reach, self.now[times]
        )

    @property
    def offered(self) -> Tensor:
        """The token after each position but the newest: [batch, positions - 1]."""
        return self.tokens[:, MATCHES:]

    def runs(self) -> Iterator[Tensor]:
        """Whether the last token is the same at a position as here; then the last two, and so on.

        Each is [batch, time, positions - 1], and false outside the article and the window.
        """
        run, positions = self._visible, self.keys.shape[1]
        for length in range(1, MATCHES + 1):
            tokens = self.tokens[:, MATCHES - length :][:, :positions]
            run = run & (tokens[:, self.now, None] == tokens[:, None, :-1])
            yield run

    @cached_property
    def _distances(self) -> Tensor:
        earlier = torch.arange(self.keys.shape[1] - 1, dtype=torch.int32, device=self.keys.device)
        return self.now[:, None].int() - earlier

    @cached_property
    def _visible(self) -> Tensor:
        return (self._distances >= 1) & (self._distances <= self.reach[..., None].int())

    def probabilities(self) -> tuple[Tensor, Tensor]:
        """The probability of each position [batch, time, positions - 1], and of the sentinel [batch, time].

        A position scores by its key, by the log of its distance, and by its run of equal tokens.
        """
        *bonuses, slope, sentinel = self.scalars.split(1, dim=-1)
        scores = self.queries @ self.keys[:, :-1].mT
        scores.addcmul_(slope, self._distances.clamp(min=1).to(scores.dtype).log_())
        for bonus, run in zip(bonuses, self.runs(), strict=True):
            scores.addcmul_(bonus, run.to(scores.dtype))
        weights = torch.cat([scores.masked_fill_(~self._visible, MASKED), sentinel], dim=-1).softmax(dim=-1)
        return weights[..., :-1], weights[..., -1]

    def target_probabilities(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """For targets [batch, time]: the probability that each is copied, and the sentinel's."""
        weights, sentinel = self.probabilities()
        return (weights * (self.offered[:, None] == targets[..., None].int())).sum(dim=-1), sentinel

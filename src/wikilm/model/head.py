"""The output head: from a network's outputs to the exact distribution of the next token."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import KEY, MATCHES, Memory, PointerAttention


@dataclass(frozen=True)
class Head:
    """A softmax whose logits are `features @ table.T + bias`, mixed with what is copied.

    A network's output is the features and then the pointer's projections. The caller keeps the head's
    memory of the article, and each method appends to it.
    """

    table: Tensor  # [words, embedding]
    bias: Tensor  # [words]
    window: int = 0  # of tokens to copy from
    end_id: int = 0

    def new_memory(self, batch: int = 1, positions: int = 0) -> Memory:
        """It grows to the window. Training needs fixed shapes, so it starts with blank `positions`."""
        if not self.window:
            return {}
        tokens = self.table.new_full([batch, MATCHES - 1 + positions], self.end_id, dtype=torch.int32)
        return {"keys": self.table.new_zeros(batch, positions, KEY), "tokens": tokens}

    def features(self, outputs: Tensor) -> Tensor:
        return outputs[..., : self.table.shape[1]]

    def attention(self, outputs: Tensor, tokens: Tensor, memory: Memory) -> PointerAttention:
        projections = outputs[..., self.table.shape[1] :]
        return PointerAttention.of(projections, tokens, memory, self.window, self.end_id)

    def log_softmax(self, features: Tensor) -> Tensor:
        """[n, words], from features [n, embedding]."""
        if features.is_cpu and torch.backends.mkldnn.is_available():  # on AMD, twice as fast as addmm
            logits = torch.ops.mkldnn._linear_pointwise(features, self.table, self.bias, "none", [], "")
        else:
            logits = torch.addmm(self.bias, features, self.table.T)
        return torch.log_softmax(logits, dim=1, out=logits)


class Prediction:
    """What the network expects after each of n tokens, in parts.

    The last of the positions is the last token that was read. Without a copy head there are none.
    """

    def __init__(
        self, softmax: Tensor, attention: PointerAttention | None, times: Tensor, lanes: Tensor
    ) -> None:
        self.softmax = softmax  # [n, words]: log probabilities
        self.sentinel = softmax.new_ones(len(softmax))  # [n]: the softmax's weight
        self.pointers = softmax[:, :0]  # [n, positions]: the probability of copying from each position
        self.offered = self.pointers.long()  # [n, positions]: the token that each one offers
        self._attention = attention
        if attention:
            (times, time_rows), (lanes, lane_rows) = (
                each.unique(return_inverse=True) for each in (times, lanes)
            )
            self._attention, self._rows = attention.select(lanes, times), (lane_rows, time_rows)
            self.pointers, self.sentinel = (part[self._rows] for part in self._attention.probabilities())
            self.offered = self._attention.offered.long()[lane_rows]

    @property
    def matches(self) -> Tensor:
        """[n, positions]: how many of the last tokens, up to MATCHES, were the same at each position."""
        if not self._attention:
            return self.offered
        return torch.stack([run[self._rows] for run in self._attention.runs()]).sum(dim=0)

    def by_word(self, values: Tensor) -> Tensor:
        """Sum values [n, positions] by the token that each position offers, into [n, words]."""
        return torch.zeros_like(self.softmax).scatter_add_(1, self.offered, values.to(self.softmax.dtype))

    def mixed(self, copied: Tensor) -> Tensor:
        """The log probabilities [n, words], given the probability of copying each word that is on offer."""
        logs = self.softmax + self.sentinel[:, None].log()
        both = torch.logaddexp(logs.gather(1, self.offered), copied.gather(1, self.offered).log())
        return logs.scatter_(1, self.offered, both)

    @cached_property
    def log_probabilities(self) -> Tensor:
        """[n, words]"""
        return self.mixed(self.by_word(self.pointers))

    def losses(self, targets: Tensor) -> np.ndarray:
        """The loss of one target after each token, in nats."""
        copied = (self.pointers * (self.offered == targets[:, None])).sum(dim=1)
        parts = torch.stack([self.softmax.gather(1, targets[:, None])[:, 0], self.sentinel, copied])
        softmax, sentinel, copied = parts.cpu().double()  # MPS has no doubles
        return -torch.logaddexp(softmax + sentinel.log(), copied.log()).numpy()

"""The training loss: a sampled softmax, mixed with what the copy head offers.

Each target competes with a few words that the whole batch shares. When those are the whole vocabulary it is
the exact softmax, so one function serves both.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from wikilm.model.copying import MASKED, Memory, PointerAttention
from wikilm.model.head import Head

FLATTENING = 0.9  # words are drawn by their count to this power
CERTAIN = 1 << 32  # a chance of one, in fixed point: MPS has no doubles, and floats are too coarse
LEAST_PROBABILITY = 1e-30  # keeps the loss finite
# Training adds this much of the softmax's own loss to the mixture's. It would otherwise learn too little
# of the words that are mostly copied.
SOFTMAX_WEIGHT = 0.5

Softmax = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]


class Negatives:
    """Draws distinct words, frequent ones always and rare ones by turns.

    This is systematic sampling: each word owns a stretch of a line as long as its chance, and a draw takes
    the words at evenly spaced points. Unlike independent draws, that wastes no draw on a second "the".
    """

    def __init__(self, counts: np.ndarray, number: int, device: torch.device) -> None:
        number = min(number, len(counts))
        lengths = np.maximum(_chances(counts, number) * CERTAIN, 1).astype(np.int64)
        self.log_chances = torch.from_numpy(np.log(lengths / CERTAIN)).float().to(device)  # [words]
        self.ids = torch.zeros(number, dtype=torch.int64, device=device)  # the last draw, ascending
        self._ends = torch.from_numpy(lengths.cumsum()).to(device)
        self._points = torch.arange(number, device=device) * CERTAIN
        self._largest_offset = min(int(lengths.sum()) - (number - 1) * CERTAIN, CERTAIN)

    def draw(self, position: float) -> None:
        """Draw with the first point at a position in [0, 1)."""
        points = self._points + int(position * self._largest_offset)
        self.ids.copy_(torch.searchsorted(self._ends, points, right=True))


def _chances(counts: np.ndarray, number: int) -> np.ndarray:
    """Chances that sum to `number` and follow the flattened counts, as far as none passes one."""
    weights = (counts + 0.5) ** FLATTENING
    certain = np.zeros(len(counts), dtype=bool)
    while not certain.all():
        chances = weights * (number - certain.sum()) / weights[~certain].sum()
        if (chances[~certain] < 1).all():
            return np.where(certain, 1.0, chances)
        certain |= chances >= 1
    return np.ones(len(counts))


@dataclass(frozen=True)
class Words:
    """Some rows of the output layer."""

    ids: Tensor  # [n]
    vectors: Tensor  # [n, embedding]
    biases: Tensor  # [n], less the log of each word's chance to be drawn, which undoes the draw's bias

    @classmethod
    def of(cls, head: Head, ids: Tensor, log_chances: Tensor | None) -> "Words":
        biases = head.bias.index_select(0, ids)
        if log_chances is not None:
            biases -= log_chances.index_select(0, ids)
        return cls(ids, head.table.index_select(0, ids), biases)


@dataclass(frozen=True)
class Gradients:
    features: Tensor
    target_vectors: Tensor
    target_biases: Tensor
    negative_vectors: Tensor
    negative_biases: Tensor


def torch_softmax(logits: Tensor, biases: Tensor, skipped: Tensor) -> tuple[Tensor, Tensor]:
    """The softmax of each row of `logits + biases`, and the log of its denominator.

    Each row leaves out the column that `skipped` names, unless that is -1.
    """
    exact = logits.to(biases.dtype).add_(biases)
    exact.scatter_add_(1, skipped.clamp(min=0)[:, None], (skipped >= 0)[:, None].to(exact.dtype) * MASKED)
    shares = exact.softmax(dim=1)
    return shares.to(logits.dtype), exact.amax(dim=1) - shares.amax(dim=1).log()


class SampledSoftmax:
    """Cross-entropy of features [n, embedding], with its gradient worked out by hand.

    Autograd would pass over the [n, negatives] matrix several times more, and keep copies of it.
    """

    def __init__(
        self,
        features: Tensor,
        targets: Words,
        negatives: Words,
        dtype: torch.dtype,
        softmax: Softmax = torch_softmax,
    ) -> None:
        self._features, self._targets = features, targets.vectors
        self._negatives = negatives.vectors.to(dtype)
        # A target that was drawn too must not compete with itself.
        index = torch.searchsorted(negatives.ids, targets.ids).clamp_(max=len(negatives.ids) - 1)
        own = index.where(negatives.ids[index] == targets.ids, -1)
        self._shares, log_mass = softmax(features.to(dtype) @ self._negatives.T, negatives.biases, own)
        self._log_odds = log_mass - (features * targets.vectors).sum(dim=1) - targets.biases  # of a miss
        self.losses = softplus(self._log_odds)  # [n]

    def gradients(self, weights: Tensor) -> Gradients:
        """The gradient of `(losses * weights).sum()`."""
        miss = (self._log_odds.sigmoid() * weights)[:, None]
        pull = self._features * miss
        expected = (self._shares @ self._negatives).to(pull.dtype)
        # One product gives both gradients of the negatives. Tensor cores want a width in steps of eight.
        both = torch.cat([pull, miss.expand(-1, 8)], dim=1).to(self._shares.dtype)
        of_negatives = (self._shares.T @ both).to(pull.dtype)
        return Gradients(
            features=expected.sub_(self._targets).mul_(miss),
            negative_vectors=of_negatives[:, :-8],
            negative_biases=of_negatives[:, -1],
            target_vectors=pull.neg_(),
            target_biases=-miss[:, 0],
        )


@dataclass(frozen=True)
class CopyGradient:
    """The loss of each target [batch, time], and its gradient."""

    losses: Tensor
    softmax_losses: Tensor  # which is the softmax's share of the target's probability
    queries: Tensor
    scalars: Tensor


def torch_copy_gradient(attention: PointerAttention, targets: Tensor, softmax_losses: Tensor) -> CopyGradient:
    leaves = [
        each.detach().requires_grad_() for each in (softmax_losses, attention.queries, attention.scalars)
    ]
    copied, sentinel = replace(attention, queries=leaves[1], scalars=leaves[2]).target_probabilities(targets)
    losses = -(copied + sentinel * (-leaves[0]).exp() + LEAST_PROBABILITY).log()
    return CopyGradient(losses.detach(), *torch.autograd.grad(losses.sum(), leaves))


class LossKernels(NamedTuple):
    """The parts of the loss that have a compiled twin for a CPU."""

    softmax: Softmax = torch_softmax
    copy_gradient: Callable[[PointerAttention, Tensor, Tensor], CopyGradient] = torch_copy_gradient


class TrainingLoss:
    """The head's loss with a sampled softmax, for outputs [time, batch, width] that carry no gradient."""

    def __init__(
        self,
        head: Head,
        outputs: Tensor,
        ids: Tensor,  # [time + 1, batch]
        drawn: Negatives,
        memory: Memory,
        dtype: torch.dtype,
        kernels: LossKernels,
    ) -> None:
        # A mixture needs the softmax's true probability, and so the targets' own logits.
        targets = Words.of(head, ids[1:].flatten(), None if head.window else drawn.log_chances)
        negatives = Words.of(head, drawn.ids, drawn.log_chances)
        self._softmax = SampledSoftmax(
            head.features(outputs).flatten(0, 1), targets, negatives, dtype, kernels.softmax
        )
        self.losses, self._copying = self._softmax.losses, None  # [time * batch]
        if head.window:
            projections = outputs[..., head.table.shape[1] :].detach().requires_grad_()
            attention = PointerAttention.of(projections, ids[:-1], memory, head.window, head.end_id)
            mixed = kernels.copy_gradient(attention, ids[1:].T, self.losses.view_as(ids[1:]).T)
            # The keys carry no gradient, so each position's projections bear on its own loss alone.
            parts = [attention.queries, attention.scalars], projections, [mixed.queries, mixed.scalars]
            self._copying = mixed.softmax_losses.T.flatten(), torch.autograd.grad(*parts)[0].flatten(0, 1)
            self.losses = mixed.losses.T.flatten()

    def gradients(self, weights: Tensor) -> Gradients:
        """The gradient of what training minimises, so weighted; `features` covers the whole outputs."""
        if self._copying is None:
            return self._softmax.gradients(weights)
        softmax_shares, of_projections = self._copying
        found = self._softmax.gradients(weights * (softmax_shares + SOFTMAX_WEIGHT))
        return replace(found, features=torch.cat([found.features, of_projections * weights[:, None]], dim=1))

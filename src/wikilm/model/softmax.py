"""The sampled softmax, for training: over each target and a few words that the whole batch shares.

When those few are the whole vocabulary it is the exact softmax, so one function serves both.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

FLATTENING = 0.9  # words are drawn by their count to this power
CERTAIN = 1 << 32  # a chance of one, in fixed point: MPS has no doubles, and floats are too coarse
MASKED = -1e9  # a logit that takes no part, and unlike -inf makes no NaN


class Negatives:
    """Draws distinct words, frequent ones always and rare ones by turns.

    This is systematic sampling: each word owns a stretch of a line as long as its chance, and a draw takes
    the words at evenly spaced points. Unlike independent draws, that wastes no place on a second "the".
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


@dataclass(frozen=True)
class Gradients:
    features: Tensor
    target_vectors: Tensor
    target_biases: Tensor
    negative_vectors: Tensor
    negative_biases: Tensor


class SampledSoftmax:
    """Cross-entropy of features [n, embedding], with its gradient worked out by hand.

    Autograd would pass over the [n, negatives] matrix several times more, and keep copies of it.
    """

    def __init__(self, features: Tensor, targets: Words, negatives: Words, dtype: torch.dtype) -> None:
        self._features, self._targets = features, targets.vectors
        self._negatives = negatives.vectors.to(dtype)
        logits = (features.to(dtype) @ self._negatives.T).to(features.dtype).add_(negatives.biases)
        # A target that was drawn too must not compete with itself.
        place = torch.searchsorted(negatives.ids, targets.ids).clamp_(max=len(negatives.ids) - 1)
        drawn = negatives.ids[place] == targets.ids
        logits.scatter_add_(1, place[:, None], drawn[:, None].to(logits.dtype) * MASKED)

        self._shares = logits.softmax(dim=1)  # of the negatives among themselves
        log_mass = logits.amax(dim=1) - self._shares.amax(dim=1).log()
        self._log_odds = log_mass - (features * targets.vectors).sum(dim=1) - targets.biases  # of a miss
        self.losses = softplus(self._log_odds)  # [n]

    def gradients(self, weights: Tensor) -> Gradients:
        """The gradient of `(losses * weights).sum()`."""
        miss = (self._log_odds.sigmoid() * weights)[:, None]
        pull = self._features * miss
        shares = self._shares.to(self._negatives.dtype)
        expected = (shares @ self._negatives).to(pull.dtype)
        return Gradients(
            features=expected.sub_(self._targets).mul_(miss),
            negative_vectors=(shares.T @ pull.to(shares.dtype)).to(pull.dtype),
            negative_biases=(miss.T @ self._shares)[0],
            target_vectors=pull.neg_(),
            target_biases=-miss[:, 0],
        )

"""A neural cache (Grave et al. 2017): words seen earlier in the article, in similar states, are likelier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wikilm.model.scoring import Window

SHARPNESSES = (3.0, 4.5, 6.5, 9.0, 12.0, 16.0)
WEIGHTS = (0.0, 0.02, 0.05, 0.08, 0.11, 0.14, 0.18, 0.22, 0.27, 0.33, 0.4, 0.5)
LEAST_GAIN = 0.01  # nats a token; tuning finds a little by luck alone


@dataclass(frozen=True)
class Setting:
    sharpness: float  # multiplies the cosine between two states
    weight: float  # the cache's share of the probability


class Cache:
    """Sums the loss of the model mixed with the cache, under every pair of the given settings at once."""

    def __init__(
        self, states: int, sharpnesses: Sequence[float] = SHARPNESSES, weights: Sequence[float] = WEIGHTS
    ) -> None:
        self._states, self._sharpnesses, self._weights = states, sharpnesses, weights
        self._recent: dict[int, tuple[Tensor, Tensor]] = {}
        self._losses = np.zeros((len(sharpnesses), len(weights)))
        self._to_beat = 0.0

    def forget(self) -> None:
        """Start a new batch of articles."""
        self._recent.clear()

    def add(self, window: Window) -> None:
        queries, targets = torch.nn.functional.normalize(window.features, dim=1), window.targets
        old_keys, old_words = self._recent.get(window.article, (queries[:0], targets[:0]))
        keys, words = torch.cat([old_keys, queries]), torch.cat([old_words, targets])
        self._recent[window.article] = keys[-self._states :], words[-self._states :]

        positions = torch.arange(len(keys), device=keys.device)
        age = positions[len(old_keys) :, None] - positions  # [queries, keys]
        similarity = (queries @ keys.T).masked_fill_((age < 1) | (age > self._states), -torch.inf)
        hits = (targets[:, None] == words).float()

        self._to_beat += float((window.losses.mixture - LEAST_GAIN).sum())
        model, weights = np.exp(-window.losses.mixture), np.array(self._weights)[:, None]
        for losses, sharpness in zip(self._losses, self._sharpnesses, strict=True):
            recalled = (similarity * sharpness).softmax(dim=1).mul_(hits).sum(dim=1).cpu().double().numpy()
            if not len(old_keys):  # an article's first word has nothing to recall
                recalled[0] = model[0]
            losses -= np.log((1 - weights) * model + weights * recalled).sum(axis=1)

    @property
    def loss(self) -> float:
        """The summed loss under the best setting."""
        return float(self._losses.min())

    @property
    def best(self) -> Setting | None:
        """None if the cache does not help, as it seldom does a model that copies."""
        if self.loss >= self._to_beat:
            return None
        row, column = divmod(int(self._losses.argmin()), len(self._weights))
        return Setting(self._sharpnesses[row], self._weights[column])

"""Writing text one word at a time, with the network's state carried along."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wikilm.corpus.words.vocabulary import UNKNOWN_ID
from wikilm.errors import WikilmError
from wikilm.model.head import Prediction
from wikilm.model.mixture import Model
from wikilm.model.scoring import WINDOW, Reader

# Left alone, a model that copies falls into loops, and takes up its own inventions until it has lost the
# subject. These steer it, and scores are not touched by them.
TYPED_WEIGHT = 20.0  # of a token that a person gave, against one that the model wrote
REPEAT_COST = 1.0  # in nats, for each time that a token has already followed the last three


@dataclass(frozen=True)
class Sampling:
    """How the next word is drawn."""

    temperature: float = 1.0  # 0 always takes the likeliest word
    top_k: int | None = None  # draw among this many of the likeliest words
    top_p: float | None = None  # draw among the fewest words that hold this share of the probability
    seed: int = 0
    allow_unknown: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.temperature < math.inf:
            raise WikilmError(f"temperature is {self.temperature}; give a finite number from 0 up")
        if self.top_k is not None and self.top_k < 1:
            raise WikilmError(f"top_k is {self.top_k}; give a whole number from 1 up")
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise WikilmError(f"top_p is {self.top_p}; give a number above 0 and at most 1")
        if self.seed < 0:
            raise WikilmError(f"seed is {self.seed}; give a whole number from 0 up")

    def probabilities(self, logits: np.ndarray, unknown: Sequence[int] = (UNKNOWN_ID,)) -> np.ndarray:
        logits = logits.astype(np.float64)
        if not self.allow_unknown:
            logits[list(unknown)] = -np.inf
        if self.temperature == 0:
            return (np.arange(len(logits)) == logits.argmax()).astype(np.float64)
        weights = np.exp((logits - logits.max()) / self.temperature)
        if self.top_k or self.top_p:
            ranked = np.argsort(-logits, kind="stable")
            mass = weights[ranked[: self.top_k]].cumsum()
            kept = np.searchsorted(mass, (self.top_p or 1) * mass[-1]) + 1
            weights[ranked[kept:]] = 0
        return weights / weights.sum()


class Writer:
    """One growing text, which a person and the network may add to in turn."""

    def __init__(self, model: Model, sampling: Sampling) -> None:
        network, vocabulary = model.network, model.vocabulary
        self._network, self._vocabulary, self._sampling = network, vocabulary, sampling
        self._random = np.random.default_rng(sampling.seed)
        self._detokenizer = vocabulary.detokenizer()
        self._reader = Reader(model)
        self._unread = [vocabulary.end_id]
        self._weights = torch.ones(1, device=network.device)  # of the tokens that may be copied, read or not

    def read(self, text: str) -> None:
        self._add(self._vocabulary.ids_of(text), TYPED_WEIGHT)
        self._detokenizer.typed(text)

    def write(self, words: int) -> Iterator[str]:
        """Yield the text that each of the next `words` tokens adds, spaces included."""
        if words < 0:
            raise WikilmError(f"words is {words}; give a whole number from 0 up")
        for _ in range(words):
            probabilities = self._sampling.probabilities(self._next_logits(), self._vocabulary.unwritable_ids)
            word = int(self._random.choice(len(probabilities), p=probabilities))
            self._add([word], 1.0)
            yield self._detokenizer.add(word)

    def _add(self, ids: list[int], weight: float) -> None:
        self._unread += ids
        self._weights = torch.cat([self._weights, self._weights.new_full([len(ids)], weight)])

    def _next_logits(self) -> np.ndarray:
        for tokens in torch.tensor(self._unread).split(WINDOW):
            reading = self._reader.read(tokens[:, None])
        logits = steered(reading.predict(torch.tensor([len(tokens) - 1])), self._weights)[0]
        self._unread, self._weights = [], self._weights[-self._network.config.copy_window - 1 :]
        return logits.cpu().numpy()


def steered(prediction: Prediction, weights: Tensor) -> Tensor:
    """Log probabilities [1, words] that copy neither the last token nor one that followed the last two.

    Each token read has a weight. The weights share out what is copied, and do not add to it.
    """
    pointers, matches = prediction.pointers, prediction.matches
    weighted = pointers * weights[len(weights) - pointers.shape[1] :]
    weighted *= pointers.sum(dim=1, keepdim=True) / weighted.sum(dim=1, keepdim=True).clamp_(min=1e-30)
    copied = prediction.by_word(weighted).masked_fill_(prediction.by_word(matches >= 2) > 0, 0)
    copied.scatter_(1, prediction.offered[:, -1:], 0)
    return (prediction.mixed(copied) - REPEAT_COST * prediction.by_word(matches >= 3)).log_softmax(dim=1)

"""What it costs to spell a word that the model does not know."""

from collections.abc import Iterable, Sequence

import numpy as np

EDGE = b"\xff"  # marks a word's two ends; UTF-8 never uses this byte


class Spelling:
    """A trigram model of the bytes in words, smoothed by Witten and Bell's rule."""

    def __init__(self, batches_of_words: Iterable[Sequence[str]]) -> None:
        trigrams = np.zeros((256, 256, 256), dtype=np.uint32)
        for words in batches_of_words:
            np.add.at(trigrams, _trigrams(words), np.uint32(1))
        self._orders = [
            (counts, counts.sum(axis=-1), np.count_nonzero(counts, axis=-1))
            for counts in (trigrams.sum(axis=(0, 1)), trigrams.sum(axis=0), trigrams)
        ]

    def loss(self, words: Sequence[str]) -> float:
        """The nats that spelling all of these takes, the end of each included."""
        return float(-self._log_probabilities(_trigrams(words)).sum())

    def following(self, start: bytes) -> np.ndarray:
        """The log probability of each byte after the start of a word. That of EDGE is for its end."""
        before_last, last = (EDGE * 2 + start)[-2:]
        return self._log_probabilities((np.full(256, before_last), np.full(256, last), np.arange(256)))

    def _log_probabilities(self, columns: tuple[np.ndarray, ...]) -> np.ndarray:
        probability = np.full(len(columns[0]), 1 / 256)
        for order, (counts, totals, kinds) in enumerate(self._orders, 1):
            gram, context = columns[-order:], columns[-order:-1]
            novelty = np.maximum(kinds[context], 1)
            probability = (counts[gram] + novelty * probability) / (totals[context] + novelty)
        return np.log(probability)


def _trigrams(words: Sequence[str]) -> tuple[np.ndarray, ...]:
    """For each byte and each end of a word: the two symbols before it, and itself."""
    symbols = np.frombuffer(EDGE * 2 + b"".join(word.encode() + EDGE for word in words), dtype=np.uint8)
    before_last, last, current = symbols[:-2], symbols[1:-1], symbols[2:]
    return np.where(last == ord(EDGE), last, before_last), last, current

"""The stored n-gram model: interpolated modified Kneser-Ney, in one file that is mapped and not loaded.

A word's probability is its discounted share of the context's count, plus the context's backoff weight times
its probability after the next shorter context. The weight is what the discounts and the pruned n-grams leave.
"""

import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from wikilm.errors import WikilmError
from wikilm.formats.checksums import manifest_fields
from wikilm.formats.files import MANIFEST, damaged, link, read_manifest
from wikilm.ngrams.trie import CHILD_START, COUNT, NGRAM_START, TOKEN, TOTAL, UNITS, WORD, Level

FORMAT, VERSION = "counts", 1
DATA = "table.bin"


class Found(NamedTuple):
    """What the table holds of some n-grams. Column k is for the context of k tokens."""

    probabilities: np.ndarray  # [n]: of the last token, after the others
    backoffs: np.ndarray  # [n, length]: 1 where the context is not stored
    counts: np.ndarray  # [n, length]: 0 where the n-gram is not stored, and for k = 0


class NgramTable:
    @classmethod
    def open(cls, folder: Path) -> "NgramTable | None":
        """None if counting was switched off."""
        manifest = read_manifest(folder, FORMAT, VERSION)
        return None if manifest.get("order") == 0 else cls(folder, manifest)

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder.absolute()
        if not (path := folder / DATA).is_file():
            raise WikilmError(f"{path} is missing; run `dvc repro` to make it, or copy it again")
        try:
            with manifest_fields(folder):
                self.order, self.words, self.end_id = (
                    int(manifest[key]) for key in ("order", "words", "end_id")
                )
                self.key: str = manifest["key"]  # equal for equal tables
                self.vocabulary_key: str = manifest["vocabulary"]
                self.ngrams: list[int] = manifest["ngrams"]  # how many are stored at each level
                self.counts_of_counts = np.array(manifest["counts_of_counts"], np.int64).reshape(
                    self.order, 4
                )
                self._columns = np.array(manifest["columns"], np.int64).reshape(self.order, COUNT + 1)
                self._checksum = manifest["checksum"]
            self._mapped = np.memmap(path, "<i8", "r")
        except (ValueError, OverflowError) as error:
            raise damaged(folder, error) from error
        if not 0 <= self.end_id < self.words <= 64 * len(self._mapped) or len(self._mapped) < 2:
            raise damaged(folder, f"{DATA} does not fit {MANIFEST}")
        self.discounts = discounts_of(self.counts_of_counts)

    def __reduce__(self) -> tuple[Any, ...]:
        return NgramTable.open, (self.folder,)

    def save(self, folder: Path) -> None:
        """Hard-link the files into another folder, or copy them where that cannot be done."""
        for name in (DATA, MANIFEST):
            link(self.folder / name, folder / name)

    @cached_property
    def unigram(self) -> np.ndarray:
        """Each word's probability with no context, as float32. None is zero."""
        counts = self.unigram_counts()
        shares = (counts - self.discounts[0, np.minimum(counts, 3)] / UNITS) / max(counts.sum(), 1)
        return (shares + (1 - shares.sum()) / self.words).astype(np.float32)

    def look_up(self, ngrams: np.ndarray) -> Found:
        """Look up ids [n, length], of `order` tokens at most. The end token hides what stands before it."""
        ngrams = self._checked(ngrams, range(1, self.order + 1))
        found = Found(np.empty(len(ngrams)), np.ones(ngrams.shape), np.zeros(ngrams.shape, np.int64))
        _kernels().look_up(*self._model, ngrams, *found)
        return found

    def article_probabilities(self, ids: np.ndarray) -> np.ndarray:
        """The probability of each token of an article, or of several that each end in the end token."""
        padded = np.concatenate([np.full(self.order - 1, self.end_id), ids])
        return self.look_up(np.lib.stride_tricks.sliding_window_view(padded, self.order)).probabilities

    def predict(self, contexts: np.ndarray, boosts: np.ndarray | None = None) -> np.ndarray:
        """The whole distribution after each of the contexts [n, order - 1], as a product over their lengths.

        Into the zeros of `boosts` [n, order - 1, words] goes the log of the factor by which a context raises
        each word that has followed it. The result [n, order - 1, 3] is each context's total count, number of
        stored words and backoff weight. So log p = log unigram + sum(log backoff) + sum(boosts).
        """
        contexts = self._checked(contexts, range(self.order - 1, self.order))
        if boosts is None:
            boosts = np.empty((0, 0, 0), np.float32)
        elif boosts.shape != (*contexts.shape, self.words):
            raise ValueError(f"boosts has the shape {boosts.shape}")
        statistics = np.full((*contexts.shape, 3), (0, 0, 1), np.float32)
        _kernels().predict(*self._model, contexts, boosts, statistics)
        return statistics

    def levels(self, k: int, start: int, stop: int) -> Iterator[Level]:
        """A range of the contexts of level 1 or 2, and then their descendants, level by level."""
        start, stop = (min(number, self.contexts(k)) for number in (start, stop))
        parents = np.zeros(stop - start, np.int64)
        if k == 2:
            parents = self._read(2, CHILD_START, 1, self.words + 1).searchsorted(
                np.arange(start, stop), "right"
            )
        while True:
            contexts, first, last = self._owners(k, NGRAM_START, start, stop)
            tokens, totals = (self._read(k, column, start, stop) for column in (TOKEN, TOTAL))
            words, counts = (self._read(k, column, first, last) for column in (WORD, COUNT))
            yield Level(parents, tokens, totals, contexts, words, counts)
            if (k := k + 1) == self.order:
                return
            parents, start, stop = self._owners(k, CHILD_START, start, stop)

    def contexts(self, k: int) -> int:
        """How many level 1 or 2 has."""
        return self.words if k == 1 else self.position(self.words << 32)

    def position(self, key: int) -> int:
        """The number of contexts in level 2 that sort before the one with these `paired` tokens."""
        nearest, farthest = divmod(key, 1 << 32)
        start, stop = self._read(2, CHILD_START, min(nearest, self.words), min(nearest, self.words) + 2)
        tokens = self._read(2, TOKEN, start, stop if nearest < self.words else start)
        return int(start + tokens.searchsorted(farthest))

    def unigram_counts(self) -> np.ndarray:
        return self._read(0, COUNT, 0, self.words)

    def _owners(self, k: int, column: int, start: int, stop: int) -> tuple[np.ndarray, int, int]:
        """The range that a column of starts gives to some contexts, and which of them owns each entry."""
        starts = self._read(k, column, start, stop + 1)
        return np.arange(stop - start).repeat(np.diff(starts)), starts[0], starts[-1]

    def _read(self, k: int, column: int, start: int, stop: int) -> np.ndarray:
        _kernels().unpack(
            self._data, self._columns[k, column], start, values := np.empty(stop - start, np.int64)
        )
        return values

    def _checked(self, ids: np.ndarray, lengths: range) -> np.ndarray:
        """Compiled code checks no bounds."""
        ids = np.array(ids, np.int64, order="C")
        if ids.shape[1] not in lengths or ids.view(np.uint64).max(initial=0) >= self.words:
            raise ValueError(f"these are not ids for a table of order {self.order} and {self.words} words")
        return ids

    @cached_property
    def _data(self) -> np.ndarray:
        if zlib.crc32(self._mapped.data) != self._checksum:
            raise damaged(self.folder / DATA, "its checksum is not the one in the manifest")
        return np.asarray(self._mapped)

    @property
    def _model(self) -> tuple[Any, ...]:
        return self._data, self._columns, self.discounts, self.unigram, self.end_id


def _kernels() -> ModuleType:
    """Opening a table need not wait for numba."""
    from wikilm.ngrams import kernels

    return kernels


def discounts_of(counts_of_counts: np.ndarray) -> np.ndarray:
    """For each level, the discounts of the counts 0, 1, 2 and more, in 1 / UNITS (Chen and Goodman, 1998).

    The estimate needs the numbers of n-grams that occur one to four times. One is added to each of those and
    the result is clipped, so that a tiny or repetitive corpus still gives a proper distribution.
    """
    n, counts = counts_of_counts + 1.0, np.arange(1, 4)
    ideal = counts - (counts + 1) * n[:, :1] / (n[:, :1] + 2 * n[:, 1:2]) * n[:, 1:] / n[:, :-1]
    return np.pad(
        np.rint(ideal * UNITS).clip(UNITS // 4, counts * UNITS - 1).astype(np.int64), [(0, 0), (1, 0)]
    )

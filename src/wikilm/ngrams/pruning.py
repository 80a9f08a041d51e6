"""Writing the table within its size limit, without the n-grams that help least."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic
from wikilm.ngrams.kernels import BLOCK, pack
from wikilm.ngrams.trie import (
    CHILD_START,
    COUNT,
    HANDED_DOWN,
    NGRAM_START,
    TOKEN,
    TOTAL,
    UNITS,
    WORD,
    Level,
    load_arrays,
    pruned,
    save_arrays,
    sums,
)
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

GRADES = 1 << 13
NGRAM_BYTES, CONTEXT_BYTES = 2.5, 5.2  # about what each takes in the table
WELL_FILLED = 0.9


@dataclass(frozen=True)
class Part:
    """Some levels of a range of contexts, unpruned, in a scratch file."""

    path: Path
    first_level: int


def save_part(part: Part, levels: Sequence[Level], words: int) -> list[int]:
    """Grade and save the n-grams, and give the bytes that those of each grade would take."""
    arrays, sizes = [], np.zeros(GRADES)
    for k, level in enumerate(levels, part.first_level):
        grades, best = _grades(k, level, words), np.zeros(len(level.tokens), np.uint16)
        np.maximum.at(best, level.contexts, grades)
        sizes += NGRAM_BYTES * np.bincount(grades, minlength=GRADES)
        sizes += CONTEXT_BYTES * np.bincount(best, minlength=GRADES)
        arrays += [*level, grades]
    save_arrays(part.path, arrays)
    return sizes.astype(int).tolist()


def _grades(k: int, level: Level, words: int) -> np.ndarray:
    """What each n-gram is worth for its bytes, on a logarithmic scale.

    That is how often it will recur in new text, times a third for each token of context, as the shorter ones
    already say much. One that needs a context of its own takes three times the room. Ties go to rare words.
    Only arithmetic that IEEE 754 defines exactly is used, so that every machine keeps the same n-grams.
    """
    counts = level.counts.astype(np.float32)
    room = 1 + 2 * counts / np.maximum(level.totals, 1).astype(np.float32)[level.contexts]
    rarity = 1 + np.sqrt(level.words.astype(np.float32) / words)
    worth = np.maximum(counts - 1, counts / 4) / 3**k / room * rarity
    return (worth.view(np.int32) >> 18).astype(np.uint16)  # a float's leading bits sort as it does


def write_within(
    limit: int,
    path: Path,
    unigrams: np.ndarray,
    parts: Sequence[Part],
    sizes: np.ndarray,
    discounts: np.ndarray,
) -> dict[str, Any]:
    """Write the n-grams from the lowest grade up that fits, and give the manifest's fields for them."""
    estimates = np.append(sizes[::-1].cumsum()[::-1], 0)  # of the table from each grade up
    too_low, aim, tries = 0, float(limit), 0  # grade 0 is padding
    while True:
        grade = max(too_low + 1, int((estimates > aim).sum()))
        with atomic(path) as temporary, temporary.open("wb") as file:
            fields = _write(file, unigrams, parts, grade, discounts)
        size = path.stat().st_size
        if size <= limit and (tries or grade == 1 or size >= WELL_FILLED * limit):
            return fields
        if size > limit:
            if not estimates[grade]:
                raise WikilmError(
                    f"count.max_megabytes is too low for {len(unigrams):,} words, which alone take "
                    f"{size / 1e6:.3f} MB; raise it, or switch counting off with count.order: 0"
                )
            too_low = grade
        # The next aim lies a little under the limit, and further under it with each try that fails.
        aim = estimates[grade] * (0.995 * limit / size) ** 2**tries
        tries += 1


def _write(
    file: BinaryIO, unigrams: np.ndarray, parts: Sequence[Part], grade: int, discounts: np.ndarray
) -> dict[str, Any]:
    order = len(discounts)
    columns: dict[tuple[int, int], _Column] = defaultdict(partial(_Column, file))
    columns[0, COUNT].append(unigrams)
    children = np.zeros(len(unigrams), np.int64)  # of level 1, whose contexts can span several parts
    with (
        progress("count, writing", len(parts), "parts") as advance,
        closing(run_compiled(partial(_prune, grade, discounts), parts)) as results,
    ):
        for result in results:
            for (k, column), values in result.items():
                if (k, column) == (2, CHILD_START):
                    children += np.bincount(values, minlength=len(children))
                elif column in (CHILD_START, NGRAM_START):
                    columns[k, column].append_sizes(values)
                else:
                    columns[k, column].append(values)
            advance(1)
    columns[2, CHILD_START].append_sizes(children)
    return {
        "ngrams": [columns[k, COUNT].length for k in range(order)],
        "columns": [[columns[k, column].finish() for column in range(COUNT + 1)] for k in range(order)],
    }


def _prune(grade: int, discounts: np.ndarray, part: Part) -> dict[tuple[int, int], np.ndarray]:
    """The part's columns. Starts come as sizes, and those of level 2 as its contexts' parents."""
    arrays = load_arrays(part.path)
    whole = [Level(*arrays[start : start + 6]) for start in range(0, len(arrays), 7)]
    levels = pruned(whole, [grades >= grade for grades in arrays[6::7]], every_context=part.first_level == 1)
    columns = {}
    for k, level in enumerate(levels, part.first_level):
        counts, totals = level.counts.astype(np.int64), level.totals.astype(np.int64)
        shares = sums(level.contexts, counts * UNITS - discounts[k][np.minimum(counts, 3)], len(totals))
        if k > 1:
            above = len(levels[k - 3].tokens)
            columns[k, CHILD_START] = np.bincount(level.parents, minlength=above) if k > 2 else level.parents
        columns[k, NGRAM_START] = np.bincount(level.contexts, minlength=len(totals))
        columns[k, TOKEN], columns[k, TOTAL], columns[k, HANDED_DOWN] = (
            level.tokens,
            totals,
            totals * UNITS - shares,
        )
        columns[k, WORD], columns[k, COUNT] = level.words, level.counts
    return columns


class _Column:
    """A packed array whose blocks go to the file as they fill, and whose headers follow at the end."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._headers, self._rest = file, [np.empty(0, np.int64)], np.empty(0, np.int64)
        self.length = self._sum = 0

    def append(self, values: np.ndarray) -> None:
        self.length += len(values)
        values = np.concatenate([self._rest, values], dtype=np.int64)
        headers, words = pack(values, self._file.tell() // 8)
        self._file.write(words.astype("<i8", copy=False).data)
        self._headers.append(headers)
        self._rest = values[len(headers) * BLOCK :].copy()

    def append_sizes(self, sizes: np.ndarray) -> None:
        """Append where each of some consecutive ranges starts."""
        self.append(self._sum + sizes.cumsum() - sizes)
        self._sum += int(sizes.sum())

    def finish(self) -> int:
        """Fill the last block with the end of the last range, and give the position of the headers."""
        self.append(np.full(BLOCK - len(self._rest), self._sum))
        position = self._file.tell() // 8
        self._file.write(np.concatenate(self._headers, dtype="<i8").data)
        return position

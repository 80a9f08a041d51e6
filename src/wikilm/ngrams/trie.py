"""N-grams in memory, as a trie of contexts that are read backwards from the predicted token.

Level k holds the contexts of k tokens and what has followed each. "in the" is a child of "the" at level 1.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikilm.formats.checksums import narrowest
from wikilm.formats.files import atomic

# The columns of a stored level. CHILD_START has an entry for each context of the level before, WORD and COUNT
# for each n-gram, and the others for each context. HANDED_DOWN is the part of TOTAL that the backoff gets.
CHILD_START, TOKEN, TOTAL, HANDED_DOWN, NGRAM_START, WORD, COUNT = range(7)
UNITS = 32  # discounts and HANDED_DOWN are in whole multiples of 1 / UNITS, so that a table holds no floats


class Level(NamedTuple):
    """Contexts, sorted by parent and token, and n-grams, sorted by context and word."""

    parents: np.ndarray  # [contexts]: its number in the level before; at level 2 that is the nearest token
    tokens: np.ndarray  # [contexts]: the farthest token
    totals: np.ndarray  # [contexts]: the sum of its counts, pruned ones included
    contexts: np.ndarray  # [n-grams]: its number in this level
    words: np.ndarray  # [n-grams]: the token that followed
    counts: np.ndarray  # [n-grams]: Kneser-Ney's adjusted count


def count_levels(rows: np.ndarray, padding: int) -> tuple[list[Level], np.ndarray, np.ndarray]:
    """The levels from 2 up, then the distinct bigrams as `paired` keys, and their counts.

    Each of `rows` [positions, order] is a context, nearest token first, and then the word. `padding` is the
    highest id, and stands for what lies before an article's start.

    The top level counts occurrences. A lower one counts the different tokens that came before its n-gram,
    or the occurrences at an article's start, where none did.
    """
    bits = padding.bit_length()
    last = (1 << bits) - 1
    keys, ranked = _sort_keys(rows, bits)
    keys, counts = tally(keys)
    levels: list[Level] = []
    for k in range(rows.shape[1] - 1, 1, -1):
        paths, contexts = _groups(keys >> bits)
        paths = ranked[k][paths] if k in ranked else paths
        tokens, words, shorter = paths & last, keys & last, paths >> bits
        lower = (shorter << bits)[contexts] | words
        if (padded := np.flatnonzero((tokens == padding)[contexts])).size:
            lower = np.concatenate([lower, lower[padded].repeat(counts[padded] - 1)])
            counts[padded] = 0
        parents = _groups(shorter)[1] if k > 2 else shorter
        levels.insert(0, Level(parents, tokens, sums(contexts, counts, len(paths)), contexts, words, counts))
        keys, counts = tally(lower)
    return levels, paired(keys >> bits, keys & last), counts


def _sort_keys(rows: np.ndarray, bits: int) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """One integer a row. Where k tokens fill it, they are replaced by their number in `ranked[k]`."""
    keys, used, ranked = rows[:, 0].astype(np.uint64), bits, {}
    for k in range(1, rows.shape[1]):
        if used + bits > 64:
            ranked[k], ranks = np.unique(keys, return_inverse=True)
            keys, used = ranks.astype(np.uint64), len(ranked[k]).bit_length()
        keys <<= bits
        keys |= rows[:, k]
        used += bits
    return keys, ranked


def bigram_level(keys: np.ndarray, counts: np.ndarray, start: int, stop: int) -> Level:
    """Level 1 for a range of tokens. Each of them is a context there, whether or not it has occurred."""
    tokens, contexts = np.arange(start, stop), (keys >> 32) - start
    totals = sums(contexts, counts, len(tokens))
    return Level(np.zeros_like(tokens), tokens, totals, contexts, keys & 0xFFFFFFFF, counts)


def merged(ours: Sequence[Level], theirs: Sequence[Level]) -> list[Level]:
    """The n-grams of both, each with its higher count, so that a text that both have read counts once."""
    levels, numbers = [], None
    for pair in zip(ours, [*theirs, *[Level(*np.zeros((6, 0), np.int64))] * len(ours)], strict=False):
        parents = [
            level.parents if numbers is None else numbers[n][level.parents] for n, level in enumerate(pair)
        ]
        paths, totals, numbers = _highest(
            [paired(parents[n], level.tokens) for n, level in enumerate(pair)],
            [level.totals for level in pair],
        )
        keys, counts, _ = _highest(
            [paired(numbers[n][level.contexts], level.words) for n, level in enumerate(pair)],
            [level.counts for level in pair],
        )
        totals = np.maximum(totals, sums(keys >> 32, counts, len(paths)))
        levels.append(Level(paths >> 32, paths & 0xFFFFFFFF, totals, keys >> 32, keys & 0xFFFFFFFF, counts))
    return levels


def _highest(
    keys: list[np.ndarray], values: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The distinct keys of two lists, the highest value of each, and the number of each key among them."""
    distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    highest = np.zeros(len(distinct), np.int64)
    np.maximum.at(highest, numbers, np.concatenate(values, dtype=np.int64))
    return distinct, highest, np.split(numbers, [len(keys[0])])


def pruned(levels: Sequence[Level], keep: Sequence[np.ndarray], every_context: bool) -> list[Level]:
    """Only the n-grams to keep, and the contexts that lead to them."""
    result: list[Level] = []
    for level, wanted in zip(levels[::-1], keep[::-1], strict=True):
        rows = np.flatnonzero(wanted)
        contexts, needed = level.contexts[rows], np.full(len(level.tokens), every_context)
        needed[contexts] = True
        if result:
            needed[result[0].parents] = True
        numbers, chosen = needed.cumsum() - 1, np.flatnonzero(needed)
        if result:
            result[0] = result[0]._replace(parents=numbers[result[0].parents])
        parents, tokens, totals = (column[chosen] for column in level[:3])
        kept = Level(parents, tokens, totals, numbers[contexts], level.words[rows], level.counts[rows])
        result.insert(0, kept)
    return result


def paired(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Keys that sort by `high` and then by `low`."""
    return high.astype(np.int64) << 32 | low.astype(np.int64)


def tally(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort the keys in place, and give the distinct ones with their counts."""
    keys.sort()
    starts = np.flatnonzero(np.append(_changes(keys), True))
    return keys[starts[:-1]], np.diff(starts)


def sums(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    totals = np.zeros(size, np.int64)
    np.add.at(totals, groups, values.astype(np.int64, copy=False))
    return totals


def _groups(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ones of sorted keys, and each key's number among them."""
    changes = _changes(keys)
    return keys.compress(changes), changes.cumsum() - 1


def _changes(keys: np.ndarray) -> np.ndarray:
    changes = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:])
    return changes


def save_arrays(path: Path, arrays: Sequence[np.ndarray]) -> None:
    """Write arrays of counts or ids to a scratch file, each in its narrowest type."""
    with atomic(path) as temporary, temporary.open("wb") as file:
        for array in arrays:
            np.save(file, array.astype(narrowest(int(array.max(initial=0)) + 1), copy=False))


def load_arrays(path: Path) -> list[np.ndarray]:
    arrays = []
    with path.open("rb") as file:
        while file.tell() < path.stat().st_size:
            arrays.append(np.load(file))
    return arrays

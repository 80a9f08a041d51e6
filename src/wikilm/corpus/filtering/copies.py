"""Find the articles whose signatures agree, without comparing every pair (locality-sensitive hashing).

A band is four places of a signature. Only articles that share a whole band are compared. Signatures and
bands are spilled to files, and a task takes one band of at most a million articles.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikilm.runtime.parallel.threads import run_compiled
from wikilm.runtime.progress import progress

ROWS_IN_MEMORY = 1 << 20  # of a band
SIGNATURES_IN_MEMORY = 1 << 15
NEIGHBOURS = 16  # the earlier articles with its band that an article is compared with, at most

# An article's rank is its number in the corpus, plus DROPPABLE. Of two copies, the lower rank stays.
DROPPABLE = 1 << 31
NONE = np.uint32(2 * DROPPABLE - 1)
ROW = np.dtype([("key", "<u8"), ("rank", "<u4")])


@dataclass(frozen=True)
class Likeness:
    """What makes two articles copies."""

    places: int  # in a signature
    bands: int
    agreeing: int  # places, at least


class Signed(NamedTuple):
    """Some articles, in the corpus's order."""

    signatures: np.ndarray  # [articles, places] of uint16
    present: np.ndarray  # false for those that another filter has dropped
    droppable: np.ndarray


def find_copies(shards: Iterable[Signed], likeness: Likeness, folder: Path) -> np.ndarray:
    """For each article, the number of the kept one that it copies, or NONE."""
    articles = _spill(shards, likeness, folder)
    parts = -(-articles // ROWS_IN_MEMORY)
    jobs = [(band, part, parts) for band in range(likeness.bands) for part in range(parts)]
    originals = np.full(articles, NONE)
    with (
        progress("filter, comparing", len(jobs), "parts") as advance,
        closing(run_compiled(partial(_compare, likeness, folder.absolute()), jobs)) as results,
    ):
        for copies, ranks in results:
            np.minimum.at(originals, copies % DROPPABLE, ranks)
            advance(1)
    copies = np.flatnonzero(originals != NONE)
    originals[copies] %= DROPPABLE
    while len(copies := copies[originals[originals[copies]] != NONE]):  # those that copy a copy
        originals[copies] = originals[originals[copies]]
    return originals


def _spill(shards: Iterable[Signed], likeness: Likeness, folder: Path) -> int:
    articles = 0
    with ExitStack() as files:
        all_signatures = files.enter_context((folder / "signatures").open("wb"))
        bands = [files.enter_context((folder / f"band-{n}").open("wb")) for n in range(likeness.bands)]
        for signatures, present, droppable in shards:
            all_signatures.write(signatures.tobytes())
            rows = np.empty(present.sum(), ROW)
            rows["rank"] = articles + np.flatnonzero(present) + droppable[present] * DROPPABLE
            for band, file in enumerate(bands):
                rows["key"] = signatures.view(np.uint64)[present, band]
                file.write(rows.tobytes())
            articles += len(signatures)
    return articles


def _compare(likeness: Likeness, folder: Path, job: tuple[int, int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The ranks of the copies that one part of one band shows, and those of the articles that they copy."""
    band, part, parts = job
    rows = _sharing(np.concatenate([np.empty(0, ROW), *_read_part(folder / f"band-{band}", part, parts)]))
    originals = np.full(len(rows), NONE)
    for start in range(0, len(rows), SIGNATURES_IN_MEMORY):
        block = slice(max(start - NEIGHBOURS, 0), start + SIGNATURES_IN_MEMORY)
        keys, ranks, found = rows["key"][block], rows["rank"][block], originals[block]
        signatures = _read_signatures(folder / "signatures", likeness.places, ranks % DROPPABLE)
        later = np.flatnonzero((ranks >= DROPPABLE) & (found == NONE))
        for back in range(1, NEIGHBOURS + 1):
            later = later[later >= back]
            later = later[keys[later] == keys[later - back]]
            alike = (signatures[later] == signatures[later - back]).sum(axis=1) >= likeness.agreeing
            found[later[alike]] = ranks[later[alike] - back]
            later = later[~alike]
    return rows["rank"][originals != NONE], originals[originals != NONE]


def _read_part(path: Path, part: int, parts: int) -> Iterator[np.ndarray]:
    with path.open("rb") as file:
        while len(rows := np.fromfile(file, ROW, 1 << 16)):
            yield rows if parts == 1 else rows[rows["key"] % parts == part]


def _sharing(rows: np.ndarray) -> np.ndarray:
    """The rows whose key is another's too, by key and then by rank."""
    order = rows["key"].argsort()
    keys, shared = rows["key"][order], np.zeros(len(rows), bool)
    shared[1:] = same = keys[1:] == keys[:-1]
    shared[:-1] |= same
    rows = rows[order[shared]]
    return rows[np.lexsort((rows["rank"], rows["key"]))]


def _read_signatures(path: Path, places: int, numbers: np.ndarray) -> np.ndarray:
    """The file is mapped a window at a time, since all that a map has touched counts as memory."""
    found, windows = np.empty((len(numbers), places), np.uint16), numbers // SIGNATURES_IN_MEMORY
    for window in np.unique(windows):
        inside = windows == window
        found[inside] = np.memmap(path, np.uint16, "r").reshape(-1, places)[numbers[inside]]
    return found

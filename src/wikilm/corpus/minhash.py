"""Find copies among articles, by MinHash and locality-sensitive hashing (LSH).

An article's shingles are its runs of five words. Two signatures agree in about the share of positions that
their articles have of shingles in common (Jaccard similarity). Classic MinHash hashes each shingle once for
each position. Here a shingle is hashed once, and its hash chooses the one position that it competes for. An
article too short to fill all positions goes round again with another hash (fast similarity sketching:
Dahlgaard, Knudsen and Thorup, 2017).

Only articles whose signatures are equal in a band of four positions are compared. Bands are sorted on disk,
a hash partition at a time, so memory stays flat.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.words import characters
from wikilm.formats.token_shards import string_buffers
from wikilm.parallel.jit import compiled
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

LENGTH = 128
SHINGLE = 5  # words

IGNORED, PUNCTUATION, SPACE = range(3)  # in place of a code point
ALONE = 1 << 24  # added to a character that is a word by itself
CASED = 0x530  # Latin, Greek and Cyrillic lie below, and every Python gives them the same small letters
MIX, STIR = 0x61C8864680B583EB, 0x2545F4914F6CDD1D  # odd, with no pattern in their bits
UNFILLED = 1 << 62
RECENT = 1 << 12
_MAY_COMPOSE = (
    "[\\pM\u0374\u0958-\u0fbc\u1100-\u11ff\u1f71-\u1ffd\u2126-\u212b\uf900-\ufb4f\U00010000-\U0002ffff]"
)

ROWS_IN_MEMORY = 1 << 20  # of a band
SIGNATURES_IN_MEMORY = 1 << 15
NEIGHBOURS = 16  # the earlier articles with its band that an article is compared with, at most

# An article's rank is its number in the corpus, plus DROPPABLE. Of two copies, the lower rank stays.
DROPPABLE = 1 << 31
NONE = np.uint32(2 * DROPPABLE - 1)
ROW = np.dtype([("key", "<u8"), ("rank", "<u4")])


@dataclass(frozen=True)
class Threshold:
    """What makes two articles copies."""

    length: int  # of a signature
    bands: int
    matches: int  # positions that agree, at least


class Signatures(NamedTuple):
    """Some articles, in the corpus's order."""

    signatures: np.ndarray  # [articles, length] of uint16
    present: np.ndarray  # false for those that another filter has dropped
    droppable: np.ndarray


def sketch(texts: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's number of words, and its signature: a row of LENGTH 16-bit numbers.

    Stored models know their training articles by these signatures, so they must never change.
    """
    offsets, text = string_buffers(_composed(texts.combine_chunks()))
    counts, signatures = np.empty(len(texts), np.int64), np.empty((len(texts), LENGTH), np.uint16)
    hashes = np.empty(np.diff(offsets).max(initial=0) + 1, np.int64)
    recent, least = np.zeros(RECENT, np.int64), np.empty(LENGTH, np.int64)
    _sketch(text, offsets, _folded_codes(), hashes, recent, least, counts, signatures)
    return counts, signatures


def _composed(texts: pa.StringArray) -> pa.StringArray:
    """In Unicode's NFC. Python is slow at it, so it gets only the texts whose letters can change."""
    unsure = pc.match_substring_regex(texts, _MAY_COMPOSE)
    composed = [unicodedata.normalize("NFC", text) for text in texts.filter(unsure).to_pylist()]
    return pc.replace_with_mask(texts, unsure, pa.array(composed, pa.string()))


@cache
def _folded_codes() -> np.ndarray:
    """What each code point adds to a word. Case makes no difference, and punctuation only ends a word."""
    kinds = np.frombuffer(characters.kinds("words").encode(), np.uint8)
    codes = np.arange(len(kinds), dtype=np.int32)
    codes[:CASED] = [ord(chr(code).lower()[0]) for code in range(CASED)]

    def of(*signs: str) -> np.ndarray:
        return np.isin(kinds, list(map(ord, signs)), kind="sort")

    codes[~of(characters.LETTER, characters.DIGIT, characters.MARK, characters.CHARACTER)] = PUNCTUATION
    codes[of(characters.INVISIBLE, characters.JOINER)] = IGNORED
    codes[of(characters.SPACE, characters.GAP, characters.NEWLINE)] = SPACE
    codes[of(characters.CHARACTER)] += ALONE
    return codes


# In compiled code, an unsigned index spares the check for a negative one.


@compiled()
def _sketch(
    text: np.ndarray,
    offsets: np.ndarray,
    codes: np.ndarray,
    hashes: np.ndarray,
    recent: np.ndarray,
    least: np.ndarray,
    counts: np.ndarray,
    signatures: np.ndarray,
) -> None:
    for article in range(len(counts)):
        start, end = np.int64(offsets[article]), np.int64(offsets[article + 1])
        words, counts[article] = _hash_words(text, start, end, codes, hashes)
        if not words:  # punctuation alone: hash the bytes, or all such texts would be copies
            for at in range(start, end):
                hashes[0] = (hashes[0] + text[at]) * MIX
        _min_hashes(hashes, _hash_shingles(hashes, max(words, 1), recent, article), least)
        for position in range(LENGTH):
            signatures[article, position] = least[position] & 0xFFFF


@compiled(inline="always")
def _hash_words(
    text: np.ndarray, at: int, end: int, codes: np.ndarray, hashes: np.ndarray
) -> tuple[int, int]:
    """Put a hash of each word in `hashes`, and count them, and also count those that spaces set apart.

    A branch at each word's end would mispredict.
    """
    count = spaced = word = 0
    after_space = True
    while at < end:
        code: Any = np.int64(text[np.uint64(at)])
        at += 1
        if code >= 0x80:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for byte in range(at, min(at + following, end)):
                code = code << 6 | text[byte] & 0x3F
            at, code = at + following, min(code, 0x10FFFF)
        folded: Any = np.int64(codes[np.uint64(code)])
        letter, alone = folded > SPACE, folded >= ALONE
        hashes[np.uint64(count)] = word = (word + folded) * MIX if letter else word
        ends = alone | ((folded != IGNORED) & (not letter))
        count += ends & (word != 0)
        word *= not ends
        spaced += letter & after_space
        after_space = alone | (folded == SPACE) | (after_space & (not letter))
    hashes[count] = word
    return count + (word != 0), spaced


@compiled(inline="always")
def _hash_shingles(hashes: np.ndarray, words: int, recent: np.ndarray, article: int) -> int:
    """Replace the words' hashes by those of their shingles, and count them. A shorter text is one shingle.

    Recent repeats are left out, or a repetitive text would go round hundreds of times at full length.
    """
    count, length = 0, min(SHINGLE, words)
    for first in range(words - length + 1):
        shingle = 0
        for word in range(first, first + length):
            shingle = (shingle + hashes[np.uint64(word)]) * STIR
        slot, mark = np.uint64(shingle >> 40 & RECENT - 1), shingle ^ article + 1
        if recent[slot] != mark or not count:
            recent[slot], hashes[np.uint64(count)] = mark, shingle
            count += 1
    return count


@compiled(inline="always")
def _min_hashes(hashes: np.ndarray, shingles: int, least: np.ndarray) -> None:
    """Give each position the least hash that falls to it, in the first round in which any does."""
    for position in range(LENGTH):
        least[position] = UNFILLED
    filled = round_ = 0
    while filled < LENGTH:
        for shingle in range(shingles):
            mixed = hashes[shingle] + round_ * STIR
            mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * MIX
            mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * MIX
            slot, rank = np.uint64(mixed >> 57 & LENGTH - 1), round_ << 40 | mixed >> 17 & (1 << 40) - 1
            filled += least[slot] == UNFILLED
            least[slot] = min(least[slot], rank)
        round_ += 1


def find_copies(shards: Iterable[Signatures], threshold: Threshold, folder: Path) -> np.ndarray:
    """For each article, the number of the kept one that it copies, or NONE."""
    articles = _spill(shards, threshold, folder)
    parts = -(-articles // ROWS_IN_MEMORY)
    jobs = [(band, part, parts) for band in range(threshold.bands) for part in range(parts)]
    originals = np.full(articles, NONE)
    with (
        progress("filter, comparing", len(jobs), "parts") as advance,
        closing(run_compiled(partial(_compare, threshold, folder.absolute()), jobs)) as results,
    ):
        for copies, ranks in results:
            np.minimum.at(originals, copies % DROPPABLE, ranks)
            advance(1)
    copies = np.flatnonzero(originals != NONE)
    originals[copies] %= DROPPABLE
    while len(copies := copies[originals[originals[copies]] != NONE]):  # those that copy a copy
        originals[copies] = originals[originals[copies]]
    return originals


def _spill(shards: Iterable[Signatures], threshold: Threshold, folder: Path) -> int:
    articles = 0
    with ExitStack() as files:
        all_signatures = files.enter_context((folder / "signatures").open("wb"))
        bands = [files.enter_context((folder / f"band-{n}").open("wb")) for n in range(threshold.bands)]
        for signatures, present, droppable in shards:
            all_signatures.write(signatures.tobytes())
            rows = np.empty(present.sum(), ROW)
            rows["rank"] = articles + np.flatnonzero(present) + droppable[present] * DROPPABLE
            for band, file in enumerate(bands):
                rows["key"] = signatures.view(np.uint64)[present, band]
                file.write(rows.tobytes())
            articles += len(signatures)
    return articles


def _compare(threshold: Threshold, folder: Path, job: tuple[int, int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The ranks of the copies that one part of one band shows, and those of the articles that they copy."""
    band, part, parts = job
    rows = _colliding(np.concatenate([np.empty(0, ROW), *_read_part(folder / f"band-{band}", part, parts)]))
    originals = np.full(len(rows), NONE)
    for start in range(0, len(rows), SIGNATURES_IN_MEMORY):
        block = slice(max(start - NEIGHBOURS, 0), start + SIGNATURES_IN_MEMORY)
        keys, ranks, found = rows["key"][block], rows["rank"][block], originals[block]
        signatures = _read_signatures(folder / "signatures", threshold.length, ranks % DROPPABLE)
        later = np.flatnonzero((ranks >= DROPPABLE) & (found == NONE))
        for back in range(1, NEIGHBOURS + 1):
            later = later[later >= back]
            later = later[keys[later] == keys[later - back]]
            alike = (signatures[later] == signatures[later - back]).sum(axis=1) >= threshold.matches
            found[later[alike]] = ranks[later[alike] - back]
            later = later[~alike]
    return rows["rank"][originals != NONE], originals[originals != NONE]


def _read_part(path: Path, part: int, parts: int) -> Iterator[np.ndarray]:
    with path.open("rb") as file:
        while len(rows := np.fromfile(file, ROW, 1 << 16)):
            yield rows if parts == 1 else rows[rows["key"] % parts == part]


def _colliding(rows: np.ndarray) -> np.ndarray:
    """The rows whose key is another's too, by key and then by rank."""
    order = rows["key"].argsort()
    keys, shared = rows["key"][order], np.zeros(len(rows), bool)
    shared[1:] = same = keys[1:] == keys[:-1]
    shared[:-1] |= same
    rows = rows[order[shared]]
    return rows[np.lexsort((rows["rank"], rows["key"]))]


def _read_signatures(path: Path, length: int, numbers: np.ndarray) -> np.ndarray:
    """The file is mapped a window at a time, since all that a map has touched counts as memory."""
    found, windows = np.empty((len(numbers), length), np.uint16), numbers // SIGNATURES_IN_MEMORY
    for window in np.unique(windows):
        inside = windows == window
        found[inside] = np.memmap(path, np.uint16, "r").reshape(-1, length)[numbers[inside]]
    return found

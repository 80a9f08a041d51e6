"""One compiled pass over UTF-8 bytes that counts each article's words and takes its MinHash signature.

Two signatures agree in about the share of places that their articles have of runs of five words in common
(Jaccard similarity). Classic MinHash hashes each run once for each place. Here a run is hashed once, and its
hash chooses the one place that it competes for. An article too short to fill all places goes round again
with another hash (fast similarity sketching: Dahlgaard, Knudsen and Thorup, 2017).
"""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from wikilm.corpus.tokens.strings import string_buffers
from wikilm.corpus.words import characters
from wikilm.runtime.compiling import compiled

PLACES = 128
RUN = 5  # words

IGNORED, SPACE = 0, 1  # in place of a code point
ALONE = 1 << 24  # added to a character that is a word by itself
CASED = 0x530  # Latin, Greek and Cyrillic lie below, and every Python gives them the same small letters
MIX, STIR = 0x61C8864680B583EB, 0x2545F4914F6CDD1D  # odd, with no pattern in their bits
UNFILLED = 1 << 62
RECENT = 1 << 12


def sketch(texts: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """Each text's number of words, and its signature: a row of PLACES 16-bit numbers."""
    offsets, text = string_buffers(texts)
    counts, signatures = np.empty(len(texts), np.int64), np.empty((len(texts), PLACES), np.uint16)
    hashes = np.empty(np.diff(offsets).max(initial=0) + 1, np.int64)
    recent, least = np.zeros(RECENT, np.int64), np.empty(PLACES, np.int64)
    _sketch(text, offsets, _spellings(), hashes, recent, least, counts, signatures)
    return counts, signatures


@cache
def _spellings() -> np.ndarray:
    """What each code point adds to a word. Case and punctuation make no difference."""
    kinds = np.frombuffer(characters.kinds("words").encode(), np.uint8)
    codes = np.arange(len(kinds), dtype=np.int32)
    codes[:CASED] = [ord(chr(code).lower()[0]) for code in range(CASED)]

    def of(*signs: str) -> np.ndarray:
        return np.isin(kinds, list(map(ord, signs)), kind="sort")

    codes[~of(characters.LETTER, characters.DIGIT, characters.MARK, characters.CHARACTER)] = IGNORED
    codes[of(characters.SPACE, characters.GAP, characters.NEWLINE)] = SPACE
    codes[of(characters.CHARACTER)] += ALONE
    return codes


# In compiled code, an unsigned index spares the check for a negative one.


@compiled()
def _sketch(
    text: np.ndarray,
    offsets: np.ndarray,
    spellings: np.ndarray,
    hashes: np.ndarray,
    recent: np.ndarray,
    least: np.ndarray,
    counts: np.ndarray,
    signatures: np.ndarray,
) -> None:
    for article in range(len(counts)):
        start, end = np.int64(offsets[article]), np.int64(offsets[article + 1])
        counts[article] = words = _hash_words(text, start, end, spellings, hashes)
        if not words:  # signs alone, which must not all pass for one text
            for at in range(start, end):
                hashes[0] = (hashes[0] + text[at]) * MIX
        _sign(hashes, _hash_runs(hashes, max(words, 1), recent, article), least)
        for place in range(PLACES):
            signatures[article, place] = least[place] & 0xFFFF


@compiled(inline="always")
def _hash_words(text: np.ndarray, at: int, end: int, spellings: np.ndarray, hashes: np.ndarray) -> int:
    """Put a hash of each word in `hashes`, and count them. A branch at each word's end would mispredict."""
    count = word = 0
    while at < end:
        code: Any = np.int64(text[np.uint64(at)])
        at += 1
        if code >= 0x80:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for byte in range(at, min(at + following, end)):
                code = code << 6 | text[byte] & 0x3F
            at, code = at + following, min(code, 0x10FFFF)
        spelling: Any = np.int64(spellings[np.uint64(code)])
        hashes[np.uint64(count)] = word = (word + spelling) * (MIX if spelling > SPACE else 1)
        ends = (spelling == SPACE) | (spelling >= ALONE)
        count += ends & (word != SPACE)
        word *= not ends
    hashes[count] = word + SPACE if word else 0  # as if a space followed
    return count + (word != 0)


@compiled(inline="always")
def _hash_runs(hashes: np.ndarray, words: int, recent: np.ndarray, article: int) -> int:
    """Replace the words' hashes by those of their runs, and count them. A shorter text is one run.

    Recent repeats are left out, or a long text of few runs would go round hundreds of times at full length.
    """
    count, length = 0, min(RUN, words)
    for first in range(words - length + 1):
        run = 0
        for word in range(first, first + length):
            run = (run + hashes[np.uint64(word)]) * STIR
        slot, mark = np.uint64(run >> 40 & RECENT - 1), run ^ article + 1
        if recent[slot] != mark or not count:
            recent[slot], hashes[np.uint64(count)] = mark, run
            count += 1
    return count


@compiled(inline="always")
def _sign(hashes: np.ndarray, runs: int, least: np.ndarray) -> None:
    """Give each place the least hash that falls to it, in the first round in which any does."""
    for place in range(PLACES):
        least[place] = UNFILLED
    filled = turn = 0
    while filled < PLACES:
        for run in range(runs):
            mixed = hashes[run] + turn * STIR
            mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * MIX
            mixed = (mixed ^ mixed >> 32 & 0xFFFFFFFF) * MIX
            slot, rank = np.uint64(mixed >> 57 & PLACES - 1), turn << 40 | mixed >> 17 & (1 << 40) - 1
            filled += least[slot] == UNFILLED
            least[slot] = min(least[slot], rank)
        turn += 1

"""The fast twin of `Tokenizer.split`: one compiled pass over UTF-8 bytes, which makes no Python strings."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.words import characters
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.formats.token_shards import Tokens, string_buffers
from wikilm.parallel.jit import compiled

# numba's cache notices edits to this file alone, so compiled code uses no constant from another one.
LETTER, HEBREW, DIGIT, MARK, INVISIBLE, JOINER = range(6)  # a word continues through these
LINK, POINT, HYPHEN, APOSTROPHE, SEPARATOR, QUOTE = range(6, 12)  # and through these, in the right place
CURRENCY, OPENER, CHARACTER, FLAG, SYMBOL = range(12, 17)  # like those, a token with any marks after it
NEWLINE, SPACE, GAP = range(17, 20)
_SIGNS = {
    characters.LETTER: LETTER,
    characters.HEBREW: HEBREW,
    characters.DIGIT: DIGIT,
    characters.MARK: MARK,
    characters.INVISIBLE: INVISIBLE,
    characters.JOINER: JOINER,
    characters.LINK: LINK,
    characters.POINT: POINT,
    characters.HYPHEN: HYPHEN,
    characters.APOSTROPHE: APOSTROPHE,
    characters.SEPARATOR: SEPARATOR,
    characters.QUOTE: QUOTE,
    characters.CURRENCY: CURRENCY,
    characters.OPENER: OPENER,
    characters.CHARACTER: CHARACTER,
    characters.FLAG: FLAG,
    characters.SYMBOL: SYMBOL,
    characters.NEWLINE: NEWLINE,
    characters.SPACE: SPACE,
    characters.GAP: GAP,
}
HEAD = 16  # the bytes of a word that are compared as two numbers
PADDING = "\n" * HEAD  # after each text: it stops every token, and lets us read a head anywhere
WORD = np.dtype([("first", "i8"), ("second", "i8"), ("start", "i4"), ("length", "i4"), ("count", "i8")])
_ENDS = {"\n": END_PARAGRAPH, "": END_ARTICLE}  # as `_cut` leaves them
EACH_BYTE = 0x0101010101010101
MIX = 0x61C8864680B583EB  # odd, and near 2^64 over the golden ratio squared


_compiled = compiled()
_inlined: Callable[..., Any] = numba.njit(inline="always")


def scan(texts: pa.ChunkedArray, tokenizer: Tokenizer) -> Tokens:
    """Tokenize articles. A word's id is its rank in the order of first use."""
    padded = pc.binary_join_element_wise(texts, "", PADDING).combine_chunks()
    offsets, text = string_buffers(padded)
    eights = np.ndarray(len(text) - 7, "<i8", text, strides=1)  # the eight bytes from each position on
    spans = np.empty((np.diff(offsets).max(), 2), np.int32)
    ids = np.empty(len(text), np.uint32)  # the worst case; pages that are never touched cost nothing
    ends = np.empty(len(padded), np.int64)
    kinds, keep_blank_lines = _kinds(tokenizer.kinds), tokenizer.mode == "whitespace"

    capacity = 1 << (len(text) // 64).bit_length()  # for distinct words: ample for most prose
    while True:
        slots, known = np.full(2 * capacity, -1, np.int32), np.empty(capacity, WORD)
        distinct = _scan(text, eights, offsets, kinds, keep_blank_lines, spans, slots, known, ids, ends)
        if distinct >= 0:
            break
        capacity *= 4
    known = known[:distinct]
    return Tokens(_spell(text, known, tokenizer), known["count"].copy(), ids[: ends[-1]], ends)


@cache
def _kinds(signs: str) -> np.ndarray:
    codes = bytes.maketrans("".join(_SIGNS).encode(), bytes(_SIGNS.values()))
    return np.frombuffer(signs.encode().translate(codes), np.uint8)


def _spell(text: np.ndarray, known: np.ndarray, tokenizer: Tokenizer) -> pa.Array:
    """The distinct words as the tokenizer spells them, which may make some of them equal."""
    offsets = np.concatenate([[0], np.cumsum(known["length"])]).astype(np.int32)
    letters = np.empty(offsets[-1], np.uint8)
    _gather(text, known, letters)
    words = pa.StringArray.from_buffers(len(known), pa.py_buffer(offsets), pa.py_buffer(letters))

    # ASCII needs no Python, but for the two ends and the capital I, whose lower case depends on the language.
    special = pc.or_(pc.invert(pc.string_is_ascii(words)), pc.less_equal(words, "\n"))
    if tokenizer.lowercase:
        special = pc.or_(special, pc.match_substring(words, "I"))
    named = [_ENDS.get(word, word) for word in words.filter(special).to_pylist()]
    folded = pa.array(tokenizer.fold(named), pa.string())
    return pc.replace_with_mask(pc.ascii_lower(words) if tokenizer.lowercase else words, special, folded)


# In compiled code, an unsigned index spares the check for a negative one.


@_inlined
def _ascii_letters(eight: int) -> int:
    """How many of eight bytes, from the first on, are ASCII letters. A loop would mispredict at each word."""
    small = eight & 0x7F * EACH_BYTE | 0x20 * EACH_BYTE
    from_a, past_z = small + (0x80 - 0x61) * EACH_BYTE, small + (0x80 - 0x7B) * EACH_BYTE  # in the top bits
    others = (~from_a | past_z | eight) >> 7 & EACH_BYTE
    before_the_first = (others - 1) & ~others & EACH_BYTE
    return before_the_first * EACH_BYTE >> 56


@_inlined
def _read(text: np.ndarray, at: int, kinds: np.ndarray) -> tuple[int, int]:
    """The kind of the character at a position, and the position after it."""
    code = int(text[np.uint64(at)])
    if code < 0x80:
        return kinds[code], at + 1
    size = 2 + (code >= 0xE0) + (code >= 0xF0)
    code &= 0x7F >> size
    for following in range(at + 1, at + size):
        code = code << 6 | text[following] & 0x3F
    return kinds[min(code, 0x10FFFF)], at + size


@_compiled
def _leads(text: np.ndarray, start: int, stop: int, kinds: np.ndarray) -> bool:
    """Whether the point or hyphen at this position begins a word."""
    if _read(text, stop, kinds)[0] > DIGIT:
        return False
    if start == 0:
        return True
    start -= 1
    while text[start] & 0xC0 == 0x80:
        start -= 1
    before, _ = _read(text, start, kinds)
    return before >= NEWLINE or CURRENCY <= before <= OPENER


@_inlined
def _links(before: int, kind: int, after: int) -> bool:
    """Whether a word continues through a character that is no letter."""
    if kind == SEPARATOR:
        return before == DIGIT and after == DIGIT
    if kind == QUOTE:
        return before in (HEBREW, MARK) and after == HEBREW
    return kind <= APOSTROPHE and after <= DIGIT


@_compiled
def _cut(
    text: np.ndarray,
    eights: np.ndarray,
    at: int,
    end: int,
    kinds: np.ndarray,
    keep_blank_lines: bool,
    spans: np.ndarray,
) -> int:
    """Put where each token of one article starts and stops in `spans`, and count them.

    A line break stands for the end of a paragraph, and an empty span for the end of the article.
    """
    count = line_start = open_quotes = 0  # the last has a bit for each kind of quotation mark
    after_character = after_word = -1
    while at < end:
        start = at
        kind, at = _read(text, at, kinds)
        if kind <= MARK or (POINT <= kind <= HYPHEN and _leads(text, start, at, kinds)):  # a word or a number
            while True:
                letters = _ascii_letters(eights[np.uint64(at)])
                kind, at = LETTER if letters else kind, at + letters
                following, beyond = _read(text, at, kinds)
                if following > JOINER:
                    if following > CURRENCY:
                        break
                    after, _ = _read(text, beyond, kinds)
                    if not _links(kind, following, after):
                        if following == HYPHEN and after != HYPHEN and after != CHARACTER:
                            at = beyond
                        if following == CURRENCY and kind == LETTER:
                            at = beyond
                        break
                kind, at = following, beyond
            after_word = at
            if following == SPACE:  # the usual case, so spare it a turn of the loop
                spans[count, 0], spans[count, 1] = start, at
                count, at = count + 1, beyond
                continue
        elif kind == SPACE:
            if start != after_character or _read(text, at, kinds)[0] != CHARACTER:
                continue
        elif kind == NEWLINE:
            open_quotes = 0
            if count == line_start and not keep_blank_lines:
                continue
            line_start = count + 1
        elif LINK <= kind <= SYMBOL:
            following, beyond = _read(text, at, kinds)
            if kind == FLAG and following == FLAG:
                at = beyond
                following, beyond = _read(text, at, kinds)
            while MARK <= following <= JOINER:
                at, ties = beyond, following == JOINER and kind != CHARACTER
                following, beyond = _read(text, at, kinds)
                if ties and following == SYMBOL:
                    following = MARK
            if kind == CHARACTER:
                after_character = at
            elif kind in (APOSTROPHE, QUOTE) and at == start + 1:
                opens = following <= DIGIT or following == CHARACTER or start != after_word
                if opens or open_quotes >> kind & 1:
                    open_quotes ^= 1 << kind
                else:
                    count -= 1
                    start = spans[count, 0]
        else:
            continue
        spans[count, 0], spans[count, 1] = start, at
        count += 1
    if count and count == line_start and not keep_blank_lines:
        count -= 1  # the article's end takes the place of its last paragraph's
    spans[count, 0] = spans[count, 1] = end
    return count + 1


@_inlined
def _first(eights: np.ndarray, at: int, size: int) -> int:
    """Up to eight bytes as one number."""
    half = 4 * min(size, 8)  # of the bits, since one shift by 64 is undefined
    return eights[np.uint64(at)] & ((1 << half << half) - 1)


@_inlined
def _same_tail(text: np.ndarray, one: int, other: int, size: int) -> bool:
    at = HEAD
    while at < size and text[one + at] == text[other + at]:
        at += 1
    return at == size


@_compiled
def _scan(
    text: np.ndarray,
    eights: np.ndarray,
    offsets: np.ndarray,
    kinds: np.ndarray,
    keep_blank_lines: bool,
    spans: np.ndarray,
    slots: np.ndarray,
    known: np.ndarray,
    ids: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Fill `known`, `ids` and `ends`. Return the number of distinct words, or -1 if `known` is too small.

    `slots` is a hash table of ids, with linear probing.
    """
    distinct = total = 0
    for article in range(len(ends)):
        end = np.int64(offsets[article + 1]) - HEAD
        for token in range(
            _cut(text, eights, np.int64(offsets[article]), end, kinds, keep_blank_lines, spans)
        ):
            start = np.int64(spans[token, 0])
            size = spans[token, 1] - start
            first, second = _first(eights, start, size), _first(eights, start + 8, max(size - 8, 0))
            digest = first * MIX + second
            for at in range(HEAD, size, 8):
                digest = (digest ^ digest >> 32) * MIX + _first(eights, start + at, size - at)
            slot = (digest ^ digest >> 32) * MIX >> 32
            while True:
                slot &= len(slots) - 1
                word = slots[np.uint64(slot)]
                if word < 0:
                    if distinct == len(known):
                        return -1
                    slots[slot] = word = distinct
                    new = known[word]
                    new.first, new.second, new.start, new.length, new.count = first, second, start, size, 0
                    distinct += 1
                entry = known[np.uint64(word)]
                same_head = (entry.first ^ first) | (entry.second ^ second) | (entry.length ^ size) == 0
                if same_head and (size <= HEAD or _same_tail(text, start, entry.start, size)):
                    break
                slot += 1
            entry.count += 1
            ids[total] = word
            total += 1
        ends[article] = total
    return distinct


@_compiled
def _gather(text: np.ndarray, known: np.ndarray, letters: np.ndarray) -> None:
    filled = 0
    for word in known:
        for at in range(word.start, word.start + word.length):
            letters[filled] = text[at]
            filled += 1

"""Byte-pair encoding at the speed of arrays: learn subwords, and encode each distinct piece of text once.

GPT-2's pre-tokenizer keeps letters and digits apart from punctuation, and a space apart from what precedes
it. So a text that is cut at those boundaries has the ids of its pieces. Nothing is lost between pieces.
"""

import math
import os
import string
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.params import VocabParams
from wikilm.corpus.words.characters import spans
from wikilm.corpus.words.specials import END_ARTICLE
from wikilm.corpus.words.subwords import END_OF_TEXT, Subwords, library
from wikilm.corpus.words.unicode_ranges import DIGITS, LETTERS, MARKS
from wikilm.errors import WikilmError
from wikilm.formats.token_shards import Tokens, string_buffers
from wikilm.parallel.workers import worker_count

OTHER, WORD, PUNCTUATION, APOSTROPHE, BLANK, END = range(6)
# The pairs of kinds between which we cut. An apostrophe may begin 's or 'll. Where in doubt, we do not cut.
_CUTS = {
    *((WORD, following) for following in (PUNCTUATION, APOSTROPHE, BLANK)),
    *((PUNCTUATION, following) for following in (WORD, BLANK)),
    (APOSTROPHE, BLANK),
    *((kind, END) for kind in range(6)),
    *((END, kind) for kind in range(6)),
}
_IS_CUT = bytes(divmod(pair, 8) in _CUTS for pair in range(256))
_PUNCTUATION = "A1 AB B7 BB BF 589 60C 61B 61F 6D4 964-965 F0B-F0D 2010-2027 3001-3003 3008-3011 FF01-FF0F"
_END_BYTE = b"\xff"  # UTF-8 never uses it
REMEMBERED_BYTES = 4 << 20  # of the pieces whose ids a process keeps
LINES_AT_ONCE = 200
BYTES_AT_ONCE = 1 << 18  # for the library, whose answer takes a hundred times that

FEWEST_TOKENS = 257  # a token for each byte, and the end of a text
# The library learns from text, not from counts, and holds all its distinct words. So it gets a sample.
SAMPLE_BYTES, SAMPLE_DISTINCT_BYTES = 32 << 20, 8 << 20
LONGEST_PIECE = 256  # characters that are learnt from, since a piece takes time by the square of its length
REPEATS_AT_ONCE = 1000


def cut(texts: pa.ChunkedArray) -> Tokens:
    """Cut articles into pieces, with END_ARTICLE after each."""
    ended = pc.binary_join_element_wise(texts.cast(pa.binary()), b"", _END_BYTE).combine_chunks()
    offsets, data = string_buffers(ended)
    kinds = _kinds_of(data)
    is_cut = (kinds[:-1] * np.uint8(8) + kinds[1:]).tobytes().translate(_IS_CUT)
    starts = np.flatnonzero(np.frombuffer(b"\1" + is_cut + b"\1", bool)).astype(np.int32)
    buffers = [None, pa.py_buffer(starts), pa.py_buffer(data)]
    distinct = pc.dictionary_encode(pa.Array.from_buffers(pa.binary(), len(starts) - 1, buffers))
    pieces = pc.if_else(pc.equal(distinct.dictionary, _END_BYTE), END_ARTICLE.encode(), distinct.dictionary)
    ids = distinct.indices.to_numpy()
    return Tokens(pieces.cast(pa.string()), np.bincount(ids), ids, starts.searchsorted(offsets[1:]))


def expand(subwords: Subwords, pieces: pa.Array, ids: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, ...]:
    """Turn indices into `pieces` into the ids of subwords, and give those and the articles' new ends."""
    lists = _memo(subwords).ids_of(pieces).take(ids)
    return lists.flatten().to_numpy(), lists.offsets.to_numpy()[ends].astype(np.int64)


def encode_articles(subwords: Subwords, texts: pa.ChunkedArray) -> tuple[np.ndarray, ...]:
    """The ids of articles, each with its end token, and the position after each article's last."""
    if subwords.works_on_pieces:
        pieces, _, ids, ends = cut(texts)
        return expand(subwords, pieces, ids, ends)
    lists = encode_each(subwords, texts.combine_chunks())
    ends = lists.offsets.to_numpy()[1:]
    return np.insert(lists.values.to_numpy(), ends, subwords.end_id), ends + np.arange(1, len(ends) + 1)


def encode_pieces(subwords: Subwords, pieces: pa.Array) -> pa.ListArray:
    """Like `encode_each`, but faster: pieces without white space go to the library as lines of a text."""
    plain = pc.match_substring_regex(pieces, r"^ ?[^\pZ\pC]+$").to_numpy(zero_copy_only=False)
    lines = pc.binary_join_element_wise(pieces.filter(plain), "", "\n")
    starts = np.append(np.arange(0, len(lines), LINES_AT_ONCE), len(lines)).astype(np.int32)
    ids = encode_each(subwords, pc.binary_join(pa.ListArray.from_arrays(starts, lines), "")).values.to_numpy()
    breaks = np.isin(ids, subwords.encode(["\n"])[0])
    if breaks.sum() != len(lines):  # this tokenizer merges a line break with something, or has none
        return encode_each(subwords, pieces)
    offsets = np.append(0, np.flatnonzero(breaks) - np.arange(len(lines))).astype(np.int32)
    parts = [pa.ListArray.from_arrays(offsets, ids[~breaks]), encode_each(subwords, pieces.filter(~plain))]
    return pa.concat_arrays(parts).take(np.argsort(np.argsort(~plain, kind="stable")))


def encode_each(subwords: Subwords, texts: pa.Array) -> pa.ListArray:
    """The ids of each text, from the library."""
    share_cores()
    offsets, _ = string_buffers(texts)
    bounds = [0, *np.flatnonzero(np.diff(offsets[:-1] // BYTES_AT_ONCE)) + 1, len(texts)]
    ids, sizes = [], [0]
    for start, stop in pairwise(bounds):
        lists = subwords.encode(texts[start:stop].to_pylist())
        ids.append(np.fromiter(chain.from_iterable(lists), np.uint32))
        sizes += map(len, lists)
    return pa.ListArray.from_arrays(np.cumsum(sizes, dtype=np.int32), np.concatenate(ids))


def share_cores() -> None:
    """Keep the library's threads, which start at its first use, within WIKILM_WORKERS."""
    os.environ.setdefault("RAYON_NUM_THREADS", str(worker_count()))


class _Memo:
    """The ids of the first pieces that a process meets, among which are all the frequent ones."""

    def __init__(self, subwords: Subwords) -> None:
        self._subwords, self._lock = subwords, Lock()
        self._known = pa.array([END_ARTICLE]), pa.array([[subwords.end_id]], pa.list_(pa.uint32()))

    def ids_of(self, pieces: pa.Array) -> pa.ListArray:
        with self._lock:  # or two threads would encode the same pieces
            known, lists = self._known
            found = pc.index_in(known, value_set=pieces).fill_null(len(pieces))  # the smaller hash table
            rows = np.full(len(pieces) + 1, -1)
            rows[found.to_numpy()] = np.arange(len(known))
            rows = rows[:-1]
            new = pieces.filter(missing := rows < 0)
            rows[missing] = len(known) + np.arange(len(new))
            lists = pa.concat_arrays([lists, encode_pieces(self._subwords, new)])
            if known.nbytes < REMEMBERED_BYTES:
                self._known = pa.concat_arrays([known, new]), lists
        return lists.take(rows)


_memo = lru_cache(maxsize=1)(_Memo)


def _kinds_of(data: np.ndarray) -> np.ndarray:
    """For each byte, the kind of its character."""
    table = _table()
    of_bytes = table[:0xFF].tobytes() + bytes([END])
    kinds = np.frombuffer(bytearray(data).translate(of_bytes), np.uint8)
    wide = (data >= 0x80) & (kinds != END)
    codes = np.frombuffer(data[wide].tobytes().decode().encode("utf-32-le"), "<u4")
    kinds[wide] = table[codes].repeat(2 + (codes > 0x7FF) + (codes > 0xFFFF))
    return kinds


@cache
def _table() -> np.ndarray:
    table = np.full(0x110000, OTHER, np.uint8)
    for kind, ranges in (WORD, f"{LETTERS} {DIGITS}"), (PUNCTUATION, f"{_PUNCTUATION} {MARKS}"):
        for span in spans(ranges):
            table[span.start : span.stop] = kind
    for kind, characters in (PUNCTUATION, string.punctuation), (APOSTROPHE, "'"), (BLANK, " \n"):
        table[list(map(ord, characters))] = kind
    return table


def check_size(params: VocabParams) -> None:
    if params.max_words is not None and params.max_words < FEWEST_TOKENS:
        raise WikilmError(
            f"vocab.max_words is {params.max_words}, but subwords need a token for each byte and one for "
            f"an article's end; set it to {FEWEST_TOKENS} or more, such as 8000"
        )


def learn(pieces: Callable[[], Iterable[pa.RecordBatch]], params: VocabParams) -> Subwords:
    """`pieces()` streams the `token` and `count` of each distinct piece, in the same order each time."""
    tokenizers = library()
    share_cores()
    text_bytes = distinct_bytes = 1
    for batch in pieces():
        sizes = pc.binary_length(batch["token"]).to_numpy()
        text_bytes += int(sizes @ batch["count"].to_numpy())
        distinct_bytes += int(sizes.sum())
    share = min(1, SAMPLE_BYTES / text_bytes, SAMPLE_DISTINCT_BYTES / distinct_bytes)

    byte_level = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=min(params.max_words or math.inf, FEWEST_TOKENS + min(distinct_bytes, SAMPLE_BYTES // 8)),
        min_frequency=math.ceil(params.min_count * share),
        special_tokens=[END_OF_TEXT],
        initial_alphabet=byte_level.alphabet(),
        show_progress=False,
    )

    def lines() -> Iterator[str]:
        """Each piece goes through GPT-2's pattern once, and its repeats through a cheaper split."""
        for piece, repeats in _systematic_sample(pieces(), share):
            line = "".join(f"{word} " for word, _ in byte_level.pre_tokenize_str(piece[:LONGEST_PIECE]))
            for done in range(0, repeats, REPEATS_AT_ONCE):
                yield line * min(repeats - done, REPEATS_AT_ONCE)

    learner = tokenizers.Tokenizer(tokenizers.models.BPE())
    learner.pre_tokenizer = tokenizers.pre_tokenizers.CharDelimiterSplit(" ")
    learner.train_from_iterator(lines(), trainer)

    # The end token stays in the model but is no "added token", so the library finds it in no text either.
    tokenizer = tokenizers.Tokenizer(learner.model)
    tokenizer.pre_tokenizer, tokenizer.decoder = byte_level, tokenizers.decoders.ByteLevel()
    return Subwords(tokenizer.to_str(), tokenizer.token_to_id(END_OF_TEXT))


def _systematic_sample(batches: Iterable[pa.RecordBatch], share: float) -> Iterator[tuple[str, int]]:
    """Take that share of all occurrences, at even steps, and give each piece with how many of its own."""
    passed = 0
    for batch in batches:
        totals = np.cumsum([passed, *batch["count"].to_pylist()])
        repeats, passed = np.diff((totals * share).astype(np.int64)), int(totals[-1])
        taken = repeats > 0
        yield from zip(batch["token"].filter(taken).to_pylist(), repeats[taken].tolist(), strict=True)

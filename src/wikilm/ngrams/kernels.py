"""The table's compiled code: arrays of bit-packed integers, and the walk through its trie.

An array is packed in blocks of 64 values, as offsets from a base in as many bits as the largest needs (frame
of reference). A block of width w thus takes w words of 64 bits. Its header holds where it starts (30 bits),
its width (6) and its base (28). A column is named by the position of its first header in the table's words.
"""

import math

import numpy as np

from wikilm.ngrams.trie import CHILD_START, COUNT, HANDED_DOWN, NGRAM_START, TOKEN, TOTAL, UNITS, WORD
from wikilm.parallel.jit import compiled

BLOCK = 64
ONE = np.uint64(1)  # numba checks a signed index for being negative


@compiled()
def scatter(
    rows: np.ndarray, bounds: np.ndarray, first: np.ndarray, out: np.ndarray, starts: np.ndarray
) -> None:
    """A counting sort into partitions, by the first two tokens. `first` is each token's first partition."""
    partitions = np.empty(len(rows), np.int32)
    for n in range(len(rows)):
        key, partition = np.int64(rows[n, 0]) << 32 | np.int64(rows[n, 1]), first[rows[n, 0]]
        while bounds[partition + 1] <= key:
            partition += 1
        partitions[n] = partition
        starts[partition] += 1
    for partition in range(1, len(starts)):
        starts[partition] += starts[partition - 1]
    for n in range(len(rows)):
        starts[partitions[n]] = at = starts[partitions[n]] - 1
        for column in range(rows.shape[1]):
            out[at, column] = rows[n, column]


@compiled()
def pack(values: np.ndarray, position: int) -> tuple[np.ndarray, np.ndarray]:
    """The headers and the words of whole blocks, if the words are to lie at this position."""
    headers, words, used = np.empty(len(values) // BLOCK, np.int64), np.zeros(len(values) + 1, np.int64), 0
    for block in range(len(headers)):
        lowest, highest = (1 << 28) - 1, 0
        for n in range(block * BLOCK, (block + 1) * BLOCK):
            lowest, highest = min(lowest, values[n]), max(highest, values[n])
        width = 0
        while (highest - lowest) >> width:
            width += 1
        headers[block] = (position + used) << 34 | width << 28 | lowest
        for n in range(BLOCK):
            value, word, shift = values[block * BLOCK + n] - lowest, used + (n * width >> 6), n * width & 63
            words[word] |= value << shift
            words[word + 1] |= value >> 1 >> (63 - shift)
        used += width
    return headers, words[:used]


@compiled(forceinline=True)
def _header(data: np.ndarray, column: int, index: int) -> int:
    """Positions are clamped, so that not even a forged table makes us read outside the file."""
    return data[min(np.uint64(column + (index >> 6)), np.uint64(len(data) - 1))]


@compiled(forceinline=True)
def _value(data: np.ndarray, header: int, index: int) -> int:
    start, width, base = header >> 34 & (1 << 30) - 1, header >> 28 & 63, header & (1 << 28) - 1
    bit = (index & 63) * width
    at, shift = min(np.uint64(start + (bit >> 6)), np.uint64(len(data) - 2)), bit & 63
    bits = np.int64(np.uint64(data[at]) >> np.uint64(shift)) | data[at + ONE] << 1 << (63 - shift)
    return base + (bits & (1 << width) - 1)


@compiled(forceinline=True)
def _get(data: np.ndarray, column: int, index: int) -> int:
    return _value(data, _header(data, column, index), index)


@compiled()
def unpack(data: np.ndarray, column: int, start: int, values: np.ndarray) -> None:
    """`_get` for a range, with each header read once."""
    for block in range(start - start % BLOCK, start + len(values), BLOCK):
        header = _header(data, column, block)
        for index in range(max(block, start), min(block + BLOCK, start + len(values))):
            values[np.uint64(index - start)] = _value(data, header, index)


@compiled()
def _search(data: np.ndarray, starts: int, owner: int, column: int, value: int) -> int:
    """Where a value is in its owner's sorted range of a column, or -1."""
    low, size = _get(data, starts, owner), _get(data, starts, owner + 1)
    size -= low
    while size > 1:
        half = size >> 1
        low += half * (_get(data, column, low + half) <= value)
        size -= half
    return low if size > 0 and _get(data, column, low) == value else -1


@compiled()
def _walk(data: np.ndarray, columns: np.ndarray, end_id: int, context: np.ndarray, found: np.ndarray) -> None:
    """Set found[k] to the number of the context's last k tokens in level k, or to -1."""
    found[:] = -1
    for k in range(1, len(context) + 1):
        token = context[-k]
        found[k] = (
            _search(data, columns[k, CHILD_START], found[k - 1], columns[k, TOKEN], token) if k > 1 else token
        )
        if found[k] < 0 or token == end_id:
            break


@compiled()
def look_up(
    data: np.ndarray,
    columns: np.ndarray,
    discounts: np.ndarray,
    unigram: np.ndarray,
    end_id: int,
    ngrams: np.ndarray,
    probabilities: np.ndarray,
    backoffs: np.ndarray,
    counts: np.ndarray,
) -> None:
    found = np.empty(len(columns), np.int64)
    for row in range(len(ngrams)):
        word = ngrams[row, -1]
        _walk(data, columns, end_id, ngrams[row, :-1], found)
        probability = float(unigram[word])
        for k in range(1, ngrams.shape[1]):
            level, context = columns[k], found[k]
            total = _get(data, level[TOTAL], context) if context >= 0 else 0
            if total:
                backoffs[row, k] = _get(data, level[HANDED_DOWN], context) / (UNITS * total)
                probability *= backoffs[row, k]
                at = _search(data, level[NGRAM_START], context, level[WORD], word)
                if at >= 0:
                    counts[row, k] = count = _get(data, level[COUNT], at)
                    probability += (count - discounts[k, min(count, 3)] / UNITS) / total
        probabilities[row] = probability


@compiled(error_model="numpy")
def predict(
    data: np.ndarray,
    columns: np.ndarray,
    discounts: np.ndarray,
    unigram: np.ndarray,
    end_id: int,
    contexts: np.ndarray,
    boosts: np.ndarray,
    statistics: np.ndarray,
) -> None:
    found, lower = np.empty(len(columns), np.int64), np.empty(len(unigram), np.float32)
    words, counts, factors = (
        np.empty(len(lower), np.int64),
        np.empty(len(lower), np.int64),
        np.empty_like(lower),
    )
    for row in range(len(contexts)):
        _walk(data, columns, end_id, contexts[row], found)
        backoff = 1.0  # a word's probability so far is `backoff * lower[word]`
        for word in range(boosts.shape[2]):
            lower[word] = unigram[word]
        for k in range(1, len(columns)):
            level, context = columns[k], found[k]
            if context < 0:
                break
            start, stop = _get(data, level[NGRAM_START], context), _get(data, level[NGRAM_START], context + 1)
            if not 0 < stop - start <= len(unigram):
                continue
            total = _get(data, level[TOTAL], context)
            statistics[row, k - 1, 0], statistics[row, k - 1, 1] = total, stop - start
            statistics[row, k - 1, 2] = handed_down = _get(data, level[HANDED_DOWN], context) / (
                UNITS * total
            )
            if not boosts.size:
                continue
            backoff *= handed_down
            scale = np.float32(1 / (UNITS * total * backoff))
            unpack(data, level[WORD], start, words[: stop - start])
            unpack(data, level[COUNT], start, counts[: stop - start])
            for n in range(stop - start):
                seen = words[n] = min(np.uint64(words[n]), np.uint64(len(unigram) - 1))
                share = np.float32(counts[n] * UNITS - discounts[k, np.uint64(min(counts[n], 3) & 3)]) * scale
                factors[n] = np.float32(1) + share / lower[seen]
                lower[seen] += share
            _logarithms(factors[: stop - start])
            out = boosts[row, k - 1]
            for n in range(stop - start):
                out[np.uint64(words[n])] = factors[n]


@compiled(error_model="numpy")
def _logarithms(values: np.ndarray) -> None:
    """Take logs of positive float32s in place, by a series, which vectorises as a call of `log` does not."""
    bits = values.view(np.int32)
    for n in range(len(values)):
        exponent = np.int32(bits[n] - 0x3F3504F3) >> 23  # the constant is the square root of a half
        rest = np.int32(bits[n] - (exponent << 23)).view(np.float32)
        x = (rest - 1.0) / (rest + 1.0)
        logarithm = exponent * math.log(2) + 2 * x * (1 + x * x * (1 / 3 + x * x * (1 / 5 + x * x * (1 / 7))))
        bits[n] = np.float32(logarithm).view(np.int32)

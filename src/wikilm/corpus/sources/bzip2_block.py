"""A compiled decoder for one bz2 block, which is what large dumps spend most of their time on.

The libraries undo the Burrows-Wheeler transform by following one chain of pointers through 3.6 MB, and wait
for memory at every byte. This follows many stretches of that chain at once, so that the waits overlap.
Whatever it cannot decode, or fails the block's CRC, is left to the standard module.
"""

import threading
import zlib

import numpy as np

from wikilm.runtime.compiling import compiled

LARGEST_BLOCK = 900_000
LONGEST_CODE, QUICK_BITS = 20, 10  # Huffman codes up to QUICK_BITS long take one look-up
SYMBOLS_A_SELECTOR = 50
LANES, STRETCH = 16, 2048
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _Buffers(threading.local):
    """Kept from block to block, since fresh memory costs as much as the work done in it."""

    def __init__(self) -> None:
        self.column = np.empty(LARGEST_BLOCK + 8, np.uint8)
        self.links = np.empty(LARGEST_BLOCK, np.uint32)
        self.lanes = np.empty(LANES * (2 * LARGEST_BLOCK + 67), np.uint8)
        self.out = np.empty(3 * LARGEST_BLOCK, np.uint8)


_buffers = _Buffers()


def decode(data: bytes, start: int, stop: int, crc: int) -> bytes | None:
    """The content of the block whose body lies between these bits."""
    padding = bytes(-len(data) % 4 + 512)  # more than is read between two checks of the position
    words = np.frombuffer(data + padding, ">u4").astype(np.int64)
    words = words[:-1] << 32 | words[1:]  # overlapping, so that any code lies within one
    alphabet, selectors, lengths = (
        np.zeros(256, np.uint8),
        np.zeros(1 << 15, np.uint8),
        np.zeros((8, 258), int),
    )
    position, origin, size, count = _read_header(words, start, stop, alphabet, selectors, lengths)
    if not position:
        return None
    tables = _huffman_tables(lengths[:, : size + 2].copy())
    column, lanes, out, counts = _buffers.column, _buffers.lanes, _buffers.out, np.zeros(256, int)
    length = _read_symbols(
        words, position, stop, alphabet.view("<i8"), selectors[:count], *tables, column, counts
    )
    if not origin < length <= LARGEST_BLOCK:  # the flag of a randomised block is read as the origin's top bit
        return None
    stretches = np.zeros((length // STRETCH + 2, 3), int)
    _follow_chain(column[:length], counts, origin, _buffers.links, lanes, stretches)
    content = out[: _expand_runs(lanes, stretches, length, out)].tobytes()
    found = zlib.crc32(content.translate(_REVERSED_BITS))  # bz2's CRC is zlib's, mirrored
    return content if f"{found:032b}"[::-1] == f"{crc:032b}" else None


@compiled()
def _peek(words: np.ndarray, position: int, count: int) -> int:
    return (words[position >> 5] >> (64 - count - (position & 31))) & ((1 << count) - 1)


@compiled()
def _read_header(
    words: np.ndarray, at: int, stop: int, alphabet: np.ndarray, selectors: np.ndarray, lengths: np.ndarray
) -> tuple[int, int, int, int]:
    """Fill the arrays. Gives the next position (0 for a fault), the origin, and the first two's sizes."""
    if at >= stop:
        return 0, 0, 0, 0
    origin, rows = _peek(words, at, 25), _peek(words, at + 25, 16)
    at, size = at + 41, 0
    for byte in range(256):
        if rows >> (15 - byte // 16) & 1:
            alphabet[size] = byte
            at, size = at + 1, size + _peek(words, at, 1)
    count, at = _peek(words, at + 3, 15), at + 18
    tables, order = _peek(words, at - 18, 3), 0x76543210
    for index in range(count):
        rank = 0
        while rank < 8 and _peek(words, at + rank, 1):
            rank += 1
        at += rank + 1
        if rank >= tables or at > stop:
            return 0, 0, 0, 0
        table, before = order >> 4 * rank & 15, (1 << 4 * rank) - 1
        selectors[index], order = table, order & ~(before << 4 | 15) | (order & before) << 4 | table
    for table in range(tables):
        length, at = _peek(words, at, 5), at + 5
        for symbol in range(size + 2):
            while at <= stop and _peek(words, at, 1):
                length, at = length + 1 - 2 * _peek(words, at + 1, 1), at + 2
            if at > stop or not 0 < length <= LONGEST_CODE:
                return 0, 0, 0, 0
            lengths[table, symbol], at = length, at + 1
    return at, origin, size, count


@compiled()
def _huffman_tables(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The symbol and length of each short code, and all codes in their order with where each one ends."""
    quick = np.zeros((8, 1 << QUICK_BITS), np.int32)
    entries, ends = np.zeros(lengths.shape, np.int32), np.zeros(lengths.shape, np.int32)
    for table in range(8):
        code = rank = 0
        for length in range(1, LONGEST_CODE + 1):
            for symbol in range(lengths.shape[1]):
                if lengths[table, symbol] == length:
                    end, shift = code + (1 << LONGEST_CODE - length), LONGEST_CODE - QUICK_BITS
                    if length <= QUICK_BITS:
                        for prefix in range(code >> shift, min(end >> shift, 1 << QUICK_BITS)):
                            quick[table, prefix] = symbol << 5 | length
                    entries[table, rank], ends[table, rank] = symbol << 5 | length, end
                    code, rank = end, rank + 1
    return quick, entries, ends


@compiled()
def _read_symbols(
    words: np.ndarray,
    at: int,
    stop: int,
    recent: np.ndarray,  # the move-to-front list, eight bytes to a number
    selectors: np.ndarray,
    quick: np.ndarray,
    entries: np.ndarray,
    ends: np.ndarray,
    column: np.ndarray,
    counts: np.ndarray,  # of each byte in the column
) -> int:
    """Undo the Huffman, run-length and move-to-front codes. Gives the column's length, or 0 for a fault."""
    last = entries.shape[1] - 1  # the symbol that ends the block
    length, run, weight = 0, 0, 1
    for table in selectors:
        if at > stop:
            return 0
        for _ in range(SYMBOLS_A_SELECTOR):
            code = _peek(words, at, LONGEST_CODE)
            entry = quick[table, np.uint64(code >> LONGEST_CODE - QUICK_BITS)]
            if not entry:
                rank = 0
                for step in (256, 128, 64, 32, 16, 8, 4, 2, 1):  # binary search
                    rank += step * (ends[table, min(rank + step - 1, last)] <= code)
                entry = entries[table, min(rank, last)]
            at, symbol = at + (entry & 31), entry >> 5
            if symbol < 2:
                run, weight = run + (weight << symbol), weight * 2
                if run > LARGEST_BLOCK:
                    return 0
                continue
            if length + run > LARGEST_BLOCK:
                return 0
            byte = recent[0] & 255
            for index in range(0, run + 1, 8):  # eight at once, since a branch costs more than a store
                for offset in range(8):
                    column[np.uint64(length + index + offset)] = byte
            counts[byte] += run
            length, run, weight = length + run, 0, 1
            if symbol == last:
                return length if at == stop else 0
            word, shift = symbol - 1 >> 3, (symbol - 1 & 7) * 8
            byte = recent[word] >> shift & 255
            column[np.uint64(length)], length = byte, length + 1
            counts[byte] += 1
            for index in range(word):
                recent[index], byte = recent[index] << 8 | byte, recent[index] >> 56 & 255
            before = (1 << shift) - 1
            recent[word] = recent[word] & ~(before << 8 | 255) | (recent[word] & before) << 8 | byte
    return 0


@compiled()
def _follow_chain(
    column: np.ndarray,
    rows: np.ndarray,
    origin: int,
    links: np.ndarray,
    lanes: np.ndarray,
    stretches: np.ndarray,
) -> None:
    """Undo the transform in stretches: one from the origin, and one from every multiple of STRETCH.

    Each gets its start and end in `lanes`, and the number of the stretch that follows it.
    """
    total = 0  # `rows` comes as the count of each byte, and becomes the next row that starts with it
    for value in range(256):
        rows[value], total = total, total + rows[value]
    for index in range(len(column)):
        byte = column[index]
        row = rows[byte]
        rows[byte], links[np.uint64(row)] = row + 1, index << 8 | byte

    count = (len(column) - 1) // STRETCH + 2
    active = begun = min(LANES, count)
    state = np.zeros((LANES, 3), np.int64)  # the row, where its byte goes, and its stretch
    for lane in range(active):
        stretches[lane, 0] = lane * (len(lanes) // LANES)
        state[lane, 0] = (lane - 1) * STRETCH if lane else origin
        state[lane, 1], state[lane, 2] = stretches[lane, 0], lane
    while active:
        for lane in range(active - 1, -1, -1):
            link, place = links[np.uint64(state[lane, 0])], state[lane, 1] + 1
            lanes[np.uint64(place - 1)], row = link & 255, np.int64(link >> 8)
            state[lane, 0], state[lane, 1] = row, place
            if row & (STRETCH - 1) and row != origin:
                continue
            ended = state[lane, 2]
            stretches[ended, 1], stretches[ended, 2] = place, 0 if row == origin else row // STRETCH + 1
            if begun < count:
                stretches[begun, 0], state[lane, 0], state[lane, 2] = place, (begun - 1) * STRETCH, begun
                begun += 1
            else:
                active -= 1
                for field in range(3):
                    state[lane, field] = state[active, field]


@compiled()
def _expand_runs(lanes: np.ndarray, stretches: np.ndarray, length: int, out: np.ndarray) -> int:
    """Join the stretches. Four equal bytes are followed by a count of more. Gives 0 if `out` is full."""
    written = stretch = same = 0
    previous = -1
    while length:
        start = stretches[stretch, 0]
        end = min(stretches[stretch, 1], start + length)
        for byte in lanes[start:end]:
            if same == 4:
                if written + byte + length > len(out):
                    return 0
                for _ in range(byte):
                    out[written], written = previous, written + 1
                same, previous = 0, -1
            else:
                out[np.uint64(written)], written = byte, written + 1
                same, previous = same * (byte == previous) + 1, np.int64(byte)
        length, stretch = length - (end - start), stretches[stretch, 2]
    return written

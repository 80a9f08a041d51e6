"""A decoder for one bz2 block, faster than the standard one.

Nearly all of bzip2's time goes into inverting the Burrows-Wheeler transform: it follows a linked list of
900,000 nodes, and waits for memory at each. Here the list is cut into many sublists that are followed side
by side, so that the waits overlap. A block that is damaged or unusual is left to the standard module.
"""

import zlib

import numpy as np

from wikilm.parallel.jit import compiled

LONGEST_BLOCK = 900_000  # bytes before runs are expanded; a position fits in 20 bits
CODE_BITS, LOOKUP_BITS = 20, 10  # of the longest Huffman code, and of the table that finds the short ones
GROUP = 50  # symbols that share a Huffman table
SUBLIST_BITS = 12  # one node in 4,096 starts a sublist

_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def decode_block(data: bytes, start: int, stop: int) -> bytes | None:
    """The content of the block whose CRC starts at bit `start`, if it ends at `stop` and passes its check."""
    try:
        text, crc, end = _decode(np.frombuffer(bytearray(data + bytes(4)), np.uint8), start)
    except IndexError:  # the arrays' bounds are checked, which also catches whatever else is amiss
        return None
    content = text.tobytes()
    found = int(f"{zlib.crc32(content.translate(_MIRRORED)):032b}"[::-1], 2)  # bzip2's is zlib's, mirrored
    return content if (found, end) == (crc, stop) else None


@compiled(boundscheck=True)
def _decode(data: np.ndarray, bit: int) -> tuple[np.ndarray, int, int]:
    crc, origin = _peek(data, bit, 16) << 16 | _peek(data, bit + 16, 16), _peek(data, bit + 33, 24)
    alphabet, count, ranges = np.empty(256, np.uint8), 0, _peek(data, bit + 57, 16)
    bit += 73
    for byte in range(256):  # which bytes occur: a bit for each, in the ranges of sixteen that have any
        if ranges >> (15 - byte // 16) & 1:
            alphabet[count] = byte
            count, bit = count + _peek(data, bit, 1), bit + 1
    last_column, bit = _read_symbols(data, bit, alphabet, count + 2)
    return _expand_runs(_invert(last_column, origin)), crc, bit


@compiled(boundscheck=True, signature_or_function="i8(u1[::1], i8, i8)")  # not once for each constant
def _peek(data: np.ndarray, bit: int, count: int) -> int:
    at, word = np.uint64(bit >> 3), 0
    for byte in range(4):
        word = word << 8 | data[at + np.uint64(byte)]
    return word >> (32 - count - (bit & 7)) & ((1 << count) - 1)


@compiled(boundscheck=True)
def _move_to_front(items: np.ndarray, index: int) -> int:
    item = items[0]
    for at in range(1, index + 1):
        items[at], item = item, items[at]
    items[0] = item
    return item


@compiled(boundscheck=True)
def _read_symbols(data: np.ndarray, bit: int, alphabet: np.ndarray, symbols: int) -> tuple[np.ndarray, int]:
    """Undo the Huffman codes, the runs of zeros and move-to-front."""
    tables, selectors = _peek(data, bit, 3), np.empty(_peek(data, bit + 3, 15), np.uint8)
    recent, bit = np.arange(tables).astype(np.uint8), bit + 18
    for group in range(len(selectors)):
        first = bit
        while _peek(data, bit, 1):
            bit += 1
        selectors[group], bit = _move_to_front(recent, bit - first), bit + 1
    # The codes of each table in their order: where their ranges end, their symbols and their lengths.
    codes, lookup = np.zeros((tables, symbols, 3), np.int32), np.zeros((tables, 1 << LOOKUP_BITS), np.int16)
    for table in range(tables):
        bit = _read_table(data, bit, codes[table], lookup[table])

    out, size, weight = np.empty(LONGEST_BLOCK, np.uint8), 0, 1
    for table in selectors:
        for _ in range(GROUP):
            code = _peek(data, bit, CODE_BITS)
            at = lookup[table, code >> (CODE_BITS - LOOKUP_BITS)]
            while codes[table, at, 0] <= code:
                at += 1
            symbol, bit = codes[table, at, 1], bit + codes[table, at, 2]
            if symbol == symbols - 1:
                return out[:size], bit
            if symbol < 2:  # a digit of the length of a run
                for _ in range(weight << symbol):
                    out[size], size = alphabet[0], size + 1
                weight *= 2
            else:
                out[size], size, weight = _move_to_front(alphabet, symbol - 1), size + 1, 1
    raise IndexError


@compiled(boundscheck=True)
def _read_table(data: np.ndarray, bit: int, codes: np.ndarray, lookup: np.ndarray) -> int:
    lengths, length = np.empty(len(codes), np.int64), _peek(data, bit, 5)
    bit += 5
    for symbol in range(len(codes)):  # each length is that before it, with steps up or down
        while _peek(data, bit, 1):
            length, bit = length + 1 - 2 * _peek(data, bit + 1, 1), bit + 2
        lengths[symbol], bit = length, bit + 1
    at = end = filled = 0
    for length in range(1, CODE_BITS + 1):
        for symbol in range(len(codes)):
            if lengths[symbol] == length:
                end += 1 << (CODE_BITS - length)
                codes[at, 0], codes[at, 1], codes[at, 2] = end, symbol, length
                while filled << (CODE_BITS - LOOKUP_BITS) < end:
                    lookup[filled], filled = at, filled + 1
                at += 1
    return bit


@compiled()
def _invert(last_column: np.ndarray, origin: int) -> np.ndarray:
    """The inverse Burrows-Wheeler transform, by list ranking."""
    size, mask = len(last_column), (1 << SUBLIST_BITS) - 1
    if origin >= size:
        raise IndexError
    slots, total = np.zeros(256, np.int64), 0
    for byte in last_column:
        slots[byte] += 1
    for byte in range(256):
        slots[byte], total = total, total + slots[byte]
    nodes = np.empty(size, np.uint32)  # the next node, and this one's byte
    for at, byte in enumerate(last_column):
        nodes[slots[byte]] = at << 8 | byte
        slots[byte] += 1

    # Each round takes a step in every sublist. An item is a sublist with a node, and later with its byte.
    queue, tail = np.empty(size, np.uint32), 0
    for node in range(origin & mask, size, mask + 1):
        queue[tail], tail = tail << 20 | node, tail + 1
    fetched, sublists = np.empty(tail, np.uint32), np.zeros((tail, 2), np.int64)  # length, successor
    head = rounds = 0
    while head < tail:
        items, head, rounds = queue[head:tail], tail, rounds + 1
        for at in range(len(items)):  # a loop so short that many loads are under way at once
            fetched[at] = nodes[items[at] & 0xFFFFF]
        for at in range(len(items)):
            sublist, node = items[at] >> 20, fetched[at] >> 8
            items[at] = sublist << 8 | fetched[at] & 0xFF
            if node & mask == origin & mask:
                sublists[sublist, 0], sublists[sublist, 1] = rounds, node >> SUBLIST_BITS
            else:
                queue[tail], tail = sublist << 20 | node, tail + 1

    starts, sublist, total = np.zeros(len(sublists), np.uint32), origin >> SUBLIST_BITS, 0
    for _ in range(len(sublists)):
        starts[sublist], total, sublist = total, total + sublists[sublist, 0], sublists[sublist, 1]
    if total != size:  # the list is not one cycle, since the text repeats itself
        raise IndexError
    text = np.zeros(size, np.uint8)
    for item in queue[:tail]:
        text[starts[item >> 8]] = item & 0xFF
        starts[item >> 8] += 1
    return text


@compiled(boundscheck=True)
def _expand_runs(text: np.ndarray) -> np.ndarray:
    """Four equal bytes are followed by the number of their further copies."""
    out, size, run, before = np.empty(2 * len(text) + 255, np.uint8), 0, 0, 0
    for byte in text:
        if run == 4:
            for _ in range(byte):
                out[size], size = before, size + 1
            run = 0
        else:
            out[size], size, run, before = byte, size + 1, run + 1 if byte == before else 1, byte
    return out[:size]

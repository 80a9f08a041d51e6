"""Decompress bz2 block by block, from any offset, so that many workers can share one file.

A block starts with a 48-bit mark, at any bit, and needs nothing from the blocks before it. So a block
that is wrapped as a stream of its own can go to an ordinary decompressor, which checks its CRC.
Single-stream and multistream files are alike in this, and no index is needed.
"""

import bz2
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wikilm.corpus.sources.pages import CUT_SHORT, Damaged

try:
    import indexed_bzip2
except ImportError:
    indexed_bzip2 = None

BLOCK_MARK, END_MARK = 0x314159265359, 0x177245385090
MARK_BITS, CRC_BITS = 48, 32
LONGEST_BLOCK = 4 << 20  # compressed; more than the format allows
SMALL_BLOCK = 100 << 10  # compressed; indexed_bzip2 is the faster decompressor, but slow to start

# What may lie between one stream's last block and the next one's first: padding, empty streams, a header.
_GAP = re.compile(rb"[\0\s]*(?:BZh[1-9]\x17rE8P\x90\0\0\0\0[\0\s]*)*(?P<header>BZh[1-9])?")


@dataclass(frozen=True)
class _Segment:
    """What lies between two block marks: one block, and perhaps the end of its stream."""

    offset: int  # in the file, of the byte in which its mark starts
    data: bytes  # from that byte to the one in which the next mark starts
    start: int  # the bits of `data` at which those marks start
    stop: int | None  # None at the end of the file

    def joined(self, following: "_Segment") -> "_Segment":
        own = self.data[:-1]
        stop = None if following.stop is None else 8 * len(own) + following.stop
        return _Segment(self.offset, own + following.data, self.start, stop)


def blocks(data: Iterator[bytes], offset: int = 0) -> Iterator[tuple[int, bytes]]:
    """Yield the offset and the content of each block in `data`, which is the file from `offset` on."""
    segments = _segments(data, offset)
    for number, segment in enumerate(segments):
        try:
            content, problem = _decompress(segment)
        except Damaged:
            # Compressed data can hold a mark by chance. If the first one seems false, leave it to
            # the reader of the bytes before `offset`, who reads on into it. If not, try without the next.
            if offset and not number:
                continue
            if (following := next(segments, None)) is None:
                raise
            content, problem = _decompress(segment.joined(following))
        yield segment.offset, content
        if problem:
            raise Damaged(problem)


def _segments(data: Iterator[bytes], offset: int) -> Iterator[_Segment]:
    buffer, start = b"", None  # `buffer` lies at `offset`; `start` is the bit of the last mark seen in it
    while len(buffer) <= LONGEST_BLOCK and (more := next(data, None)) is not None:
        searched = max(len(buffer) - MARK_BITS // 8, 0)
        buffer += more
        for mark in _find(BLOCK_MARK, buffer, searched):
            if start is None and offset == 0 and not _GAP.fullmatch(buffer[: mark // 8]):
                raise Damaged("is corrupt (its first bz2 block is unreadable)")
            if start is not None and mark > start:
                byte = start // 8
                yield _Segment(offset + byte, buffer[byte : mark // 8 + 1], start % 8, mark - 8 * byte)
            start = mark
        if start is not None:
            offset, buffer, start = offset + start // 8, buffer[start // 8 :], start % 8
    if start is not None:
        yield _Segment(offset, buffer, start, None)
    if len(buffer) > LONGEST_BLOCK:
        raise Damaged("is corrupt (a long stretch of it is not bz2)")
    if start is None and offset == 0 and (problem := _problem_in_gap(buffer, last=True)):
        raise Damaged(problem)


def _decompress(segment: _Segment) -> tuple[bytes, str | None]:
    """The block's content, and what is wrong with the bytes after it, if anything."""
    data, last = segment.data, segment.stop is None
    may_end_a_stream = not segment.stop or segment.stop % 8 == 0  # the next one would start on a byte
    for end in _find(END_MARK, data) if may_end_a_stream else []:
        with suppress(Damaged):  # this mark too can be there by chance
            content = _unwrap(data, segment.start, end)
            gap = (end + MARK_BITS + CRC_BITS + 7) // 8
            if gap > len(data):
                return content, CUT_SHORT
            return content, _problem_in_gap(data[gap : None if last else -1], last)
    if segment.stop is None:
        raise Damaged("is cut short or corrupt (its last bz2 block is not whole)")
    return _unwrap(data, segment.start, segment.stop), None


def _problem_in_gap(data: bytes, last: bool) -> str | None:
    gap = _GAP.fullmatch(data)
    if not gap or (last and gap["header"]):
        return "is cut short or corrupt (a bz2 stream is not whole)"
    return None


def _unwrap(data: bytes, start: int, stop: int) -> bytes:
    """Decompress the block between these bits. A stream of one block ends in that block's own CRC."""
    crc = _bits(data, start + MARK_BITS, start + MARK_BITS + CRC_BITS)
    bits = (((_bits(data, start, stop) << MARK_BITS) | END_MARK) << CRC_BITS) | crc
    length = stop - start + MARK_BITS + CRC_BITS
    stream = b"BZh9" + (bits << (-length % 8)).to_bytes((length + 7) // 8)
    if indexed_bzip2 and len(stream) > SMALL_BLOCK:  # if it fails, the standard module has the last word
        with suppress(Exception), indexed_bzip2.open(io.BytesIO(stream), parallelization=1) as reader:
            return b"".join(iter(lambda: reader.read(1 << 20), b""))
    try:
        return bz2.decompress(stream)
    except (OSError, ValueError) as error:
        raise Damaged("is corrupt (a bz2 block fails its check)") from error


def _find(mark: int, data: bytes, first_byte: int = 0) -> list[int]:
    """The bits at which `mark` starts."""
    found = []
    for shift in range(8):
        whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
        at = first_byte
        while (at := data.find(whole_bytes, at + 1)) >= 0:
            bit = 8 * (at - 1) + shift
            if bit + MARK_BITS <= 8 * len(data) and _bits(data, bit, bit + MARK_BITS) == mark:
                found.append(bit)
    return sorted(found)


def _bits(data: bytes, start: int, stop: int) -> int:
    value = int.from_bytes(data[start // 8 : (stop + 7) // 8]) >> (-stop % 8)
    return value & ((1 << (stop - start)) - 1)

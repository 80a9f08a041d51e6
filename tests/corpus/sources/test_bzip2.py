import bz2
import random

import pytest

from tests.corpus.dumps import sentences
from wikilm.corpus.sources import bzip2
from wikilm.corpus.sources.pages import Damaged

TEXT = "\n".join(sentences(500)).encode()


def blocks_of(packed, offset=0, size=1009):
    return list(bzip2.blocks((packed[at : at + size] for at in range(offset, len(packed), size)), offset))


def read(packed, size=1009):
    return b"".join(content for _, content in blocks_of(packed, size=size))


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 16]) + data[place + 1 :]


@pytest.fixture(params=["indexed_bzip2", "the standard module"])
def decompressor(request, monkeypatch):
    if request.param == "indexed_bzip2":
        pytest.importorskip("indexed_bzip2")
        monkeypatch.setattr(bzip2, "SMALL_BLOCK", 0)
    else:
        monkeypatch.setattr(bzip2, "indexed_bzip2", None)


def test_the_blocks_of_one_stream_add_up_to_its_content(decompressor):
    blocks = blocks_of(bz2.compress(TEXT, 1))
    assert len(blocks) == len(TEXT) // 100_000 + 1
    assert b"".join(content for _, content in blocks) == TEXT


def test_a_block_that_fails_its_check_is_damage(decompressor):
    packed = bz2.compress(TEXT[:50_000])
    for place in (11, 16, len(packed) // 2):  # its CRC, its starting point, its data
        with pytest.raises(Damaged, match="corrupt"):
            read(flipped(packed, place))


@pytest.mark.parametrize("read_size", range(1, 9))
def test_marks_are_found_across_reads(read_size):
    assert read(bz2.compress(b"one ") + bz2.compress(b"two"), read_size) == b"one two"


def test_reading_from_an_offset_gives_the_blocks_from_there_on():
    file = bz2.compress(TEXT, 1)
    blocks = blocks_of(file)
    assert blocks_of(file, blocks[3][0]) == blocks[3:]
    assert blocks_of(file, blocks[3][0] + 1) == blocks[4:]


def test_empty_streams_and_padding_are_passed_over():
    empty = bz2.compress(b"")
    assert read(empty) == b""
    assert read(empty + bz2.compress(b"a") + empty + bz2.compress(b"b") + bytes(512)) == b"ab"


def test_a_mark_inside_a_block_does_not_split_it():
    # A block's header maps the bytes that it uses, so these bytes spell the mark there.
    used = [byte for byte in range(48) if bzip2.BLOCK_MARK >> (47 - byte) & 1]
    content = bytes(used) * 50
    stream = bz2.compress(content)
    assert len(bzip2._find(bzip2.BLOCK_MARK, stream)) == 2
    assert read(stream * 2) == content * 2
    assert blocks_of(stream * 2, 10) == [(len(stream) + 4, content)]


def test_no_flipped_bit_or_cut_changes_the_content_unnoticed():
    parts = [random.Random(seed).randbytes(20) for seed in range(3)]
    streams = [bz2.compress(part) for part in parts]
    packed = b"".join(streams)
    cuts = set(range(1, len(packed))) - {len(streams[0]), len(streams[0] + streams[1])}
    for cut in cuts:
        with pytest.raises(Damaged):
            read(packed[:cut])
    for place in range(len(packed)):
        try:
            content = read(flipped(packed, place))
        except Damaged:
            continue
        assert content == b"".join(parts)

"""A file's bytes, whatever it was compressed with."""

import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, BinaryIO

from wikilm.corpus.sources import bzip2
from wikilm.corpus.sources.pages import CUT_SHORT, Damaged

CHUNK = 256 << 10
ALWAYS_UNPACKED, HIGHEST_RATIO = 256 << 20, 100
XZ_MEMORY = 1 << 30  # a stream names what it needs; `xz -9` asks for 65 MB
MAGIC = {
    "bz2": re.compile(rb"BZh[1-9]"),
    "gzip": re.compile(rb"\x1f\x8b"),
    "xz": re.compile(rb"\xfd7zXZ|\x5d\0\0"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),  # pzstd starts with a skippable frame
    "lz4": re.compile(rb"\x04\x22\x4d\x18"),
}


def most_unpacked(size: int) -> int:
    """The most bytes that an archive or a Parquet file of this size may hold. Text shrinks about fivefold."""
    return max(ALWAYS_UNPACKED, HIGHEST_RATIO * size)


def compression_of(file: BinaryIO) -> str | None:
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return next((name for name, magic in MAGIC.items() if magic.match(start)), None)


def read_chunks(file: BinaryIO) -> Iterator[bytes]:
    """Yield the content from its start, through all of its streams, or up to the damage."""
    compression = compression_of(file)
    if compression is None:
        yield from iter(lambda: file.read(CHUNK), b"")
    elif compression == "bz2":
        yield from (content for _, content in bzip2.blocks(file))
    else:
        try:
            yield from _decompress(file, compression)
        except EOFError as error:
            raise Damaged(CUT_SHORT) from error
        except (OSError, zlib.error, lzma.LZMAError) as error:
            if getattr(error, "errno", None):  # a fault of the disk, not of the content
                raise
            raise Damaged(f"is cut short or corrupt ({compression}: {error})") from error


def _decompress(file: BinaryIO, compression: str) -> Iterator[bytes]:
    if compression == "xz":
        yield from _xz_streams(file)
    elif compression == "gzip":
        with gzip.GzipFile(fileobj=file) as stream:
            yield from iter(lambda: stream.read1(CHUNK), b"")  # `read` would lose what precedes the damage
    else:
        import pyarrow

        view: Any = SimpleNamespace(read=file.read, closed=False, close=lambda: None)  # Arrow would close it
        arrow_stream: Any = pyarrow.CompressedInputStream(pyarrow.PythonFile(view, "r"), compression)
        yield from iter(lambda: arrow_stream.read(CHUNK // 4), b"")


def _xz_streams(file: BinaryIO) -> Iterator[bytes]:
    """Unlike `lzma.open`, which ends in silence at padding or at a damaged later stream."""
    decompressor = lzma.LZMADecompressor(memlimit=XZ_MEMORY)
    while True:
        data = b""
        if decompressor.eof:
            data = decompressor.unused_data.lstrip(b"\0")
            while not data:
                if not (data := file.read(CHUNK)):
                    return
                data = data.lstrip(b"\0")
            decompressor = lzma.LZMADecompressor(memlimit=XZ_MEMORY)
        elif decompressor.needs_input and not (data := file.read(CHUNK)):
            raise EOFError
        yield decompressor.decompress(data, CHUNK)

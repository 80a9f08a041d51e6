"""The files in a tar or zip archive, streamed and never unpacked to disk."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from wikilm.corpus.sources.compression import CHUNK, compression_of, most_unpacked, read_chunks
from wikilm.corpus.sources.pages import CUT_SHORT, Damaged
from wikilm.errors import WikilmError

NAME = re.compile(r"(?is).*\.(zip|tar|tgz|tbz2?|txz|tzst|tar\.(gz|bz2|xz|zst|lz4))")
TAR = re.compile(rb"(?s).{257}ustar[\0 ]")
ZIP = re.compile(rb"PK\x03\x04")
OFFICE = re.compile(rb"(?s)PK\x03\x04.{26}(\[Content_Types\]\.xml|mimetype|_rels/|docProps/|xl/|word/)")
MOST_ENTRIES = 2_000_000
ENTRY_COST = 2048  # bytes, so that a great many empty files pass the limit too
LONGEST_HEADER = 4 * CHUNK

UNPACK = "unpack it, and point ingest.source at the folder"


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    kind: str  # file, folder or special
    chunks: Callable[[], Iterator[bytes]]  # in a tar, good only until the next entry


def is_archive(path: str) -> bool:
    with Path(path).open("rb") as raw, suppress(Damaged):  # the reader will meet it again
        packed = compression_of(raw)
        head = next(filter(None, read_chunks(raw)), b"")
        return bool(TAR.match(head) or (ZIP.match(head) and not packed and not OFFICE.match(head)))
    return False


def nested(archive: str, name: str) -> WikilmError:
    return WikilmError(
        f"{archive} holds another archive, {name}, and nested archives are not read; unpack the outer one, "
        "and point ingest.source at the folder"
    )


def entries(path: str) -> Generator[Entry, None, None]:
    """Yield them in the order that they are stored in, refusing an archive as soon as it passes a limit."""
    limit, unpacked = most_unpacked(Path(path).stat().st_size), 0
    too_large = WikilmError(
        f"{path} unpacks to more than {limit >> 20:,} MB, the limit for an archive of its size; "
        f"if you trust it, {UNPACK}"
    )
    with Path(path).open("rb") as raw, _as_damage():
        stored = _zip_entries(raw) if ZIP.match(raw.read(4)) else _tar_entries(raw, limit, too_large)
        for count, entry in enumerate(stored, 1):
            if (unpacked := unpacked + entry.size + ENTRY_COST) > limit:
                raise too_large
            if count > MOST_ENTRIES:
                raise WikilmError(f"{path} holds more than {MOST_ENTRIES:,} files; {UNPACK}")
            yield entry


def as_file(chunks: Iterator[bytes]) -> BinaryIO:
    return cast(BinaryIO, _Stream(chunks))


def _zip_entries(raw: BinaryIO) -> Iterator[Entry]:
    archive = zipfile.ZipFile(raw)
    for info in archive.infolist():
        name = info.filename
        if info.flag_bits & 1:
            raise WikilmError(f"{raw.name} is locked with a password; {UNPACK}")
        if not info.flag_bits & 0x800:  # not marked as UTF-8, as macOS leaves names that are
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/")
        kind = (
            "folder"
            if name.endswith("/")
            else "special"
            if stat.S_ISLNK(info.external_attr >> 16)
            else "file"
        )
        yield Entry(name, info.file_size, kind, partial(_chunks, partial(archive.open, info)))


def _tar_entries(raw: BinaryIO, limit: int, too_large: WikilmError) -> Iterator[Entry]:
    def within_limit() -> Iterator[bytes]:
        size = 0
        for chunk in read_chunks(raw):
            if (size := size + len(chunk)) > limit:
                raise too_large
            yield chunk

    stream = as_file(within_limit())
    archive: Any = tarfile.TarFile(fileobj=stream, tarinfo=_Header, encoding="utf-8")
    while info := archive.next():
        archive.members.clear()  # or it remembers them all
        kind = "file" if info.isfile() else "folder" if info.isdir() else "special"
        chunks = partial(_stretch, stream, info.size)  # unlike tarfile, it keeps all that precedes a cut
        sparse = partial(_chunks, partial(archive.extractfile, info))
        yield Entry(info.name, info.size, kind, sparse if info.issparse() else chunks)
    while rest := stream.read(CHUNK):  # the compression's checksum comes last
        if rest.strip(b"\0"):
            raise Damaged("is corrupt (it goes on after its end)", "pack it again as one archive")


def _stretch(stream: BinaryIO, size: int) -> Iterator[bytes]:
    while size > 0:
        if not (chunk := stream.read(min(size, CHUNK))):
            raise Damaged(CUT_SHORT)
        size -= len(chunk)
        yield chunk


def _chunks(opener: Callable[[], Any]) -> Iterator[bytes]:
    with _as_damage(), opener() as file:
        yield from iter(partial(file.read1, CHUNK), b"")


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise Damaged(f"is packed in a way that Python cannot read ({error})", UNPACK) from error
    except (
        *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
        *(EOFError, OSError, ValueError, RecursionError),
    ) as error:
        if getattr(error, "errno", None):  # a fault of the disk, not of the content
            raise
        raise Damaged(f"is cut short or corrupt ({error})") from error


class _Header(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """tarfile takes a missing or broken header for the archive's end, without a word."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise Damaged(f"is cut short or corrupt (tar: {error})") from error


class _Stream(io.RawIOBase):
    """Chunks as a file that can skip ahead, and go back only to what it has just read."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._buffer = chunks, b""
        self._start = self._position = 0  # of the buffer, and of the next read
        self._damage: Damaged | None = None

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (self._position if whence == io.SEEK_CUR else 0)
        if whence == io.SEEK_END or position < self._start:
            raise io.UnsupportedOperation("a stream cannot go back")
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        if not 0 <= size <= LONGEST_HEADER:  # only tarfile asks for more, when a header tells it to
            raise Damaged(f"is corrupt (a header is longer than {LONGEST_HEADER >> 20} MB)")
        while self._start + len(self._buffer) < self._position + size and (chunk := self._next()) is not None:
            passed = min(self._position - self._start, len(self._buffer))
            self._start, self._buffer = self._start + passed, self._buffer[passed:] + chunk
        at = self._position - self._start
        data = self._buffer[at : at + size]
        if self._damage and size and not data:
            raise self._damage
        self._position += len(data)
        return data

    def _next(self) -> bytes | None:
        try:
            return next(self._chunks, None)
        except Damaged as damage:  # held back until the bytes before it are out
            self._damage = damage
            return None

"""A file's bytes as a stream of blocks, whether it is compressed or lies in a tar or zip archive."""

import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from wikilm.corpus.sources import bzip2
from wikilm.corpus.sources.pages import CUT_SHORT, Damaged, SourceFile
from wikilm.errors import WikilmError

T = TypeVar("T")

BLOCK = 256 << 10
ALWAYS_UNPACKED, HIGHEST_RATIO = 256 << 20, 100
XZ_MEMORY = 1 << 30  # a stream names what it needs; `xz -9` asks for 65 MB
MAGIC = {
    "bz2": re.compile(rb"BZh[1-9]"),
    "gzip": re.compile(rb"\x1f\x8b"),
    "xz": re.compile(rb"\xfd7zXZ|\x5d\0\0"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),  # pzstd starts with a skippable frame
    "lz4": re.compile(rb"\x04\x22\x4d\x18"),
}

ARCHIVE_NAME = re.compile(r"(?is).*\.(zip|tar|tgz|tbz2?|txz|tzst|tar\.(gz|bz2|xz|zst|lz4))")
TAR = re.compile(rb"(?s).{257}ustar[\0 ]")
ZIP = re.compile(rb"PK\x03\x04")
OFFICE = re.compile(rb"(?s)PK\x03\x04.{26}(\[Content_Types\]\.xml|mimetype|_rels/|docProps/|xl/|word/)")
MOST_MEMBERS = 2_000_000
MEMBER_COST = 2048  # bytes, so that a great many empty files pass the limit too
UNPACK = "unpack it, and point ingest.source at the folder"

_CONTENT_ERRORS = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    OSError,
    ValueError,
    RecursionError,
)

Blocks = Iterator[bytes]  # which may end in `Damaged`


def most_unpacked(size: int) -> int:
    """The most bytes that an archive or a Parquet file of this size may hold. Text shrinks about fivefold."""
    return max(ALWAYS_UNPACKED, HIGHEST_RATIO * size)


def read_blocks(file: SourceFile) -> Blocks:
    """The file as it is stored. For a member this reads the archive up to it."""
    if file.member is None:
        yield from _read(partial(open, file.path, "rb"))
        return
    with closing(archive_members(file.path)) as members:
        for member in islice(members, file.member, file.member + 1):
            yield from member.blocks


def peek(blocks: Blocks, size: int) -> tuple[bytes, Blocks]:
    """Give the first bytes, and the blocks from their start. Damage is raised after the bytes before it."""
    start = b""
    try:
        while len(start) < size and (block := next(blocks, None)) is not None:
            start += block
    except Damaged as damage:
        if not start:
            raise
        return start[:size], replay([start, damage])
    return start[:size], chain([start], blocks)


def until_damage(items: Iterable[T]) -> Iterator[T | Damaged]:
    """Yield the damage too, as a last item, so that it can be stored. `replay` raises it again."""
    try:
        yield from items
    except Damaged as damage:
        yield damage


def replay(held: Iterable[T | Damaged]) -> Iterator[T]:
    for item in held:
        if isinstance(item, Damaged):
            raise item
        yield item


def compression_of(head: bytes) -> str | None:
    return next((name for name, magic in MAGIC.items() if magic.match(head)), None)


def decompress(blocks: Blocks) -> tuple[str | None, Blocks]:
    """Give the kind of compression, and the content of all of the file's streams."""
    head, blocks = peek(blocks, 8)
    kind = compression_of(head)
    if kind is None:
        return kind, blocks
    if kind == "bz2":
        return kind, (content for _, content in bzip2.blocks(blocks))
    if kind == "xz":
        return kind, _xz_streams(blocks)
    file = io.BufferedReader(_Stream(blocks))
    if kind == "gzip":
        return kind, _read(partial(gzip.open, file))
    import pyarrow

    return kind, _read(partial(pyarrow.CompressedInputStream, file, kind), "read", BLOCK // 4)


def _read(opener: Callable[[], Any], method: str = "read1", size: int = BLOCK) -> Blocks:
    """`read1` is the default, since `read` loses the bytes that precede damage."""
    with _as_damage(), opener() as file:
        yield from iter(partial(getattr(file, method), size), b"")


def _xz_streams(blocks: Blocks) -> Blocks:
    """Unlike `lzma.open`, which ends in silence at padding or at a damaged later stream."""
    stream = None
    with _as_damage():
        for data in blocks:
            while data := data if stream else data.lstrip(b"\0"):
                stream = stream or lzma.LZMADecompressor(memlimit=XZ_MEMORY)
                yield stream.decompress(data, BLOCK)
                while not stream.needs_input and not stream.eof:
                    yield stream.decompress(b"", BLOCK)
                data, stream = stream.unused_data, None if stream.eof else stream
    if stream:
        raise Damaged(CUT_SHORT)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise Damaged(CUT_SHORT) from error
    except NotImplementedError as error:
        raise Damaged(f"is packed in a way that Python cannot read ({error})", UNPACK) from error
    except _CONTENT_ERRORS as error:
        if getattr(error, "errno", None):  # an error of the disk, not of the content
            raise
        raise Damaged(f"is cut short or corrupt ({error})") from error


class _Stream(io.RawIOBase):
    """Blocks as a file."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._block = filter(None, blocks), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._block.readinto(buffer):
            return count
        self._block = io.BytesIO(next(self._blocks, b""))
        return self._block.readinto(buffer)


@dataclass(frozen=True)
class ArchiveMember:
    name: str
    size: int
    kind: Literal["file", "folder", "special"]
    blocks: Blocks  # in a tar, good only until the next member


def is_archive(file: SourceFile) -> bool:
    with suppress(Damaged):  # the reader will meet it again
        compression, blocks = decompress(read_blocks(file))
        head = peek(blocks, 512)[0]
        return bool(TAR.match(head) or (ZIP.match(head) and not compression and not OFFICE.match(head)))
    return False


def nested_archive(archive: str, name: str) -> WikilmError:
    return WikilmError(
        f"{archive} holds another archive, {name}, and nested archives are not read; unpack the outer one, "
        "and point ingest.source at the folder"
    )


def archive_members(path: str) -> Generator[ArchiveMember, None, None]:
    """Yield them in the order that they are stored in, refusing an archive as soon as it passes a limit."""
    limit, unpacked = most_unpacked(Path(path).stat().st_size), 0
    too_large = WikilmError(
        f"{path} unpacks to more than {limit >> 20:,} MB, the limit for an archive of its size; "
        f"if you trust it, {UNPACK}"
    )
    head, blocks = peek(_read(partial(open, path, "rb")), 4)
    with _as_damage():
        members = _zip_members(path) if ZIP.match(head) else _tar_members(blocks, limit, too_large)
        for count, member in enumerate(members, 1):
            if (unpacked := unpacked + member.size + MEMBER_COST) > limit:
                raise too_large
            if count > MOST_MEMBERS:
                raise WikilmError(f"{path} holds more than {MOST_MEMBERS:,} files; {UNPACK}")
            yield member


def _zip_members(path: str) -> Iterator[ArchiveMember]:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            name = info.filename.replace("\\", "/")
            if info.flag_bits & 1:
                raise WikilmError(f"{path} is locked with a password; {UNPACK}")
            if not info.flag_bits & 0x800:  # not marked as UTF-8, as macOS leaves names that are
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            is_link = stat.S_ISLNK(info.external_attr >> 16)
            kind: Any = "folder" if name.endswith("/") else "special" if is_link else "file"
            yield ArchiveMember(name, info.file_size, kind, _read(partial(archive.open, info)))


def _tar_members(blocks: Blocks, limit: int, too_large: WikilmError) -> Iterator[ArchiveMember]:
    damage: list[Damaged] = []

    def content() -> Blocks:
        """Ends early at damage, so that tarfile hands out all that came before it."""
        size = 0
        try:
            for block in decompress(blocks)[1]:
                if (size := size + len(block)) > limit:
                    raise too_large
                yield block
        except Damaged as found:
            damage.append(found)

    with tarfile.open(fileobj=_Stream(content()), mode="r|", tarinfo=_Header, encoding="utf-8") as opened:
        archive: Any = opened
        while info := archive.next():
            archive.members.clear()  # or it remembers them all
            kind: Any = "file" if info.isfile() else "folder" if info.isdir() else "special"
            data = (
                _read(partial(archive.extractfile, info))
                if info.issparse()
                else _member_blocks(archive, info)
            )
            yield ArchiveMember(info.name, info.size, kind, data)
        while rest := archive.fileobj.read(BLOCK):  # the compression's checksum comes last
            if rest.strip(b"\0"):
                raise Damaged("is corrupt (it continues after its end)", "pack it again as one archive")
    if damage:
        raise damage[0]


def _member_blocks(archive: Any, info: tarfile.TarInfo) -> Blocks:
    """Unlike `extractfile`, this keeps all that precedes a cut."""
    for start in range(0, info.size, BLOCK):
        size = min(BLOCK, info.size - start)
        yield (block := archive.fileobj.read(size))
        if len(block) < size:
            raise Damaged(CUT_SHORT)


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

"""Cut a source into pieces of work, one for each shard. The cuts depend on the source alone.

Workers read for themselves wherever they can, so that the parent is no bottleneck: ranges of a plain
or bz2 dump, and groups of small files. Other large files can only be read from their start. The
parent does that, and the workers clean and write. It reads archives too, and hands on their small files.
"""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise
from typing import BinaryIO

from wikilm.corpus.sources import archives, formats
from wikilm.corpus.sources.compression import compression_of
from wikilm.corpus.sources.decoding import Content
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.mediawiki import read_dump, read_site
from wikilm.corpus.sources.pages import Damaged, Page, Site, Skipped
from wikilm.corpus.sources.ranges import PAGE_START, read_range
from wikilm.errors import WikilmError

PIECE = 12 << 20  # bytes of XML
PROSE_SHARE = 1 / 3  # of those bytes; it keeps the shards of all sources about the same size
BZ2_RATIO = 4
MANY_PIECES = 256  # beyond that many in a source, ranges grow, up to...
LARGEST_GROWTH = 3
FILES_IN_A_PIECE = 5000
SORTED_ARCHIVE = 64 << 20  # bytes unpacked; a larger archive is read in the order that it was packed in


@dataclass(frozen=True)
class _Unpacked:
    """A member of an archive, in memory."""

    chunks: list[bytes]
    damage: Damaged | None = None

    @classmethod
    def of(cls, chunks: Iterator[bytes]) -> "_Unpacked":
        held: list[bytes] = []
        try:
            held.extend(chunks)
        except Damaged as damage:
            return cls(held, damage)
        return cls(held)

    def again(self) -> Iterator[bytes]:
        yield from self.chunks
        if self.damage:
            raise self.damage


@dataclass(frozen=True)
class SmallFiles:
    files: tuple[SourceFile, ...]
    one_of_many: bool
    unpacked: dict[str, _Unpacked] = field(default_factory=dict)  # by name

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        with _opened(file, self.unpacked[file.name].again() if file.member else None) as raw:
            yield from formats.read_pages(raw, file, self.one_of_many)


@dataclass(frozen=True)
class DumpRange:
    files: tuple[SourceFile]
    site: Site
    start: int
    size: int

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        with file.open() as raw:
            yield from read_dump(read_range(raw, self.start, self.start + self.size), file.path, self.site)


@dataclass(frozen=True)
class Batch:
    """Pages that the parent has read."""

    files: tuple[SourceFile]
    pages: list[Page | Skipped]
    size: int  # of the stretch of the file that they came from
    damage: Damaged | None = None

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        yield from self.pages
        if self.damage:
            raise self.damage


Piece = SmallFiles | DumpRange | Batch


def cut_into_pieces(files: list[SourceFile]) -> Iterator[Piece]:
    one_of_many = len(files) >= 3 * len({file.split for file in files})
    growth = min(max(sum(file.size for file in files) / (MANY_PIECES * PIECE), 1), LARGEST_GROWTH)
    group: list[SourceFile] = []
    unpacked: dict[str, _Unpacked] = {}
    size = 0
    for file, chunks in _in_turn(files):
        large = file.size > PIECE * PROSE_SHARE / BZ2_RATIO or file.later_parts
        if group and (large or size >= PIECE * PROSE_SHARE or len(group) >= FILES_IN_A_PIECE):
            yield SmallFiles(tuple(group), one_of_many, unpacked)
            group, unpacked, size = [], {}, 0
        if large:
            yield from _ranges(file, PIECE * growth) or _batches(file, chunks, one_of_many)
        else:
            group.append(file)
            size += file.size
            if chunks:
                unpacked[file.name] = _Unpacked.of(chunks)
    if group:
        yield SmallFiles(tuple(group), one_of_many, unpacked)


def _in_turn(files: list[SourceFile]) -> Iterator[tuple[SourceFile, Iterator[bytes] | None]]:
    """Yield each file, and the content of those in archives, which lasts until the next one."""
    for _, grouped in groupby(files, lambda file: (file.path, file.split == "train")):
        run = list(grouped)
        if not run[0].member:
            yield run[0], None
        elif sum(file.size for file in run) > SORTED_ARCHIVE:
            yield from _as_packed(run)
        else:
            held = {file.name: _Unpacked.of(chunks) for file, chunks in _as_packed(run)}
            yield from ((file, held.pop(file.name).again()) for file in run)


def _as_packed(members: list[SourceFile]) -> Iterator[tuple[SourceFile, Iterator[bytes]]]:
    wanted = {file.member.number: file for file in members if file.member}
    with closing(archives.entries(members[0].path)) as entries, suppress(Damaged):
        for number, entry in enumerate(islice(entries, max(wanted) + 1)):
            if number in wanted:
                yield wanted.pop(number), entry.chunks()
    if wanted:  # the listing found them all
        raise WikilmError(f"{members[0].path} changed while it was read; let it settle, then run again")


def _opened(file: SourceFile, chunks: Iterator[bytes] | None) -> AbstractContextManager[BinaryIO]:
    return archives.as_file(chunks) if chunks else file.open()


def _ranges(file: SourceFile, piece: float) -> list[DumpRange]:
    """None for a file that cannot be entered midway."""
    if file.member:
        return []
    site = None
    with file.open() as raw, suppress(Damaged):  # the reader will meet it again
        compression = compression_of(raw)
        if compression in (None, "bz2"):
            content = Content(raw, file.encoding)
            if formats.is_dump(content) and content.is_utf8 and PAGE_START.search(content.head):
                site = read_site(content.head, file.path)
    if site is None:
        return []
    count = math.ceil(file.size * (BZ2_RATIO if compression else 1) / piece)
    count += count % 2 if count > 1 else 0  # cores come in pairs
    edges = [file.size * number // count for number in range(count + 1)]
    return [DumpRange((file,), site, start, stop - start) for start, stop in pairwise(edges)]


def _batches(file: SourceFile, chunks: Iterator[bytes] | None, one_of_many: bool) -> Iterator[Batch]:
    pages: list[Page | Skipped] = []
    weight, done, damage = 0.0, 0, None
    with _opened(file, chunks) as raw:
        try:
            for page in formats.read_pages(raw, file, one_of_many):
                if weight >= PIECE * PROSE_SHARE:
                    position = max(raw.tell(), done)
                    yield Batch((file,), pages, position - done)
                    pages, weight, done = [], 0, position
                pages.append(page)
                weight += 100 + (len(page.text) if isinstance(page, Page) else 0)
        except Damaged as found:
            damage = found
    yield Batch((file,), pages, file.size - done, damage)

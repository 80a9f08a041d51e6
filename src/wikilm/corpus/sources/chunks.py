"""Cut a source into chunks of work, one for each shard. The cuts depend on the source alone.

Workers read for themselves wherever they can, so that the parent is no bottleneck: ranges of a plain
or bz2 dump, and groups of small files. Other large files can only be read from their start. The
parent does that, and the workers clean and write. It reads archives too, and hands on their small files.
"""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from wikilm.corpus.sources.compression import Blocks, archive_members, read_blocks, replay, until_damage
from wikilm.corpus.sources.mediawiki import PAGE_START, read_dump, read_range, read_site
from wikilm.corpus.sources.pages import Damaged, Page, Site, Skipped, SourceFile
from wikilm.corpus.sources.readers import is_dump, open_content, read_pages
from wikilm.errors import WikilmError

CHUNK = 12 << 20  # bytes of XML
PROSE_SHARE = 1 / 3  # of those bytes; it keeps the shards of all sources about the same size
BZ2_RATIO = 4
MANY_CHUNKS = 256  # beyond that many in a source, ranges grow, up to...
LARGEST_GROWTH = 3
FILES_IN_A_CHUNK = 5000
SORTED_ARCHIVE = 64 << 20  # bytes unpacked; a larger archive is read in the order that it was packed in


@dataclass(frozen=True)
class SmallFiles:
    files: tuple[SourceFile, ...]
    size: int
    one_of_many: bool
    unpacked: dict[str, list[bytes | Damaged]]  # the members of archives, by name

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        stored = read_blocks(file) if file.member is None else replay(self.unpacked[file.name])
        return read_pages(stored, file, self.one_of_many)


@dataclass(frozen=True)
class DumpRange:
    files: tuple[SourceFile]
    size: int
    start: int
    site: Site

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        with Path(file.path).open("rb") as raw:
            yield from read_dump(read_range(raw, self.start, self.start + self.size), file.path, self.site)


@dataclass(frozen=True)
class Batch:
    """Pages that the parent has read."""

    files: tuple[SourceFile]
    size: int  # of the stretch of the file that they came from
    pages: list[Page | Skipped | Damaged]

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        return replay(self.pages)


Chunk = SmallFiles | DumpRange | Batch


def cut_into_chunks(files: list[SourceFile]) -> Iterator[Chunk]:
    one_of_many = len(files) >= 3 * len({file.split for file in files})
    growth = min(max(sum(file.size for file in files) / (MANY_CHUNKS * CHUNK), 1), LARGEST_GROWTH)
    group: list[SourceFile] = []
    unpacked: dict[str, list[bytes | Damaged]] = {}
    size = 0
    for file, blocks in _with_contents(files):
        large = file.size > CHUNK * PROSE_SHARE / BZ2_RATIO or file.later_parts
        if group and (large or size >= CHUNK * PROSE_SHARE or len(group) >= FILES_IN_A_CHUNK):
            yield SmallFiles(tuple(group), size, one_of_many, unpacked)
            group, unpacked, size = [], {}, 0
        if large:
            yield from _ranges(file, CHUNK * growth) or _batches(file, blocks, one_of_many)
        else:
            group.append(file)
            size += file.size
            if file.member is not None:
                unpacked[file.name] = list(until_damage(blocks))
    if group:
        yield SmallFiles(tuple(group), size, one_of_many, unpacked)


def size_in_memory(found: Page | Skipped | Damaged) -> int:
    """About the bytes that it takes to hold."""
    return 100 + (len(found.text) if isinstance(found, Page) else 0)


def _with_contents(files: list[SourceFile]) -> Iterator[tuple[SourceFile, Blocks]]:
    """Yield each file with its content, which lasts until the next one. An archive is read in one pass."""
    for _, grouped in groupby(files, lambda file: (file.path, file.split == "train")):
        run = list(grouped)
        if run[0].member is None:
            yield run[0], read_blocks(run[0])
        elif sum(file.size for file in run) > SORTED_ARCHIVE:
            yield from _as_packed(run)
        else:
            held = {file.name: list(until_damage(blocks)) for file, blocks in _as_packed(run)}
            yield from ((file, replay(held.pop(file.name))) for file in run)


def _as_packed(files: list[SourceFile]) -> Iterator[tuple[SourceFile, Blocks]]:
    wanted = {file.member: file for file in files}
    with closing(archive_members(files[0].path)) as members, suppress(Damaged):
        for number, member in enumerate(members):
            if number in wanted:
                yield wanted.pop(number), member.blocks
            if not wanted:
                return
    raise WikilmError(f"{files[0].path} changed while it was read; run again once it is complete")


def _ranges(file: SourceFile, chunk_size: float) -> list[DumpRange]:
    """None for a file that cannot be entered midway."""
    site = None
    with suppress(Damaged):  # the reader will meet it again
        content = open_content(file) if file.member is None else None
        if content and content.compression in (None, "bz2") and content.is_utf8 and is_dump(content):
            site = read_site(content.head, file.path) if PAGE_START.search(content.head) else None
    if not site or not content:
        return []
    count = math.ceil(file.size * (BZ2_RATIO if content.compression else 1) / chunk_size)
    count += count % 2 if count > 1 else 0  # cores come in pairs
    edges = [file.size * number // count for number in range(count + 1)]
    return [DumpRange((file,), stop - start, start, site) for start, stop in pairwise(edges)]


def _batches(file: SourceFile, blocks: Blocks, one_of_many: bool) -> Iterator[Batch]:
    pages: list[Page | Skipped | Damaged] = []
    weight = position = done = 0

    def counted() -> Blocks:
        nonlocal position
        for block in blocks:
            position += len(block)
            yield block

    for page in until_damage(read_pages(counted(), file, one_of_many)):
        if weight >= CHUNK * PROSE_SHARE:
            yield Batch((file,), position - done, pages)
            pages, weight, done = [], 0, position
        pages.append(page)
        weight += size_in_memory(page)
    yield Batch((file,), file.size - done, pages)

"""Tell a file's format by its content, and hand it to that format's reader."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from pathlib import Path

from wikilm.corpus.sources import csv_files, json_files, records, text
from wikilm.corpus.sources.compression import OFFICE, TAR, UNPACK, ZIP, Blocks, nested_archive, read_blocks
from wikilm.corpus.sources.decoding import HEAD, Content, split_lines, whole_lines
from wikilm.corpus.sources.mediawiki import read_dump
from wikilm.corpus.sources.pages import Damaged, Page, Skipped, SourceFile
from wikilm.corpus.sources.records import Fields, Record

LARGEST_PACKED_PARQUET = 1 << 30  # it is read from its end, so one in an archive is held in memory

# Files that hold others, where they are met unopened.
ARCHIVES = {
    OFFICE: "is a spreadsheet, a document or an e-book; save it as CSV or as plain text",
    TAR: "is a tar archive; end its name in .tar, or unpack it",
    ZIP: "is a zip archive; end its name in .zip, or unpack it",
    re.compile(rb"7z\xbc\xaf"): "is a 7z archive; unpack it with `7z x FILE`, and give the folder",
}
_INDEX_LINE = r"(?!\d\d?:\d\d:\d\d\b)\d+:\d+:.+(?:\n+|\Z)"  # offset:id:title, but not a time of day
# Text that holds no articles, by how it starts.
NOT_ARTICLES = {
    re.compile(rf"(?:{_INDEX_LINE}){{3}}|(?:{_INDEX_LINE})+\Z"): Skipped(
        "index_file",
        "is the index of a multistream dump, which is not needed; only the .xml.bz2 file is read",
    ),
    re.compile(
        r"(?:[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64})(?: [ *]\S|\s*\Z)|(?:MD5|SHA\d+) \(.+\) = "
    ): Skipped("checksum_file"),
    re.compile(r"(?i)<!doctype html|<html[\s>]"): Skipped(
        "other_file", "is a web page, perhaps from a failed download; give a dump, or save it as plain text"
    ),
    re.compile(r"(?s)<\?xml\s|<page>\s*<title>|.*</revision>\s*</page>"): Skipped(
        "other_file", "is XML that does not start with <mediawiki>; give a whole dump, or plain text"
    ),
    re.compile(r"-- (?:MySQL|MariaDB) dump|/\*M!999999"): Skipped(
        "other_file", "is a table in SQL; the articles are in the dump named pages-articles"
    ),
    re.compile(r"version https://git-lfs"): Skipped(
        "other_file", "is a Git LFS pointer; run `git lfs pull` to get the file itself"
    ),
}
_DUMP_ROOT = re.compile(r"<(?:!DOCTYPE |\w+:)?mediawiki[\s>]")


def is_dump(content: Content) -> bool:
    opening = content.opening.lstrip()
    return bool(_DUMP_ROOT.search(opening) if opening.startswith(("<?", "<!")) else _DUMP_ROOT.match(opening))


def open_content(file: SourceFile) -> Content:
    return Content(read_blocks(file), file.params.encoding)


def is_structured(file: SourceFile) -> bool:
    """Whether it is a dump or holds records."""
    with suppress(Damaged):  # the reader will meet it again
        return is_dump(content := open_content(file)) or _records(content, file) is not None
    return False


def holds_wikitext_lines(file: SourceFile) -> bool:
    with suppress(Damaged):
        found = _records(open_content(file), file) or ()
        return records.are_wikitext_lines(found, Fields(file.params.text_field))
    return False


def read_pages(stored: Blocks, file: SourceFile, one_of_many: bool) -> Iterator[Page | Skipped]:
    """Read a whole file. A text file that is `one_of_many` is one article, unless it is huge."""
    content = Content(stored, file.params.encoding)
    if is_dump(content):
        yield from read_dump(
            content.blocks if content.is_utf8 else map(str.encode, content.text()), file.path
        )
    elif text.is_extracted(content.opening):
        yield from text.read_extracted(whole_lines(content.text()))
    elif not records.is_parquet(content.head) and (skipped := _not_articles(content, file)):
        yield skipped
    elif (found := _records(content, file, one_of_many)) is not None:
        yield from records.read_records(chain(found, *map(_later_records, file.later_parts)), file)
    elif text.is_wikitext_corpus(content.opening):
        yield from text.read_wikitext_corpus(split_lines(content.text()), file.name)
    else:
        longest = text.LONGEST_ARTICLE if one_of_many else 3 * text.DOCUMENT  # three, for the three splits
        yield from text.read_text(split_lines(content.text()), file, longest)


def _records(
    content: Content, file: SourceFile, one_of_many: bool = True
) -> Iterator[Record | Skipped] | None:
    """None for a file that holds none."""
    fields = Fields(file.params.text_field)
    if records.is_parquet(content.head):
        return _parquet_records(content, file, fields)
    if json_files.is_json(content.opening, file.name):
        return json_files.read_json(content.text(), fields, one_of_many)
    layout = csv_files.find_layout(content.opening, len(content.head) < HEAD, file.name, fields)
    return csv_files.read_csv(content.text(), layout, fields) if layout else None


def _parquet_records(content: Content, file: SourceFile, fields: Fields) -> Iterator[Record | Skipped]:
    if content.compression:
        yield Skipped("archive_file", "is a Parquet file that was compressed again; decompress it")
    elif file.member is not None and file.size > LARGEST_PACKED_PARQUET:
        raise Damaged(f"is a Parquet file of over {LARGEST_PACKED_PARQUET >> 30} GB in an archive", UNPACK)
    else:
        with Path(file.path).open("rb") if file.member is None else BytesIO(b"".join(content.blocks)) as raw:
            yield from records.read_parquet(raw, file.size, fields, file.params.encoding)


def _later_records(part: SourceFile) -> Iterator[Record | Skipped]:
    try:
        if (found := _records(open_content(part), part)) is None:
            raise Damaged("holds no records", "move it away")
        yield from found
    except Damaged as damage:
        raise Damaged(f"continues in {part.name}, which {damage.cause}", damage.fix) from damage


def _not_articles(content: Content, file: SourceFile) -> Skipped | None:
    for magic, advice in ARCHIVES.items():
        if magic.match(content.head):
            if file.member is not None and magic is not OFFICE:
                raise nested_archive(file.path, file.name)
            return Skipped("archive_file", advice)
    if content.is_binary():
        return Skipped("binary_file")
    opening = content.opening.lstrip()
    return next((skipped for start, skipped in NOT_ARTICLES.items() if start.match(opening)), None)

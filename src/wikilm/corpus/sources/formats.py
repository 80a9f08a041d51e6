"""Tell a file's format by its content, and hand it to that format's reader."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO

from wikilm.corpus.sources import archives, csv_files, json_files, parquet_files, records, text
from wikilm.corpus.sources.decoding import HEAD, Content, split_lines, whole_lines
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.mediawiki import read_dump
from wikilm.corpus.sources.pages import Damaged, Page, Skipped
from wikilm.corpus.sources.records import Fields, Record

LARGEST_PACKED_PARQUET = 1 << 30  # it is read from its end, so one in an archive is held in memory

# Files that hold others, where they are met unopened.
ARCHIVES = {
    archives.OFFICE: "is a spreadsheet, a document or an e-book; save it as CSV or as plain text",
    archives.TAR: "is a tar archive; end its name in .tar, or unpack it",
    archives.ZIP: "is a zip archive; end its name in .zip, or unpack it",
    re.compile(
        rb"7z\xbc\xaf"
    ): "is a 7z archive; unpack it with `7z x FILE`, and point ingest.source at the folder",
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


def is_structured(content: Content, file: SourceFile) -> bool:
    return (
        is_dump(content)
        or parquet_files.is_parquet(content.head)
        or json_files.is_json(content.opening, file.name)
        or _layout(content, file) is not None
    )


def holds_wikitext_lines(file: SourceFile) -> bool:
    with suppress(Damaged), file.open() as raw:  # the reader will meet it again
        found = _records(raw, Content(raw, file.encoding), file, one_of_many=True)
        return found is not None and records.are_wikitext_lines(found, Fields(file.text_field))
    return False


def read_pages(raw: BinaryIO, file: SourceFile, one_of_many: bool) -> Iterator[Page | Skipped]:
    """Read a whole file. A text file that is `one_of_many` is one article, unless it is huge."""
    content = Content(raw, file.encoding)
    opening = content.opening
    if not parquet_files.is_parquet(content.head):
        if is_dump(content):
            chunks = content.chunks if content.is_utf8 else map(str.encode, content.text())
            return read_dump(chunks, file.path)
        if text.is_extracted(opening):
            return text.read_extracted(whole_lines(content.text()))
        if skipped := _not_articles(content, file):
            return iter([skipped])
    if (found := _records(raw, content, file, one_of_many)) is not None:
        return records.read_records(chain(found, *map(_later_records, file.later_parts)), file)
    lines = split_lines(content.text())
    if text.is_wikitext_corpus(opening):
        return text.read_wikitext_corpus(lines, file.name)
    longest = text.LONGEST_ARTICLE if one_of_many else 3 * text.DOCUMENT  # three, for the three splits
    return text.read_text(lines, file, longest)


def _records(
    raw: BinaryIO, content: Content, file: SourceFile, one_of_many: bool
) -> Iterator[Record | Skipped] | None:
    """None for a file that holds none."""
    fields = Fields(file.text_field)
    if parquet_files.is_parquet(content.head):
        if file.member and file.size > LARGEST_PACKED_PARQUET:
            raise Damaged(
                f"is a Parquet file of over {LARGEST_PACKED_PARQUET >> 30} GB in an archive", archives.UNPACK
            )
        if content.compression:
            return iter(
                [Skipped("archive_file", "is a Parquet file that was compressed again; decompress it")]
            )
        if file.member:
            raw = io.BytesIO()
            raw.writelines(content.chunks)
        return parquet_files.read_parquet(raw, file.size, fields)
    if json_files.is_json(content.opening, file.name):
        return json_files.read_json(content.text(), fields, one_of_many)
    layout = _layout(content, file)
    return csv_files.read_csv(content.text(), layout, fields) if layout else None


def _later_records(part: SourceFile) -> Iterator[Record | Skipped]:
    try:
        with part.open() as raw:
            if (found := _records(raw, Content(raw, part.encoding), part, one_of_many=True)) is None:
                raise Damaged("holds no records", "move it away")
            yield from found
    except Damaged as damage:
        raise Damaged(f"goes on in {part.name}, which {damage.cause}", damage.cure) from damage


def _layout(content: Content, file: SourceFile) -> csv_files.Layout | None:
    return csv_files.find_layout(
        content.opening, len(content.head) < HEAD, file.name, Fields(file.text_field)
    )


def _not_articles(content: Content, file: SourceFile) -> Skipped | None:
    for magic, advice in ARCHIVES.items():
        if magic.match(content.head):
            if file.member and magic is not archives.OFFICE:
                raise archives.nested(file.path, file.name)
            return Skipped("archive_file", advice)
    if content.is_binary():
        return Skipped("binary_file")
    opening = content.opening.lstrip()
    return next((skipped for start, skipped in NOT_ARTICLES.items() if start.match(opening)), None)

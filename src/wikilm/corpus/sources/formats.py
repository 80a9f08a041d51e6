"""Tell a file's format by its content, and hand it to that format's reader."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from wikilm.corpus.sources import records, text
from wikilm.corpus.sources.compression import compression_of
from wikilm.corpus.sources.decoding import Content, split_lines
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.mediawiki import read_dump
from wikilm.corpus.sources.pages import Page, Skipped

_UNPACK = "and point ingest.source at the folder"
ARCHIVES = {
    re.compile(rb"(?s).{257}ustar[\0 ]"): f"is a tar archive; unpack it with `tar -xf FILE`, {_UNPACK}",
    re.compile(
        rb"PK\x03\x04"
    ): f"is a zip archive; unpack it with `python -m zipfile -e FILE FOLDER`, {_UNPACK}",
    re.compile(rb"7z\xbc\xaf"): f"is a 7z archive; unpack it with `7z x FILE`, {_UNPACK}",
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
_JSON = re.compile(r'(?:\[\s*)?\x1e?\{\s*["}]')
_RECORD_LINE = re.compile(r'^\{\s*"[^"]+"\s*:', re.M)


def is_dump(content: Content) -> bool:
    opening = content.opening.lstrip()
    return bool(_DUMP_ROOT.search(opening) if opening.startswith(("<?", "<!")) else _DUMP_ROOT.match(opening))


def is_structured(content: Content) -> bool:
    return is_dump(content) or _is_parquet(content) or _is_json(content.opening)


def _is_parquet(content: Content) -> bool:
    return content.head.startswith(b"PAR1") and content.head[4:5] < b" "  # and no text about PAR1


def _is_json(opening: str) -> bool:
    """A broken first line must not make a file of records pass for prose."""
    lines = sum(1 for line in opening.split("\n") if line.strip())
    return bool(_JSON.match(opening.lstrip())) or 2 * len(_RECORD_LINE.findall(opening)) > lines


def read_pages(raw: BinaryIO, file: SourceFile, one_of_many: bool) -> Iterator[Page | Skipped]:
    """Read a whole file. A text file that is `one_of_many` is one article, unless it is huge."""
    content = Content(raw, file.encoding)
    opening = content.opening
    if _is_parquet(content):
        if not compression_of(raw):
            return records.read_parquet(raw, file.name)
        return iter([Skipped("archive_file", "is a Parquet file that was compressed again; decompress it")])
    if is_dump(content):
        chunks = content.chunks if content.is_utf8 else map(str.encode, content.text())
        return read_dump(chunks, file.path)
    if skipped := _not_articles(content, opening.lstrip()):
        return iter([skipped])
    if _is_json(opening):
        return records.read_records(records.json_records(content.text()), file.name)
    lines = split_lines(content.text())
    if text.is_extracted(opening):
        return text.read_extracted(lines)
    if text.is_wikitext_corpus(opening):
        return text.read_wikitext_corpus(lines, file.name)
    longest = text.LONGEST_ARTICLE if one_of_many else 3 * text.DOCUMENT  # three, for the three splits
    return text.read_text(lines, file.name, longest, exact=file.split is not None)


def _not_articles(content: Content, opening: str) -> Skipped | None:
    for magic, advice in ARCHIVES.items():
        if magic.match(content.head):
            return Skipped("archive_file", advice)
    if content.is_binary():
        return Skipped("binary_file")
    return next((skipped for start, skipped in NOT_ARTICLES.items() if start.match(opening)), None)

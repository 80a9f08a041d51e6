"""Pages from MediaWiki's XML export, of any schema. Of a page's history, only the last revision is held.

Workers share one file by ranges of its bytes. Each looks for the first <page> after the edge between two
ranges: the one before stops there, and the one after starts there. Text cannot hold that tag unescaped.
"""

import codecs
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO
from xml.parsers import expat

from wikilm.corpus.sources import bzip2
from wikilm.corpus.sources.compression import BLOCK, compression_of
from wikilm.corpus.sources.pages import (
    CUT_SHORT,
    LONGEST_PAGE,
    RESAVE,
    Damaged,
    Page,
    Site,
    Skipped,
    language_of_dump,
)
from wikilm.errors import WikilmError

# Each field by its parent: revisions and contributors have an <id> too, and further slots a <text>.
FIELDS = {
    ("siteinfo", "dbname"),
    ("siteinfo", "base"),
    ("namespaces", "namespace"),
    ("page", "title"),
    ("page", "ns"),
    ("page", "id"),
    ("revision", "timestamp"),
    ("revision", "model"),
    ("revision", "text"),
}
_ENDED_EARLY = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}
TEMPLATE = 10  # the namespace
DEEPEST = 100  # elements; a dump has five
LONGEST_TAG = 1 << 20  # bytes of a tag or a comment, which expat holds whole
_PADDING = codecs.BOM_UTF8 + b"\0 \t\r\n"  # bytes that may precede a document
_NUMBER = re.compile(r"\s*-?[0-9]{1,9}\s*")


def read_dump(blocks: Iterable[bytes], path: str, site: Site | None = None) -> Iterator[Page | Skipped]:
    """Read articles and templates from UTF-8 XML. Pass `site` for a stretch that lacks the header."""
    document = None
    for block in blocks:
        while block:
            if not document:
                if not (block := block.lstrip(_PADDING)):
                    break
                document = _Document(path, site)
            block = yield from document.feed(block)
            if document.ended:  # `cat` joins the parts of a dump into a file of several documents
                document, site = None, None
    if document:
        yield from document.feed(b"", final=True)


def read_site(head: bytes, path: str) -> Site | None:
    """What the header says, if a page follows it within these bytes."""
    document = _Document(path, None)
    list(document.feed(head.lstrip(_PADDING)))
    return document.site


class _EndOfDocument(Exception):
    """Stops expat, which takes whatever follows a document for an error."""


class _Document:
    def __init__(self, path: str, site: Site | None) -> None:
        self.ended = False
        self._path, self.site = path, site
        self._open = [""]  # the elements that we are inside
        self._fields: dict[str, str] = {}
        self._revision: dict[str, str] = {}  # the page's latest so far
        self._namespaces: dict[int, str] = {}
        self._key = ""
        self._text: list[str] = []
        self._length = 0
        self._pages: list[Page | Skipped] = []
        self._fed = 0
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text, self._parser.buffer_size = True, 1 << 18
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.EntityDeclHandler = self._refuse_entity
        if hasattr(self._parser, "SetReparseDeferralEnabled"):  # a tag must end in the block that ends it
            self._parser.SetReparseDeferralEnabled(False)

    def feed(self, block: bytes, final: bool = False) -> Generator[Page | Skipped, None, bytes]:
        """Yield the pages that end in this block, and return what follows the document's end."""
        rest, failure = b"", None
        try:
            self._parser.Parse(block, final)
        except _EndOfDocument as end:
            self.ended = True
            rest = block[max(end.args[0] - self._fed, 0) :].partition(b">")[2]
        except expat.ExpatError as error:
            failure = error
        self._fed += len(block)
        yield from self._pages
        self._pages.clear()
        if failure and failure.code in _ENDED_EARLY:
            raise Damaged(CUT_SHORT) from failure
        if failure:
            fix = f"download or copy it again; if it is whole, {RESAVE}"
            raise Damaged(f"is corrupt (XML: {expat.ErrorString(failure.code)})", fix) from failure
        if not self.ended and self._fed - self._parser.CurrentByteIndex > LONGEST_TAG:
            raise Damaged(f"is corrupt (XML: a tag or comment is longer than {LONGEST_TAG >> 20} MB)")
        return rest

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name, parent = name.rpartition(":")[2], self._open[-1]
        self._open.append(name)
        if len(self._open) > DEEPEST:
            raise Damaged(f"is corrupt (XML: elements are nested more than {DEEPEST} deep)")
        if (parent, name) in FIELDS:
            self._text, self._length, self._key = [], 0, attributes.get("key", "")
            self._parser.CharacterDataHandler = self._collect
        elif name == "page":
            self.site = self.site or self._describe_site()
            self._fields, self._revision = {}, {}
        elif name == "redirect":
            self._fields["redirect"] = "yes"
        elif name == "mediawiki":
            self._fields["lang"] = attributes.get("xml:lang", "")

    def _collect(self, text: str) -> None:
        if self._length <= LONGEST_PAGE:
            self._text.append(text)
            self._length += len(text)

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if (self._open[-1], name) in FIELDS:
            self._parser.CharacterDataHandler = None
            self._fields[name] = "".join(self._text)
            if name == "namespace" and _NUMBER.fullmatch(self._key):
                self._namespaces[int(self._key)] = self._fields[name].strip()
        elif name == "revision":
            revision = {field: self._fields.pop(field, "") for field in ("timestamp", "model", "text")}
            if revision["timestamp"] >= self._revision.get("timestamp", ""):  # an export may run backwards
                self._revision = revision
        elif name == "page":
            self._pages.append(self._page())
        elif len(self._open) == 1:
            raise _EndOfDocument(self._parser.CurrentByteIndex)

    def _describe_site(self) -> Site:
        lang, database, address = (
            self._fields.get(field, "").strip() for field in ("lang", "dbname", "base")
        )
        language = lang or language_of_dump(database, address, PurePath(self._path).name)
        return Site(language, tuple(self._namespaces.items()))

    def _page(self) -> Page | Skipped:
        assert self.site
        fields, text = self._fields, self._revision.get("text", "")
        namespace = int(fields["ns"]) if _NUMBER.fullmatch(fields.get("ns", "")) else None
        title = fields.get("title", "").strip()
        is_wikitext = self._revision.get("model", "").strip() in ("", "wikitext")
        if namespace and not (namespace == TEMPLATE and is_wikitext):
            return Skipped("namespace")
        if "redirect" in fields and not namespace and (namespace == 0 or ":" not in title):
            return Skipped("redirect")
        if not is_wikitext:
            return Skipped("not_wikitext")
        return Page(
            fields.get("id", "").strip() or title, title, text, self.site.language, self.site, namespace
        )

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise WikilmError(
            f"{self._path} declares an XML entity ({name}), which no MediaWiki dump does and which is unsafe "
            "to expand; remove its <!DOCTYPE>, or download the dump again"
        )


PAGE_START = re.compile(rb"<page>\s{0,40}<title>")
REACH = 64  # more than that pattern can span


def read_range(file: BinaryIO, start: int, stop: int) -> Iterator[bytes]:
    """Yield the pages that start in this range as an XML document of their own, or nothing."""
    file.seek(0)
    is_bz2, blocks = compression_of(file.read(8)) == "bz2", _plain_blocks(file, start, stop)
    if is_bz2:
        blocks = bzip2.blocks((block for _, block in blocks), start)
    begun, tail, beyond = start == 0, b"", []
    for offset, block in blocks:
        if offset >= stop:
            beyond = [block]
            break
        if not begun:
            tail += block
            if not (page := PAGE_START.search(tail)):
                tail = tail[-REACH:]
                continue
            begun, block, tail = True, b"<mediawiki>" + tail[page.start() :], b""
        yield block
    following = chain(beyond, (block for _, block in blocks))
    if not begun:  # but the edge may fall inside the tag
        edge = len(tail)
        while len(tail) < edge + REACH and (more := next(following, None)) is not None:
            tail += more
        if not (page := PAGE_START.search(tail)) or page.start() >= edge:
            return
        yield b"<mediawiki>" + tail[page.start() : edge]
        following = chain([tail[edge:]], following)
    yield from _up_to_next_page(following)


def _up_to_next_page(blocks: Iterator[bytes]) -> Iterator[bytes]:
    tail = b""
    for block in blocks:
        window = tail + block
        if page := PAGE_START.search(window):
            yield window[: page.start()] + b"</mediawiki>"
            return
        # Hold back no more than may be the start of that tag, in case the next block is damaged.
        held = window.find(b"<page>", -REACH)
        held = held if held >= 0 else max(window.rfind(b">") + 1, len(window) - len(b"<page>"))
        yield window[:held]
        tail = window[held:]
    yield tail


def _plain_blocks(file: BinaryIO, offset: int, stop: int) -> Iterator[tuple[int, bytes]]:
    file.seek(offset)
    while block := file.read(min(BLOCK, stop - offset) if offset < stop else BLOCK):
        yield offset, block
        offset += len(block)

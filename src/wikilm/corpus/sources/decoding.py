"""Text as people save it, with any line ends. chardet tells the encoding, unless the user names it."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from wikilm.corpus.params import check_encoding
from wikilm.corpus.sources.compression import BLOCK, Blocks, decompress, peek
from wikilm.corpus.sources.pages import CUT_SHORT, LONGEST_RECORD, RESAVE, Damaged
from wikilm.errors import WikilmError

HEAD = 32 << 10  # the bytes that tell a file's encoding and format
LONGEST_LINE = 1 << 20  # characters; a longer line is broken at a space
# No guess among code pages is safe, so all but the commonest go by name.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_DECLARES_CODE_PAGE = re.compile(rb"""(?i)\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# The characters that tell code pages apart, unlike the punctuation that they share, with what is around them.
_TELLING = re.compile(r"[^\r\n]{0,12}(?:[^\x00-\x7f€…‘’“”•–—\xa0°]|\w[€‘“”•]\w)[^\r\n]{0,12}")


class Content:
    """A file's decompressed bytes, to be read once, and what their start tells."""

    def __init__(self, stored: Blocks, encoding: str = "auto") -> None:
        self.compression, blocks = decompress(stored)
        self.head, self.blocks = peek(blocks, HEAD)
        self._guessed = encoding == "auto" and not _DECLARES_CODE_PAGE.match(self.head)
        sample = early if (early := self.head[: HEAD - 4]).isascii() else self.head  # not half a letter alone
        self.encoding = _detect(sample) if encoding == "auto" else codecs.lookup(encoding).name
        self.is_utf8 = self.encoding in ("ascii", "utf-8", "utf-8-sig")
        self.opening = self.head.decode(self.encoding, "replace").lstrip("\ufeff").replace("\r", "\n")

    def is_binary(self) -> bool:
        sample = self.opening[:4096]
        odd = len(_CONTROL.findall(sample)) + sample[:-1].count("\ufffd") * ("utf-16" in self.encoding)
        return odd > 1 + len(sample) / 50 or sample.startswith(("%PDF-", "{\\rtf"))

    def text(self) -> Iterator[str]:
        """Yield the text in stretches, with "\\n" for each line end."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        last = "\n"
        for stretch in self._decode():
            if "utf" not in self.encoding and not stretch.isascii():
                self._check_code_page(stretch)
            # Joined files have a BOM each. Within a line it is a character, and in WikiText a word.
            text = last + newlines.decode(stretch)
            last = text[-1]
            yield text.replace("\n\ufeff", "\n")[1:]
        yield newlines.decode("", final=True)

    def _check_code_page(self, text: str) -> None:
        """Nearly any bytes pass for any code page, so that they decode proves nothing."""
        as_utf8 = text.encode(self.encoding, "replace").decode(errors="replace").strip("\ufffd")
        if not as_utf8.isascii() and "\ufffd" not in as_utf8:
            raise Damaged(f"is in UTF-8, not {self.encoding}", "save all alike, and set ingest.encoding")
        if self._guessed and self.encoding == "cp1252" and (words := " ".join(_TELLING.findall(text))):
            import chardet

            likeliest = chardet.detect(data := words.encode("cp1252"))["encoding"] or "utf-8"
            if data.decode(likeliest, "replace") != words:
                raise Damaged(f"is not in UTF-8, and its encoding is unclear (perhaps {likeliest})", RESAVE)

    def _decode(self) -> Iterator[str]:
        while self._guessed and self.encoding == "ascii" and (block := next(self.blocks, None)) is not None:
            if not block.isascii() and (accent := re.search(rb"[\x80-\xff]", block)):
                # ASCII tells nothing, so the first accent decides, however late it comes.
                sample, self.blocks = peek(chain([block], self.blocks), accent.start() + HEAD)
                self.encoding = _detect(sample[max(accent.start() - 100, 0) :])
            else:
                yield block.decode()
        decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            yield from map(decoder.decode, self.blocks)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding, "ignore")
            cause = f"has a byte that is not {self.encoding}, 0x{error.object[error.start]:02x}"
            raise Damaged(cause, RESAVE) from error
        except UnicodeError as error:
            raise Damaged(f"is not {self.encoding} ({error})", RESAVE) from error
        if decoder.getstate()[0]:
            raise Damaged(CUT_SHORT)


@contextmanager
def open_input(path: str | Path, encoding: str) -> Iterator[Content]:
    """A file that a command was given, or "-" for standard input. `encoding` is the command's --encoding."""
    check_encoding(encoding, "--encoding")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            yield Content(iter(partial(file.read, BLOCK), b""), encoding)
    except Damaged as damage:
        name = "standard input" if str(path) == "-" else path
        raise WikilmError(f"{name} {damage.cause}; {damage.fix.replace('ingest.', '--')}") from damage


def read_lines(path: str | Path, encoding: str = "auto") -> Iterator[str]:
    """Yield the lines of such a file, without their ends."""
    with open_input(path, encoding) as content:
        if content.is_binary():
            raise Damaged("is not text", "give a plain text file")
        yield from split_lines(content.text())


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    rest = ""
    for text in texts:
        rest += text
        while len(rest) > LONGEST_LINE and rest.find("\n", 0, LONGEST_LINE + 1) < 0:
            cut = rest.rfind(" ", 1, LONGEST_LINE) + 1 or LONGEST_LINE
            yield rest[:cut]
            rest = rest[cut:]
        *lines, rest = rest.split("\n")
        yield from lines
    if rest:
        yield rest


def whole_lines(texts: Iterable[str]) -> Iterator[str]:
    """Yield the lines unbroken and with their ends, for formats in which a line is part of a record."""
    held: list[str] = []
    size = 0
    for text in texts:
        *lines, rest = text.split("\n")
        for line in lines:
            yield "".join([*held, line, "\n"])
            held, size = [], 0
        held.append(rest)
        if (size := size + len(rest)) > LONGEST_RECORD:
            raise Damaged(f"has a line of more than {LONGEST_RECORD >> 20} million characters", "break it up")
    if size:
        yield "".join(held)


def _detect(sample: bytes) -> str:
    declared = bool(_DECLARES_CODE_PAGE.match(sample))  # chardet reads the declaration itself
    if sample.isascii() and b"\0" not in sample and not declared:
        return "ascii"  # there is nothing to tell it by
    import chardet

    among = None if declared else DETECTED
    found = chardet.detect(sample, include_encodings=among, prefer_superset=declared, no_match_encoding=None)
    return codecs.lookup(found["encoding"] or "utf-8").name  # None: binary, or none of them

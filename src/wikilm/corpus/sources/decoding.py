"""Text as people save it, with any line ends. chardet tells the encoding, unless the user names it."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from wikilm.corpus.sources.compression import compression_of, read_chunks
from wikilm.corpus.sources.pages import CUT_SHORT, LONGEST_RECORD, RESAVE, Damaged

HEAD = 32 << 10  # the bytes that tell a file's encoding and format
LONGEST_LINE = 1 << 20  # characters; a longer line is broken at a space
# With a second code page to choose from, chardet misreads short Western texts. The others go by name.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_DECLARES_CODE_PAGE = re.compile(rb"""(?i)\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Nearly any bytes pass for Windows-1252. This is how UTF-8, other scripts, Polish and Czech look in it.
_GARBLED = re.compile(r"Ã[¡-º]|â€|([À-ÿ])(?!\1)[¡-ÿ]{5}|[a-z]{2}[³¹][a-z]|ø[íá]")


class Content:
    """An open file's decompressed bytes, to be read once, and what their start tells."""

    def __init__(self, file: BinaryIO, encoding: str = "auto") -> None:
        self.compression = compression_of(file)
        self.head, self.chunks = _peek(read_chunks(file))
        self._guessed = encoding == "auto"
        sample = early if (early := self.head[: HEAD - 4]).isascii() else self.head  # not half a letter alone
        self.encoding = _detect(sample) if self._guessed else codecs.lookup(encoding).name
        self.is_utf8 = self.encoding in ("ascii", "utf-8", "utf-8-sig")
        self.opening = self.head.decode(self.encoding, "replace").lstrip("\ufeff").replace("\r", "\n")

    def is_binary(self) -> bool:
        sample = self.opening[:4096]
        odd = len(_CONTROL.findall(sample)) + sample[:-1].count("\ufffd") * ("utf-16" in self.encoding)
        return odd > len(sample) / 50 or sample.startswith(("%PDF-", "{\\rtf"))

    def text(self) -> Iterator[str]:
        """Yield the text in stretches, with "\\n" for each line end."""
        as_utf8 = "" if self._guessed or "utf" in self.encoding else self.head.decode(errors="replace")[:-1]
        if not as_utf8.isascii() and "\ufffd" not in as_utf8:  # one name for a folder of mixed files
            raise Damaged(
                f"is in UTF-8, not {self.encoding}", "save all files alike, and set ingest.encoding"
            )
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        last = "\n"
        for stretch in self._decode():
            if self._guessed and self.encoding == "cp1252" and (odd := _GARBLED.search(stretch)):
                raise Damaged(f"is not in UTF-8 or Windows-1252 (it would say {odd[0]!r})", RESAVE)
            # Joined files have a BOM each. Within a line it is a character, and in WikiText a word.
            text = last + newlines.decode(stretch)
            last = text[-1]
            yield text.replace("\n\ufeff", "\n")[1:]
        yield newlines.decode("", final=True)

    def _decode(self) -> Iterator[str]:
        while self._guessed and self.encoding == "ascii" and (chunk := next(self.chunks, None)) is not None:
            plain = chunk if chunk.isascii() else re.split(rb"[\x80-\xff]", chunk, maxsplit=1)[0]
            yield plain.decode()
            if plain != chunk:  # ASCII tells nothing, so the first accent decides, however late it comes
                sample, self.chunks = _peek(chain([chunk[len(plain) :]], self.chunks))
                self.encoding = _detect(plain[-100:] + sample)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            yield from map(decoder.decode, self.chunks)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding, "ignore")
            cause = f"has a byte that is not {self.encoding}, 0x{error.object[error.start]:02x}"
            raise Damaged(cause, RESAVE) from error
        except UnicodeError as error:
            raise Damaged(f"is not {self.encoding} ({error})", RESAVE) from error
        if decoder.getstate()[0]:
            raise Damaged(CUT_SHORT)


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


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Give the head, and the chunks from their start. Damage is raised after the bytes that precede it."""
    start = b""
    try:
        while len(start) < HEAD and (chunk := next(chunks, None)) is not None:
            start += chunk
    except Damaged as damage:
        if not start:
            raise
        chunks = _failing(damage)
    return start[:HEAD], chain([start], chunks)


def _failing(damage: Damaged) -> Iterator[bytes]:
    yield from ()
    raise damage

"""Build a dump of any size from real pages, with a vocabulary that grows as real text's does."""

import bz2
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from wikilm.formats.files import atomic

SOURCES = ("dumps/enwiki-pages-articles1.xml-p10p30302.bz2", "rendered/enwiki-2025.xml.bz2")
WHOLE_WIKI = "rendered/ltgwiki-whole.xml.bz2"
HEAPS_EXPONENT = 0.6  # distinct words grow as this power of the length; English has 0.5 to 0.7

_PAGE = re.compile(r"<page>.*?</page>", re.S)
_TITLE_AND_ID = re.compile(r"(<title>[^<]*)(</title>.*?<id>)\d+", re.S)
# A word after a space and before a space or punctuation is seldom part of the markup.
_WORD = re.compile(r"(?<= )([A-Za-z]{4,})(?=[ ,.])")


def build_dump(data: Path, out: Path, megabytes: int) -> Path:
    """Write that many megabytes of XML to `out`, as one bz2 stream if its name ends in .bz2."""
    dumps = [bz2.decompress((data / name).read_bytes()).decode() for name in SOURCES]
    pages = [page for dump in dumps for page in _PAGE.findall(dump)]
    return _write(out, dumps[0], _repeat(pages), megabytes, [])


def build_dump_with_templates(data: Path, out: Path, megabytes: int) -> Path:
    """The same from a wiki whose templates are at hand. They come last, after all their uses."""
    dump = bz2.decompress((data / WHOLE_WIKI).read_bytes()).decode()
    pages = _PAGE.findall(dump)
    articles = [page for page in pages if "<ns>0</ns>" in page]
    return _write(
        out, dump, _repeat(articles), megabytes, [page for page in pages if "<ns>0</ns>" not in page]
    )


def _write(out: Path, model: str, pages: Iterator[str], megabytes: int, last: list[str]) -> Path:
    ending = ("\n  ".join(last) + "\n</mediawiki>\n").encode()
    with atomic(out) as temporary, (bz2.open if out.suffix == ".bz2" else open)(temporary, "wb") as file:
        size = file.write(model[: model.index("<page>")].encode()) + len(ending)
        while size < megabytes * 1_000_000:
            size += file.write(f"{next(pages)}\n  ".encode())
        file.write(ending)
    return out


def _repeat(pages: list[str]) -> Iterator[str]:
    """Give the pages over and over. Each round respells as many rare words as Heaps' law adds."""
    pieces = [_WORD.split(page) for page in pages]  # the words are at the odd places
    counts = Counter(word for page in pieces for word in page[1::2])
    rare = [word for word, times in counts.items() if times <= 3]
    chance, ids = random.Random(0), count(1)
    yield from (_TITLE_AND_ID.sub(rf"\1\g<2>{next(ids)}", page, count=1) for page in pages)
    for repeat in count(1):
        growth = (repeat + 1) ** HEAPS_EXPONENT - repeat**HEAPS_EXPONENT
        ending = "".join(chr(ord("a") + int(digit)) for digit in f"{repeat}") + "q"
        respelt = {
            word: word + ending for word in chance.sample(rare, min(int(len(counts) * growth), len(rare)))
        }
        for page in pieces:
            text = page.copy()
            text[1::2] = map(respelt.get, page[1::2], page[1::2])
            yield _TITLE_AND_ID.sub(rf"\1 ({repeat})\g<2>{next(ids)}", "".join(text), count=1)

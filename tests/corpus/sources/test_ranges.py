import bz2
import io

import pytest

from tests.corpus.dumps import dump_of
from wikilm.corpus.sources import mediawiki
from wikilm.corpus.sources.mediawiki import read_dump
from wikilm.corpus.sources.pages import Site

TEXTS = ["one", "a <page><title> in the text", "é" * 200, "four"]
XML = dump_of(TEXTS).encode()


def texts_between(content, *edges):
    file = io.BytesIO(content)
    return [
        page.text
        for start, stop in zip((0, *edges), (*edges, len(content)), strict=True)
        for page in read_dump(mediawiki.read_range(file, start, stop), "dump", Site())
    ]


@pytest.mark.parametrize("chunk", [3, 1000])
def test_each_page_is_read_once_wherever_the_edges_fall(chunk, monkeypatch):
    monkeypatch.setattr(mediawiki, "BLOCK", chunk)
    for edge in range(XML.index(b"<page>") + 1, len(XML) - 5):
        assert texts_between(XML, edge, edge + 5) == TEXTS, edge


def test_each_page_is_read_once_when_bz2_blocks_end_inside_tags():
    packed = b"".join(bz2.compress(XML[start : start + 37]) for start in range(0, len(XML), 37))
    for edge in range(len(packed) // 4, len(packed) - 300, 61):
        assert texts_between(packed, edge, edge + 300) == TEXTS, edge

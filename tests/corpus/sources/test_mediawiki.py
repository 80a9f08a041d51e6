import bz2
import gzip
import lzma
import re
import tracemalloc

import pyarrow as pa
import pytest

from tests.corpus.dumps import HEADER, dump, dump_of, page, run_ingest, sentences, write
from wikilm.corpus.sources import mediawiki
from wikilm.errors import WikilmError

TEXTS = sentences(300)
XML = dump_of(TEXTS).encode()
FORMS = {
    "plain": lambda xml: xml,
    "bz2": lambda xml: bz2.compress(xml, 1),
    "multistream": lambda xml: b"".join(
        bz2.compress(xml[at : at + 30_000]) for at in range(0, len(xml), 30_000)
    ),
    "gzip": lambda xml: gzip.compress(xml, 1),
    "xz": lambda xml: lzma.compress(xml, preset=0),
    "zstd": lambda xml: pa.compress(xml, "zstd", asbytes=True),
    "UTF-16": lambda xml: xml.decode().encode("utf-16"),
    "Windows-1252": lambda xml: xml.decode().encode("cp1252"),
    "declared": lambda xml: b'<?xml version="1.0" encoding="cp850"?>' + xml.decode().encode("cp850"),
    "wrongly declared": lambda xml: b'\n<?xml version="1.0" encoding="UTF-16"?>' + xml,
    "BOM and CRLF": lambda xml: b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"),
    "one line": lambda xml: re.sub(rb">\s+<", b"><", xml),
    "prefixed": lambda xml: re.sub(rb"<(/?)", rb"<\1mw:", xml),
}


def test_articles_are_cleaned_and_all_other_pages_are_counted(ingested):
    result = ingested(
        dump(
            page("Cats & dogs", "'''Cats''' chase [[mouse|mice]].", number=7),
            page("Talk:Cats", "Hello.", ns=1),
            page("Kitten", "Anything.", extra='<redirect title="Cat" />'),
            page("Stub", ""),
            page("Data", "{}").replace("<text", "<model>json</model><text"),
        )
    )
    assert result.rows == [
        {"id": "7", "title": "Cats & dogs", "text": "Cats chase mice.", "lang": "en", "split": None}
    ]
    assert result.metrics == {
        "articles": 1,
        "skipped": {"empty": 1, "namespace": 1, "not_wikitext": 1, "redirect": 1},
    }


@pytest.mark.parametrize("form", FORMS)
def test_a_large_dump_gives_the_same_articles_in_every_form(ingested, small_chunks, form):
    result = ingested(FORMS[form](XML))
    assert result.column("text") == TEXTS
    assert set(result.column("lang")) == {"en"}
    assert len(result.manifest["shards"]) > 2


def test_an_old_schema_tells_namespaces_by_title_and_redirects_by_text(ingested):
    xml = dump(page("Talk:Cat", "Hello."), page("Kitten", "#REDIRECT [[Cat]]"), page("Cat: a life", "Purrs."))
    result = ingested(xml.replace("<ns>0</ns>", ""))
    assert result.column("title") == ["Cat: a life"]
    assert result.metrics["skipped"] == {"namespace": 1, "redirect": 1}


@pytest.mark.parametrize("years", [(2001, 2002, 2003), (2003, 2002, 2001)])
def test_of_a_history_the_latest_revision_counts(ingested, years):
    revisions = "".join(
        f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>In {year}.</text>"
        "<content><model>json</model><text>Another slot.</text></content></revision>"
        for year in years
    )
    result = ingested(dump(f"<page><title>A</title><ns>0</ns><id>1</id>{revisions}</page>"))
    assert result.column("text") == ["In 2003."]


def test_a_long_history_is_not_held_in_memory():
    revision = b"<revision><text>%s</text></revision>" % (b"x" * 100_000)
    chunks = [b"<mediawiki><page><title>A</title>", *[revision] * 300, b"</page></mediawiki>"]
    tracemalloc.start()
    (found,) = mediawiki.read_dump(chunks, "dump")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(found.text) == 100_000
    assert peak < 3_000_000


def test_a_page_past_the_limit_is_skipped(ingested):
    result = ingested(dump(page("Huge", "x" * 17_000_000), page("Small", "Fine.")))
    assert result.metrics == {"articles": 1, "skipped": {"too_long": 1}}


@pytest.mark.parametrize("form", ["plain", "bz2", "gzip"])
def test_parts_joined_with_cat_are_all_read(ingested, small_chunks, form):
    part = FORMS[form](b'\xef\xbb\xbf<?xml version="1.0"?>\n' + XML)
    assert ingested(part * 2).column("text") == TEXTS * 2


@pytest.mark.parametrize(
    ("header", "name", "language"),
    [
        ("<siteinfo><dbname>zh_yuewiki</dbname></siteinfo>", "dump", "zh-yue"),
        ("<siteinfo><base>https://tr.wikipedia.org/wiki/A</base></siteinfo>", "dump", "tr"),
        ("", "simplewiki-2026-01-01-p1p9.xml", "en"),
        ("", "mywiki.xml", None),
    ],
)
def test_the_language_is_found_without_xml_lang(ingested, header, name, language):
    assert ingested(f"<mediawiki>{header}{page('A', 'Text.')}</mediawiki>", name).column("lang") == [language]


@pytest.mark.parametrize("form", ["plain", "bz2", "multistream", "gzip", "xz", "zstd", "UTF-16"])
def test_a_cut_dump_names_the_pages_read_and_gives_just_those_if_allowed(ingested, small_chunks, form):
    whole = FORMS[form](XML)
    cut = whole[: len(whole) * 9 // 10]
    with pytest.raises(WikilmError, match=r"data is cut short.*ingest\.allow_truncated") as error:
        ingested(cut)
    pages = int(re.search(r"after (\d+) pages", str(error.value))[1])
    result = ingested(cut, allow_truncated=True)
    assert 100 < pages < 300
    assert result.column("text") == TEXTS[:pages]
    assert result.manifest["truncated"] == ["data"]


@pytest.mark.parametrize("form", ["plain", "bz2", "multistream"])
def test_nothing_after_corruption_is_kept(ingested, small_chunks, form):
    whole = FORMS[form](XML)
    corrupt = whole[: len(whole) // 2] + bytes(50) + whole[len(whole) // 2 + 50 :]
    with pytest.raises(WikilmError, match=r"data is corrupt.* after \d+ pages.*allow_truncated"):
        ingested(corrupt)
    texts = ingested(corrupt, allow_truncated=True).column("text")
    assert 50 < len(texts) < 160
    assert texts == TEXTS[: len(texts)]


def test_a_dump_without_its_start_does_not_pass_for_prose(ingested):
    with pytest.raises(WikilmError, match="does not start with <mediawiki>"):
        ingested(XML[5000:])


def test_a_dump_cut_between_two_pages_is_still_cut_short(ingested):
    with pytest.raises(WikilmError, match="cut short after 1 page"):
        ingested(HEADER + page("A", "Text."))


def test_a_dump_cut_before_its_first_page_says_so_even_if_that_is_allowed(ingested):
    with pytest.raises(WikilmError, match=r"holds no articles.*cut short.* after 0 pages"):
        ingested(bz2.compress(XML)[:2000], allow_truncated=True)


@pytest.mark.parametrize("declaration", ['<!ENTITY a "aaaa">', '<!ENTITY a SYSTEM "other.txt">'])
def test_entity_declarations_are_refused(ingested, declaration):
    with pytest.raises(WikilmError, match="data declares an XML entity"):
        ingested(f"<!DOCTYPE mediawiki [{declaration}]>{dump(page('A', 'Text.'))}", allow_truncated=True)


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [("", "<a>", "nested more than 100 deep"), ("<a b='", "cd", "tag or comment is longer than 1 MB")],
)
def test_xml_past_a_limit_is_refused(tmp_path, start, filler, message):
    with pytest.raises(WikilmError, match=message):
        run_ingest(write(tmp_path / "wiki.xml", "<mediawiki>" + start + filler * 1_000_000))

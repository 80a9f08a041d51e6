"""The cleaner on real dumps, and against the text that Wikipedia rendered."""

import bz2
import gzip
import json
import lzma
import re
import runpy
from xml.etree.ElementTree import XMLPullParser

import pytest

from tests.corpus.dumps import run_ingest, write
from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.wikitext.languages import LANGUAGES

pytestmark = pytest.mark.slow

RESIDUE = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|''|<!--|</?(?:ref|br|div|span|small|sup|math)\b|&#?\w+;|\[https?:"
    r"|__[A-Z]+__|thumb\||\|\s*\w+\s*=|^[|!]|\s\(\s*[,;]?\s*\)|\([,;]"
)


def cleaned_articles(path, language):
    """The title and prose of each whole article; the pull parser does not mind a dump that is cut short."""
    data = {".bz2": bz2, ".gz": gzip, ".xz": lzma}[path.suffix].decompress(path.read_bytes())
    parser = XMLPullParser()
    parser.feed(data)
    elements = [element for _, element in parser.read_events()]
    namespaces = {
        int(each.get("key")): each.text or "" for each in elements if each.tag.endswith("namespace")
    }
    cleaner = Cleaner(language, namespaces)
    for page in (element for element in elements if element.tag.endswith("page")):
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
            title = page.findtext("{*}title")
            yield {"title": title, "text": cleaner.clean(page.findtext("{*}revision/{*}text"), title)}


def score(real_data, tmp_path, dump, name):
    (tmp_path / "articles.jsonl").write_text(
        "\n".join(map(json.dumps, run_ingest(dump).rows)), encoding="utf-8"
    )
    scorer = runpy.run_path(str(real_data.parent / "tools/score_prose.py"))["score"]
    return scorer(tmp_path / "articles.jsonl", real_data / f"rendered/{name}.rendered.jsonl.xz")


@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("enwiki-2025", 0.9965),
        ("enwiki-rebuilt", 0.985),
        ("enwiki-fungi", 0.96),
        ("frwiki-rebuilt", 0.96),
        ("rowiki-rebuilt", 0.945),
        ("ltgwiki-whole", 0.98),
    ],
)
def test_the_prose_is_what_wikipedia_rendered(real_data, tmp_path, name, exact):
    scores = score(real_data, tmp_path, real_data / f"rendered/{name}.xml.bz2", name)
    assert scores["exact"] >= exact
    assert scores["stray"] < 0.005


def test_a_wiki_without_a_table_reads_as_well_with_its_templates_renamed_and_last(real_data, tmp_path):
    assert "ltg" not in LANGUAGES
    xml = bz2.decompress((real_data / "rendered/ltgwiki-whole.xml.bz2").read_bytes()).decode()
    names = set(re.findall("<title>Taiss:([^<]*)", xml)) - {"!", "="}

    def renamed(use):
        name = use[2].strip().replace("_", " ")
        name = name[:1].upper() + name[1:]
        return f"{use[1]}Q{name}" if name in names else use[0]

    xml = re.sub(r"((?<!\{)\{\{\s*|Taiss:|Template:)([^{}|<\]\n]+)", renamed, xml)
    pages = sorted(re.findall("(?s)<page>.*?</page>", xml), key=lambda page: "<ns>10</ns>" in page)
    dump = write(tmp_path / "wiki.xml", xml[: xml.index("<page>")] + "".join(pages) + "</mediawiki>")
    assert score(real_data, tmp_path, dump, "ltgwiki-whole")["exact"] >= 0.98


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("enwiki-pages-articles1.xml-p10p30302.bz2", "en"),
        ("enwiki-schema-0.11.xml.bz2", "en"),
        ("enwiktionary-multistream.xml.bz2", "en"),
        ("bgwiki-utf16.xml.bz2", "bg"),
        ("itwiki.xml.gz", "it"),
        ("jawiki-cut.xml.xz", "ja"),
        ("ukwiki-cut.xml.xz", "uk"),
        ("mrwiki-cut.xml.xz", "mr"),
    ],
)
def test_under_one_line_in_two_thousand_holds_residue(real_data, name, language):
    articles = cleaned_articles(real_data / "dumps" / name, language)
    lines = [line for article in articles for line in article["text"].splitlines()]
    residue = [line for line in lines if RESIDUE.search(line)]
    assert len(residue) < len(lines) / 2000, residue

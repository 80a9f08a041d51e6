"""Templates reach every article, wherever in the source they are defined."""

import bz2
import gzip

import pytest

from tests.corpus.dumps import dump, page, run_ingest, sentences, write
from wikilm.corpus import extraction
from wikilm.corpus.sources import chunks

TEXTS = sentences(200)
ARTICLES = [
    page(f"Page {number}", f"{{{{hi|Ann}}}} {text}", number=number) for number, text in enumerate(TEXTS)
]
TEMPLATES = [
    page("Template:Hi", "#REDIRECT [[Template:Greet]]", ns=10, extra='<redirect title="Template:Greet" />'),
    page("Template:Greet", "Hello {{{1}}}.", ns=10),
]
EXPANDED = [f"Hello Ann. {text}" for text in TEXTS]
XML = dump(*ARTICLES, *TEMPLATES)
FORMS = {
    "plain": XML,
    "bz2": bz2.compress(XML.encode(), 1),
    "gzip": gzip.compress(XML.encode()),
    "old schema": XML.replace("<ns>0</ns>", "").replace("<ns>10</ns>", ""),
}


@pytest.fixture(autouse=True)
def one_worker_and_small_chunks(monkeypatch):
    monkeypatch.setenv("WIKILM_WORKERS", "1")
    monkeypatch.delenv("WIKILM_SCHEDULER", raising=False)
    monkeypatch.setattr(chunks, "CHUNK", 60_000)


@pytest.mark.parametrize("form", FORMS)
def test_a_template_may_be_defined_after_its_use(tmp_path, form):
    result = run_ingest(write(tmp_path / "wiki", FORMS[form]))
    assert result.column("text") == EXPANDED
    assert result.metrics["skipped"] == {"namespace": 2}
    assert result.metrics["templates"]["expanded"] == result.metrics["templates"]["by_definition"] == 200


def test_the_parts_of_one_wiki_share_their_templates_with_any_number_of_workers(tmp_path, monkeypatch):
    write(tmp_path / "0.txt", "\n".join(TEXTS[:20]))
    write(tmp_path / "1.xml", dump(*ARTICLES))
    write(tmp_path / "2.xml", dump(*TEMPLATES))
    write(tmp_path / "3.xml", dump(page("Other", "{{greet|Ann}} Wiki."), language="de"))
    alone = run_ingest(tmp_path)
    assert alone.column("text")[-201:] == [*EXPANDED, "Wiki."]
    monkeypatch.setenv("WIKILM_WORKERS", "2")
    assert run_ingest(tmp_path) == alone


def test_max_articles_reads_only_the_start_of_a_dump_and_says_so(tmp_path, capsys):
    source = write(tmp_path / "wiki.xml", dump(*ARTICLES[:20], *TEMPLATES, *ARTICLES[20:]))
    assert run_ingest(source, tmp_path / "scratch", max_articles=3).column("text") == EXPANDED[:3]
    assert len(list(tmp_path.rglob(extraction.PAGES))) == 2
    assert "only the templates in the part" in capsys.readouterr().err


def test_max_articles_reads_on_past_pages_that_turn_out_empty(tmp_path):
    empty = [page("Box", f"{{{{box|a={text}}}}}") for text in TEXTS]
    source = write(tmp_path / "wiki.xml", dump(*TEMPLATES, *empty, *ARTICLES))
    assert run_ingest(source, max_articles=3).column("text") == EXPANDED[:3]


def test_an_interrupted_first_pass_resumes_from_its_finished_chunks(tmp_path, monkeypatch):
    source, read, whole = write(tmp_path / "wiki.xml", XML), [], chunks.DumpRange.read
    clean = run_ingest(source)

    def interrupted(chunk, file):
        read.append(chunk.start)
        if len(read) == 3:
            raise KeyboardInterrupt
        return whole(chunk, file)

    monkeypatch.setattr(chunks.DumpRange, "read", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run_ingest(source, tmp_path / "scratch")
    assert run_ingest(source, tmp_path / "scratch") == clean
    assert read[3] == read[2]

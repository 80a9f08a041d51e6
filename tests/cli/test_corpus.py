"""`wikilm corpus` and `wikilm export`, on corpora that the stages' functions make in this process."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from tests.corpus.word_stages import NAMES, Corpus, random_rows, stored_bytes, with_copies
from wikilm.cli.commands import wikilm
from wikilm.corpus.encode import encode
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.ingest import ingest
from wikilm.corpus.overlap import overlap_metrics
from wikilm.corpus.params import IngestParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.formats.articles import write_articles
from wikilm.formats.dropped import Dropped
from wikilm.formats.files import write_json
from wikilm.pipeline.params import BLOCKS, read_params, set_params

ROWS = random_rows(40, words=100)
ODD = {"title": 'A "<b>" \x1b[2J', "text": " \nIşık, said </doc>\n\n</doc>\n= it =\u2028too\n "}


def run(*arguments, ok=True):
    result = CliRunner().invoke(wikilm, list(map(str, arguments)))
    assert (result.exit_code == 0) == ok, result.output
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result.stdout if ok else result.output


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Make a project's corpus from rows or a source, and enter it. `split__test` stands for `split.test`."""

    def make(source, name="project", per_shard=1000, **values):
        (root := tmp_path / name).joinpath("stages").mkdir(parents=True)
        monkeypatch.chdir(root)
        (root / "dvc.yaml").touch()
        write_json(root / "params.yaml", {block: {} for block in BLOCKS})
        values = {"split__test": 0.3, "vocab__min_count": 2} | values
        set_params(root / "params.yaml", {key.replace("__", "."): value for key, value in values.items()})
        params = read_params(root / "params.yaml")
        articles, tokens, vocab, encoded = (
            root / "data" / n for n in ("articles", "tokens", "vocab", "encoded")
        )
        if isinstance(source, Path):
            ingest(IngestParams(str(source)), articles, root / "ingesting")
        else:
            write_articles(articles, source, per_shard)
        tokenize(articles, params["tokenize"], tokens, root / "scratch")
        filter_articles(tokens, params["filter"], root / "scratch")
        write_json(root / "metrics/ingest.json", {"skipped": {"redirect": 7}})
        write_json(
            root / "metrics/vocab.json", build_vocabulary(tokens, params["split"], params["vocab"], vocab)
        )
        metrics = encode(tokens, vocab, params["split"], encoded)
        metrics |= overlap_metrics(encoded, tokens) | {"filtered": Dropped.open(tokens).counts}
        write_json(root / "metrics/encode.json", metrics)
        return Corpus(root / "data", metrics)

    return make


def test_the_overview_gives_the_corpus_as_it_is_stored(make):
    rows = [row | {"text": row["text"][: 100 + 9 * number].strip()} for number, row in enumerate(ROWS)]
    corpus = make([*rows, {"text": "stub"}], per_shard=15, filter__min_words=2, vocab__min_count=4)
    found = json.loads(run("corpus", "--json"))
    for name in NAMES:
        lengths, split = sorted(len(article.ids) for article in corpus.articles(name)), found["splits"][name]
        assert (split["articles"], split["tokens"]) == (len(lengths), sum(lengths))
        spread = [split["lengths"][key] for key in ("shortest", "median", "longest")]
        assert spread == [lengths[0], lengths[(len(lengths) - 1) // 2], lengths[-1]]
    assert (found["skipped"], found["filtered"]) == ({"redirect": 7}, {"too_short": 1})
    trained = {row["title"]: row["text"] for row in rows if row["title"] in corpus.titles("train")}
    counts = Counter(" ".join(trained.values()).split())
    assert list(found["unknown_words"]) == sorted(word for word in counts if counts[word] == 3)[:8]
    assert set(found["unknown_words"].values()) == {3}


@pytest.mark.parametrize("mode", ["words", "subwords"])
def test_passages_and_articles_are_shown_as_text(make, mode):
    make(ROWS, tokenize__mode=mode, vocab__min_count=1, vocab__max_words=1000)
    texts = {row["title"]: row["text"] for row in ROWS}
    passages = json.loads(run("corpus", "--json", "--seed", 1))["passages"]
    assert len(passages) == 3
    for passage in passages:
        assert len(passage["text"]) > 40 and passage["text"] in texts[passage["title"]].replace("\n", " ")
        assert f"\n{texts[passage['title']]}\n" in run("corpus", passage["title"])
    assert run("corpus", "--seed", 1) == run("corpus", "--seed", 1) != run("corpus", "--seed", 2)


def test_a_leak_is_named_with_its_fix_within_one_screen(make):
    make(with_copies(ROWS), filter__duplicates="keep")
    screen = run("corpus")
    assert "filter.duplicates" in screen and "Article" in screen.partition("Passage")[0]
    assert len(screen.splitlines()) <= 28 and max(map(len, screen.splitlines())) <= 80


def test_a_title_shows_its_article_or_what_became_of_it(make):
    rare = {"title": "Rare \x1b[2J", "text": "wörd1 xylophone wörd1", "split": "valid"}
    make([*with_copies(ROWS), rare], per_shard=30, filter__duplicates="exact")
    shown = run("corpus", rare["title"])
    assert "(valid, 4 tokens, 1 unknown)\n\nwörd1 <unk> wörd1\n" in shown and "\x1b" not in shown
    assert "dropped by filter.duplicates, as a copy of 'Article 38'" in run("corpus", "Copy of Article 38")
    assert "did you mean 'Article 39'?" in run("corpus", "article_39", ok=False)


@pytest.mark.parametrize("form", ["jsonl", "parquet", "text"])
@pytest.mark.parametrize("mode", ["words", "whitespace", "subwords"])
def test_ingest_of_an_export_gives_the_same_shards(make, tmp_path, form, mode):
    rows = [row | {"lang": "tr"} for row in [*with_copies(ROWS), ODD]]
    params = {"tokenize__mode": mode, "tokenize__lowercase": mode == "words", "filter__duplicates": "near"}
    first = make(rows, **params)
    run("export", tmp_path / "out", "--format", form)
    second = make(tmp_path / "out", "again", **params)
    assert second.metrics == first.metrics | {"filtered": {}}
    assert stored_bytes(second.folder, "encoded") == stored_bytes(first.folder, "encoded")


def test_each_form_holds_each_splits_titles_and_texts_after_the_filters(make, tmp_path):
    corpus = make(with_copies(ROWS), per_shard=30, filter__duplicates="near")
    for form in ("jsonl", "parquet", "plain"):
        run("export", tmp_path, "--format", form)
    for name in NAMES:
        rows = [row for row in ROWS if row["title"] in corpus.titles(name)]
        assert list(map(json.loads, (tmp_path / f"{name}.jsonl").read_bytes().splitlines())) == rows != []
        assert pq.read_table(tmp_path / f"{name}.parquet").to_pylist() == rows
        assert (tmp_path / f"{name}.txt").read_text("utf-8").split("\n\n")[:-1] == [r["text"] for r in rows]


def test_export_replaces_a_file_only_if_forced(make, tmp_path):
    make(ROWS)
    (tmp_path / "test.jsonl").write_text("mine")
    assert "--force" in run("export", tmp_path, ok=False)
    assert (tmp_path / "test.jsonl").read_text() == "mine"
    run("export", tmp_path, "--force")
    assert (tmp_path / "test.jsonl").read_text("utf-8").startswith('{"title"')


@pytest.mark.parametrize("change", [{"split.test": 0.6}, {"filter.min_words": 5}])
def test_export_refuses_a_corpus_that_is_older_than_the_params(make, tmp_path, change):
    make(ROWS)
    set_params(Path("params.yaml"), change)
    assert "run `dvc repro encode`" in run("export", tmp_path / "out", ok=False)
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize("command", [["corpus"], ["export", "out"]])
def test_without_a_corpus_the_commands_say_how_to_make_one(make, command):
    shutil.rmtree(make(ROWS).folder)
    assert "run `dvc repro encode`" in run(*command, ok=False)

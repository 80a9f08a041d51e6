import bz2
import json
import shutil
import unicodedata
from itertools import islice

import numpy as np
import pyarrow.parquet as pq
import pytest

from tests.corpus.word_stages import (
    NAMES,
    build,
    build_filtered,
    edit,
    kept,
    random_rows,
    stored_bytes,
    with_copies,
)
from tests.parallel.test_cluster import dask  # noqa: F401
from wikilm.corpus import minhash
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.overlap import overlap_metrics
from wikilm.corpus.params import FilterParams, SplitParams
from wikilm.errors import WikilmError
from wikilm.formats.dropped import Dropped

ROWS = random_rows(40, words=200)
TITLES = {row["title"] for row in ROWS}


def counts(corpus):
    return Dropped.open(corpus.folder / "tokens").counts


def test_near_copies_are_dropped_by_default(tmp_path):
    assert kept(build_filtered(tmp_path, with_copies(ROWS))) == TITLES


@pytest.mark.parametrize("duplicates", ["exact", "near"])
def test_texts_with_the_same_tokens_are_copies_and_other_numbers_are_not(tmp_path, duplicates):
    texts = ["Chiếc cầu gỗ, 한국 1.5 m", "Chiếc cầu gỗ, 한국 15 m"]
    copies = [unicodedata.normalize("NFD", texts[0]), "Chi\xadếc  cầu gỗ ,한국 1.5 m"]
    rows = [*ROWS, *({"title": text, "text": text} for text in texts + copies)]
    assert kept(build_filtered(tmp_path, rows, duplicates=duplicates)) == TITLES | set(texts)


def test_exact_drops_the_later_of_two_equal_texts_and_no_edited_one(tmp_path):
    corpus = build_filtered(tmp_path, with_copies(ROWS), per_shard=25, duplicates="exact")
    assert kept(corpus) == TITLES | {f"Edit of {row['title']}" for row in ROWS[::2]}
    assert counts(corpus) == {"duplicate": 20}


def test_near_leaves_the_corpus_that_had_no_copies_and_names_each_original(tmp_path):
    corpus = build_filtered(tmp_path / "a", with_copies(ROWS), per_shard=20, duplicates="near")
    build(tmp_path / "b", ROWS, per_shard=20)
    assert stored_bytes(tmp_path / "a", "vocab", "encoded") == stored_bytes(
        tmp_path / "b", "vocab", "encoded"
    )
    dropped = pq.read_table(corpus.folder / "tokens/dropped").to_pylist()
    assert [row["title"][8:] for row in dropped] == [ROWS[row["copy_of"]]["title"] for row in dropped]
    assert counts(corpus) == {"duplicate": 40}


def test_articles_that_share_half_of_their_text_are_no_copies(tmp_path):
    shared = ROWS[0]["text"].split("\n")[0]
    rows = [row | {"text": shared + "\n" + row["text"].split("\n")[1]} for row in ROWS]
    assert kept(build_filtered(tmp_path, rows, duplicates="near")) == TITLES


def test_stubs_and_lists_are_dropped_and_each_is_counted_once(tmp_path):
    extra = {"List of rivers": "a b", "Lists of lists": "a b c", "Stub": "a , b", "A list of": "a b c"}
    rows = [*ROWS, *({"title": title, "text": text} for title, text in extra.items())]
    corpus = build_filtered(tmp_path, rows, min_words=3, exclude_titles="^Lists? of", duplicates="exact")
    assert kept(corpus) == TITLES | {"A list of"}  # whose twin fell to another filter
    assert counts(corpus) == {"excluded_title": 2, "too_short": 1}


@pytest.mark.parametrize("duplicates", ["exact", "near"])
def test_a_sources_own_valid_and_test_stay_whole_and_train_loses_its_copies_of_them(tmp_path, duplicates):
    held = [ROWS[0]["text"], ROWS[0]["text"], "stub"]
    rows = [row | {"split": "train"} for row in ROWS]
    rows += [{"title": "List", "text": text, "split": name} for name in NAMES[1:] for text in held]
    corpus = build_filtered(tmp_path, rows, 10, duplicates=duplicates, min_words=5, exclude_titles="List")
    assert corpus.titles("valid") == corpus.titles("test") == ["List"] * 3
    assert set(corpus.titles("train")) == TITLES - {"Article 0"}


@pytest.mark.parametrize("own", [False, True])
def test_filters_that_leave_nothing_to_train_on_are_named(tmp_path, own):
    rows = [row | {"split": NAMES[number % 3] if own else None} for number, row in enumerate(ROWS)]
    with pytest.raises(WikilmError, match=r"dropped \d+ of 40 articles.*loosen filter\.min_words$"):
        build_filtered(tmp_path, rows, min_words=1000)


def test_a_dropped_article_never_fills_an_empty_split(tmp_path):
    options = {"split": SplitParams(0, 0)}
    corpus = build_filtered(tmp_path, ROWS, options=options, exclude_titles=r"\d\d|[3-9]")
    assert kept(corpus) == {"Article 0", "Article 1", "Article 2"}


def filtered_again(folder):
    shutil.rmtree(folder / "tokens/dropped")
    filter_articles(folder / "tokens", FilterParams("near"), folder / "scratch")
    return stored_bytes(folder, "tokens/dropped")


@pytest.fixture
def many_copies(tmp_path):
    """The list of dropped articles, where one text has more copies than an article has neighbours."""
    rows = with_copies(ROWS) + [{"text": edit(ROWS[1]["text"])}] * 50
    assert kept(build_filtered(tmp_path, rows, per_shard=30, duplicates="near")) == TITLES
    assert pq.read_table(tmp_path / "tokens/dropped")["copy_of"].to_pylist()[-50:] == [1] * 50
    return stored_bytes(tmp_path, "tokens/dropped")


@pytest.mark.parametrize("workers", ["1", "3"])
def test_neither_workers_nor_little_memory_change_the_bytes(tmp_path, many_copies, monkeypatch, workers):
    monkeypatch.setenv("WIKILM_WORKERS", workers)
    monkeypatch.setattr(minhash, "ROWS_IN_MEMORY", 50)
    monkeypatch.setattr(minhash, "SIGNATURES_IN_MEMORY", 20)
    assert filtered_again(tmp_path) == many_copies


@pytest.mark.slow
def test_a_cluster_gives_the_local_results(tmp_path, many_copies, request):
    local = overlap_metrics(tmp_path / "encoded", tmp_path / "tokens")
    request.getfixturevalue("dask").add_worker()
    assert filtered_again(tmp_path) == many_copies
    assert overlap_metrics(tmp_path / "encoded", tmp_path / "tokens") == local


def test_a_copy_of_a_copy_points_to_the_article_that_is_kept(tmp_path):
    signatures = np.array([[1] * 4 + [2] * 4, [1] * 4 + [3] * 4, [4] * 4 + [3] * 4, [5] * 8], np.uint16)
    signed = minhash.Signatures(signatures, np.ones(4, bool), np.ones(4, bool))
    found = minhash.find_copies([signed], minhash.Threshold(length=8, bands=2, matches=4), tmp_path)
    assert found.tolist() == [minhash.NONE, 0, 0, minhash.NONE]


@pytest.mark.slow
def test_near_ends_the_leak_among_featured_articles_and_loses_none(tmp_path, real_data):
    with bz2.open(real_data / "featured.jsonl.bz2") as file:
        rows = [{key: row[key] for key in ("title", "text")} for row in map(json.loads, islice(file, 300))]
    for duplicates in ("keep", "near"):
        options = {"split": SplitParams()}
        corpus = build_filtered(tmp_path / duplicates, with_copies(rows), 150, options, duplicates=duplicates)
        overlap = overlap_metrics(corpus.folder / "encoded", corpus.folder / "tokens")["test_overlap"]
        assert overlap > 0.4 if duplicates == "keep" else overlap < 0.01
    assert kept(corpus) == {row["title"] for row in rows}

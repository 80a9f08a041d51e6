"""Shards, vocabularies, models, checkpoints and runs open as the releases stored them."""

import sqlite3
from contextlib import closing

import mlflow
import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import wikilm
from tests.corpus.word_stages import NAMES, Corpus
from tests.release.recorded import FIXTURES, ROUNDING, read_json
from wikilm.corpus.encode import encode
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary
from wikilm.formats import articles
from wikilm.training.checkpoints import read_weights

EXPECTED = read_json(FIXTURES.with_name("9555d41") / "expected.json")
both_releases = pytest.mark.parametrize("release", ["4356a1c", "9555d41"])
last_release = pytest.mark.parametrize("release", ["9555d41"])


def ids_in(folder):
    corpus = Corpus(folder, {})
    return {name: np.concatenate([each.ids for each in corpus.articles(name)]).tolist() for name in NAMES}


@both_releases
def test_stored_articles_open(released):
    [shard] = articles.shard_paths(released / "data/articles")
    titles = articles.read_shard(shard)["title"].to_pylist()
    assert len(titles) == read_json(released / "metrics/ingest.json")["articles"]
    assert "Saturn" in titles


@pytest.mark.parametrize(
    ("release", "name", "share", "max_words"),
    [("4356a1c", "data", 0.15, None), ("9555d41", "data", 0.2, None), ("9555d41", "subwords", 0.2, 300)],
)
def test_stored_tokens_give_the_stored_vocabulary_and_shards(released, tmp_path, name, share, max_words):
    stored, shares = released / name, SplitParams(share, share)
    build_vocabulary(stored / "tokens", shares, VocabParams(2, max_words), tmp_path / "vocab")
    encode(stored / "tokens", tmp_path / "vocab", shares, tmp_path / "encoded")
    assert Corpus(tmp_path, {}).vocabulary.tokens == Corpus(stored, {}).vocabulary.tokens
    assert ids_in(tmp_path) == ids_in(stored)
    assert ids_in(stored)["test"] == np.load(stored / "encoded/test/00000.npy").tolist()


@both_releases
def test_a_stored_checkpoint_gives_its_weights(released, release):
    [checkpoint] = released.rglob("step-*.safetensors")
    weights, last = read_weights(checkpoint), load_file(released / "model/model.safetensors")
    tolerance = 0 if release == "9555d41" else 1  # the other is of an earlier step
    torch.testing.assert_close(weights, last, rtol=0, atol=tolerance)


@last_release
@pytest.mark.parametrize("name", EXPECTED["perplexity"])
def test_a_stored_model_gives_its_perplexity(released, name):
    score = wikilm.load(name).score(EXPECTED["text"], article=True)
    assert score.perplexity == pytest.approx(EXPECTED["perplexity"][name], rel=ROUNDING)


@last_release
@pytest.mark.parametrize("finished", [True, False])
def test_a_stored_run_gives_its_model_or_else_its_checkpoint(released, request, finished):
    with closing(sqlite3.connect(released / "mlflow.db")) as database:
        database.executescript((released / "mlflow.sql").read_text(encoding="utf-8"))
        database.executescript("" if finished else "DELETE FROM logged_models")
    request.addfinalizer(lambda: (mlflow.set_tracking_uri(None), mlflow.set_registry_uri(None)))
    score = wikilm.load(f"runs:/{EXPECTED['run']}").score(EXPECTED["text"], article=True)
    assert score.perplexity == pytest.approx(EXPECTED["perplexity"]["model"], rel=ROUNDING)

"""From what the release stored, today's code makes the release's shards, losses and weights."""

import shutil

import pytest
from safetensors.torch import load_file

from tests.corpus.word_stages import build_from_articles
from tests.release.recorded import (
    EXPECTED,
    TINY,
    assert_holds,
    assert_same_files,
    assert_same_weights,
    read_csv,
    read_json,
)
from tests.training.corpora import job_on, run
from wikilm.corpus.encode import encode
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary

SHARES, CUTOFFS = SplitParams(**TINY["split"]), VocabParams(**TINY["vocab"])


def assert_same_corpus(folder, released):
    for part in ("vocab", "encoded"):
        assert_same_files(folder / part, released / "data" / part)


def assert_same_training(trained, released):
    assert_holds(trained.history, read_csv(released / "metrics/history.csv"))
    assert_holds(trained.metrics, read_json(released / "metrics/train.json"))
    assert_same_weights(trained.network.state_dict(), load_file(released / "model/model.safetensors"))


def test_stored_articles_give_the_released_vocabulary_and_shards(released, tmp_path):
    build_from_articles(released / "data/articles", tmp_path, split=SHARES, cutoffs=CUTOFFS)
    assert_same_corpus(tmp_path, released)


def test_stored_tokens_give_the_released_vocabulary_and_shards(released, tmp_path):
    build_vocabulary(released / "data/tokens", SHARES, CUTOFFS, tmp_path / "vocab")
    encode(released / "data/tokens", tmp_path / "vocab", SHARES, tmp_path / "encoded")
    assert_same_corpus(tmp_path, released)


def test_stored_shards_train_to_the_released_losses_and_weights(released, tmp_path):
    """Two layers, every dropout, accumulation, clipping and a second epoch all take part."""
    assert_same_training(run(job_on(released / "data", tmp_path, **TINY["train"])), released)


@pytest.mark.parametrize("name", EXPECTED["training"])
def test_other_params_give_the_released_losses(released, tmp_path, name):
    then = EXPECTED["training"][name]
    trained = run(job_on(released / "data", tmp_path, **TINY["train"] | then["changes"]))
    assert_holds(trained.history, then["history"])


def test_a_stored_checkpoint_resumes_and_ends_where_the_release_ended(released, tmp_path):
    shutil.copytree(released / "checkpoints", tmp_path / "checkpoints")
    events = []
    trained = run(job_on(released / "data", tmp_path, **TINY["train"]), events.append)
    assert events[0].step == 16  # the first log after step 12; a fresh start would reach the same end
    assert_same_training(trained, released)

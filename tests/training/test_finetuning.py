"""From a parent's folder and a new text to a child's weights."""

import tarfile
from dataclasses import replace

import pytest

from tests.corpus.word_stages import build, random_rows
from tests.model.toys import ORIGIN
from tests.release.recorded import FIXTURES
from tests.training.corpora import SMALL, run
from tests.training.test_train import same
from wikilm.corpus.params import TokenizeParams, VocabParams
from wikilm.inference.language_model import LanguageModel
from wikilm.model.store import load_model, save_model
from wikilm.training.job import Job

WHOLE = replace(
    SMALL, copy_window=16, pair_bits=12, topic_span=10, max_steps=4, eval_every=2, parent_lr_scale=1
)
NEW_ROWS = [{"title": str(number), "text": "The okapi eats wörd1 leaves. " * 9} for number in range(10)]


def job_in(folder, params, parent=None, scratch="run"):
    (folder / scratch).mkdir()
    return Job(params, folder / "encoded", folder / "vocab", folder / scratch, parent)


@pytest.mark.parametrize(("model", "mode", "most"), [("lstm", "words", 20), ("transformer", "subwords", 280)])
def test_a_child_learns_new_text(tmp_path, model, mode, most):
    params, options = replace(WHOLE, model=model), {"tokenizing": TokenizeParams(mode)}
    options["cutoffs"] = VocabParams(1, most)
    old = build(tmp_path / "old", random_rows(20), **options)
    parent = LanguageModel(run(job_in(old.folder, params)).network, old.vocabulary)
    save_model(parent, folder := tmp_path / "parent", ORIGIN)

    new = build(tmp_path / "new", NEW_ROWS, parent=folder / "vocab", **options)
    assert len(old.vocabulary) == most
    assert len(new.vocabulary) == most + (5 if mode == "words" else 0)
    tuned = run(job_in(new.folder, params, folder))
    text = NEW_ROWS[0]["text"]
    child = LanguageModel(tuned.network, new.vocabulary)
    assert child.unknown_words(text) == []
    assert mode == "words" or child.score(text).perplexity < parent.score(text).perplexity

    assert not same(run(job_in(new.folder, params, None, "alone")), tuned)


def test_a_released_model_gains_words_a_copy_head_pairs_and_a_topic(tmp_path):
    with tarfile.open(FIXTURES / "project.tar.xz") as archive:
        archive.extractall(tmp_path / "released", filter="data")
    parent = load_model(folder := tmp_path / "released/model")
    shape = {name: getattr(parent.network.config, name) for name in ("hidden", "embedding", "layers")}
    new = build(tmp_path / "new", NEW_ROWS, parent=folder / "vocab")
    child = run(job_in(new.folder, replace(WHOLE, **shape, lr=1e-9), folder)).network

    assert new.vocabulary.tokenizer == parent.vocabulary.tokenizer
    assert "okapi" in new.vocabulary and "okapi" not in parent.vocabulary
    assert all(part is not None for part in (child.cues, child.pairs, child.topic))
    assert child.embedding.weight[: len(parent.vocabulary)].allclose(
        parent.network.embedding.weight, atol=1e-6
    )

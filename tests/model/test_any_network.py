"""What holds for each kind of network, with and without the copy head."""

import math

import numpy as np
import pytest
import torch

import wikilm
from tests.model.toys import ORIGIN, SHAPES, alone, obvious_scores, predict, toy_model, toy_network
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID
from wikilm.model import scoring
from wikilm.model.store import save_model

pytestmark = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
WORDS = 7  # so few that runs of tokens recur


def article(length, seed=0):
    return np.random.default_rng([length, seed]).integers(3, WORDS, size=length)


def losses_of(network, *articles):
    return list(scoring.article_losses(alone(network), articles))


def test_the_probabilities_sum_to_one(shape):
    logs = predict(toy_network(WORDS, **shape), [END_ARTICLE_ID, *article(60)]).log_probabilities
    torch.testing.assert_close(logs.exp().sum(dim=1), torch.ones(61))


def test_scores_are_the_obvious_ones_whatever_the_batch_and_the_window(shape, monkeypatch):
    network, texts = toy_network(WORDS, layers=2, **shape), [article(n) for n in (1, 75, 7, 23)]
    expected = np.concatenate([obvious_scores(network, ids)[0] for ids in texts])
    for batch, window in (64, 256), (3, 7), (1, 40):
        monkeypatch.setattr(scoring, "BATCH", batch)
        monkeypatch.setattr(scoring, "WINDOW", window)
        np.testing.assert_allclose(np.concatenate(losses_of(network, *texts)), expected, rtol=1e-3, atol=1e-4)


def test_a_later_token_or_another_article_changes_no_earlier_score(shape):
    network, ids = toy_network(WORDS, layers=2, **shape), article(50)
    changed = np.concatenate([ids[:30], article(20, seed=1)])
    (before, _), (after, _) = (
        losses_of(network, ids, article(60)),
        losses_of(network, changed, article(60, 1)),
    )
    np.testing.assert_allclose(after[:30], before[:30], rtol=1e-5)
    assert not np.allclose(after[30:], before[30:])


def test_the_explained_tokens_add_up_to_the_score(shape):
    model, text = toy_model(**shape), "The river flows into the sea.\n" * 12
    explained, score = model.explain(text, article=True), model.score(text, article=True)
    assert "".join(token.text for token in explained).strip() == text.strip()
    assert math.exp(np.mean([token.loss for token in explained])) == pytest.approx(score.perplexity, rel=1e-4)


def test_a_stored_model_scores_and_writes_as_before(shape, tmp_path):
    model = toy_model(**shape)
    save_model(model, tmp_path, ORIGIN)
    loaded = wikilm.load(tmp_path)
    assert loaded.generate("The sea", 30) == model.generate("The sea", 30)
    assert loaded.score("The sea, the sea.") == model.score("The sea, the sea.")

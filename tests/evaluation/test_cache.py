import numpy as np
import pytest

from tests.model.toys import alone, obvious_scores, toy_network
from wikilm.evaluation.cache import Cache
from wikilm.model import scoring


def fill(cache, network, articles):
    for batch in scoring.batches(articles):
        cache.forget()
        for window in scoring.score_windows(alone(network), batch):
            cache.add(window)
    return cache


def obvious_cache_loss(network, ids, states, sharpness, weight):
    losses, features = obvious_scores(network, ids)
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    total = losses[0]
    for now in range(1, len(ids)):
        earlier = range(max(now - states, 0), now)
        votes = np.exp([sharpness * features[now] @ features[then] for then in earlier])
        recalled = votes[ids[earlier] == ids[now]].sum() / votes.sum()
        total -= np.log((1 - weight) * np.exp(-losses[now]) + weight * recalled)
    return total


def test_the_cache_recalls_only_the_recent_past_of_its_own_article(monkeypatch):
    monkeypatch.setattr(scoring, "WINDOW", 7)
    monkeypatch.setattr(scoring, "BATCH", 2)
    network, random = toy_network(9), np.random.default_rng(0)
    articles = [random.integers(9, size=length) for length in (40, 1, 23)]
    expected = sum(obvious_cache_loss(network, ids, 10, 4.0, 0.3) for ids in articles)
    assert fill(Cache(10, [4.0], [0.3]), network, articles).loss == pytest.approx(expected, rel=1e-5)


def test_tuning_trusts_the_cache_on_repeats_and_not_on_new_words():
    network = toy_network(200)
    assert fill(Cache(50), network, [np.array([5, 6, 7] * 30)]).best.weight >= 0.4
    assert fill(Cache(50), network, [np.arange(90)]).best is None

import math

import numpy as np
import pytest
import torch

import wikilm
from tests.model.toys import EVERYTHING, ORIGIN, obvious_scores, predict, toy_network
from tests.ngrams.tables import END, SlowKneserNey, some_articles, table_of, vocabulary_of
from wikilm.model import scoring
from wikilm.model.fitting import with_counts
from wikilm.model.mixture import NEVER_COPIED, Gate, Model, context_features
from wikilm.model.store import read_model, save_model

WORDS = 40
ARTICLES = some_articles(200, WORDS)
UNSEEN = [np.array(ids) for ids in some_articles(150, WORDS, seed=1)]


def mixture(folder, order=4, **shape):
    """A model whose gate has random weights."""
    network, gate = toy_network(WORDS, **shape), Gate()
    for weight in gate.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    return Model(network, vocabulary_of(WORDS), table_of(folder, ARTICLES, WORDS, order), gate)


def perplexity(model, articles):
    loss, tokens = scoring.total_loss(model, articles)
    return math.exp(loss / tokens)


@torch.no_grad()
def obvious_mixture(model, ids):
    """The log probabilities before each token, from the gate's definition and the slow Kneser-Ney."""
    order, prediction = model.counts.order, predict(model.network, [END, *ids[:-1]])
    slow, text = SlowKneserNey(ARTICLES, WORDS, order), (END,) * order + tuple(ids)
    copied = prediction.by_word(prediction.pointers).log().clamp(min=NEVER_COPIED)
    for n in range(len(ids)):
        context = text[n + 1 : n + order]
        statistics = torch.from_numpy(model.counts.predict(np.array([context])))
        logs = torch.tensor(
            [[slow.probability(context[len(context) - k :], w) for w in range(WORDS)] for k in range(order)]
        ).log()
        boosts = torch.cat([logs.diff(dim=0) - statistics[0, :, 2:].log(), torch.zeros(3, WORDS)])
        features = [prediction.log_probabilities[n], copied[n], model.network.bias, logs[0]]
        features = torch.stack([*features, boosts[0], boosts[1], boosts[2:].sum(dim=0)], dim=1)
        contexts = context_features(statistics, prediction.sentinel[n, None])
        yield model.gate(contexts, features[None])[0].log_softmax(dim=0)


@pytest.mark.parametrize(
    ("order", "shape"), [(1, {}), (2, EVERYTHING), (4, EVERYTHING), (5, {"model": "transformer"})]
)
def test_the_mixture_is_the_softmax_of_the_gates_scores_however_the_work_is_cut(
    tmp_path, monkeypatch, order, shape
):
    model, texts = mixture(tmp_path, order, **shape), [ARTICLES[5], UNSEEN[4], [END]]
    expected = [-torch.stack(list(obvious_mixture(model, ids)))[range(len(ids)), ids] for ids in texts]
    for window, threads in (256, 1), (2, 3):
        monkeypatch.setattr(scoring, "WINDOW", window)
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        losses = np.concatenate(list(scoring.article_losses(model, map(np.array, texts))))
        np.testing.assert_allclose(losses, torch.cat(expected), atol=2e-3)


def test_one_pass_also_gives_the_losses_of_the_network_and_of_the_counts(tmp_path):
    model, ids = mixture(tmp_path, **EVERYTHING), UNSEEN[4]
    (window,) = scoring.score_windows(model, [ids])
    np.testing.assert_allclose(window.losses.network, obvious_scores(model.network, ids)[0], rtol=1e-3)
    counted = SlowKneserNey(ARTICLES, WORDS, 4).article_probabilities(ids.tolist())
    np.testing.assert_allclose(window.losses.ngram, -np.log(counted), rtol=1e-4)


def test_the_losses_of_all_possible_next_tokens_make_one_distribution(tmp_path):
    model = mixture(tmp_path, **EVERYTHING)
    for context in ARTICLES[5][:6], [0, 1, 0, 1]:  # seen, and unseen
        losses = scoring.article_losses(model, (np.array([*context, word]) for word in range(WORDS)))
        assert sum(math.exp(-each[-1]) for each in losses) == pytest.approx(1, abs=1e-5)


def test_a_fitted_gate_trusts_counts_that_help_and_ignores_those_that_do_not(tmp_path):
    counts, uniform = table_of(tmp_path, ARTICLES, WORDS), Model(toy_network(WORDS), vocabulary_of(WORDS))
    for weight in uniform.network.parameters():
        torch.nn.init.zeros_(weight)
    held_out = np.concatenate(UNSEEN[100:])
    alone = math.exp(-np.log(counts.article_probabilities(held_out)).mean())
    assert perplexity(with_counts(uniform, counts, UNSEEN[:100]), UNSEEN[100:]) < 1.02 * alone < WORDS / 2

    noise = list(np.random.default_rng(0).integers(WORDS, size=(80, 100)))
    assert WORDS < perplexity(with_counts(uniform, counts, noise[:50]), noise[50:]) < 1.02 * WORDS


def test_fitting_repeats_exactly_and_leaves_the_gate_that_it_starts_from(tmp_path):
    parent = mixture(tmp_path, **EVERYTHING)
    before = perplexity(parent, UNSEEN[:9])
    first, second, unfitted = (
        perplexity(with_counts(parent, parent.counts, articles, parent.gate), UNSEEN[:9])
        for articles in (UNSEEN[9:30], UNSEEN[9:30], [])
    )
    assert first == second < before == unfitted == perplexity(parent, UNSEEN[:9])


def test_a_stored_mixture_holds_its_counts_and_refuses_others(tmp_path):
    model, folder = mixture(tmp_path / "data", **EVERYTHING), tmp_path / "model"
    save_model(model, folder, ORIGIN)
    expected = perplexity(model, UNSEEN[:9])
    (tmp_path / "data").rename(tmp_path / "gone")
    assert perplexity(read_model(folder), UNSEEN[:9]) == expected

    table_of(tmp_path / "other", ARTICLES[:50], WORDS).save(folder / "counts")
    with pytest.raises(wikilm.WikilmError, match="counts is damaged"):
        read_model(folder)

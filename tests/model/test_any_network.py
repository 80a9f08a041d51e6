"""What holds for each kind of network, with and without the copy head."""

import math

import numpy as np
import pytest
import torch

import wikilm
from tests.model.toys import ORIGIN, SHAPES, obvious_scores, toy_model, toy_network
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID
from wikilm.inference import generation
from wikilm.model import scoring
from wikilm.model.head import Steering
from wikilm.model.store import save_model

pytestmark = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
WORDS = 7  # so few that runs of tokens recur


def article(length, seed=0):
    return np.random.default_rng([length, seed]).integers(3, WORDS, size=length)


def losses_of(network, *articles):
    return list(scoring.article_losses(network, articles))


@torch.no_grad()
def predicted(network, ids, weights=None):
    """The log probabilities after each token, read as training reads them: in one stream."""
    tokens = torch.tensor(ids)
    outputs, _ = network(tokens[:, None], network.initial_state(1))
    memory = network.head.new_memory()
    steering = weights and Steering(torch.tensor(weights), generation.REPEAT_COST)
    return network.head.predict(outputs[:, 0], tokens, memory, len(ids), steering).log_probabilities


@pytest.mark.parametrize("weights", [None, [5.0] * 30 + [1.0] * 31], ids=["scoring", "generating"])
def test_the_probabilities_sum_to_one(shape, weights):
    logs = predicted(toy_network(WORDS, **shape), [END_ARTICLE_ID, *article(60)], weights)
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


def test_generating_from_the_kept_state_equals_rereading_the_whole_text(shape):
    model, tokens = toy_model(**shape), ["The", "river", "flows", "into", "the", "sea", "."] * 6
    prompt, vocabulary = model.vocabulary.tokenizer.join(tokens), model.vocabulary
    for written in range(12):
        weights = [generation.TYPED_WEIGHT] * 43 + [1.0] * written
        logs = predicted(model.network, [END_ARTICLE_ID, *vocabulary.encode(tokens)], weights)
        tokens.append(vocabulary.tokens[1 + logs[-1, 1:].argmax()])
    assert model.generate(prompt, 12, temperature=0) == vocabulary.tokenizer.join(tokens)


def test_what_a_writer_keeps_stops_growing(shape):
    writer, sizes = toy_model(**shape).writer(wikilm.Sampling()), []
    for _ in range(2):
        list(writer.write(40))
        sizes.append({name: kept.shape for name, kept in (writer._state | writer._memory).items()})
    assert sizes[0] == sizes[1]


def test_the_explained_tokens_add_up_to_the_score(shape):
    model, text = toy_model(**shape), "The river flows into the sea.\n" * 12
    explained, score = model.explain(text), model.score(text)
    assert "".join(token.text for token in explained).strip() == text.strip()
    assert math.exp(np.mean([token.loss for token in explained])) == pytest.approx(score.perplexity, rel=1e-4)


def test_a_stored_model_scores_and_writes_as_before(shape, tmp_path):
    model = toy_model(**shape)
    save_model(model, tmp_path, ORIGIN)
    loaded = wikilm.load(tmp_path)
    assert loaded.generate("The sea", 30) == model.generate("The sea", 30)
    assert loaded.score("The sea, the sea.") == model.score("The sea, the sea.")

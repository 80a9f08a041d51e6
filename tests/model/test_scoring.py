import math

import numpy as np
import pytest
import torch

from tests.model.toys import EVERYTHING, alone, obvious_scores, toy_network
from wikilm.model import scoring


def test_chosen_tokens_of_a_batch_are_predicted_as_if_each_text_were_read_alone(monkeypatch):
    monkeypatch.setattr(scoring, "CPU_ROWS", 4)
    network, random = toy_network(9, **EVERYTHING), np.random.default_rng(0)
    texts = random.integers(3, 9, size=(3, 30))
    expected = np.stack([obvious_scores(network, ids)[0] for ids in texts]).T.flatten()
    targets = torch.tensor(texts.T)
    reading = scoring.Reader(alone(network), 3).read(torch.cat([torch.full([1, 3], 2), targets[:-1]]))
    at = torch.tensor(random.integers(90, size=25))
    chosen = targets.flatten()[at]
    np.testing.assert_allclose(reading.losses(at, chosen).mixture, expected[at], rtol=1e-3)
    np.testing.assert_allclose(-reading.log_probabilities(at)[range(25), chosen], expected[at], rtol=1e-3)


def test_a_uniform_model_scores_the_size_of_its_vocabulary():
    network = toy_network(33_278)
    torch.nn.init.zeros_(network.embedding.weight)
    torch.nn.init.zeros_(network.bias)
    loss, tokens = scoring.total_loss(alone(network), [np.arange(40), np.array([33_277, 5, 2], np.uint16)])
    assert tokens == 43
    assert math.exp(loss / tokens) == pytest.approx(33_278, rel=1e-6)


def test_logits_that_would_overflow_still_give_the_right_loss():
    network = toy_network(3)
    torch.nn.init.zeros_(network.embedding.weight)
    network.bias.data = torch.tensor([1000.0, -1000.0, 0.0])
    assert next(scoring.article_losses(alone(network), [np.arange(3)])).tolist() == [0, 2000, 1000]


def test_articles_are_read_a_batch_at_a_time():
    endless = iter(lambda: [3, 4, 2], None)
    assert len(next(scoring.article_losses(alone(toy_network(5)), map(np.array, endless)))) == 3

import math

import numpy as np
import pytest
import torch

from tests.model.toys import obvious_scores, toy_network
from wikilm.model import head, scoring


def articles(words, *lengths):
    random = np.random.default_rng(0)
    return [random.integers(words, size=length).astype(np.uint16) for length in lengths]


@pytest.mark.parametrize(
    ("batch", "window", "block"), [(64, 256, (512, 1024)), (3, 7, (5, 300)), (1, 1, (1, 2500))]
)
def test_every_token_gets_the_loss_of_a_whole_softmax_however_the_work_is_cut(
    monkeypatch, batch, window, block
):
    monkeypatch.setattr(scoring, "BATCH", batch)
    monkeypatch.setattr(scoring, "WINDOW", window)
    monkeypatch.setattr(head, "CPU_BLOCK", block)
    network, texts = toy_network(2500, layers=2), articles(2500, 1, 14, 257, 7, 8, 2, 33)
    for losses, ids in zip(scoring.article_losses(network, texts), texts, strict=True):
        np.testing.assert_allclose(losses, obvious_scores(network, ids)[0], rtol=1e-4)


def test_a_uniform_model_scores_the_size_of_its_vocabulary():
    network = toy_network(33_278)
    torch.nn.init.zeros_(network.embedding.weight)
    torch.nn.init.zeros_(network.bias)
    loss, tokens = scoring.total_loss(network, articles(33_278, 40, 3))
    assert tokens == 43
    assert math.exp(loss / tokens) == pytest.approx(33_278, rel=1e-12)


def test_logits_that_would_overflow_still_give_the_right_loss():
    weight, bias = torch.tensor([[1000.0], [-1000.0]]), torch.zeros(2)
    assert head.Head(weight, bias).softmax_losses(torch.ones(2, 1), torch.tensor([0, 1])).tolist() == [
        0,
        2000,
    ]


def test_articles_are_read_a_batch_at_a_time():
    endless = iter(lambda: [3, 4, 2], None)
    assert len(next(scoring.article_losses(toy_network(5), map(np.array, endless)))) == 3

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from wikilm.training.loss import Negatives, SampledSoftmax, Words

CPU = torch.device("cpu")
COUNTS = 10_000 // np.arange(1, 401)


@pytest.fixture
def problem():
    torch.manual_seed(0)
    shares = torch.from_numpy(COUNTS / COUNTS.sum()).float()
    return torch.randn(64, 8), torch.randn(400, 8) * 0.5, shares.log(), shares.multinomial(64, True)


def exact(features, table, bias, targets):
    inputs = [tensor.clone().requires_grad_() for tensor in (features, table, bias)]
    loss = cross_entropy(inputs[0] @ inputs[1].T + inputs[2], targets)
    return loss.detach(), torch.cat([part.flatten() for part in torch.autograd.grad(loss, inputs)])


def sampled(features, table, bias, targets, negatives, dtype=torch.float32):
    def words(ids):
        return Words(ids, table[ids], (bias - negatives.log_chances)[ids])

    softmax = SampledSoftmax(features, words(targets), words(negatives.ids), dtype)
    parts = softmax.gradients(torch.full([len(targets)], 1 / len(targets)))
    ids = torch.cat([targets, negatives.ids])
    of_table = torch.zeros_like(table).index_add(
        0, ids, torch.cat([parts.target_vectors, parts.negative_vectors])
    )
    of_bias = torch.zeros_like(bias).index_add(
        0, ids, torch.cat([parts.target_biases, parts.negative_biases])
    )
    return softmax.losses.mean(), torch.cat([parts.features.flatten(), of_table.flatten(), of_bias])


@pytest.mark.parametrize("number", [400, 5000])
def test_with_every_word_drawn_the_loss_and_gradient_are_autograds_cross_entropy(problem, number):
    negatives = Negatives(COUNTS, number, CPU)
    negatives.draw(0.7)
    torch.testing.assert_close(sampled(*problem, negatives), exact(*problem))


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float16, 3e-3), (torch.bfloat16, 2e-2)])
def test_half_precision_hardly_moves_the_loss_or_its_gradient(problem, dtype, tolerance):
    negatives = Negatives(COUNTS, 400, CPU)
    negatives.draw(0.7)
    (loss, gradient), (wanted_loss, wanted) = sampled(*problem, negatives, dtype), exact(*problem)
    assert loss.item() == pytest.approx(wanted_loss.item(), rel=tolerance)
    assert (gradient - wanted).norm() < tolerance * wanted.norm()


def test_the_gradient_approaches_the_full_one_as_the_negatives_grow(problem):
    _, wanted = exact(*problem)
    errors = []
    for number in (10, 40, 160, 320):
        negatives, gaps = Negatives(COUNTS, number, CPU), []
        for position in np.arange(10) / 10:
            negatives.draw(position)
            gaps.append((sampled(*problem, negatives)[1] - wanted).norm() / wanted.norm())
        errors.append(np.mean(gaps))
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < min(0.15, errors[0] / 5)


def test_draws_are_distinct_and_each_word_comes_as_often_as_its_stated_chance():
    negatives, seen = Negatives(COUNTS, 50, CPU), torch.zeros(400)
    for position in [*np.arange(999) / 999, np.nextafter(1, 0)]:
        negatives.draw(position)
        assert (negatives.ids.diff() > 0).all()
        seen[negatives.ids] += 1
    torch.testing.assert_close(seen / 1000, negatives.log_chances.exp(), atol=0.003, rtol=0)
    assert seen[0] == 1000


def test_a_target_that_is_the_only_negative_has_no_loss_and_no_gradient(problem):
    features, table, bias, _ = problem
    negatives = Negatives(COUNTS, 1, CPU)
    negatives.draw(0.0)
    loss, gradient = sampled(features, table, bias, negatives.ids.expand(64).contiguous(), negatives)
    assert loss == 0
    assert not gradient.any()


def test_huge_logits_give_a_finite_loss(problem):
    features, *rest = problem
    negatives = Negatives(COUNTS, 400, CPU)
    negatives.draw(0.0)
    torch.testing.assert_close(sampled(features * 200, *rest, negatives)[0], exact(features * 200, *rest)[0])

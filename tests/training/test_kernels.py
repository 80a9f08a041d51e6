import pytest
import torch

from wikilm.model.copying import KEY, MATCHES, PointerAttention
from wikilm.training import kernels
from wikilm.training.loss import torch_copy_gradient, torch_softmax

each_type = pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 2e-2)])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_near(ours, twins, tolerance):
    for one, other in zip(ours, twins, strict=True):
        assert (one.float() - other.float()).norm() <= tolerance * other.float().norm()


@each_type
@pytest.mark.parametrize("shift", [-500, 0, 500])
def test_the_softmax_is_torchs(dtype, tolerance, shift):
    logits, biases, skipped = (
        (torch.randn(50, 77) * 30).to(dtype),
        torch.randn(77) + shift,
        torch.arange(50) - 1,
    )
    assert_near(
        kernels.softmax(logits.clone(), biases, skipped), torch_softmax(logits, biases, skipped), tolerance
    )


def test_a_logit_that_is_not_a_number_is_not_hidden():
    logits = torch.tensor([[0.0, torch.nan], [0.0, -torch.nan]])
    assert kernels.softmax(logits, torch.zeros(2), torch.full([2], -1))[1].isnan().all()


@each_type
def test_the_copy_gradient_is_autograds_in_groups_of_streams(monkeypatch, dtype, tolerance):
    monkeypatch.setattr(kernels, "SCORES_AT_ONCE", 2 * 8 * 48)
    projections, text = torch.randn(48, 5, KEY + MATCHES + 3), torch.randint(1, 4, (49, 5))
    text[44, 1] = 0  # an article starts
    found = []
    for kind, gradient in ((dtype, kernels.copy_gradient), (torch.float32, torch_copy_gradient)):
        memory = {"keys": torch.zeros(5, 0, KEY, dtype=kind), "tokens": torch.zeros(5, MATCHES - 1).int()}
        PointerAttention.of(projections[:40], text[:40], memory, window=40, end_id=0)
        attention = PointerAttention.of(projections[40:], text[40:48], memory, window=40, end_id=0)
        found.append(vars(gradient(attention, text[41:].T, torch.linspace(0, 5, 40).view(5, 8))).values())
    assert_near(*found, tolerance)

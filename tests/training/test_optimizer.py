import pytest
import torch

from wikilm.training.kernels import CompiledRowRMSprop
from wikilm.training.optimizer import Adam, RowRMSprop, WhitenedMomentum, inverse_root

LR = torch.tensor(0.1)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("kind", [RowRMSprop, CompiledRowRMSprop])
def test_the_row_optimiser_agrees_with_a_loop_over_rows(kind):
    table = torch.randn(12, 5)
    wanted, past = table.double(), [[] for _ in table]
    optimizer = kind(table, decay=0.3)
    for _ in range(20):
        rows, gradient = torch.randint(11, (6,)), torch.randn(12, 5)  # some twice, and the last row never
        rows = rows if kind is RowRMSprop else rows.unique()
        optimizer.step(rows, gradient[rows], LR)
        for row in set(rows.tolist()):
            past[row].insert(0, gradient[row].square().mean().item())
            weights = [0.99**age for age in range(len(past[row]))]
            mean = sum(w * square for w, square in zip(weights, past[row], strict=True)) / sum(weights)
            wanted[row] = wanted[row] * (1 - 0.1 * 0.3) - 0.1 * gradient[row] / mean**0.5
    torch.testing.assert_close(table, wanted.float())


def test_adam_agrees_with_torchs():
    vector = torch.randn(9)
    twin = vector.clone().requires_grad_()
    ours, theirs = Adam(vector), torch.optim.Adam([twin], lr=0.1, betas=(0.9, 0.99))
    for _ in range(10):
        twin.grad = torch.randn(9)
        ours.step(twin.grad, LR)
        theirs.step()
    torch.testing.assert_close(vector, twin.detach())


def test_the_inverse_root_agrees_with_an_eigendecomposition():
    axes, spread = torch.linalg.qr(torch.randn(32, 32)).Q, torch.logspace(3, -4, 32)
    wanted = (axes * (spread / spread.norm() + 1e-4) ** -0.5) @ axes.T
    assert (inverse_root((axes * spread) @ axes.T) - wanted).norm() < 0.01 * wanted.norm()


def test_whitening_moves_a_faint_direction_as_fast_as_a_loud_one():
    matrix = torch.zeros(64, 4)
    optimizer = WhitenedMomentum(matrix, decay=0.0)
    for step in range(10):
        before, gradient = matrix.clone(), torch.randn(64, 4) * torch.tensor([20.0, 1, 1, 1])
        optimizer.step(gradient, LR)
        optimizer.refresh_whitener(gradient, step)
    moves = (matrix - before).norm(dim=0)
    assert moves.max() < 1.5 * moves.min()
    assert (matrix - before).square().mean().sqrt() == pytest.approx(0.2 * 0.1)


def test_a_gradient_of_zero_moves_nothing():
    matrix = torch.ones(8, 4)
    optimizer = WhitenedMomentum(matrix, decay=0.0)
    for step in range(3):
        optimizer.step(torch.zeros(8, 4), LR)
        optimizer.refresh_whitener(torch.zeros(8, 4), step)
    assert (matrix == 1).all()

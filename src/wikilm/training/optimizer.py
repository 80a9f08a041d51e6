"""How gradients become updates. No part of a step waits for the host, and all its state is tensors."""

import torch
from torch import Tensor

MOMENTUM = 0.9
SQUARE_DECAY = 0.99
EPSILON = 1e-9


def merge_ids(ids: Tensor, fixed_shape: bool) -> tuple[Tensor, Tensor]:
    """Rows that cover `ids`, and the position of each id among them.

    Dropping the duplicates saves a CPU work, but gives a shape that a GPU would have to tell the host.
    With `fixed_shape` they stay, and all ids that are equal point to the first.
    """
    if not fixed_shape:
        return ids.unique(return_inverse=True)
    rows = ids.sort().values
    return rows, torch.searchsorted(rows, ids)


class RowRMSprop:
    """Updates only the rows of a table that a step touched, with one second moment a row and no momentum."""

    def __init__(self, table: Tensor, decay: float) -> None:
        self._table, self._decay = table, decay
        # `weight` is the total weight of the running mean, which corrects its start from zero.
        self.state = {"square": table.new_zeros(len(table)), "weight": table.new_zeros(len(table))}

    def step(self, rows: Tensor, gradient: Tensor, lr: Tensor) -> None:
        """`rows` may repeat, if each copy comes with the same, whole gradient."""
        square, weight = self.state["square"], self.state["weight"]
        mean_square = torch.linalg.vector_norm(gradient, dim=1).square_().div_(gradient.shape[1])
        new_square = square.index_select(0, rows).lerp_(mean_square, 1 - SQUARE_DECAY)
        new_weight = weight.index_select(0, rows).mul_(SQUARE_DECAY).add_(1 - SQUARE_DECAY)
        square.index_copy_(0, rows, new_square)
        weight.index_copy_(0, rows, new_weight)
        rates = lr / new_square.div_(new_weight).sqrt_().add_(EPSILON)
        values = self._table.index_select(0, rows).mul_(1 - lr * self._decay)
        self._table.index_copy_(0, rows, values.addcmul_(gradient, rates[:, None], value=-1))


class Adam:
    """For the few biases and gains."""

    def __init__(self, vector: Tensor) -> None:
        self._vector = vector
        self.state = {
            "mean": torch.zeros_like(vector),
            "square": torch.zeros_like(vector),
            "steps": vector.new_zeros(()),
        }

    def step(self, gradient: Tensor, lr: Tensor) -> None:
        steps = self.state["steps"].add_(1)
        mean = self.state["mean"].lerp_(gradient, 1 - MOMENTUM) / (1 - MOMENTUM**steps)
        square = self.state["square"].lerp_(gradient.square(), 1 - SQUARE_DECAY) / (1 - SQUARE_DECAY**steps)
        self._vector.addcdiv_(mean.mul_(lr), square.sqrt_().add_(EPSILON), value=-1)


class WhitenedMomentum:
    """For a matrix: momentum whose input directions all move equally fast, at a set size.

    This is Muon's idea at Shampoo's price. Muon orthogonalises every update, which on a CPU costs half a
    step; the inverse root that does the same here is reused for many steps.
    """

    UPDATE_SIZE = 0.2  # the root mean square of an update, in learning rates: about Adam's
    REFRESH_EVERY = 20

    def __init__(self, matrix: Tensor, decay: float) -> None:
        self._matrix, self._decay = matrix, decay
        inputs = matrix.shape[1]
        self.state = {
            "mean": torch.zeros_like(matrix),
            "covariance": matrix.new_zeros(inputs, inputs),
            "whitener": torch.eye(inputs, device=matrix.device),
            "row_square": matrix.new_zeros(len(matrix), 1),
        }

    def step(self, gradient: Tensor, lr: Tensor) -> None:
        mean = self.state["mean"].lerp_(gradient, 1 - MOMENTUM)
        update = gradient.lerp(mean, MOMENTUM) @ self.state["whitener"]
        squares = torch.linalg.vector_norm(update, dim=1, keepdim=True).square_()
        # The gates' gradients differ in size, so each row is normalised by its recent size.
        row_square = self.state["row_square"].lerp_(squares / squares.mean().add_(EPSILON**2), 0.05)
        scale = row_square.add(EPSILON).rsqrt_()
        size = (squares * scale.square()).sum().div_(update.numel()).sqrt_().add_(EPSILON)
        self._matrix.mul_(1 - lr * self._decay).addcmul_(update, scale * (lr / size), value=-self.UPDATE_SIZE)

    def refresh_whitener(self, gradient: Tensor, step: int) -> None:
        """The work that most steps skip, which is why it is kept out of the step and its CUDA graph."""
        starting = step < self.REFRESH_EVERY // 2
        if starting or step % 4 == 0:
            self.state["covariance"].addmm_(gradient.T, gradient, beta=0.9)
        if starting or step % self.REFRESH_EVERY == 0:
            self.state["whitener"].copy_(inverse_root(self.state["covariance"]))


def dense_optimizer(weight: Tensor, decay: float) -> Adam | WhitenedMomentum:
    return WhitenedMomentum(weight, decay) if weight.dim() == 2 else Adam(weight)


def inverse_root(covariance: Tensor, damping: float = 1e-4, rounds: int = 9) -> Tensor:
    """The inverse square root of a damped covariance, up to a factor, by matrix products alone.

    `torch.linalg.eigh` would wait for the host on CUDA, and MPS lacks it.
    """
    identity = torch.eye(len(covariance), device=covariance.device)
    rest = covariance / torch.linalg.matrix_norm(covariance).add_(1e-30)
    rest, root = rest + damping * identity, identity
    for number in range(rounds):  # Newton-Schulz, with large steps first and exact ones last
        gain = 2.2 if number < rounds - 4 else 1.0
        factor = (1.5 * identity - 0.5 * gain * rest) * gain**0.5
        rest, root = factor @ rest @ factor, root @ factor
    return root

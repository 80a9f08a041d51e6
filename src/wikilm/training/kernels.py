"""Compiled passes for a training step on a CPU. Each has an obvious twin in torch, which a GPU runs.

The matrix products stay with torch, and all the work between two of them is one pass over memory.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numba import types
from numba.extending import overload
from torch import Tensor

from wikilm.model.copying import MASKED, PointerAttention
from wikilm.parallel.jit import compiled
from wikilm.training.loss import LEAST_PROBABILITY, CopyGradient, LossKernels
from wikilm.training.optimizer import EPSILON, SQUARE_DECAY, RowRMSprop

SCORES_AT_ONCE = 1 << 20  # of the copy head, so that they stay in the processor's cache
ZERO, ONE = np.float32(0), np.float32(1)

_VECTORISED: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
_kernel, _inlined = compiled(**_VECTORISED), compiled(forceinline=True, **_VECTORISED)


def softmax(logits: Tensor, biases: Tensor, skipped: Tensor) -> tuple[Tensor, Tensor]:
    """What `torch_softmax` gives, in the place of `logits`."""
    log_mass = biases.new_empty(len(logits))
    _softmax_rows(_array(logits), biases.numpy(), skipped.numpy(), log_mass.numpy())
    return logits, log_mass


@_kernel
def _softmax_rows(logits: np.ndarray, biases: np.ndarray, skipped: np.ndarray, log_mass: np.ndarray) -> None:
    row = np.empty_like(biases)
    for token in range(len(logits)):
        stored = logits[token]
        for n in range(len(row)):
            row[n] = _read(stored, n) + biases[n]
        if skipped[token] >= 0:
            row[skipped[token]] = MASKED
        peak, total = _exponentiate(row)
        log_mass[token], scale = peak + np.log(total), ONE / total
        for n in range(len(row)):
            _write(stored, n, row[n] * scale)


def copy_gradient(attention: PointerAttention, targets: Tensor, softmax_losses: Tensor) -> CopyGradient:
    """What `torch_copy_gradient` gives."""
    queries, keys = attention.queries.detach().to(attention.keys.dtype).contiguous(), attention.keys
    batch, time, positions = *targets.shape, keys.shape[1]
    by_softmax = (-softmax_losses).exp().contiguous()  # becomes its share of the target's probability
    losses, of_scalars = torch.empty_like(by_softmax), by_softmax.new_empty(attention.scalars.shape)
    given = attention.scalars.detach(), attention.tokens, attention.reach, targets.int()
    arrays = [tensor.contiguous().numpy() for tensor in (*given, by_softmax, losses, of_scalars)]
    logs = np.log(np.arange(positions, 0, -1, dtype=np.float32))  # of distances, down to 1
    of_queries, group = torch.empty_like(queries), max(SCORES_AT_ONCE // (time * positions), 1)
    for first in range(0, batch, group):
        streams = slice(first, first + group)
        scores = queries[streams] @ keys[streams].mT
        _differentiate(_array(scores), logs, *(array[streams] for array in arrays))
        torch.matmul(scores, keys[streams], out=of_queries[streams])
    return CopyGradient(losses, by_softmax, of_queries.float(), of_scalars)


@_kernel
def _differentiate(
    scores: np.ndarray,
    logs: np.ndarray,
    scalars: np.ndarray,
    tokens: np.ndarray,
    reach: np.ndarray,
    targets: np.ndarray,
    by_softmax: np.ndarray,
    losses: np.ndarray,
    of_scalars: np.ndarray,
) -> None:
    """Turn the products of queries and keys into their gradient, and fill in the last three arrays."""
    batch, time, positions = scores.shape
    buffer = np.empty(positions, np.float32)
    for stream in range(batch):
        for step in range(time):
            now = positions - time + step
            first = now - reach[stream, step]
            stored, size = scores[stream, step, first:], now - first
            row = buffer[: size + 1]  # the visible positions, and then the sentinel
            text, distances = tokens[stream, first:], logs[positions - size :]
            one, two, three, slope, row[size] = scalars[stream, step]
            third, second, last = tokens[stream, now : now + 3]
            for n in range(size):
                bonus = two + (three if text[n] == third else ZERO)
                bonus = one + bonus * np.float32(text[n + 1] == second)
                row[n] = _read(stored, n) + slope * distances[n] + bonus * np.float32(text[n + 2] == last)
            scale = ONE / _exponentiate(row)[1]

            target, copied, sentinel = targets[stream, step], ZERO, row[size] * scale
            for n in range(size):
                copied += row[n] * np.float32(text[n + 3] == target)
            asked = sentinel * by_softmax[stream, step]
            probability = copied * scale + asked + np.float32(LEAST_PROBABILITY)
            losses[stream, step], by_softmax[stream, step] = -np.log(probability), asked / probability

            if_target = scale - scale / probability
            one = two = three = slope = ZERO
            for n in range(size):
                gradient = row[n] * (if_target if text[n + 3] == target else scale)
                _write(stored, n, gradient)
                slope += gradient * distances[n]
                gradient *= np.float32(text[n + 2] == last)
                one += gradient
                gradient *= np.float32(text[n + 1] == second)
                two += gradient
                three += gradient * np.float32(text[n] == third)
            out = of_scalars[stream, step]
            out[0], out[1], out[2], out[3], out[4] = one, two, three, slope, sentinel - asked / probability
            scores[stream, step, :first] = 0
            scores[stream, step, now:] = 0


LOSS_KERNELS = LossKernels(softmax, copy_gradient)


class CompiledRowRMSprop(RowRMSprop):
    def step(self, rows: Tensor, gradient: Tensor, lr: Tensor) -> None:
        """`rows` are distinct."""
        tensors = self._table, self.state["square"], self.state["weight"], rows, gradient
        _update_rows(*(tensor.numpy() for tensor in tensors), lr.item(), self._decay)


@_kernel
def _update_rows(
    table: np.ndarray,
    square: np.ndarray,
    weight: np.ndarray,
    rows: np.ndarray,
    gradients: np.ndarray,
    lr: float,
    decay: float,
) -> None:
    kept = np.float32(1 - lr * decay)
    for number, row in enumerate(rows):
        values, gradient, total = table[row], gradients[number], ZERO
        for n in range(len(values)):
            total += gradient[n] * gradient[n]
        square[row] += (1 - SQUARE_DECAY) * (total / len(values) - square[row])
        weight[row] += (1 - SQUARE_DECAY) * (1 - weight[row])
        rate = np.float32(lr / (np.sqrt(square[row] / weight[row]) + EPSILON))
        for n in range(len(values)):
            values[n] = values[n] * kept - gradient[n] * rate


@_inlined
def _exponentiate(row: np.ndarray) -> tuple[Any, Any]:
    """Replace each number by exp(number - peak). Return the peak, and the sum of the results."""
    # A maximum of integers vectorises. With a negative float's other bits flipped, their order is the same.
    bits, most = row.view(np.int32), np.int32(-(2**31))
    for n in range(len(row)):
        most = max(most, np.int32(bits[n] ^ (bits[n] >> 31 & 0x7FFFFFFF)))
    peak, total = np.int32(most ^ (most >> 31 & 0x7FFFFFFF)).view(np.float32), ZERO
    for n in range(len(row)):
        row[n] = _exp(row[n] - peak)
        total += row[n]
    return peak, total


@_inlined
def _exp(x: Any) -> Any:
    """For x up to 0, to six digits. Unlike the C library's, it vectorises and gives no slow subnormals."""
    power = max(x, np.float32(-60)) * np.float32(1.442695041)  # of two
    whole = np.floor(power + np.float32(0.5))
    rest = power - whole
    series = np.float32(0.05550327) + rest * (np.float32(0.00967126) + rest * np.float32(0.00134004))
    series = ONE + rest * (np.float32(0.6931472) + rest * (np.float32(0.24022235) + rest * series))
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


def _array(tensor: Tensor) -> np.ndarray:
    """NumPy has no bf16, so that goes to a kernel as its bits."""
    return (tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor).numpy()


def _read(row: np.ndarray, n: int) -> Any:
    """In a kernel: a number of an `_array`, in fp32."""


def _write(row: np.ndarray, n: int, value: Any) -> None:
    """In a kernel: the reverse of `_read`."""


@overload(_read, jit_options={"forceinline": True}, strict=False)
def _compile_read(row: Any, n: Any) -> Callable[..., Any]:
    if row.dtype == types.int16:
        return lambda row, n: np.int32(row[n] << 16).view(np.float32)
    return lambda row, n: row[n]


@overload(_write, jit_options={"forceinline": True}, strict=False)
def _compile_write(row: Any, n: Any, value: Any) -> Callable[..., Any]:
    is_bf16 = row.dtype == types.int16

    def write(row: Any, n: Any, value: Any) -> None:
        row[n] = np.int32(np.float32(value).view(np.int32) + 0x8000) >> 16 if is_bf16 else value

    return write

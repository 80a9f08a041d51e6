"""The copy head's loss and gradient on a CPU: two compiled passes around one softmax.

Autograd over the [batch, time, positions] scores would take most of a step.
"""

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import PointerAttention
from wikilm.parallel.jit import compiled
from wikilm.training.loss import LEAST_PROBABILITY, CopyGradient

_compiled = compiled(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")  # so that sums vectorise


def copy_gradient(attention: PointerAttention, targets: Tensor, softmax_losses: Tensor) -> CopyGradient:
    """What `autograd_copy_gradient` gives."""
    queries, scalars = attention.queries.detach(), attention.scalars.detach().contiguous()
    logs = np.log(np.arange(attention.keys.shape[1], 0, -1, dtype=np.float32))  # of distances, down to 1
    positions = attention.tokens.numpy(), attention.reach.contiguous().numpy(), logs
    scores = queries @ attention.keys.mT
    _add_bonuses(scores.numpy(), scalars.numpy(), *positions)
    torch.softmax(scores, dim=-1, out=scores)

    asked = scores[..., -1] * (-softmax_losses).exp()
    whole, of_scalars = (asked + LEAST_PROBABILITY).contiguous(), torch.empty_like(scalars)
    of_scalars[..., -1] = scores[..., -1]
    _differentiate(
        scores.numpy(), targets.int().contiguous().numpy(), *positions, whole.numpy(), of_scalars.numpy()
    )
    of_scalars[..., -1] -= asked.div_(whole)
    return CopyGradient(-whole.log(), asked, scores @ attention.keys, of_scalars)


@_compiled
def _add_bonuses(
    scores: np.ndarray, scalars: np.ndarray, tokens: np.ndarray, reach: np.ndarray, logs: np.ndarray
) -> None:
    """The newest position is open to nobody, so its column serves the sentinel."""
    batch, time, positions = scores.shape
    zero = np.float32(0)
    for stream in range(batch):
        for step in range(time):
            now = positions - time + step
            first = now - reach[stream, step]
            text, row, far = (
                tokens[stream, first:],
                scores[stream, step, first:now],
                logs[positions - now + first :],
            )
            one, two, three, slope, sentinel = scalars[stream, step]
            third, second, last = tokens[stream, now : now + 3]
            for position in range(len(row)):
                bonus = two + (three if text[position] == third else zero)
                bonus = one + bonus * np.float32(text[position + 1] == second)
                row[position] += slope * far[position] + bonus * np.float32(text[position + 2] == last)
            scores[stream, step, :first] = -1e9
            scores[stream, step, now:] = -1e9
            scores[stream, step, -1] = sentinel


@_compiled
def _differentiate(
    shares: np.ndarray,
    targets: np.ndarray,
    tokens: np.ndarray,
    reach: np.ndarray,
    logs: np.ndarray,
    whole: np.ndarray,
    of_scalars: np.ndarray,
) -> None:
    """Add the copied probability to `whole`, turn `shares` into the scores' gradient, and sum that up."""
    batch, time, positions = shares.shape
    zero = np.float32(0)
    for stream in range(batch):
        for step in range(time):
            now = positions - time + step
            first = now - reach[stream, step]
            text, row, far = (
                tokens[stream, first:],
                shares[stream, step, first:now],
                logs[positions - now + first :],
            )
            third, second, last = tokens[stream, now : now + 3]
            target, copied = targets[stream, step], zero
            for position in range(len(row)):
                copied += row[position] * np.float32(text[position + 3] == target)
            whole[stream, step] += copied
            scale = np.float32(1) / whole[stream, step]
            one = two = three = slope = zero
            for position in range(len(row)):
                gradient = row[position] - row[position] * np.float32(text[position + 3] == target) * scale
                row[position] = gradient
                slope += gradient * far[position]
                gradient *= np.float32(text[position + 2] == last)
                one += gradient
                gradient *= np.float32(text[position + 1] == second)
                two += gradient
                three += gradient * np.float32(text[position] == third)
            shares[stream, step, -1] = 0
            out = of_scalars[stream, step]
            out[0], out[1], out[2], out[3] = one, two, three, slope

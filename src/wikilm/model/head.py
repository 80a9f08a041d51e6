"""The output layer: from a network's features to training losses, exact losses and the next word."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wikilm.model.softmax import Negatives, Words

# The logits held at once, as (tokens, words). On a CPU they should stay in its cache.
CPU_BLOCK, GPU_BLOCK = (512, 1024), (16384, 4096)


@dataclass(frozen=True)
class Head:
    """A word's logit is the product of the features with its row of the table, plus its bias."""

    table: Tensor  # [words, embedding]
    bias: Tensor  # [words]

    def words(self, ids: Tensor, negatives: Negatives) -> Words:
        """Some rows, as the sampled softmax needs them."""
        biases = self.bias.index_select(0, ids) - negatives.log_chances.index_select(0, ids)
        return Words(ids, self.table.index_select(0, ids), biases)

    def next_logits(self, features: Tensor) -> np.ndarray:
        return torch.addmv(self.bias, self.table, features).cpu().numpy()

    def exact_losses(self, features: Tensor, targets: Tensor) -> np.ndarray:
        """Cross-entropy over the whole vocabulary, one block of logits at a time in one buffer."""
        rows, words = CPU_BLOCK if features.device.type == "cpu" else GPU_BLOCK
        buffer = features.new_empty(min(rows, len(features)) * words)
        blocks = list(zip(self.table.split(words), self.bias.split(words), strict=True))
        losses = []
        for inputs, wanted in zip(features.split(rows), targets.split(rows), strict=True):
            peaks, masses = inputs.new_empty(2, len(blocks), len(inputs))
            for (block, block_bias), peak, mass in zip(blocks, peaks, masses, strict=True):
                logits = buffer[: len(inputs) * len(block)].view(len(inputs), len(block))
                torch.addmm(block_bias, inputs, block.T, out=logits)
                torch.amax(logits, dim=1, out=peak)
                torch.sum(logits.sub_(peak[:, None]).exp_(), dim=1, out=mass)
            hit = (inputs * self.table[wanted]).sum(dim=1) + self.bias[wanted]
            # The few numbers left are combined in double precision, which MPS lacks.
            peaks, masses, hit = (values.cpu().double() for values in (peaks, masses, hit))
            losses.append((peaks + masses.log()).logsumexp(dim=0) - hit)
        return torch.cat(losses).numpy()

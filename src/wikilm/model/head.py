"""The output head: from a network's outputs to exact losses and the distribution of the next token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import KEY, MATCHES, Memory, PointerAttention

# The logits held at once, as (tokens, words). On a CPU they should stay in its cache.
CPU_BLOCK, GPU_BLOCK = (512, 1024), (16384, 4096)


@dataclass(frozen=True)
class Prediction:
    """What may follow each of some tokens, in parts. Without a copy head, `pointers` is empty."""

    softmax: Tensor  # [time, words]: log probabilities
    sentinel: Tensor  # [time]: the softmax's weight
    pointers: Tensor  # [time, positions]: the probability of copying the token read at each position
    attention: PointerAttention | None = None

    def by_word(self, values: Tensor) -> Tensor:
        """Sum values [time, positions] by the token that each position offers, into [time, words]."""
        sums = torch.zeros_like(self.softmax)
        return sums.index_add_(1, self.attention.offered[0], values) if self.attention else sums

    def mixed(self, copied: Tensor) -> Tensor:
        """The log probabilities [time, words], given the probability of copying each word."""
        return torch.logaddexp(self.softmax + self.sentinel[:, None].log(), copied.log())

    @property
    def log_probabilities(self) -> Tensor:
        return self.mixed(self.by_word(self.pointers))


@dataclass(frozen=True)
class Head:
    """A softmax whose logits are `features @ table.T + bias`, mixed with what is copied.

    A network's output is the features and then the pointer's projections. The caller keeps the head's
    memory of the article, and each method appends to it.
    """

    table: Tensor  # [words, embedding]
    bias: Tensor  # [words]
    window: int = 0  # of tokens to copy from
    end_id: int = 0

    def new_memory(self, batch: int = 1, positions: int = 0) -> Memory:
        """It grows to the window. Training needs fixed shapes, so it starts with blank `positions`."""
        if not self.window:
            return {}
        tokens = self.table.new_full([batch, MATCHES - 1 + positions], self.end_id, dtype=torch.int32)
        return {"keys": self.table.new_zeros(batch, positions, KEY), "tokens": tokens}

    def features(self, outputs: Tensor) -> Tensor:
        return outputs[..., : self.table.shape[1]]

    def attention(self, outputs: Tensor, tokens: Tensor, memory: Memory) -> PointerAttention:
        projections = outputs[..., self.table.shape[1] :]
        return PointerAttention.of(projections, tokens, memory, self.window, self.end_id)

    def predict(self, outputs: Tensor, tokens: Tensor, memory: Memory, last: int) -> Prediction:
        """Read one text's outputs [time, width] and tokens [time], and predict after the `last` few."""
        logs = torch.addmm(self.bias, self.features(outputs[-last:]), self.table.T).log_softmax(dim=1)
        if not self.window:
            return Prediction(logs, logs.new_ones(last), logs[:, :0])
        attention = self.attention(outputs[:, None], tokens[:, None], memory).last(last)
        (pointers,), (sentinel,) = attention.probabilities()
        return Prediction(logs, sentinel, pointers, attention)

    def exact_losses(
        self, outputs: Sequence[Tensor], texts: Sequence[Tensor], memories: Sequence[Memory]
    ) -> list[np.ndarray]:
        """For several texts, the loss of each token but the first, given the outputs for all but the last."""
        features = torch.cat([self.features(output) for output in outputs])
        together = self.softmax_losses(features, torch.cat([text[1:] for text in texts]))
        losses = list(together.split([len(output) for output in outputs]))
        if self.window:
            for n, (output, text, memory) in enumerate(zip(outputs, texts, memories, strict=True)):
                attention = self.attention(output[:, None], text[:-1, None], memory)
                copied, sentinel = (
                    torch.cat(attention.target_probabilities(text[None, 1:])).cpu().double().log()
                )
                losses[n] = -torch.logaddexp(sentinel - losses[n], copied)
        return [loss.numpy() for loss in losses]

    def softmax_losses(self, features: Tensor, targets: Tensor) -> Tensor:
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
        return torch.cat(losses)

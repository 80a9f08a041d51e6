"""The output layer: from a network's outputs to training losses, exact losses and the next word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import KEY, MATCHES, CopyGradient, Memory, Recall
from wikilm.model.softmax import Gradients, Negatives, SampledSoftmax, Words

# The logits held at once, as (tokens, words). On a CPU they should stay in its cache.
CPU_BLOCK, GPU_BLOCK = (512, 1024), (16384, 4096)
# Training adds this much of the softmax's own loss to the mixture's. It would otherwise learn too little
# of the words that are mostly copied.
SOFTMAX_WEIGHT = 0.5


@dataclass(frozen=True)
class Prediction:
    """What may follow each of some positions."""

    log_probabilities: Tensor  # [time, words]
    places: Tensor  # [time, places]: the probability of copying the token read at each place, up to the last


@dataclass(frozen=True)
class Steering:
    """How generation departs from the trained distribution.

    It copies neither the last token nor one that has already followed the last two.
    """

    weights: Tensor  # of each token read, up to the last; they share out what is copied, and do not add to it
    repeat_cost: float  # in nats, for each time that a token has already followed the last three


@dataclass(frozen=True)
class Head:
    """A softmax whose logits are `features @ table.T + bias`, mixed with what is copied.

    A network's output is the features and then the cues for copying. The head's memory of the article is the
    caller's to keep, and each method moves it on.
    """

    table: Tensor  # [words, embedding]
    bias: Tensor  # [words]
    window: int = 0  # of tokens to copy from
    end_id: int = 0

    def new_memory(self, batch: int = 1, places: int = 0) -> Memory:
        """It grows to the window. Training, which needs fixed shapes, starts with `places` that are blank."""
        if not self.window:
            return {}
        tokens = self.table.new_full([batch, MATCHES - 1 + places], self.end_id, dtype=torch.int32)
        return {"keys": self.table.new_zeros(batch, places, KEY), "tokens": tokens}

    def features(self, outputs: Tensor) -> Tensor:
        return outputs[..., : self.table.shape[1]]

    def recall(self, outputs: Tensor, tokens: Tensor, memory: Memory) -> Recall:
        return Recall.of(outputs[..., self.table.shape[1] :], tokens, memory, self.window, self.end_id)

    def negatives(self, drawn: Negatives) -> Words:
        return self._words(drawn.ids, drawn.log_chances)

    def targets(self, ids: Tensor, drawn: Negatives) -> Words:
        """A mixture needs the softmax's true probability, and so the targets' own logits."""
        return self._words(ids, None if self.window else drawn.log_chances)

    def _words(self, ids: Tensor, log_chances: Tensor | None) -> Words:
        biases = self.bias.index_select(0, ids)
        if log_chances is not None:
            biases -= log_chances.index_select(0, ids)
        return Words(ids, self.table.index_select(0, ids), biases)

    def predict(
        self, outputs: Tensor, tokens: Tensor, memory: Memory, last: int, steering: Steering | None = None
    ) -> Prediction:
        """Read one text's outputs [time, width] and tokens [time], and predict after the `last` few."""
        logs = torch.addmm(self.bias, self.features(outputs[-last:]), self.table.T).log_softmax(dim=1)
        if not self.window:
            return Prediction(logs, logs[:, :0])
        recall = self.recall(outputs[:, None], tokens[:, None], memory).last(last)
        (places,), sentinel = recall.shares()
        if steering:
            weighted = places * steering.weights[len(steering.weights) - places.shape[1] :]
            places = (
                weighted
                * places.sum(dim=1, keepdim=True)
                / weighted.sum(dim=1, keepdim=True).clamp_(min=1e-30)
            )

        def by_word(of_places: Tensor) -> Tensor:
            return torch.zeros_like(logs).index_add_(1, recall.offered[0], of_places)

        copied = by_word(places)
        if not steering:
            return Prediction(torch.logaddexp(logs + sentinel.T.log(), copied.log()), places)
        _, after_two, after_three = (by_word(run[0].to(logs.dtype)) for run in recall.runs())
        copied.masked_fill_(after_two > 0, 0).scatter_(1, tokens[-last:, None], 0)
        logs = torch.logaddexp(logs + sentinel.T.log(), copied.log()) - steering.repeat_cost * after_three
        return Prediction(logs.log_softmax(dim=1), places)

    def exact_losses(
        self, outputs: Sequence[Tensor], texts: Sequence[Tensor], memories: Sequence[Memory]
    ) -> list[np.ndarray]:
        """For several texts, the loss of each token but the first, given the outputs for all but the last."""
        features = torch.cat([self.features(output) for output in outputs])
        together = self.softmax_losses(features, torch.cat([text[1:] for text in texts]))
        losses = list(together.split([len(output) for output in outputs]))
        if self.window:
            for n, (output, text, memory) in enumerate(zip(outputs, texts, memories, strict=True)):
                chances = self.recall(output[:, None], text[:-1, None], memory).chances(text[None, 1:])
                copied, sentinel = torch.cat(chances).cpu().double().log()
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


class TrainingLoss:
    """The head's loss with a sampled softmax, for outputs [time, batch, width] that carry no gradient."""

    def __init__(
        self,
        head: Head,
        outputs: Tensor,
        ids: Tensor,  # [time + 1, batch]
        targets: Words,
        negatives: Words,
        memory: Memory,
        dtype: torch.dtype,
        copy_gradient: Callable[[Recall, Tensor, Tensor], CopyGradient] = Recall.gradient,
    ) -> None:
        self._softmax = SampledSoftmax(head.features(outputs).flatten(0, 1), targets, negatives, dtype)
        self.losses, self._copying = self._softmax.losses, None  # [time * batch]
        if head.window:
            cues = outputs[..., head.table.shape[1] :].detach().requires_grad_()
            recall = Recall.of(cues, ids[:-1], memory, head.window, head.end_id)
            mixed = copy_gradient(recall, ids[1:].T, self.losses.view_as(ids[1:]).T)
            # The keys carry no gradient, so each position's cues bear on its own loss alone.
            parts = [recall.queries, recall.scalars], cues, [mixed.queries, mixed.scalars]
            self._copying = mixed.softmax_losses.T.flatten(), torch.autograd.grad(*parts)[0].flatten(0, 1)
            self.losses = mixed.losses.T.flatten()

    def gradients(self, weights: Tensor) -> Gradients:
        """The gradient of what training minimises, so weighted; `features` covers the whole outputs."""
        if self._copying is None:
            return self._softmax.gradients(weights)
        softmax_shares, of_cues = self._copying
        found = self._softmax.gradients(weights * (softmax_shares + SOFTMAX_WEIGHT))
        return replace(found, features=torch.cat([found.features, of_cues * weights[:, None]], dim=1))

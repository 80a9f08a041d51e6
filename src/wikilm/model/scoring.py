"""Read texts side by side with a carried state, and score them exactly over the whole vocabulary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import PointerAttention
from wikilm.model.device import fp32_precision, keep_freed_memory
from wikilm.model.head import Prediction
from wikilm.model.mixture import Model

if TYPE_CHECKING:
    from wikilm.model.word_scores import WordFeatures

T = TypeVar("T")

BATCH = 64  # articles read side by side
WINDOW = 256  # tokens read from each at a time
CPU_ROWS, GPU_ROWS = 128, 1024  # distributions held at once, which share one pass over the word vectors
CPU_FLOATS = 6_000_000  # in all of them, since glibc would map a larger tensor anew each time


class Losses(NamedTuple):
    """Of each of some tokens, in nats. Without counts, all three are the network's."""

    mixture: np.ndarray
    network: np.ndarray
    ngram: np.ndarray


@dataclass(frozen=True)
class Reading:
    """The model after each of some tokens [time, batch].

    Its methods take `at` [n], which chooses among those tokens by the index `time * batch + lane`.
    """

    model: Model
    features: Tensor  # [time, batch, embedding]
    attention: PointerAttention | None
    contexts: np.ndarray  # [time * batch, order - 1]: each token with those before it, for the counts

    def predict(self, at: Tensor) -> Prediction:
        """The network's prediction, without the counts."""
        at, batch = at.to(self.features.device), self.features.shape[1]
        with fp32_precision(at.device, "ieee"):
            softmax = self.model.network.head.log_softmax(self.features[at // batch, at % batch])
            return Prediction(softmax, self.attention, at // batch, at % batch)

    def log_probabilities(self, at: Tensor, prediction: Prediction | None = None) -> Tensor:
        """The whole model's [n, words], on the CPU. Give `predict(at)` if you have it already."""
        prediction = prediction or self.predict(at)
        if self.model.gate is None:
            return prediction.log_probabilities.cpu()
        return self.word_features(at, prediction).log_probabilities(self.model.gate)

    def word_features(self, at: Tensor, prediction: Prediction | None = None) -> "WordFeatures":
        from wikilm.model.word_scores import WordFeatures  # numba is slow to import

        assert self.model.counts
        contexts = self.contexts[at.cpu().numpy()]
        return WordFeatures(
            prediction or self.predict(at), self.model.network.bias, self.model.counts, contexts
        )

    def losses(self, at: Tensor, targets: Tensor) -> Losses:
        """The loss of one target after each chosen token, in memory that does not grow with their number."""
        at, targets, losses = at.cpu(), targets.cpu(), Losses(*np.empty((3, len(at))))
        for rows in self.blocks(at):
            prediction, chosen = self.predict(at[rows]), rows.numpy()
            losses.network[chosen] = prediction.losses(targets[rows].to(self.features.device))
            if self.model.counts:
                logs = self.log_probabilities(at[rows], prediction)
                losses.mixture[chosen] = -logs.gather(1, targets[rows, None])[:, 0].numpy()
        if not self.model.counts:
            return Losses(*[losses.network] * 3)
        ngrams = np.column_stack([self.contexts[at.numpy()], targets.numpy()])
        return losses._replace(ngram=-np.log(self.model.counts.look_up(ngrams).probabilities))

    def blocks(self, at: Tensor) -> Sequence[Tensor]:
        """Indices into `at`, in groups that are cheap to predict together."""
        by_lane = (at % self.features.shape[1]).argsort(stable=True)
        on_cpu = min(CPU_ROWS, CPU_FLOATS // self.model.network.config.words + 1)
        return by_lane.split(on_cpu if self.features.is_cpu else GPU_ROWS) if len(at) else []


class Reader:
    """A model's state as it reads `batch` texts. Each starts with the token that ends an article."""

    def __init__(self, model: Model, batch: int = 1) -> None:
        keep_freed_memory()
        self._model, self._head = model, model.network.head
        self._state, self._memory = model.network.initial_state(batch), self._head.new_memory(batch)
        self._recent = np.full((batch, model.counts.order - 1 if model.counts else 0), self._head.end_id)

    @torch.no_grad()
    def read(self, tokens: Tensor) -> Reading:
        """Read tokens [time, batch]. A text that ends early is padded with any ids."""
        head, history = self._head, self._recent.shape[1]
        text = np.concatenate([self._recent, tokens.T.cpu().numpy()], axis=1)
        contexts = np.lib.stride_tricks.sliding_window_view(text, history, axis=1)[:, 1:].swapaxes(0, 1)
        self._recent = contexts[-1]

        tokens = tokens.to(head.table.device)
        with fp32_precision(tokens.device, "ieee"):
            outputs, self._state = self._model.network(tokens, self._state)
        attention = head.attention(outputs, tokens, self._memory) if head.window else None
        return Reading(
            self._model, head.features(outputs), attention, contexts.reshape(tokens.numel(), history)
        )

    def keep(self, lanes: int) -> None:
        """Forget all but the first few texts."""
        self._state = {name: tensor[:lanes] for name, tensor in self._state.items()}
        self._memory = {name: tensor[:lanes] for name, tensor in self._memory.items()}
        self._recent = self._recent[:lanes]


@dataclass(frozen=True)
class Window:
    """A stretch of one article, scored."""

    article: int  # its index in the batch
    targets: Tensor  # [tokens]
    features: Tensor  # [tokens, embedding]: what the network predicted each target from
    losses: Losses


def batches(articles: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(articles)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def article_losses(model: Model, articles: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The loss of every token of each article, in order."""
    for batch in batches(articles):
        losses: list[list[np.ndarray]] = [[] for _ in batch]
        for window in score_windows(model, batch):
            losses[window.article].append(window.losses.mixture)
        yield from map(np.concatenate, losses)


def total_loss(model: Model, articles: Iterable[np.ndarray]) -> tuple[float, int]:
    """The summed loss of all the articles, and their number of tokens."""
    loss, tokens = 0.0, 0
    for losses in article_losses(model, articles):
        loss, tokens = loss + float(losses.sum()), tokens + len(losses)
    return loss, tokens


def score_windows(model: Model, batch: Sequence[np.ndarray]) -> Iterator[Window]:
    for article, reading, at, targets in read_articles(model, batch):
        features = reading.features[: len(at), int(at[0])]
        yield Window(article, targets.to(features.device), features, reading.losses(at, targets))


def read_articles(model: Model, batch: Sequence[np.ndarray]) -> Iterator[tuple[int, Reading, Tensor, Tensor]]:
    """Read each article from a fresh state, a stretch at a time.

    Yield the article's index, the reading, the stretch's indices in that, and the tokens that follow them.
    """
    reader = Reader(model, len(batch))
    # Longest first, so that the articles still being read are always the leading lanes.
    lanes = sorted(range(len(batch)), key=lambda article: -len(batch[article]))
    for start in range(0, len(batch[lanes[0]]), WINDOW):
        lanes = [article for article in lanes if len(batch[article]) > start]
        lengths = [min(len(batch[article]) - start, WINDOW) for article in lanes]
        tokens = np.full((lengths[0] + 1, len(lanes)), model.network.config.end_id, dtype=np.int64)
        for lane, (article, length) in enumerate(zip(lanes, lengths, strict=True)):
            stretch = batch[article][max(start - 1, 0) : start + length]
            tokens[length + 1 - len(stretch) : length + 1, lane] = stretch

        window = torch.from_numpy(tokens)
        reader.keep(len(lanes))
        reading = reader.read(window[:-1])
        for lane, (article, length) in enumerate(zip(lanes, lengths, strict=True)):
            yield article, reading, torch.arange(length) * len(lanes) + lane, window[1 : length + 1, lane]

"""Exact losses over the whole vocabulary, in memory that depends on neither the text nor the vocabulary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from wikilm.model.device import fp32_precision
from wikilm.model.network import Network

T = TypeVar("T")

BATCH = 64  # articles read side by side
WINDOW = 256  # tokens read from each at a time


@dataclass(frozen=True)
class Window:
    """A stretch of one article, scored."""

    article: int  # its index in the batch
    targets: Tensor  # [tokens]
    features: Tensor  # [tokens, embedding]: what the network predicted each target from
    losses: np.ndarray  # [tokens], in nats


def batches(articles: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(articles)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def article_losses(network: Network, articles: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The loss of every token of each article, in order."""
    for batch in batches(articles):
        losses: list[list[np.ndarray]] = [[] for _ in batch]
        for window in score_windows(network, batch):
            losses[window.article].append(window.losses)
        yield from map(np.concatenate, losses)


def total_loss(network: Network, articles: Iterable[np.ndarray]) -> tuple[float, int]:
    """The summed loss of all the articles, and their number of tokens."""
    loss, tokens = 0.0, 0
    for losses in article_losses(network, articles):
        loss, tokens = loss + float(losses.sum()), tokens + len(losses)
    return loss, tokens


@torch.no_grad()
def score_windows(network: Network, batch: Sequence[np.ndarray]) -> Iterator[Window]:
    """Score each article from a fresh state, primed with the token that ends one."""
    head, state = network.head, network.initial_state(len(batch))
    memories = [head.new_memory() for _ in batch]
    # Longest first, so that the articles still being read are always the leading lanes.
    lanes = sorted(range(len(batch)), key=lambda article: -len(batch[article]))
    for start in range(0, len(batch[lanes[0]]), WINDOW):
        lanes = [article for article in lanes if len(batch[article]) > start]
        lengths = [min(len(batch[article]) - start, WINDOW) for article in lanes]
        tokens = np.full((lengths[0] + 1, len(lanes)), head.end_id, dtype=np.int64)
        for lane, (article, length) in enumerate(zip(lanes, lengths, strict=True)):
            stretch = batch[article][max(start - 1, 0) : start + length]
            tokens[length + 1 - len(stretch) : length + 1, lane] = stretch

        window = torch.from_numpy(tokens).to(network.device)
        state = {name: tensor[: len(lanes)] for name, tensor in state.items()}
        with fp32_precision(network.device, "ieee"):
            padded, state = network(window[:-1], state)
            outputs = [padded[:length, lane] for lane, length in enumerate(lengths)]
            texts = [window[: length + 1, lane] for lane, length in enumerate(lengths)]
            losses = head.exact_losses(outputs, texts, memories[: len(lanes)])
        yield from map(Window, lanes, (text[1:] for text in texts), map(head.features, outputs), losses)

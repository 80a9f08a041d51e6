"""Fit the gate on articles that neither the network nor the counts have seen.

The loss is a sampled softmax: each token competes with a few words, whose features are computed once.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wikilm.model.copying import MASKED
from wikilm.model.mixture import FEATURES, Gate, Model
from wikilm.model.scoring import batches, read_articles
from wikilm.model.word_scores import BOOSTS, NETWORK, UNIGRAM, WordFeatures
from wikilm.ngrams.table import NgramTable
from wikilm.parallel.jit import compiled
from wikilm.progress import progress

NEGATIVES = 47
UNIFORM_SHARE = 0.1  # of the draws, so that the gate also meets the words that neither model expects
BATCH, EPOCHS, MOST_STEPS = 128, 5, 1200
LEARNING_RATE = 0.02


class Examples(NamedTuple):
    """Some tokens, each with the words that it competes with. The token itself is the first of those."""

    contexts: Tensor  # [n, context features]
    features: Tensor  # [n, 1 + NEGATIVES, FEATURES]
    log_weights: Tensor  # [n, 1 + NEGATIVES]: of the number of words that each drawn one stands for


def with_counts(
    model: Model, counts: NgramTable, articles: Sequence[np.ndarray], start: Gate | None = None
) -> Model:
    """Join the network with the counts. The gate starts as a copy of `start`, and needs no articles."""
    model = replace(model, counts=counts, gate=(gate := copy.deepcopy(start) or Gate()))
    if articles:
        _fit(gate, Examples(*map(torch.cat, zip(*_examples(model, articles), strict=True))))
    return model


def _fit(gate: Gate, examples: Examples) -> None:
    tokens, generator = len(examples.contexts), torch.Generator().manual_seed(0)
    steps = min(EPOCHS * tokens // BATCH, MOST_STEPS)
    optimizer = torch.optim.Adam(gate.parameters())
    for step in range(steps):
        rows = torch.randint(tokens, [BATCH], generator=generator)
        scores = gate(examples.contexts[rows], examples.features[rows])
        optimizer.zero_grad()
        ((scores + examples.log_weights[rows]).logsumexp(dim=1) - scores[:, 0]).mean().backward()
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimizer.step()


def _examples(model: Model, articles: Sequence[np.ndarray]) -> Iterator[Examples]:
    random = np.random.default_rng(0)
    with progress("fit the gate", sum(map(len, articles)), "tokens") as advance:
        for batch in batches(articles):
            for _, reading, at, targets in read_articles(model, batch):
                for rows in reading.blocks(at):
                    words = reading.word_features(at[rows])
                    yield _draw(words, targets[rows].numpy(), random.random(len(rows)))
                    advance(len(rows))


def _draw(words: WordFeatures, targets: np.ndarray, offsets: np.ndarray) -> Examples:
    """Draw words by the sum of the network's probability and the counts'."""
    kept = np.zeros((len(targets), 1 + NEGATIVES, len(FEATURES)), np.float32)
    log_weights = np.full(kept.shape[:2], MASKED, np.float32)
    backoffs = words.statistics[..., 2].prod(axis=1)

    def draw(row: int, features: np.ndarray) -> None:
        chances = np.exp(features[UNIGRAM] + features[BOOSTS:].sum(axis=0)) * backoffs[row]
        chances += np.exp(features[NETWORK]) + 2 * UNIFORM_SHARE / len(chances)
        chances[targets[row]] = 0
        kept[row, 0], log_weights[row, 0] = features[:, targets[row]], 0
        _sample(
            chances, chances.sum() / NEGATIVES, offsets[row], features, kept[row, 1:], log_weights[row, 1:]
        )

    words.for_each(draw)
    return Examples(words.contexts, torch.from_numpy(kept), torch.from_numpy(log_weights))


@compiled()
def _sample(
    chances: np.ndarray,
    spacing: float,
    offset: float,
    features: np.ndarray,
    kept: np.ndarray,
    log_weights: np.ndarray,
) -> None:
    """Systematic sampling: the chances lie end to end, and evenly spaced points choose among them."""
    ahead, drawn = offset * spacing, 0
    for word, chance in enumerate(chances):
        ahead -= chance
        if ahead < 0 and drawn < len(kept):
            for feature in range(len(features)):
                kept[drawn, feature] = features[feature, word]
            log_weights[drawn] = np.log(max(spacing / chance, 1.0))
            ahead, drawn = ahead % spacing, drawn + 1

"""The loss of each token of a text, and from those the surprisal of each of its words."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.inference.batching import PADDING, first_with_same_prefix, read_batches, starts_of
from wikilm.inference.items import Item, added_texts, spelling_model
from wikilm.model.mixture import Model

BIT = math.log(2)  # in nats
LEAST_LOG = -80  # the exponential of less is subnormal, and slow to compute with
WORD_COLUMNS = pa.schema(
    {
        "word": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "surprisal": pa.float64(),
        "entropy": pa.float64(),
        "unknown": pa.bool_(),
    }
)

OnWords = Callable[[float], object]  # is told how many more words are done


@dataclass(frozen=True)
class Scored:
    """An item's scores, in nats. The last two are for the distribution before each token, and at the end."""

    losses: np.ndarray  # of each token
    spelling: np.ndarray  # what each token costs beyond that, if it is unknown
    entropy: np.ndarray
    boundary: np.ndarray  # the loss of "a word ends here"


def score_items(
    model: Model,
    items: Sequence[Item],
    edges: Callable[[Item], list[int]] = lambda item: [],
    advance: OnWords = lambda words: None,
) -> Iterator[Scored]:
    """Entropy and boundary are worked out only before the tokens that `edges` names.

    Most of the time goes to the next token's distribution, so items that start alike share theirs.
    """
    if not items:
        return
    sequences = [item.context + item.ids for item in items]
    following, firsts = np.roll(np.concatenate(sequences), -1), first_with_same_prefix(sequences)
    # The positions that each item's tokens are predicted from, and its last.
    spans = [
        slice(end - len(item.ids) - 1, end) for item, end in zip(items, starts_of(sequences)[1:], strict=True)
    ]
    sharing: dict[int, list[int]] = defaultdict(list)
    is_edge = np.zeros(len(firsts), dtype=bool)
    for item, span in zip(items, spans, strict=True):
        is_edge[firsts[span][edges(item)]] = True
        for position in range(span.start, span.stop - 1):
            sharing[firsts[position]].append(position)
    wanted = is_edge | np.isin(range(len(firsts)), list(sharing))

    words_a_position = sum(len(item.words) for item in items) / len(firsts)
    losses, entropy, boundary = np.zeros((3, len(firsts)))  # for the token after each position
    for stretch in read_batches(model, sequences):
        for at, positions in stretch.blocks(wanted):
            logs = stretch.reading.log_probabilities(at).numpy()
            for position, row in zip(positions, logs, strict=True):
                losses[sharing[position]] = -row[following[sharing[position]]]
                if is_edge[position]:
                    entropy[position], boundary[position] = _entropy_and_boundary(model.vocabulary, row)
        advance(np.count_nonzero(stretch.positions != PADDING) * words_a_position)

    for item, span in zip(items, spans, strict=True):
        spelling = spelling_losses(model.vocabulary, item)
        yield Scored(losses[span][:-1], spelling, entropy[firsts[span]], boundary[firsts[span]])


def _entropy_and_boundary(vocabulary: Vocabulary, logs: np.ndarray) -> tuple[float, float]:
    logs = logs.clip(min=LEAST_LOG)
    probabilities = np.exp(logs)
    ends_here = 1 if vocabulary.has_words else min((probabilities * word_starters(vocabulary)).sum(), 1)
    return -(probabilities * logs).sum(), -math.log(ends_here)


def spelling_losses(vocabulary: Vocabulary, item: Item) -> np.ndarray:
    losses = np.zeros(len(item.ids))
    for index, word in item.unknown.items():
        losses[index] = spelling_model(vocabulary).loss([word])
    return losses


@lru_cache(maxsize=16)
def word_starters(vocabulary: Vocabulary) -> np.ndarray:
    """Which subwords end the word before them, because they bring a space or end the text."""
    return np.array([text[:1].isspace() for text in added_texts(vocabulary)])


def total_surprisals(model: Model, items: Sequence[Item], advance: OnWords) -> list[float]:
    """The sum of each item's `word_rows`, in bits. The boundaries cancel, but for the last."""
    subwords = not model.vocabulary.has_words
    return [
        (scored.losses.sum() + scored.spelling.sum() + scored.boundary[-1]) / BIT
        for scored in score_items(model, items, lambda item: [len(item.ids)] * subwords, advance)
    ]


def word_rows(
    model: Model, items: Sequence[Item], advance: OnWords = lambda words: None
) -> Iterator[list[dict[str, Any]]]:
    """For each item, a row of `WORD_COLUMNS` for each word.

    A subword that starts a word also says that the last word has ended. That part of its loss is moved to
    the last word (Pimentel and Meister 2024, "How to Compute the Probability of a Word").
    """
    for item, scored in zip(items, score_items(model, items, _word_edges, advance), strict=True):
        edges = _word_edges(item)
        boundary = scored.boundary[edges]
        if not model.vocabulary.has_words:
            starters = word_starters(model.vocabulary)
            boundary *= [edge > 0 and (edge == len(item.ids) or starters[item.ids[edge]]) for edge in edges]
        so_far = np.concatenate([[0], np.cumsum(scored.losses + scored.spelling)])[edges] + boundary
        surprisals, entropies = np.diff(so_far).clip(min=0) / BIT, scored.entropy[edges[:-1]] / BIT
        unknown = {item.word_numbers[index] for index in item.unknown}
        yield [
            {
                "word": item.text[start:end],
                "start": start,
                "end": end,
                "surprisal": float(surprisals[number]),
                "entropy": float(entropies[number]),
                "unknown": number in unknown,
            }
            for number, (start, end) in enumerate(item.words)
        ]


def _word_edges(item: Item) -> list[int]:
    """The index of each word's first token, and then the number of tokens."""
    return np.searchsorted(item.word_numbers, range(len(item.words) + 1)).tolist()

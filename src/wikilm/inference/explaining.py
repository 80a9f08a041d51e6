"""Each token of a text with its loss, what the model expected there, and where it was copied from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikilm.inference.batching import read_batches, starts_of
from wikilm.inference.items import Item
from wikilm.inference.surprisal import spelling_losses
from wikilm.model.mixture import Model


@dataclass(frozen=True)
class Explained:
    """One token of a scored text."""

    text: str  # the text's own characters, with any space before them
    loss: float  # in nats
    alternatives: list[tuple[str, float]]  # the likeliest tokens in its place, with their probabilities
    copied: float  # the share of its probability that came from copying
    source: int | None  # the index of the earlier token that most of that came from
    start: int  # `text[start:end]` of the scored text is the token
    end: int
    unknown: bool
    spelling: float  # the part of the loss that pays for the letters of an unknown word


def explain(
    model: Model, text: str, items: Sequence[Item], alternatives: int, spelt: bool
) -> list[Explained]:
    """The items are parts of the text, in order. Unknown words pay for their letters if `spelt`."""
    vocabulary, sequences = model.vocabulary, [item.context + item.ids for item in items]
    tokens, starts = np.concatenate(sequences), starts_of(sequences)
    is_scored = np.concatenate([[False] * len(item.context) + [True] * len(item.ids) for item in items])
    indices = np.cumsum(is_scored) - 1  # of each position, in the result
    is_followed, found = np.roll(is_scored, -1), {}
    for stretch in read_batches(model, sequences):
        for at, positions in stretch.blocks(is_followed):
            network = stretch.reading.predict(at)
            for row, logs in enumerate(stretch.reading.log_probabilities(at, network)):
                position = positions[row] + 1
                target, best = int(tokens[position]), logs.topk(min(alternatives, len(logs)))
                words = map(vocabulary.text_of, best.indices.tolist())
                expected = list(zip(words, best.values.exp().tolist(), strict=True))
                copies = network.pointers[row] * (network.offered[row] == target)
                copied, source = 0.0, None
                if copies.any():  # the last of them is for the last token that was read
                    stop = starts[np.searchsorted(starts, position) - 1] + stretch.stop
                    copied = min(math.exp(copies.sum().log() - network.log_probabilities[row, target]), 1)
                    source = int(indices[stop - len(copies) + int(copies.argmax())])
                found[indices[position]] = -logs[target].item(), expected, copied, source

    explained: list[Explained] = []
    offset = done = 0
    for item in items:
        offset = text.index(item.text, offset)
        for index, spelling in enumerate((spelling_losses(vocabulary, item) * spelt).tolist()):
            start, end = (offset + each for each in item.spans[index])
            loss, expected, copied, source = found[len(explained)]
            piece, unknown = text[done:end], index in item.unknown
            explained.append(
                Explained(piece, loss + spelling, expected, copied, source, start, end, unknown, spelling)
            )
            done = max(done, end)
        offset += len(item.text)
    return explained

"""Running many token sequences through a model side by side.

A position is an index into the sequences laid end to end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch

from wikilm.model.mixture import Model
from wikilm.model.scoring import WINDOW, Reader, Reading

BATCH_TOKENS = 8192  # in all the sequences of a batch, with their padding
SHORTEST = 32  # sequences up to this length share batches
PADDING = -1


@dataclass(frozen=True)
class Stretch:
    """Some tokens of each sequence in a batch, which the model has just read."""

    reading: Reading
    positions: np.ndarray  # [time, batch]
    stop: int  # how many tokens of each sequence have been read so far

    def blocks(self, wanted: np.ndarray) -> Iterator[tuple[torch.Tensor, np.ndarray]]:
        """The positions here for which `wanted` is true, a few at a time: their `at`, and themselves."""
        positions = self.positions.ravel()
        at = torch.from_numpy(np.flatnonzero(wanted[positions] & (positions != PADDING)))
        for rows in self.reading.blocks(at):
            yield at[rows], positions[at[rows].numpy()]


def starts_of(sequences: Sequence[Sequence[int]]) -> np.ndarray:
    """The first position of each sequence, and then the number of positions."""
    return np.cumsum([0, *map(len, sequences)])


def read_batches(model: Model, sequences: Sequence[Sequence[int]]) -> Iterator[Stretch]:
    """Read each sequence from a fresh state, beside others of about its length."""
    starts, tokens = starts_of(sequences), np.concatenate(sequences)
    lengths = np.diff(starts)
    sizes = np.maximum(2 ** np.ceil(np.log2(lengths)).astype(int), SHORTEST)
    for size, group in groupby(np.argsort(lengths, kind="stable"), key=sizes.__getitem__):
        members, lanes = np.array(list(group)), max(BATCH_TOKENS // size, 1)
        for batch in np.split(members, range(lanes, len(members), lanes)):
            reader, longest = Reader(model, len(batch)), lengths[batch].max()
            for start in range(0, longest, WINDOW):
                times = np.arange(start, min(start + WINDOW, longest))[:, None]
                positions = np.where(times < lengths[batch], starts[batch] + times, PADDING)
                yield Stretch(reader.read(torch.from_numpy(tokens[positions])), positions, start + len(times))


def distributions(model: Model, sequences: Sequence[Sequence[int]], wanted: np.ndarray) -> torch.Tensor:
    """The log probabilities [n, words] of the token after each position for which `wanted` is true."""
    rows, found = np.cumsum(wanted) - 1, torch.empty(int(wanted.sum()), len(model.vocabulary))
    for stretch in read_batches(model, sequences):
        for at, positions in stretch.blocks(wanted):
            found[rows[positions]] = stretch.reading.log_probabilities(at).float()
    return found


def first_with_same_prefix(sequences: Sequence[Sequence[int]]) -> np.ndarray:
    """For each position, the first whose sequence is the same up to there. They are the nodes of a trie."""
    trie: dict[tuple[int, int], int] = {}
    firsts: list[int] = []
    for sequence in sequences:
        node = -1
        for token in sequence:
            node = trie.setdefault((node, token), len(firsts))
            firsts.append(node)
    return np.array(firsts)

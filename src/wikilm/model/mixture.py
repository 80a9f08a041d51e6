"""A trained model: a network, n-gram counts, and a gate that makes one distribution of the two.

The gate is a log-linear interpolation (Klakow 1998), that is, a weighted product. A word's score is the
weighted sum of its features, most of which are log probabilities, plus a small network's correction. The
weights depend on how much the counts know of the context. A softmax over the vocabulary ends it.
This file is the definition; `word_scores.py` computes it for whole vocabularies.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.model.network import Network
from wikilm.ngrams.table import NgramTable

CONTEXTS = 3  # lengths of context that have features of their own; longer ones add to the last
NEVER_COPIED = -18.0  # the least log probability of copying a word
# A word's features, each with its usual value, its spread, and its weight before the gate is fitted.
FEATURES = {
    "log probability by the network": (-7.0, 3.0, 0.85),
    "log probability of being copied": (-13.0, 5.0, 0.0),
    "the network's bias": (-8.0, 3.0, 0.0),
    "log probability by the counts, with no context": (-8.0, 2.5, 0.15),
    "log of the factor that the last token gives it": (1.5, 1.5, 0.2),
    "the same for the last two": (0.5, 1.0, 0.2),
    "the same for the last three or more": (0.2, 0.6, 0.2),
}
CONTEXT_UNITS, WORD_UNITS = 16, 12


class Gate(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.centres, self.spreads, self.initial = map(
            nn.Buffer, torch.tensor([*FEATURES.values()]).T.contiguous()
        )
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            self.context_hidden = nn.Linear(4 * CONTEXTS + 1, CONTEXT_UNITS)
            self.word_hidden = nn.Linear(len(FEATURES), WORD_UNITS)
        self.context_output = nn.Parameter(torch.zeros(CONTEXT_UNITS + 1, len(FEATURES)))
        self.word_output = nn.Parameter(torch.zeros(WORD_UNITS))

    def forward(self, contexts: Tensor, features: Tensor) -> Tensor:
        """Scores [n, words], from `context_features` and the features [n, words, FEATURES] of some words."""
        corrections = self.word_hidden((features - self.centres) / self.spreads).relu() @ self.word_output
        return (features * self.weights(contexts)[:, None]).sum(dim=-1) + corrections

    def weights(self, contexts: Tensor) -> Tensor:
        """Of each feature, [n, FEATURES]."""
        hidden = pad(self.context_hidden(contexts).tanh(), (0, 1), value=1)
        return self.initial + hidden @ self.context_output / (2 * self.spreads)


def context_features(statistics: Tensor, sentinel: Tensor) -> Tensor:
    """From the statistics [n, order - 1, 3] of the counts, and from how much the network copies."""
    totals, followers, backoffs = statistics[:, :CONTEXTS].unbind(dim=-1)
    parts = totals.sign(), totals.log1p() / 5, followers.log1p() / 5, backoffs.log()
    padded = [pad(part, (0, CONTEXTS - part.shape[1])) for part in parts]
    return torch.cat([*padded, sentinel.logit(eps=1e-6)[:, None] / 3], dim=1)


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    vocabulary: Vocabulary
    counts: NgramTable | None = None
    gate: Gate | None = None  # there is one if there are counts; it stays on the CPU, as they do

"""The gate's features and scores for every word of the vocabulary.

One token's features fit a processor's cache and many tokens' do not, so threads take the tokens one by one.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from wikilm.model.head import Prediction
from wikilm.model.mixture import CONTEXTS, FEATURES, NEVER_COPIED, Gate, context_features
from wikilm.ngrams.table import NgramTable
from wikilm.parallel.jit import compiled

NETWORK, COPIED, BIAS, UNIGRAM, BOOSTS = range(5)  # rows of the features
CHUNK = 1024  # words whose features stay in the first cache

_compiled = compiled(fastmath={"reassoc", "contract", "nsz", "nnan"}, error_model="numpy")


class WordFeatures:
    """The features of every word after each of n tokens, from the network's prediction and the counts."""

    def __init__(
        self, prediction: Prediction, bias: Tensor, counts: NgramTable, contexts: np.ndarray
    ) -> None:
        parts = prediction.softmax, prediction.sentinel, prediction.pointers, prediction.offered
        self._parts = [part.cpu().contiguous().numpy() for part in parts]
        self._constant = np.stack([bias.detach().cpu().numpy(), np.log(counts.unigram)])
        self._counts, self._contexts = counts, contexts
        self.statistics = counts.predict(contexts)
        self.contexts = context_features(torch.from_numpy(self.statistics), prediction.sentinel.cpu())

    def for_each(self, use: Callable[[int, np.ndarray], None]) -> None:
        """Call `use` with each token's number and its features [FEATURES, words], on several threads."""
        threads = max(min(torch.get_num_threads(), len(self._contexts)), 1)
        own, *others = (range(first, len(self._contexts), threads) for first in range(threads))
        with ThreadPoolExecutor(threads) as pool:
            tasks = [pool.submit(self._walk, rows, use) for rows in others]
            self._walk(own, use)
            for task in tasks:
                task.result()

    def _walk(self, rows: range, use: Callable[[int, np.ndarray], None]) -> None:
        history = self._contexts.shape[1]
        features = torch.empty(BOOSTS + max(history, CONTEXTS), self._counts.words).numpy()  # aligned
        features[BIAS:BOOSTS] = self._constant
        for row in rows:
            _network_features(*(part[row] for part in self._parts), features[NETWORK], features[COPIED])
            features[BOOSTS:] = 0
            self._counts.predict(self._contexts[row, None], features[None, BOOSTS : BOOSTS + history])
            for longer in features[len(FEATURES) :]:
                features[len(FEATURES) - 1] += longer
            use(row, features[: len(FEATURES)])

    @torch.no_grad()
    def log_probabilities(self, gate: Gate) -> Tensor:
        """The softmax of what `gate.forward` gives, [n, words]."""
        slopes = gate.word_hidden.weight / gate.spreads
        offsets = gate.word_hidden.bias - slopes @ gate.centres
        units = torch.column_stack([slopes, offsets, gate.word_output]).numpy()
        weights, scores = gate.weights(self.contexts).numpy(), torch.empty(self._parts[0].shape)
        rows = scores.numpy()
        self.for_each(lambda row, features: _scores(features, weights[row], units, rows[row]))
        return torch.log_softmax(scores, dim=1, out=scores)


@_compiled
def _network_features(
    softmax: np.ndarray,
    sentinel: float,
    pointers: np.ndarray,
    offered: np.ndarray,
    network: np.ndarray,
    copied: np.ndarray,
) -> None:
    log_sentinel = np.float32(np.log(max(sentinel, 1e-30)))
    for word in range(len(softmax)):
        network[word], copied[word] = softmax[word] + log_sentinel, NEVER_COPIED
    for position, word in enumerate(offered):  # a positive entry is a sum whose log is yet to be taken
        if pointers[position] > 0:
            copied[word] = max(copied[word], 0) + pointers[position]
    for word in offered:
        if copied[word] > 0:
            log = min(np.log(copied[word]), np.float32(0))
            network[word], copied[word] = np.logaddexp(network[word], log), max(log, NEVER_COPIED)


@_compiled
def _scores(features: np.ndarray, weights: np.ndarray, units: np.ndarray, scores: np.ndarray) -> None:
    """The sums are written out, so that each loop over the words is vectorised."""
    for start in range(0, len(scores), CHUNK):
        out = scores[start : start + CHUNK]
        a, b, c, d = features[0, start:], features[1, start:], features[2, start:], features[3, start:]
        e, f, g = features[4, start:], features[5, start:], features[6, start:]
        wa, wb, wc, wd, we, wf, wg = weights
        for i in range(len(out)):
            out[i] = wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i] + we * e[i] + wf * f[i] + wg * g[i]
        for unit in range(len(units)):
            wa, wb, wc, wd, we, wf, wg, offset, gain = units[unit]
            for i in range(len(out)):
                total = wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i] + we * e[i] + wf * f[i] + wg * g[i]
                out[i] += gain * max(total + offset, np.float32(0))

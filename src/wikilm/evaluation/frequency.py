"""What the word counts alone tell: the unigram baseline, coverage, and loss by frequency."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from wikilm.corpus.words.vocabulary import Vocabulary

CUTOFFS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


def unigram_losses(counts: np.ndarray) -> np.ndarray:
    """Each id's loss under a model that ignores context; one unseen in training counts as seen once."""
    seen = np.maximum(counts, 1)
    return np.log(seen.sum() / seen)


def loss_by_frequency(counts: np.ndarray, seen: np.ndarray, losses: np.ndarray) -> list[dict[str, float]]:
    """Mean losses in bands of training count, each twice the last; `seen` and `losses` are sums by id."""
    bands = np.log2(np.maximum(counts, 1)).astype(int)
    tokens, loss, unigram = (
        np.bincount(bands, weights) for weights in (seen, losses, seen * unigram_losses(counts))
    )
    return [
        {
            "log2_count": int(band),
            "tokens": int(tokens[band]),
            "loss": round(float(loss[band] / tokens[band]), 4),
            "unigram_loss": round(float(unigram[band] / tokens[band]), 4),
        }
        for band in np.flatnonzero(tokens)
    ]


def coverage_by_cutoff(vocabulary: Vocabulary, all_counts: Iterable[np.ndarray]) -> list[dict[str, float]]:
    """The vocabulary, and its share of the training tokens, that each `vocab.min_count` would give."""
    if not vocabulary.has_words:  # no cutoff applies to subwords
        return [{"min_count": cutoff, "words": len(vocabulary), "coverage": 1.0} for cutoff in CUTOFFS]
    kept_counts, specials = vocabulary.counts, vocabulary.special_ids
    ends = [token for token in specials if token != vocabulary.unknown_id]
    totals: Counter[tuple[int, str]] = Counter()
    for counts in all_counts:
        for cutoff in CUTOFFS:
            frequent = counts[counts >= cutoff]
            totals[cutoff, "words"] += len(frequent)
            totals[cutoff, "tokens"] += int(frequent.sum())
    return [
        {
            "min_count": cutoff,
            "words": totals[cutoff, "words"] + len(specials),
            "coverage": round(
                float((totals[cutoff, "tokens"] + kept_counts[ends].sum()) / kept_counts.sum()), 4
            ),
        }
        for cutoff in CUTOFFS
        if cutoff == 1 or totals[cutoff, "words"]
    ]

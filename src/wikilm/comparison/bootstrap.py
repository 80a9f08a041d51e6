"""The paired bootstrap: how much two models' ratio would vary over other articles like these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wikilm.evaluation.scores import ArticleScore

RESAMPLES = 2000
FEW = 5  # with fewer articles a true 95% interval takes in almost everything, so the plain range is given

Articles = Sequence[ArticleScore]


@dataclass(frozen=True)
class Ratio:
    value: float
    low: float | None = None  # of the 95% interval
    high: float | None = None


def perplexity_ratio(first: Articles, other: Articles) -> Ratio:
    rows = [(a.tokens, b.loss - a.loss) for a, b in zip(first, other, strict=True)]
    return _resampled(np.array(rows), lambda tokens, gap: gap / tokens)


def bits_ratio(first: Articles, other: Articles) -> Ratio:
    """The bytes are the same for both, so they cancel."""
    rows = [(a.loss + a.spelling, b.loss + b.spelling) for a, b in zip(first, other, strict=True)]
    return _resampled(np.array(rows), lambda ours, theirs: np.log(theirs / ours))


def _resampled(rows: np.ndarray, log_ratio: Callable[..., np.ndarray]) -> Ratio:
    """`log_ratio` takes the sums of the two columns. The first column is what each article weighs.

    The resamples' own 95% range is too narrow when articles are few, or a few long ones outweigh the rest.
    So their spread is widened by Student's t, for as many articles as Kish's effective sample size.
    """
    centre, count = float(log_ratio(*rows.sum(axis=0))), len(rows)
    if count == 1:
        return Ratio(math.exp(centre), *([1.0, 1.0] if centre == 0 else []))
    random = np.random.default_rng(0)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    resampled = log_ratio(*np.array([draw @ rows for draw in draws]).T)
    if count < FEW:
        return Ratio(math.exp(centre), *np.exp(np.quantile(resampled, [0.025, 0.975])).tolist())
    effective = max(rows[:, 0].sum() ** 2 / (rows[:, 0] ** 2).sum(), 2)
    student = np.quantile(np.abs(random.standard_t(effective - 1, 50_000)), 0.95)
    margin = float(student * np.std(resampled) * math.sqrt(effective / (effective - 1)))
    return Ratio(math.exp(centre), math.exp(centre - margin), math.exp(min(centre + margin, 700)))

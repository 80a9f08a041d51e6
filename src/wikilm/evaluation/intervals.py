"""How much a metric would vary over other articles like these."""

import numpy as np
from numpy.typing import ArrayLike

FEWEST = 5  # articles; fewer cannot show their own spread


def margin(numerators: ArrayLike, denominators: ArrayLike) -> float | None:
    """Half the width of the 95% interval of `sum(numerators) / sum(denominators)`, with a row an article.

    The standard error is the jackknife's. A few long articles can outweigh the rest, so Student's t is taken
    for Kish's effective sample size.
    """
    tops, weights = np.asarray(numerators, np.float64), np.asarray(denominators, np.float64)
    if np.count_nonzero(weights) < FEWEST:
        return None
    without_each = (tops.sum() - tops) / (weights.sum() - weights)
    error = np.sqrt((len(tops) - 1) * without_each.var())
    effective = max(weights.sum() ** 2 / (weights**2).sum(), 2)
    student = np.quantile(np.abs(np.random.default_rng(0).standard_t(effective - 1, 50_000)), 0.95)
    return float(student * error)

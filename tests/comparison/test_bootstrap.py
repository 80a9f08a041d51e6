import math

import numpy as np
import pytest

from wikilm.comparison import bootstrap as paired
from wikilm.comparison.bootstrap import Ratio, bits_ratio, perplexity_ratio
from wikilm.evaluation.scores import ArticleScore


def twins(random, count, gap=0.0):
    """Two models' scores on articles of very unequal length and difficulty."""
    tokens = np.ceil(random.lognormal(6, 1, count))
    shared = random.normal(5, 0.5, count)
    noise = random.normal(0, np.sqrt(0.03**2 + 0.5 / tokens), (2, count))
    return [
        [ArticleScore("", n, n * loss) for n, loss in zip(tokens, shared + own + shift, strict=True)]
        for own, shift in zip(noise, (0, gap), strict=True)
    ]


@pytest.mark.parametrize("count", [12, 200])
def test_with_no_true_difference_the_interval_misses_one_about_once_in_twenty(monkeypatch, count):
    monkeypatch.setattr(paired, "RESAMPLES", 100)
    random = np.random.default_rng(count)
    ratios = [perplexity_ratio(*twins(random, count)) for _ in range(400)]
    assert 0.02 < np.mean([not ratio.low <= 1 <= ratio.high for ratio in ratios]) < 0.08


def test_pairing_finds_a_gain_far_smaller_than_the_articles_differ_by():
    ratio = perplexity_ratio(*twins(np.random.default_rng(0), 200, gap=-0.03))
    assert ratio.low < math.exp(-0.03) < ratio.high < 1


@pytest.mark.parametrize("ratio", [perplexity_ratio, bits_ratio])
def test_a_run_against_itself_gives_exactly_one(ratio):
    articles, _ = twins(np.random.default_rng(0), 9)
    assert ratio(articles, articles) == Ratio(1, 1, 1)


def test_bits_include_spelling_and_one_article_gives_no_interval():
    assert bits_ratio([ArticleScore("", 5, 30, 99, 10)], [ArticleScore("", 9, 20, 99)]) == Ratio(0.5)

import numpy as np
import pytest

from wikilm.evaluation.intervals import margin


def test_articles_of_one_length_get_students_interval():
    values = np.array([3.0, 4.0, 4.5, 5.0, 7.0])
    expected = 2.776 * values.std(ddof=1) / 5**0.5  # from a table of t, for 4 degrees of freedom
    assert margin(100 * values, [100] * 5) == pytest.approx(expected, rel=0.02)


def test_under_five_articles_get_none():
    assert margin([1, 2, 3, 4, 0], [1, 1, 1, 1, 0]) is None


@pytest.mark.parametrize("articles", [5, 20])
def test_the_interval_holds_the_truth_when_lengths_are_as_uneven_as_a_wikis(articles):
    random, misses = np.random.default_rng(1), 0
    for _ in range(300):
        tokens = random.lognormal(7, 1.2, articles)
        losses = tokens * random.normal(5, 0.4, articles)
        misses += abs(losses.sum() / tokens.sum() - 5) > margin(losses, tokens)
    assert misses <= 0.06 * 300

import math
from itertools import product

import pytest

from wikilm.model.spelling import Spelling


def test_a_word_costs_what_witten_bell_gives_by_hand():
    # After one word "a": each of its two symbols has been seen once, in a context of its own.
    unigram = (1 + 2 / 256) / (2 + 2)
    trigram = (1 + (1 + unigram) / 2) / 2
    assert Spelling([["a"]]).loss(["a"]) == pytest.approx(-2 * math.log(trigram))


def test_the_probabilities_of_words_sum_to_nearly_one_and_no_more():
    spelling = Spelling([["a", "b", "ab", "ba"] * 50])
    words = ("".join(letters) for length in range(5) for letters in product("ab", repeat=length))
    assert 0.99 < sum(math.exp(-spelling.loss([word])) for word in words) <= 1


def test_words_are_spelt_apart_and_any_script_has_a_price():
    spelling = Spelling([["river", "rivers"], ["driver"]])
    assert spelling.loss([]) == 0
    assert spelling.loss(["giver", "川"]) == pytest.approx(spelling.loss(["giver"]) + spelling.loss(["川"]))
    assert spelling.loss(["giver"]) < spelling.loss(["xqzkw"]) < math.inf

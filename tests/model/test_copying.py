import pytest
import torch

from tests.model.test_any_network import WORDS, article
from tests.model.toys import EVERYTHING, parrot, predict, toy_network
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID


def test_it_copies_what_followed_the_same_words():
    explained = parrot().explain("north sea is long, north sea is", article=True)
    assert [token.source for token in explained] == [None] * 5 + [0, 1, 2, None]
    assert explained[-2].copied == pytest.approx(1)
    assert explained[-2].alternatives[0] == ("is", pytest.approx(1))


def test_it_copies_nothing_from_beyond_its_window():
    text = "north sea is long, north sea"  # the first "sea" was predicted five positions before the second
    assert [parrot(copy_window=window).explain(text)[-1].source for window in (4, 5)] == [None, 1]


@pytest.mark.parametrize("shape", [{}, EVERYTHING], ids=["bare", "copying"])
def test_in_one_stream_nothing_reaches_a_transformer_from_the_article_before(shape):
    network, ids = toy_network(WORDS, layers=2, model="transformer", **shape), [END_ARTICLE_ID, *article(40)]
    after_another = predict(network, [END_ARTICLE_ID, *article(15), *ids]).log_probabilities[16:]
    torch.testing.assert_close(after_another, predict(network, ids).log_probabilities, atol=1e-4, rtol=1e-4)

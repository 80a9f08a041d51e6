import pytest
import torch

from tests.model.test_any_network import WORDS, article, predicted
from tests.model.toys import EVERYTHING, toy_model, toy_network
from wikilm.corpus.dataset.vocabulary import END_ARTICLE_ID
from wikilm.model import generation


def parrot(**shape):
    """A model that all but always copies, and from the place where the same tokens came before."""
    model = toy_model(**{"copy_window": 50} | shape)
    model.network.cues.weight.data[-6:] = 0
    model.network.cues.bias.data[-6:] = torch.tensor([0, 20, 20, 20, 0, -10])
    return model


def test_it_copies_what_followed_the_same_words():
    explained = parrot().explain("north sea is long, north sea is")
    assert [token.source for token in explained] == [None] * 5 + [0, 1, 2, None]
    assert explained[-2].copied == pytest.approx(1)
    assert explained[-2].alternatives[0] == ("is", pytest.approx(1))


def test_it_copies_nothing_from_beyond_its_window():
    text = "north sea is long, north sea"  # the first "sea" was predicted five places before the second
    assert [parrot(copy_window=window).explain(text)[-2].source for window in (4, 5)] == [None, 1]


def test_generation_does_not_copy_itself_into_a_loop(monkeypatch):
    prompt, loop = "north sea is long north sea", " is long north sea" * 3
    assert parrot().generate(prompt, 12, temperature=0) != prompt + loop
    monkeypatch.setattr(generation, "BARRED_RUN", None)
    assert parrot().generate(prompt, 12, temperature=0) == prompt + loop


@pytest.mark.parametrize("shape", [{}, EVERYTHING], ids=["bare", "copying"])
def test_in_one_stream_nothing_reaches_a_transformer_from_the_article_before(shape):
    network, ids = toy_network(WORDS, layers=2, model="transformer", **shape), [END_ARTICLE_ID, *article(40)]
    after_another = predicted(network, [END_ARTICLE_ID, *article(15), *ids])[16:]
    torch.testing.assert_close(after_another, predicted(network, ids), atol=1e-4, rtol=1e-4)

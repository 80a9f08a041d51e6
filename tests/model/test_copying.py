import pytest
import torch

from tests.model.test_any_network import WORDS, article, predicted
from tests.model.toys import EVERYTHING, toy_model, toy_network
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID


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


def test_generation_does_not_copy_itself_into_a_loop():
    model, prompt, loop = parrot(), "north sea is long north sea", " is long north sea" * 3
    assert [token.alternatives[0][0] for token in model.explain(prompt + loop)[6:-1]] == loop.split()
    assert model.generate(prompt, 12, temperature=0) != prompt + loop


def test_generation_copies_what_was_typed_before_what_it_wrote():
    network, ids = parrot().network, [END_ARTICLE_ID, 3, 4, 5, 3, 6, 7, 3]  # after 3 came 4, and then 6
    assert predicted(network, ids)[-1, [4, 6]].exp().tolist() == pytest.approx([0.5, 0.5])
    steered = predicted(network, ids, [4.0] * 4 + [1.0] * 4)
    assert steered[-1, [4, 6]].exp().tolist() == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize("shape", [{}, EVERYTHING], ids=["bare", "copying"])
def test_in_one_stream_nothing_reaches_a_transformer_from_the_article_before(shape):
    network, ids = toy_network(WORDS, layers=2, model="transformer", **shape), [END_ARTICLE_ID, *article(40)]
    after_another = predicted(network, [END_ARTICLE_ID, *article(15), *ids])[16:]
    torch.testing.assert_close(after_another, predicted(network, ids), atol=1e-4, rtol=1e-4)


def test_each_repeat_of_a_run_makes_the_next_less_likely_in_generation():
    network, ids = toy_network(WORDS, copy_window=50), [END_ARTICLE_ID, *[3] * 9]
    network.cues.bias.data[-1] = 1000  # the sentinel: it is the softmax that loops
    plain, steered = (
        logs[:, 3] - logs[:, 4] for logs in (predicted(network, ids, w) for w in (None, [1.0] * 10))
    )
    assert (plain - steered).tolist() == pytest.approx([0, 0, 0, 0, 1, 2, 3, 4, 5, 6], abs=1e-4)

import math

import pytest

from tests.model.toys import obvious_scores, toy_model
from wikilm import WikilmError


def test_a_text_is_scored_as_one_article():
    model = toy_model()
    ids = [10, 4, 0, 8, 1, 3, 7, 2]  # The river <unk> . <end of paragraph> the sea <end of article>
    score = model.score("The river sings.\nthe sea\n")
    assert score.perplexity == pytest.approx(math.exp(obvious_scores(model.network, ids)[0].mean()), rel=1e-4)
    assert (score.tokens, score.oov_rate) == (8, 1 / 8)
    assert model.unknown_words("The zebra, the zebra quux") == ["zebra", "quux"]


def test_an_empty_text_has_no_perplexity():
    with pytest.raises(WikilmError, match="empty"):
        toy_model().score(" \n")

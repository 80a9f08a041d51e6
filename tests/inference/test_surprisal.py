import math
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inference.models import KINDS, model_with, probabilities_after
from tests.model.toys import SHAPES, WORDS, toy_model
from wikilm.inference import batching
from wikilm.inference.items import encode_item, normalize
from wikilm.inference.surprisal import total_surprisals

AWKWARD = [
    *WORDS,
    " ",
    "  ",
    "\n",
    "\t",
    "\xa0",
    "\u200b",
    "\u0301",
    "\xad",
    "’",
    '"',
    "<unk>",
    "</s>",
    "茶",
    "👩🏽‍🚀",
    "İ",
]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=12).map("".join)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(TEXTS, max_size=4))
def test_any_texts_come_back_word_by_word_with_finite_surprisals(kind, texts):
    model = model_with(kind)
    rows = model.surprisal(texts).to_pylist()
    words = [(number, word) for number, text in enumerate(texts) for word in text.split()]
    assert [(row["item"], row["word"]) for row in rows] == words
    for row in rows:
        assert texts[row["item"]][row["start"] : row["end"]] == row["word"]
        assert 0 <= row["surprisal"] < math.inf
        assert 0 <= row["entropy"] <= math.log2(len(model.vocabulary))


@pytest.mark.parametrize("kind", ["words", "whitespace", "word pieces"])
def test_a_made_up_word_costs_more_than_a_common_one(kind):
    _, made_up, _, common = model_with(kind).surprisal(["The xqzzy", "The river"]).to_pylist()
    assert made_up["surprisal"] > common["surprisal"] + 10
    assert (made_up["unknown"], common["unknown"]) == (True, False)


@pytest.mark.parametrize("kind", KINDS)
def test_how_accents_are_encoded_and_invisible_hints_change_no_score(kind):
    model, clean = model_with(kind), "The café river напій 한 is"
    typed = "\ufeff" + unicodedata.normalize("NFD", clean).replace("river", "ri\xadver\u200e")
    assert model.surprisal(typed)["surprisal"] == model.surprisal(clean)["surprisal"]
    assert model.surprisal(typed)["word"].to_pylist() == typed.split()
    assert model.score(typed) == model.score(clean)
    assert model.unknown_words(typed) == model.unknown_words(clean)
    assert model.next_words("The", prefix="напи\u0306") == model.next_words("The", prefix="нап\u0439")
    for token, expected in zip(model.explain(typed), model.explain(clean), strict=True):
        assert (
            normalize(model.vocabulary, typed[token.start : token.end])
            == clean[expected.start : expected.end]
        )


def test_a_model_of_decomposed_text_gets_decomposed_text():
    vocabulary = model_with("whitespace").vocabulary
    vocabulary = replace(
        vocabulary, tokens=[unicodedata.normalize("NFD", each) for each in vocabulary.tokens]
    )
    assert encode_item(vocabulary, "caf\xe9 cafe\u0301").ids == [vocabulary.tokens.index("cafe\u0301")] * 2


@pytest.mark.parametrize("kind", ["words", "counts"])
def test_a_word_sums_its_tokens_and_has_the_entropy_before_its_first(kind):
    model = model_with(kind)
    before, after = (probabilities_after(model, ids) for ids in ([2, 1, 10], [2, 1, 10, 7]))  # The, sea
    row = model.surprisal("The sea.").to_pylist()[1]
    assert row["surprisal"] == pytest.approx(-math.log2(before[7] * after[8]), rel=1e-5)
    assert row["entropy"] == pytest.approx(-before @ np.log2(before), rel=1e-5)


def test_a_word_of_subwords_pays_for_the_boundary_after_it_and_not_for_the_one_before():
    model = model_with("bytes")
    vocabulary = model.vocabulary
    start, word = [vocabulary.end_id, *vocabulary.ids_of("\nThe")], vocabulary.ids_of(" teas")
    assert len(word) > 1
    spaces = [
        n for n in range(len(vocabulary)) if vocabulary.text_of(n)[0].isspace() or n == vocabulary.end_id
    ]
    steps = [probabilities_after(model, start + word[:n]) for n in range(len(word) + 1)]
    probability = np.prod([step[token] for step, token in zip(steps, word, strict=False)])
    probability *= steps[-1][spaces].sum() / steps[0][spaces].sum()
    for text in ("The teas", "The teas is hot", " The \t teas "):
        assert model.surprisal(text)["surprisal"][1].as_py() == pytest.approx(
            -math.log2(probability), rel=1e-5
        )


@pytest.mark.parametrize("kind", KINDS)
def test_a_sentences_total_is_the_sum_of_its_words(kind):
    model, texts = model_with(kind), ["The tea is hot .", "The tea's xqzzy", "river"]
    totals = total_surprisals(
        model, [encode_item(model.vocabulary, text) for text in texts], lambda words: None
    )
    assert totals == pytest.approx(
        [sum(model.surprisal(text)["surprisal"].to_pylist()) for text in texts], 1e-5
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_neither_the_other_texts_nor_the_batch_change_a_score(shape, monkeypatch):
    model, random = toy_model(**SHAPES[shape]), np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS[:3], length)) for length in (*random.integers(1, 9, 12), 40, 300)]
    alone = np.concatenate([model.surprisal(text)["surprisal"] for text in texts])
    np.testing.assert_allclose(model.surprisal(texts)["surprisal"], alone, atol=1e-3)
    monkeypatch.setattr(batching, "BATCH_TOKENS", 100)
    monkeypatch.setattr(batching, "WINDOW", 7)
    backwards = model.surprisal(texts[::-1]).sort_by([("item", "descending")])
    np.testing.assert_allclose(backwards["surprisal"], alone, atol=1e-3)

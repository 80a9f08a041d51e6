import math

import numpy as np
import pyarrow as pa
import pytest

from tests.inference.models import KINDS, model_with, probabilities_after
from tests.model.toys import obvious_scores, parrot, toy_model
from wikilm import WikilmError
from wikilm.model.spelling import Spelling


def test_a_sentence_follows_a_paragraphs_end_pays_for_spelling_and_has_no_end_token():
    model = toy_model()
    ids = [1, 10, 4, 0, 8]  # <end of paragraph> The river <unk> .
    spelling = Spelling([model.vocabulary.tokens[3:]]).loss(["sings"])
    nats = obvious_scores(model.network, ids)[0][1:].sum() + spelling
    score = model.score("The river sings.")
    assert (score.tokens, score.oov_rate) == (4, 1 / 4)
    assert score.perplexity == pytest.approx(math.exp(nats / 4), rel=1e-4)
    assert score.bits_per_byte == pytest.approx(nats / math.log(2) / 16, rel=1e-4)
    assert model.unknown_words("The zebra, the zebra quux") == ["zebra", "quux"]


def test_an_article_is_scored_as_the_corpus_has_it():
    model = toy_model()
    ids = [10, 4, 0, 8, 1, 3, 7, 2]  # The river <unk> . <end of paragraph> the sea <end of article>
    score = model.score("The river sings.\nthe sea\n", article=True)
    assert score.perplexity == pytest.approx(math.exp(obvious_scores(model.network, ids)[0].mean()), rel=1e-4)
    assert (score.tokens, score.oov_rate) == (8, 1 / 8)


def test_a_line_copies_nothing_from_the_line_before():
    model, line = parrot(), "The river flows north"
    assert model.score(f"{line}\n{line}").surprisal == pytest.approx(2 * model.score(line).surprisal)


@pytest.mark.parametrize("article", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_blank_lines_around_a_text_change_nothing(kind, article):
    model = model_with(kind)
    assert model.score("\n \nThe river\n\n \n\n", article) == model.score("The river", article)


@pytest.mark.parametrize("article", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_explain_gives_the_users_own_text_and_sums_to_the_score(kind, article):
    model, text = model_with(kind), "The  river ,is 茶 (long)\n\n  the river’s sea."
    explained, score = model.explain(text, article=article), model.score(text, article)
    assert "".join(token.text for token in explained) == text
    assert np.mean([token.loss for token in explained]) == pytest.approx(math.log(score.perplexity), rel=1e-5)
    if kind == "words":
        tokens = [text[token.start : token.end] for token in explained if token.text.strip()]
        assert tokens == ["The", "river", ",", "is", "茶", "(", "long", ")", "the", "river’s", "sea", "."]


def test_a_copy_names_its_source_in_its_own_line():
    explained = parrot().explain("the sea is\nnorth sea is long, north sea is")
    assert [token.source for token in explained[-2:]] == [4, 5]


def test_a_curly_apostrophe_is_the_straight_one():
    model = toy_model()
    model.vocabulary.tokens[-1] = "didn't"
    assert model.score("The sea didn’t").perplexity == model.score("The sea didn't").perplexity
    assert model.unknown_words("didn’t") == []
    assert model.surprisal("didn’t").select(["word", "unknown"]).to_pylist() == [
        {"word": "didn’t", "unknown": False}
    ]


@pytest.mark.parametrize("collect", [list, iter, np.array, pa.array])
def test_several_texts_get_a_score_each(collect):
    model, texts = toy_model(), ["The river", "the sea\nis long"]
    expected = [model.score(text).perplexity for text in texts]
    assert [score.perplexity for score in model.score(collect(texts))] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("wrong", [None, 3, b"The", ["The", None], [["The"]], {"text": "The"}, "a\udce9"])
@pytest.mark.parametrize(
    "method", ["score", "explain", "surprisal", "next_words", "unknown_words", "generate"]
)
def test_what_is_no_text_is_refused_with_our_error(method, wrong):
    with pytest.raises(WikilmError, match="give"):
        getattr(toy_model(), method)(wrong)


@pytest.mark.parametrize("wrong", [-1, 2.5, "3"])
@pytest.mark.parametrize(("method", "name"), [("explain", "alternatives"), ("next_words", "top")])
def test_a_wrong_count_is_named(method, name, wrong):
    with pytest.raises(WikilmError, match=name):
        getattr(toy_model(), method)("The", wrong)


def test_an_empty_text_has_no_perplexity():
    with pytest.raises(WikilmError, match="empty"):
        toy_model().score(" \n")


@pytest.mark.parametrize("kind", KINDS)
def test_next_words_are_the_whole_distribution_likeliest_first(kind):
    model = model_with(kind)
    whole = model.next_words("The river", top=None)
    probabilities = [probability for _, probability in whole]
    assert (len(whole), sum(probabilities)) == (len(model.vocabulary), pytest.approx(1))
    assert probabilities == sorted(probabilities, reverse=True)
    assert model.next_words("The river") == whole[:10]
    expected = model.explain("The river is")[len(model.explain("The river"))].alternatives
    assert dict(whole[:5]) == pytest.approx(dict(expected), rel=1e-4)


def test_a_prefix_is_completed_by_the_words_that_start_with_it():
    model = model_with("words")
    whole = dict(model.next_words("The river", top=None))
    both = whole["is"] + whole["into"]
    completed = dict(model.next_words("The river", prefix="i"))
    assert completed == pytest.approx({word: whole[word] / both for word in ("is", "into")})
    assert model.next_words("The river", prefix="<") == []


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("text", ["", "The"])
def test_any_vocabulary_completes_a_word_at_the_start_and_later(kind, text):
    assert {"is", "tea"} & {
        word for prefix in "it" for word, _ in model_with(kind).next_words(text, None, prefix)
    }
    with pytest.raises(WikilmError, match="one word"):
        model_with(kind).next_words(text, prefix="the riv")


def test_a_prefix_too_unlikely_for_a_float_has_no_completions():
    assert model_with("bytes").next_words("The", prefix="🍵" * 60) == []


def test_subwords_are_completed_to_whole_words():
    model = model_with("bytes")
    completed = dict(model.next_words("The", top=None, prefix="riv"))
    assert all(word.startswith("riv") and word.isalnum() for word in completed)
    assert max(map(len, completed)) > len("river")
    assert 0.5 < sum(completed.values()) <= 1 + 1e-6

    # Of the ways to write " riv", one token covers it and goes on to "river". The other stops at the prefix.
    vocabulary = model.vocabulary
    start = [vocabulary.end_id, *vocabulary.ids_of("\nThe")]
    letters = np.array([vocabulary.text_of(token).isalnum() for token in range(len(vocabulary))])

    def probability(word):
        ids = vocabulary.ids_of(word)
        steps = [probabilities_after(model, start + ids[:n])[token] for n, token in enumerate(ids)]
        return np.prod(steps) * probabilities_after(model, start + ids)[~letters].sum()

    assert completed["river"] / completed["riv"] == pytest.approx(
        probability(" river") / probability(" riv"), 0.1
    )

import math
from functools import partial

import numpy as np
import pytest
from tokenizers import normalizers

from tests.corpus.words import ready
from tests.inference.models import model_with
from tests.model.toys import EVERYTHING, SHAPES, WORDS, parrot, predict, toy_model, toy_network
from wikilm import Sampling, WikilmError
from wikilm.corpus.words.subwords import Subwords
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID, UNKNOWN_ID, SubwordVocabulary
from wikilm.inference import generation
from wikilm.model.mixture import Model

PLAIN = partial(Sampling, temperature=1, top_p=None)
LOGITS = np.log([0.9, 0.05, 0.15, 0.5, 0.3])  # the first is <unk>'s; the others sum to one


@pytest.mark.parametrize(
    ("sampling", "weights"),
    [
        (PLAIN(), [0, 5, 15, 50, 30]),
        (PLAIN(allow_unknown=True), [90, 5, 15, 50, 30]),
        (PLAIN(temperature=0.5), [0, 25, 225, 2500, 900]),
        (PLAIN(temperature=0), [0, 0, 0, 1, 0]),
        (PLAIN(temperature=1e-30), [0, 0, 0, 1, 0]),
        (PLAIN(top_k=2), [0, 0, 0, 50, 30]),
        (PLAIN(top_k=99), [0, 5, 15, 50, 30]),
        (PLAIN(top_p=0.81), [0, 0, 15, 50, 30]),
        (PLAIN(top_p=0.01), [0, 0, 0, 1, 0]),
        (PLAIN(top_k=2, top_p=0.6), [0, 0, 0, 1, 0]),
    ],
)
def test_sampling_reshapes_the_distribution(sampling, weights):
    np.testing.assert_allclose(sampling.probabilities(LOGITS), np.array(weights) / sum(weights))


def test_of_equally_likely_words_top_k_keeps_just_so_many():
    assert PLAIN(top_k=2).probabilities(np.zeros(5)).tolist() == [0, 0.5, 0.5, 0, 0]


@pytest.mark.parametrize(
    "option",
    [
        {"temperature": -1},
        {"temperature": math.nan},
        {"top_k": 0},
        {"top_p": 0},
        {"seed": -1},
        {"words": -1},
        {"seed": 0.5},
        {"temperature": "hot"},
    ],
)
def test_an_impossible_option_is_named(option):
    with pytest.raises(WikilmError, match=next(iter(option))):
        toy_model().generate("The", **option)


def test_each_new_word_costs_the_network_one_token():
    model, lengths = toy_model(), []
    model.network.register_forward_pre_hook(lambda _, inputs: lengths.append(len(inputs[0])))
    model.generate("The river", 5)
    assert lengths == [3, 1, 1, 1, 1]


def test_a_writer_remembers_its_earlier_turns():
    model = toy_model()
    writer = model.writer(Sampling(seed=3))
    writer.read("The river")
    assert "The river" + "".join([*writer.write(6), *writer.write(9)]) == model.generate(
        "The river", 15, seed=3
    )


def test_a_prompt_with_decomposed_accents_is_read_as_the_composed_one():
    writers = [model_with("bytes").writer(Sampling()) for _ in range(2)]
    for writer, prompt in zip(writers, ["The caf\xe9", "The cafe\u0301"], strict=True):
        writer.read(prompt)
    assert writers[0]._unread == writers[1]._unread


def test_the_seed_fixes_the_text():
    model = toy_model()
    assert model.generate(seed=1) == model.generate(seed=1) != model.generate(seed=2)


def test_the_unknown_word_is_written_only_on_request():
    model = toy_model()
    model.network.bias.data[UNKNOWN_ID] = 50
    assert "<unk>" not in model.generate("The")
    assert "<unk>" in model.generate("The", allow_unknown=True)


@pytest.mark.parametrize("prompt", ["", "   ", "\n", "zebra quux", "<unk>", "日本"])
def test_an_empty_or_unknown_prompt_is_kept_as_typed_and_continued(prompt):
    text = toy_model().generate(prompt, 20)
    assert text.startswith(prompt.rstrip(" "))
    assert len(text) > len(prompt) + 10


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_generating_from_the_kept_state_equals_rereading_the_whole_text(shape, monkeypatch):
    monkeypatch.setattr(generation, "steering", lambda _: {})
    model, tokens = toy_model(**shape), ["The", "river", "flows", "into", "the", "sea", "."] * 6
    prompt, vocabulary = model.vocabulary.tokenizer.join(tokens), model.vocabulary
    for _ in range(12):
        logs = predict(model.network, [END_ARTICLE_ID, *vocabulary.encode(tokens)]).log_probabilities
        tokens.append(vocabulary.tokens[1 + logs[-1, 1:].argmax()])
    assert model.generate(prompt, 12, temperature=0) == vocabulary.tokenizer.join(tokens)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_what_a_writer_keeps_stops_growing(shape):
    writer, sizes = toy_model(**shape).writer(Sampling()), []
    for _ in range(2):
        list(writer.write(40))
        sizes.append(
            {name: kept.shape for name, kept in (writer._reader._state | writer._reader._memory).items()}
        )
    assert sizes[0] == sizes[1]


def test_generation_breaks_out_of_the_loop_that_the_model_expects():
    model, prompt, loop = parrot(), "north sea is long north sea", " is long north sea" * 5
    model.network.cues.bias.data[-6:] /= 6  # about as sure as a trained model gets
    assert [token.alternatives[0][0] for token in model.explain(prompt + loop)[6:26]] == loop.split()
    assert model.generate(prompt, 20, temperature=0) != prompt + loop


def test_a_rare_typed_word_is_favoured_until_it_is_used_and_a_common_one_never():
    model = toy_model()
    model.vocabulary.counts[3:] = [1 if word == "café" else 10**6 for word in WORDS]
    (writer := model.writer(Sampling())).read("the café north")
    rare, typed = model.vocabulary.encode(["café"])[0], list(writer._recent)
    assert [token for token, nats in generation.steering(typed).items() if nats > 0] == [rare]
    assert generation.steering([*typed, typed[1]._replace(typed=False)])[rare] < 0


def test_a_longer_repeat_costs_more_but_the_rest_of_a_word_is_free():
    def cost(ids, starts_word=True):
        return -generation.steering([generation.Token(n, False, 0, starts_word) for n in ids]).get(9, 0)

    none, two, three, four = (cost([5, 6, 7, 9, *last]) for last in ([8], [7], [6, 7], [5, 6, 7]))
    assert 0 == none < two < three < four
    assert cost([9]) > 0
    assert cost([5, 6, 7, 9, 5, 6, 7], starts_word=False) == 0


def test_a_new_article_forgets_the_text_so_far():
    model = toy_model(**EVERYTHING)
    (writer := model.writer(Sampling(temperature=0))).read("north sea")
    writer.start_article()
    assert "".join(writer.write(9)) == model.generate("", 9, temperature=0)


def subword_writer(tokenizer, folder):
    subwords = Subwords.read(ready.saved(tokenizer, folder))
    vocabulary = SubwordVocabulary(subwords.tokens(), np.ones(subwords.size, int), subwords)
    network = toy_network(len(vocabulary), end_id=vocabulary.end_id)
    return generation.Writer(Model(network, vocabulary), Sampling()), vocabulary


@pytest.mark.parametrize("tokenizer", [ready.byte_level, ready.unigram])
def test_the_first_subword_of_each_word_is_told_from_the_others(tokenizer, tmp_path):
    writer, _ = subword_writer(tokenizer(), tmp_path)
    writer.read(" teas is hottest")
    assert sum(token.starts_word for token in writer._recent) == 3 < len(writer._recent)


def test_turns_give_the_tokens_of_the_whole_text_where_a_tokenizer_marks_its_start(tmp_path):
    marks = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    writer, vocabulary = subword_writer(ready.changed(ready.unigram(), normalizer=marks), tmp_path)
    for turn in ("tea is", " hot tea"):
        writer.read(turn)
    assert [token.id for token in writer._recent] == vocabulary.ids_of("tea is hot tea")

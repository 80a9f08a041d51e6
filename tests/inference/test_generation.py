import math

import numpy as np
import pytest
import torch

from tests.model.toys import SHAPES, parrot, predict, toy_model, toy_network
from wikilm import Sampling, WikilmError
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID, UNKNOWN_ID
from wikilm.inference import generation

LOGITS = np.log([0.9, 0.05, 0.15, 0.5, 0.3])  # the first is <unk>'s; the others sum to one


@pytest.mark.parametrize(
    ("sampling", "weights"),
    [
        (Sampling(), [0, 5, 15, 50, 30]),
        (Sampling(allow_unknown=True), [90, 5, 15, 50, 30]),
        (Sampling(temperature=0.5), [0, 25, 225, 2500, 900]),
        (Sampling(temperature=0), [0, 0, 0, 1, 0]),
        (Sampling(temperature=1e-30), [0, 0, 0, 1, 0]),
        (Sampling(top_k=2), [0, 0, 0, 50, 30]),
        (Sampling(top_k=99), [0, 5, 15, 50, 30]),
        (Sampling(top_p=0.81), [0, 0, 15, 50, 30]),
        (Sampling(top_p=0.01), [0, 0, 0, 1, 0]),
        (Sampling(top_k=2, top_p=0.6), [0, 0, 0, 1, 0]),
    ],
)
def test_sampling_reshapes_the_distribution(sampling, weights):
    np.testing.assert_allclose(sampling.probabilities(LOGITS), np.array(weights) / sum(weights))


@pytest.mark.parametrize(
    "option",
    [{"temperature": -1}, {"temperature": math.nan}, {"top_k": 0}, {"top_p": 0}, {"seed": -1}, {"words": -1}],
)
def test_an_impossible_option_is_named(option):
    with pytest.raises(WikilmError, match=next(iter(option))):
        toy_model().generate("The", **option)


@torch.no_grad()
def test_carrying_the_state_equals_rereading_the_whole_text():
    model, tokens = toy_model(), ["The", "river"]
    for _ in range(12):
        ids = torch.tensor([END_ARTICLE_ID, *model.vocabulary.encode(tokens)])
        features, _ = model.network(ids[:, None], model.network.initial_state(1))
        logits = features[-1, 0] @ model.network.embedding.weight.T + model.network.bias
        tokens.append(model.vocabulary.tokens[1 + logits[1:].argmax()])
    assert model.generate("The river", 12, temperature=0) == model.vocabulary.tokenizer.join(tokens)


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


def predicted(network, ids, weights=None):
    prediction = predict(network, ids)
    return generation.steered(prediction, torch.tensor(weights)) if weights else prediction.log_probabilities


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_generating_from_the_kept_state_equals_rereading_the_whole_text(shape):
    model, tokens = toy_model(**shape), ["The", "river", "flows", "into", "the", "sea", "."] * 6
    prompt, vocabulary = model.vocabulary.tokenizer.join(tokens), model.vocabulary
    for written in range(12):
        weights = [generation.TYPED_WEIGHT] * 43 + [1.0] * written
        logs = predicted(model.network, [END_ARTICLE_ID, *vocabulary.encode(tokens)], weights)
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


def test_generation_does_not_copy_itself_into_a_loop():
    model, prompt, loop = parrot(), "north sea is long north sea", " is long north sea" * 3
    assert [token.alternatives[0][0] for token in model.explain(prompt + loop)[6:-1]] == loop.split()
    assert model.generate(prompt, 12, temperature=0) != prompt + loop


def test_generation_copies_what_was_typed_before_what_it_wrote():
    network, ids = parrot().network, [END_ARTICLE_ID, 3, 4, 5, 3, 6, 7, 3]  # after 3 came 4, and then 6
    assert predicted(network, ids)[-1, [4, 6]].exp().tolist() == pytest.approx([0.5, 0.5])
    steered = predicted(network, ids, [4.0] * 4 + [1.0] * 4)
    assert steered[-1, [4, 6]].exp().tolist() == pytest.approx([0.8, 0.2])


def test_each_repeat_of_a_run_makes_the_next_less_likely_in_generation():
    network, ids = toy_network(7, copy_window=50), [END_ARTICLE_ID, *[3] * 9]
    network.cues.bias.data[-1] = 1000  # the sentinel: it is the softmax that loops
    plain, steered = (
        logs[:, 3] - logs[:, 4] for logs in (predicted(network, ids, w) for w in (None, [1.0] * 10))
    )
    assert (plain - steered).tolist() == pytest.approx([0, 0, 0, 0, 1, 2, 3, 4, 5, 6], abs=1e-4)

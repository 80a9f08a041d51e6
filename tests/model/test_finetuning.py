from dataclasses import replace

import numpy as np
import pytest
import torch

from tests.model.toys import predict, toy_model
from wikilm.errors import WikilmError
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import NETWORKS
from wikilm.model.finetuning import inherit
from wikilm.model.network import build_network
from wikilm.model.scoring import article_losses

TEXT = "The river flows north into the sea, and the river is long."


def parent_with(**parts):
    toy = toy_model()
    network = build_network(replace(toy.network.config, **parts))
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return LanguageModel(network.eval(), toy.vocabulary)


def child_of(parent, new_words=(), **parts):
    """`new_words` are pairs of a word and its count."""
    old, added = parent.vocabulary, dict(new_words)
    vocabulary = replace(old, tokens=[*old.tokens, *added], counts=np.array([*old.counts, *added.values()]))
    network = build_network(replace(parent.network.config, words=len(vocabulary), **parts)).eval()
    inherit(network, vocabulary, parent)
    return LanguageModel(network, vocabulary)


def next_word(model, text):
    return predict(model.network, [2, *model.vocabulary.encode(text.split())]).log_probabilities[-1].exp()


@pytest.mark.parametrize("model", NETWORKS)
def test_a_child_starts_with_its_parents_scores_also_with_a_larger_table_of_pairs(model):
    parent = parent_with(model=model, copy_window=64, pairs=16, topic=10)
    assert child_of(parent, pairs=128).score(TEXT).perplexity == parent.score(TEXT).perplexity


def test_pairs_and_a_topic_that_the_parent_lacks_change_nothing_at_first():
    parent = parent_with()
    assert child_of(parent, pairs=64, topic=10).score(TEXT).perplexity == parent.score(TEXT).perplexity


@pytest.mark.parametrize("model", NETWORKS)
def test_a_copy_head_that_the_parent_lacks_costs_no_token_more_than_two_percent(model):
    parent, ids = parent_with(model=model), np.random.default_rng(0).integers(3, 15, size=1500)
    before, after = (
        next(article_losses(each, [ids])) for each in (parent, child_of(parent, copy_window=2000))
    )
    assert (after - before).max() < 0.02


def test_new_words_share_the_probability_of_the_unknown_word_by_their_counts():
    parent = parent_with()
    child, old = child_of(parent, {"gene": 27, "cell": 16}), len(parent.vocabulary)
    before, after = next_word(parent, "The gene is"), next_word(child, "The gene is")
    assert torch.equal(child.network.embedding.weight[:old], parent.network.embedding.weight)
    torch.testing.assert_close(after[1:old], before[1:])
    torch.testing.assert_close(after[[0, old, old + 1]], before[0] * torch.tensor([5.5, 27.5, 16.5]) / 49.5)


@pytest.mark.parametrize("change", [{"hidden": 8}, {"layers": 1}, {"pairs": 8}, {"copy_window": 0}])
def test_a_network_that_cannot_hold_the_parent_is_refused(change):
    with pytest.raises(WikilmError, match="does not fit"):
        child_of(parent_with(layers=2, pairs=16, copy_window=8), **change)


def test_a_vocabulary_with_other_ids_is_refused():
    parent = parent_with()
    other = replace(parent.vocabulary, tokens=parent.vocabulary.tokens[::-1])
    with pytest.raises(WikilmError, match="not made from the parent"):
        inherit(build_network(parent.network.config), other, parent)

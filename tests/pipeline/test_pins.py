from dataclasses import replace

import pytest

from tests.model.toys import ORIGIN, toy_model
from wikilm.corpus.params import TokenizeParams
from wikilm.errors import WikilmError
from wikilm.inference.language_model import LanguageModel
from wikilm.model.network import build_network
from wikilm.model.store import save_model
from wikilm.ngrams.params import CountParams
from wikilm.pipeline.paths import PARENT
from wikilm.pipeline.pins import PARENT_POINTER, check_pins, contradictions, pinned_parent
from wikilm.training.params import TrainParams

TRAIN = TrainParams(hidden=16, embedding=8, layers=1, copy_window=64, pair_bits=4, topic_span=10)


def blocks(tokenize=None, **train):
    return {
        "count": CountParams(),
        "tokenize": TokenizeParams(**tokenize or {}),
        "train": replace(TRAIN, **train),
    }


@pytest.fixture
def root(tmp_path):
    vocabulary = toy_model().vocabulary
    network = build_network(TRAIN.network(len(vocabulary)))
    save_model(LanguageModel(network, vocabulary), tmp_path / PARENT, ORIGIN)
    return tmp_path


@pytest.mark.parametrize(
    ("given", "needed"),
    [
        (blocks(), {}),
        (blocks({"language": "en"}, layers=None, copy_window=8, pair_bits=18, topic_span=99, lr=1), {}),
        (blocks(hidden=8, embedding=None), {"train.hidden": 16, "train.embedding": 8}),
        (blocks(model="transformer", layers=None), {"train.model": "lstm"}),
        (blocks(layers=2, pair_bits=3), {"train.layers": 1, "train.pair_bits": 4}),
        (blocks(copy_window=0, topic_span=0), {"train.copy_window": 64, "train.topic_span": 10}),
        (blocks({"mode": "whitespace"}), {"tokenize.mode": "words"}),
        (
            blocks({"lowercase": True, "language": "tr"}),
            {"tokenize.lowercase": False, "tokenize.language": "auto"},
        ),
    ],
)
def test_only_the_parents_shape_and_token_rules_bind_the_params(root, given, needed):
    assert contradictions(given, root) == needed


def test_a_contradiction_names_the_key_the_value_and_the_way_out(root):
    with pytest.raises(WikilmError) as refusal:
        check_pins(blocks(hidden=32), root)
    assert str(refusal.value) == (
        "params.yaml: train.hidden is 32, but the pinned model needs 16; "
        "set it so, or run `wikilm start-from --off`"
    )


def test_a_parent_that_was_never_pulled_is_not_taken_for_no_parent(tmp_path):
    assert pinned_parent(tmp_path) is None
    (tmp_path / PARENT_POINTER).parent.mkdir()
    (tmp_path / PARENT_POINTER).touch()
    with pytest.raises(WikilmError, match="dvc pull pinned/parent"):
        pinned_parent(tmp_path)

import json
import shutil
from pathlib import Path

import pytest
import torch

import wikilm
from tests.model.toys import ORIGIN, toy_model
from wikilm.model.origin import read_origin

FILES = ["_manifest.json", "config.json", "model.safetensors", "vocab/vocab.parquet", "vocab/_manifest.json"]


def test_a_saved_model_is_usable_alone(model_folder, tmp_path):
    moved = shutil.move(model_folder, tmp_path / "elsewhere é")
    assert wikilm.load(moved).generate("The", seed=4) == toy_model().generate("The", seed=4)
    assert read_origin(moved) == ORIGIN


@pytest.mark.parametrize(
    ("name", "perplexity"), [("v2/lstm", 70.84431), ("v2/transformer", 144.21076), ("v3/mixture", 50.66747)]
)
def test_each_version_of_a_model_gives_the_perplexity_that_it_gave_when_it_was_stored(name, perplexity):
    """Never remake these samples; add a folder for a new version."""
    model = wikilm.load(Path(__file__).parents[1] / "fixtures" / name)
    score = model.score("The river flows into the sea.\nThe river is long.", article=True)
    assert score.perplexity == pytest.approx(perplexity, rel=1e-4)


def test_a_missing_model_says_how_to_get_one(tmp_path):
    with pytest.raises(wikilm.WikilmError, match=r"no model at .*nowhere.*dvc repro"):
        wikilm.load(tmp_path / "nowhere")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("harm", [lambda data: data[: len(data) // 2], lambda data: b"[]", None])
def test_a_damaged_or_missing_file_is_named(model_folder, name, harm):
    path = model_folder / name
    if harm:
        path.write_bytes(harm(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(wikilm.WikilmError, match=path.name):
        wikilm.load(model_folder)


def test_one_flipped_bit_in_the_weights_is_noticed(model_folder):
    data = bytearray((model_folder / "model.safetensors").read_bytes())
    data[-3] ^= 1
    (model_folder / "model.safetensors").write_bytes(data)
    with pytest.raises(wikilm.WikilmError, match=r"model\.safetensors is damaged"):
        wikilm.load(model_folder)


def test_a_newer_format_asks_for_an_upgrade(model_folder):
    manifest = model_folder / "_manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 4}))
    with pytest.raises(wikilm.WikilmError, match=r"version 4.*upgrade"):
        wikilm.load(model_folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"layers": 10**6}, "layers is 1,000,000, and the limit is 128"),
        ({"copy_window": -1}, "copy_window is -1"),
        ({"hidden": 60_000, "layers": 100}, "do not fit"),  # six terabytes, if it were built
        ({"pairs": 1 << 28}, "do not fit"),
        ({"hidden": 16.5}, "do not fit"),
        ({"model": "os:system"}, "do not fit"),
        ({"end_id": 99}, "do not fit"),
    ],
)
def test_a_config_that_names_another_network_than_the_weights_is_refused(model_folder, change, message):
    config = model_folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(wikilm.WikilmError, match=rf"config\.json.*{message}"):
        wikilm.load(model_folder)


def test_loading_scoring_and_writing_leave_torchs_state_alone(model_folder, monkeypatch):
    def state():
        backends = torch.backends, torch.backends.cudnn.rnn, torch.backends.cuda.matmul
        return [backend.fp32_precision for backend in backends], torch.get_rng_state().tolist()

    monkeypatch.setattr(torch.backends, "fp32_precision", "ieee")
    before, model = state(), wikilm.load(model_folder)
    model.score(model.generate("The river"))
    assert state() == before

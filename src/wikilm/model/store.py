"""The model folder: weights, config and vocabulary, none of which can hold code."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save

from wikilm.corpus.dataset.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.model.device import choose_device
from wikilm.model.language_model import LanguageModel
from wikilm.model.lstm import LSTM
from wikilm.model.network import Network, NetworkConfig
from wikilm.model.origin import FORMAT, VERSION, Origin, read_model_manifest
from wikilm.storage.files import atomic, damaged, digest_file, read_json, write_json, write_manifest

WEIGHTS, CONFIG, VOCABULARY = "model.safetensors", "config.json", "vocab"


def save_model(model: LanguageModel, folder: Path, origin: Origin) -> None:
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.network.state_dict().items()}
    with atomic(folder / WEIGHTS) as temporary:
        temporary.write_bytes(save(weights))
    write_json(folder / CONFIG, asdict(model.network.config))
    model.vocabulary.save(folder / VOCABULARY)
    write_manifest(folder, FORMAT, VERSION, weights=digest_file(folder / WEIGHTS), origin=asdict(origin))


def load_model(folder: Path) -> LanguageModel:
    manifest = read_model_manifest(folder)
    for name in (WEIGHTS, CONFIG):
        if not (folder / name).is_file():
            raise WikilmError(f"{folder / name} is missing; run `dvc repro`, or copy the whole folder again")
    if digest_file(folder / WEIGHTS) != manifest.get("weights"):
        raise damaged(folder / WEIGHTS, "its checksum is not the one that was saved")
    network = _build(read_json(folder / CONFIG), folder)
    vocabulary = Vocabulary.load(folder / VOCABULARY)
    if len(vocabulary) != network.config.words:
        raise damaged(folder / VOCABULARY, f"it has {len(vocabulary)} words, not {network.config.words}")
    return LanguageModel(network.to(choose_device()).eval(), vocabulary)


def _build(config: Any, folder: Path) -> Network:
    try:
        network = LSTM(NetworkConfig(**config))
        network.load_state_dict(load_file(folder / WEIGHTS))
    except (TypeError, ValueError, RuntimeError) as error:
        raise WikilmError(
            f"{folder / CONFIG} and the weights beside it do not fit this code's network; "
            "load the model with the code that trained it, or train again with `dvc repro`"
        ) from error
    return network

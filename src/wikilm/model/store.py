"""The model folder: weights, config and vocabulary, none of which can hold code."""

import operator
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors.torch import load_file, save
from torch.overrides import TorchFunctionMode

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.files import atomic, damaged, digest_file, read_json, write_json, write_manifest
from wikilm.model.catalog import LARGEST, NETWORKS, NetworkConfig
from wikilm.model.device import choose_device
from wikilm.model.mixture import Model
from wikilm.model.network import Network, build_network
from wikilm.model.origin import FORMAT, VERSION, Origin, read_model_manifest

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

WEIGHTS, CONFIG, VOCABULARY = "model.safetensors", "config.json", "vocab"


def save_model(model: Model, folder: Path, origin: Origin) -> None:
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.network.state_dict().items()}
    with atomic(folder / WEIGHTS) as temporary:
        temporary.write_bytes(save(weights))
    write_json(folder / CONFIG, asdict(model.network.config))
    model.vocabulary.save(folder / VOCABULARY)
    checksum = digest_file(folder / WEIGHTS)
    write_manifest(folder, FORMAT, VERSION, weights=checksum, origin=asdict(origin))


def load_model(folder: Path) -> "LanguageModel":
    """The model with its methods for text. Models that are logged in MLflow call this by its name."""
    from wikilm.inference.language_model import LanguageModel

    return LanguageModel(**vars(read_model(folder)))


def read_model(folder: Path) -> Model:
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
    return Model(network.to(choose_device()).eval(), vocabulary)


def _build(stored: Any, folder: Path) -> Network:
    try:
        config = NetworkConfig(**stored)
        for name, largest in LARGEST.items():
            if not 0 <= (size := operator.index(getattr(config, name))) <= largest:
                raise damaged(folder / CONFIG, f"{name} is {size:,}, and the limit is {largest:,}")
        if config.model not in NETWORKS or operator.index(config.end_id) not in range(config.words):
            raise ValueError("no such network")
        return network_with(config, load_file(folder / WEIGHTS))
    except (TypeError, ValueError, RuntimeError) as error:
        raise WikilmError(
            f"{folder / CONFIG} and the weights beside it do not fit this code's network; "
            "load the model with the code that trained it, or train again with `dvc repro`"
        ) from error


def network_with(config: NetworkConfig, weights: Mapping[str, torch.Tensor]) -> Network:
    """It costs about the weights' memory, whatever the config says, and none of torch's random numbers."""
    with torch.random.fork_rng(devices=[]), _Budget(2 * sum(weight.numel() for weight in weights.values())):
        network = build_network(config)
    network.load_state_dict(weights)
    return network.float().eval()


class _Budget(TorchFunctionMode):
    """Refuses to make tensors past a total size. The meta device would too, after a second of imports."""

    def __init__(self, numbers: int) -> None:
        super().__init__()
        self._left = numbers

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function in (torch.empty, torch.zeros, torch.ones, torch.full, torch.rand, torch.randn):
            self._left -= function(*args, **(kwargs or {}) | {"device": "meta"}).numel()
            if self._left < 0:
                raise ValueError("the network is larger than its weights")
        return function(*args, **kwargs or {})

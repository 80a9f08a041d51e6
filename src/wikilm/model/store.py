"""The model folder: weights, config, vocabulary and counts, none of which can hold code."""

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
from wikilm.model.mixture import Gate, Model
from wikilm.model.network import Network, build_network
from wikilm.model.origin import COUNTS, FORMAT, VERSION, Origin, read_model_manifest
from wikilm.ngrams.table import NgramTable

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

WEIGHTS, CONFIG, VOCABULARY = "model.safetensors", "config.json", "vocab"
GATE = "gate."  # begins the names of its weights


def save_model(model: Model, folder: Path, origin: Origin) -> None:
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.network.state_dict().items()}
    if model.gate:
        weights |= {name: tensor.clone() for name, tensor in model.gate.state_dict(prefix=GATE).items()}
    if model.counts:
        model.counts.save(folder / COUNTS)
    with atomic(folder / WEIGHTS) as temporary:
        temporary.write_bytes(save(weights))
    write_json(folder / CONFIG, asdict(model.network.config))
    model.vocabulary.save(folder / VOCABULARY)
    checksum, counts = digest_file(folder / WEIGHTS), model.counts and model.counts.key
    write_manifest(folder, FORMAT, VERSION, weights=checksum, counts=counts, origin=asdict(origin))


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
    network, gate = _build(read_json(folder / CONFIG), folder)
    vocabulary = Vocabulary.load(folder / VOCABULARY)
    if len(vocabulary) != network.config.words:
        raise damaged(folder / VOCABULARY, f"it has {len(vocabulary)} words, not {network.config.words}")
    counts = NgramTable.open(folder / COUNTS) if gate else None
    if gate and not (counts and (counts.key, counts.words) == (manifest.get("counts"), len(vocabulary))):
        raise damaged(folder / COUNTS, "these are not the counts that the model was saved with")
    return Model(network.to(choose_device()).eval(), vocabulary, counts, gate)


def _build(stored: Any, folder: Path) -> tuple[Network, Gate | None]:
    try:
        config = NetworkConfig(**stored)
        for name, largest in LARGEST.items():
            if not 0 <= (size := operator.index(getattr(config, name))) <= largest:
                raise damaged(folder / CONFIG, f"{name} is {size:,}, and the limit is {largest:,}")
        if config.model not in NETWORKS or operator.index(config.end_id) not in range(config.words):
            raise ValueError("no such network")
        weights, gate = load_file(folder / WEIGHTS), None
        if of_gate := [name for name in weights if name.startswith(GATE)]:
            gate = Gate()
            gate.load_state_dict({name.removeprefix(GATE): weights.pop(name) for name in of_gate})
        return network_with(config, weights), gate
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

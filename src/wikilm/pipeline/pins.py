"""A project's pins, a model to go on from and a ready tokenizer, and what they ask of the params."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError
from wikilm.model.catalog import NetworkConfig
from wikilm.pipeline.paths import PARAMS, PARENT, PINNED_TOKENIZER
from wikilm.storage.files import MANIFEST, read_json
from wikilm.training.params import TrainParams

PARENT_POINTER = PARENT.with_suffix(".dvc")  # git keeps this, and DVC the folder that it names

Blocks = Mapping[str, Any]  # as `read_params` gives them


def pinned_parent(root: Path = Path()) -> Path | None:
    if (root / PARENT / MANIFEST).exists():
        return root / PARENT
    if (root / PARENT_POINTER).exists():
        raise WikilmError(
            f"{PARENT} is pinned, but its files are not here; run `dvc pull {PARENT.as_posix()}`, "
            "pin it again with `wikilm start-from MODEL`, or do without it: `wikilm start-from --off`"
        )
    return None


def pinned_tokenizer(root: Path = Path()) -> Path | None:
    return root / PINNED_TOKENIZER if (root / PINNED_TOKENIZER).exists() else None


def check_pins(blocks: Blocks, root: Path = Path()) -> None:
    """Refuse each param that contradicts what is pinned. A parent that is yet to be pulled asks nothing."""
    pins = []
    if (root / PARENT / MANIFEST).exists():
        pins.append(("model", "start-from", parent_needs(root / PARENT, blocks)))
    if pinned_tokenizer(root):
        pins.append(("tokenizer", "tokenizer", tokenizer_needs(blocks)))
    faults = [
        f"{PARAMS}: {key} is {json.dumps(value_of(blocks, key))}, but the pinned {what} needs "
        f"{json.dumps(needed)}; set it so, or run `wikilm {command} --off`"
        for what, command, needs in pins
        for key, needed in needs.items()
    ]
    if faults:
        raise WikilmError("\n".join(faults))


def parent_needs(parent: Path, blocks: Blocks) -> dict[str, Any]:
    """The params that contradict this model, each with the value that does not."""
    from wikilm.corpus.dataset.vocabulary import Vocabulary  # ingest and `wikilm check` seldom need it

    rules = Vocabulary.load(parent / "vocab").tokenizer
    needs: dict[str, Any] = {"tokenize.mode": rules.mode, "tokenize.lowercase": rules.lowercase}
    if blocks["tokenize"].language != rules.language:
        needs["tokenize.language"] = "auto"  # which follows the parent
    needs |= _network_needs(NetworkConfig(**read_json(parent / "config.json")), blocks["train"])
    return _unmet(needs, blocks)


def tokenizer_needs(blocks: Blocks) -> dict[str, Any]:
    return _unmet({"tokenize.mode": "subwords", "tokenize.lowercase": False}, blocks)


def value_of(blocks: Blocks, key: str) -> Any:
    block, name = key.split(".")
    return getattr(blocks[block], name)


def _unmet(needs: Mapping[str, Any], blocks: Blocks) -> dict[str, Any]:
    return {key: value for key, value in needs.items() if value_of(blocks, key) != value}


def _network_needs(parent: NetworkConfig, train: TrainParams) -> dict[str, Any]:
    """The layers must be the parent's. A copy head, pairs and a topic may be added, but not taken away."""
    needs: dict[str, Any] = {}
    for name in ("model", "hidden", "embedding", "layers"):  # where one is null, it follows those before it
        if getattr(replace(train, **needs).network(parent.words), name) != getattr(parent, name):
            needs[name] = getattr(parent, name)
    if not train.copy_window:
        needs["copy_window"] = parent.copy_window
    if not train.topic_span:
        needs["topic_span"] = parent.topic
    if train.pair_rows(parent.words) < parent.pairs:
        needs["pair_bits"] = parent.pairs.bit_length() - 1
    return {f"train.{name}": value for name, value in needs.items()}

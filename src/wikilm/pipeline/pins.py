"""A project's pins, a model to fine-tune and a ready tokenizer, and what they ask of the params."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST, damaged, read_json
from wikilm.model.catalog import NetworkConfig
from wikilm.pipeline.paths import PARAMS, PARENT, PINNED_TOKENIZER
from wikilm.training.params import TrainParams

PARENT_POINTER = PARENT.with_suffix(".dvc")  # git keeps this, and DVC the folder that it names

Blocks = Mapping[str, Any]  # as `read_params` gives them


def pinned_parent(root: Path = Path()) -> Path | None:
    if _has_parent(root):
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
    what, command = ("model", "start-from") if _has_parent(root) else ("tokenizer", "tokenizer")
    errors = [
        f"{PARAMS}: {key} is {json.dumps(value_of(blocks, key))}, but the pinned {what} needs "
        f"{json.dumps(needed)}; set it so, or run `wikilm {command} --off`"
        for key, needed in contradictions(blocks, root).items()
    ]
    if errors:
        raise WikilmError("\n".join(errors))


def contradictions(blocks: Blocks, root: Path) -> dict[str, Any]:
    """The params that contradict the pins, each with the value that does not."""
    needs: dict[str, Any] = {}
    if _has_parent(root):
        needs = _parent_needs(root / PARENT, pinned_tokenizer(root), blocks)
    elif pinned_tokenizer(root):
        needs = {"tokenize.mode": "subwords", "tokenize.lowercase": False}
    return {key: value for key, value in needs.items() if value_of(blocks, key) != value}


def value_of(blocks: Blocks, key: str) -> Any:
    block, name = key.split(".")
    return getattr(blocks[block], name)


def _has_parent(root: Path) -> bool:
    return (root / PARENT / MANIFEST).exists()


def _parent_needs(parent: Path, tokenizer: Path | None, blocks: Blocks) -> dict[str, Any]:
    from wikilm.corpus.words.subwords import Subwords
    from wikilm.corpus.words.vocabulary import Vocabulary  # without a parent, ingest need not wait for it

    rules = Vocabulary.load(parent / "vocab").tokenizer
    if tokenizer and Subwords.read(tokenizer) != rules:
        raise WikilmError(
            "a model is fine-tuned with the tokens that it was trained on, and the tokenizer has others; "
            "keep one pin: run `wikilm tokenizer --off` or `wikilm start-from --off`"
        )
    needs: dict[str, Any] = {"tokenize.mode": rules.mode, "tokenize.lowercase": rules.lowercase}
    if blocks["tokenize"].language != rules.language:
        needs["tokenize.language"] = "auto"  # which follows the parent
    if not blocks["count"].order and (parent / "counts").exists():
        needs["count.order"] = read_json(parent / "counts" / MANIFEST).get("order")
    try:
        network = NetworkConfig(**read_json(parent / "config.json"))
    except TypeError as error:
        raise damaged(parent / "config.json", "it describes no network") from error
    return needs | _network_needs(network, blocks["train"])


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

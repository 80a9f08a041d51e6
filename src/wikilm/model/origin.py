"""What a model folder says about where it came from, readable without torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST, damaged, read_manifest

FORMAT, VERSION = "model", 3
COUNTS = "counts"  # the folder of the n-gram table, in a model that has one


@dataclass(frozen=True)
class Origin:
    """Content keys, which are equal wherever and whenever the same model is trained."""

    key: str  # of the data, code and params together; it finds the MLflow run
    data: str
    code: str
    params: dict[str, Any]  # the `train` block
    parent: str | None = None  # the key of the model that it was fine-tuned from


def read_model_manifest(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise WikilmError(f"there is no model at {folder}; train one with `dvc repro`, or check the path")
    return read_manifest(folder, FORMAT, VERSION)


def read_origin(folder: Path) -> Origin:
    try:
        return Origin(**read_model_manifest(folder)["origin"])
    except (KeyError, TypeError) as error:
        raise damaged(folder / MANIFEST, "it does not say what made the model") from error

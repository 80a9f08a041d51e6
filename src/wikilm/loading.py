"""Open a trained model by any of its names."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST
from wikilm.pipeline.paths import MODEL, STATE, find_project

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel

WORKSPACE = "workspace"


def load(source: str | os.PathLike[str] = WORKSPACE) -> "LanguageModel":
    """Load the project's model, or that of a folder, a DVC experiment, a commit, or MLflow.

    In MLflow, name a run (by its name, its id or `runs:/ID`), `models:/NAME/1` or `models:/NAME@champion`.
    """
    from wikilm.model.store import load_model  # `compare` needs no torch to look a name up

    with model_folder(source) as folder:
        return load_model(folder)


@contextmanager
def model_folder(source: str | os.PathLike[str]) -> Iterator[Path]:
    """The model's folder. One from DVC's cache or from MLflow lasts for the length of the block."""
    name = _workspace() if source == WORKSPACE else source
    if not isinstance(name, str) or is_model_folder(name):
        yield Path(name).expanduser()
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # Windows, if it is mapped
        folder = None
        if find_spec("mlflow"):  # a bare image has none
            with _borrowed_mlflow():
                from wikilm.tracking.downloads import download

                folder = download(name, Path(scratch))
        if not folder and not Path(name).exists():
            raise WikilmError(
                f"there is no model at {name}, and no experiment, commit or MLflow run has that name; "
                "check the path, run `wikilm compare --all` for the names, or train one with `dvc repro`"
            )
        yield folder or Path(name)


def is_model_folder(name: str) -> bool:
    with suppress(OSError, RuntimeError):  # it is no path at all
        return (Path(name).expanduser() / MANIFEST).exists()
    return False


def _workspace() -> str | Path:
    """The project's model folder. While training is under way or stopped there is none, but a run."""
    root = find_project() or Path()
    if not (root / MODEL / MANIFEST).exists() and (unfinished := list((root / STATE).rglob("mlflow-run"))):
        return f"runs:/{max(unfinished, key=lambda file: file.stat().st_mtime).read_text()}"
    return root / MODEL


@contextmanager
def _borrowed_mlflow() -> Iterator[None]:
    """Use MLflow with our settings, and then give the calling program its own back."""
    before, imported = _mlflow_variables(), "mlflow" in sys.modules
    try:
        from wikilm.tracking import apply_settings

        apply_settings()
        yield
    finally:
        for name in _mlflow_variables().keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
        if not imported:  # importing it has set this level from our settings
            logging.getLogger("mlflow").setLevel(before.get("MLFLOW_LOGGING_LEVEL", "INFO").upper())


def _mlflow_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.lstrip("_").startswith("MLFLOW_")}

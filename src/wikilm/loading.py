"""Open a trained model, wherever it is kept."""

import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wikilm.inference.language_model import LanguageModel
from wikilm.model.store import load_model
from wikilm.pipeline.paths import MODEL


def load(source: str | os.PathLike[str] = MODEL) -> LanguageModel:
    """Load a model folder, an MLflow run (`runs:/ID`, or the id) or an MLflow model (`models:/NAME/1`)."""
    with model_folder(source) as folder:
        return load_model(folder)


@contextmanager
def model_folder(source: str | os.PathLike[str]) -> Iterator[Path]:
    """The model's folder. One from MLflow is downloaded for the length of the block."""
    name = os.fspath(source)
    if re.fullmatch("[0-9a-f]{32}", name) and not Path(name).exists():
        name = f"runs:/{name}"
    if not name.startswith(("runs:/", "models:/")):
        yield Path(name).expanduser()
        return
    with tempfile.TemporaryDirectory() as scratch:
        with _borrowed_mlflow():
            from wikilm.tracking.downloads import download

            folder = download(name, Path(scratch))
        yield folder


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

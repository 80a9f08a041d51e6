"""Open a trained model, wherever it is kept."""

import os
import re
from pathlib import Path

from wikilm.model.language_model import LanguageModel
from wikilm.model.store import load_model
from wikilm.pipeline.paths import MODEL


def load(source: str | os.PathLike[str] = MODEL) -> LanguageModel:
    """Load a model folder, an MLflow run (`runs:/ID`, or the id) or an MLflow model (`models:/NAME/1`)."""
    name = os.fspath(source)
    if re.fullmatch("[0-9a-f]{32}", name) and not Path(name).exists():
        name = f"runs:/{name}"
    if not name.startswith(("runs:/", "models:/")):
        return load_model(Path(name).expanduser())

    from wikilm.tracking.packaging import downloaded

    with downloaded(name) as folder:
        return load_model(folder)

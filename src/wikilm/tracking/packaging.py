"""A model folder as an MLflow model, and back."""

import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import mlflow
from mlflow.entities import LoggedModelStatus, Run
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema

from wikilm.errors import WikilmError
from wikilm.model.store import WEIGHTS
from wikilm.tracking.store import Store, connect, explained, writable_copy

NAME = "model"
REQUIREMENTS = ("mlflow", "torch", "numpy", "pyarrow", "regex", "safetensors")
SIGNATURE = ModelSignature(
    inputs=Schema([ColSpec("string", "prompt")]),
    outputs=Schema([ColSpec("string")]),
    params=ParamSchema(
        [
            ParamSpec("words", "long", 50),
            ParamSpec("temperature", "double", 1.0),
            ParamSpec("top_k", "long", 0),  # no limit
            ParamSpec("top_p", "double", 1.0),
            ParamSpec("seed", "long", 0),
            ParamSpec("allow_unknown", "boolean", False),
        ]
    ),
)


def log_model(run_id: str, folder: Path) -> None:
    """Log the folder together with this package's code, so that it is served with nothing else of ours."""
    import pandas as pd  # comes with MLflow

    here = Path(__file__).parent
    with (
        mlflow.start_run(run_id, log_system_metrics=False),
        warnings.catch_warnings(action="ignore"),
        writable_copy(folder) as copy,
    ):
        mlflow.pyfunc.log_model(
            name=NAME,
            python_model=str(here / "served.py"),
            artifacts={NAME: copy},
            code_paths=[str(here.parent)],
            signature=SIGNATURE,
            input_example=pd.DataFrame({"prompt": ["The river"]}),
            # A local version, such as +cpu, names a build that the package index does not have.
            pip_requirements=[f"{name}=={version(name).partition('+')[0]}" for name in REQUIREMENTS],
        )


def has_model(store: Store, run: Run) -> bool:
    models = store.client.search_logged_models([store.experiment], f"source_run_id = '{run.info.run_id}'")
    return any(model.status == LoggedModelStatus.READY for model in models)


@contextmanager
def downloaded(uri: str) -> Iterator[Path]:
    """The model folder inside an MLflow run or model. None of the code logged beside it is run."""
    connect()
    if re.fullmatch("runs:/[^/]+/?", uri):
        uri = f"{uri.rstrip('/')}/{NAME}"
    with tempfile.TemporaryDirectory() as folder:
        with explained(f"cannot fetch {uri}", "look the run or model up in `wikilm ui`"):
            mlflow.artifacts.download_artifacts(uri, dst_path=folder)
        if not (weights := next(Path(folder).rglob(WEIGHTS), None)):
            raise WikilmError(f"{uri} holds no wikilm model; look the run or model up in `wikilm ui`")
        yield weights.parent

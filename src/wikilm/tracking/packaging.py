"""A model folder as an MLflow model, which is served with nothing else of ours."""

import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import mlflow
from mlflow.entities import LoggedModel, LoggedModelStatus, Run
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

from wikilm.formats.files import remove
from wikilm.inference.params import TEMPERATURE, TOP_P
from wikilm.pipeline.paths import COUNTS
from wikilm.tracking.store import Store
from wikilm.tracking.uploads import upload, upload_counts

NAME = "model"
PACKAGE = Path(__file__).parent.parent
REQUIREMENTS = ("mlflow", "torch", "numpy", "numba", "pyarrow", "regex", "rich", "safetensors")
SIGNATURE = ModelSignature(
    inputs=Schema([ColSpec("string", "prompt")]),
    outputs=Schema([ColSpec(AnyType())]),  # a text, or for the other tasks an object or a list
    params=ParamSchema(
        [
            ParamSpec("task", "string", "generate"),
            ParamSpec("words", "long", 50),
            ParamSpec("temperature", "double", TEMPERATURE),
            ParamSpec("top_k", "long", 0),  # no limit
            ParamSpec("top_p", "double", TOP_P),
            ParamSpec("seed", "long", 0),
            ParamSpec("allow_unknown", "boolean", False),
        ]
    ),
)


def log_model(
    store: Store, run: Run | None, folder: Path, pages: Mapping[str, bytes] | None = None
) -> LoggedModel:
    """A model that comes with `pages` of evidence is for the registry, and has its own copy of everything."""
    client, (run_id, params) = store.client, (run.info.run_id, run.data.params) if run else (None, None)
    logged = client.create_logged_model(store.experiment, NAME, run_id, params=params)
    with tempfile.TemporaryDirectory() as scratch:
        package = _package(folder, logged, Path(scratch))
        for name, content in (pages or {}).items():
            (package / name).write_bytes(content)
        upload(store.files(logged.artifact_location), package)
    if (counts := folder / COUNTS.name).exists():
        upload_counts(store, counts, f"{logged.artifact_location}/artifacts/{NAME}", whole=pages is not None)
    return client.finalize_logged_model(logged.model_id, LoggedModelStatus.READY)


def logged_model(client: mlflow.MlflowClient, run: Run) -> LoggedModel | None:
    """The run's model, if it has arrived whole."""
    for output in run.outputs.model_outputs if run.outputs else []:
        with suppress(MlflowException):  # it was deleted
            if (model := client.get_logged_model(output.model_id)).status == LoggedModelStatus.READY:
                return model
    return None


def _package(folder: Path, logged: LoggedModel, scratch: Path) -> Path:
    import pandas as pd  # comes with MLflow

    # DVC's files are read-only, and a plain copy is not.
    model = shutil.copytree(
        folder, scratch / NAME, ignore=shutil.ignore_patterns(COUNTS.name), copy_function=shutil.copyfile
    )
    libraries = [*REQUIREMENTS, *(["tokenizers"] if any(folder.rglob("tokenizer.json")) else [])]
    description = Model(logged.artifact_location, logged.source_run_id, model_id=logged.model_id)
    description.model_uuid = logged.model_id
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(
            scratch / "package",
            mlflow_model=description,
            python_model=str(PACKAGE / "tracking" / "served.py"),
            artifacts={NAME: str(model), "code": str(_zipped_code(scratch / "code.zip"))},
            signature=SIGNATURE,
            input_example=pd.DataFrame({"prompt": ["The river"]}),
            # A local version, such as +cpu, names a build that the package index does not have.
            pip_requirements=[f"{name}=={version(name).partition('+')[0]}" for name in libraries],
        )
    remove(*(scratch / "package").rglob("__pycache__"))
    # MLflow notes where each file came from, which would give the home folder away.
    flavor = description.flavors["python_function"]
    flavor["model_code_path"] = "served.py"
    for artifact in flavor["artifacts"].values():
        artifact["uri"] = artifact["path"]
    description.save(scratch / "package" / "MLmodel")
    return scratch / "package"


def _zipped_code(path: Path) -> Path:
    """One upload in place of two hundred."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, PACKAGE.rglob("*"))):
            if not {"__pycache__", "template"} & set(file.relative_to(PACKAGE).parts):
                archive.write(file, file.relative_to(PACKAGE.parent))
    return path

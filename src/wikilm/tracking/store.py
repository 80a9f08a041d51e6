"""The project's one MLflow store, and the runs in it."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import mlflow
from filelock import FileLock
from mlflow.entities import Metric, Run
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.uri import add_databricks_profile_info_to_artifact_uri

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic
from wikilm.pipeline.paths import home
from wikilm.progress import say
from wikilm.tracking.address import (
    DATABASE,
    SQLITE,
    database,
    is_empty,
    is_server,
    require_answer,
    require_usable,
    tracking_uri,
    wanted_experiment,
    without_password,
)

KEY_TAG = "wikilm.key"
SECONDS = "train_seconds"  # a curve, which goes on across resumes
ARTIFACTS = "mlruns"
LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
    "model_versions": "storage_location",
}


@dataclass(frozen=True)
class Store:
    client: mlflow.MlflowClient
    experiment: str

    def find(self, key: str) -> Run | None:
        """The newest run that trained the model with this content key; a finished one if there is any."""
        runs = self.client.search_runs([self.experiment], f"tags.`{KEY_TAG}` = '{key}'")
        return max(runs, key=lambda run: (run.info.status == "FINISHED", run.info.start_time), default=None)

    def files(self, location: str) -> ArtifactRepository:
        """The artifacts of a run or a logged model."""
        uri = self.client.tracking_uri
        return get_artifact_repository(add_databricks_profile_info_to_artifact_uri(location, uri), uri)

    def log_points(self, run_id: str, points: Iterable[tuple[str, float, int]]) -> None:
        """Log (name, value, step) in one transaction."""
        now = round(time.time() * 1000)
        self.client.log_batch(run_id, [Metric(name, value, now, step) for name, value, step in points])

    def log_figures(self, run: Run, figures: Mapping[str, float]) -> None:
        """Log single values, unless the run has them already."""
        news = ((name, value, 0) for name, value in figures.items() if run.data.metrics.get(name) != value)
        self.log_points(run.info.run_id, news)


def connect() -> Store:
    """The store to log to. Its database and its experiment are made if need be."""
    uri = tracking_uri()
    with explained("cannot open the store"):
        if path := database(uri):
            _create_database(path)
        client = open_client(uri)
        return Store(client, _find_experiment(client, uri) or _create_experiment(client, uri))


def existing_store() -> Store | None:
    """The store to read, if anything was ever logged to it."""
    if is_empty(uri := tracking_uri()):
        return None
    with explained("cannot open the store"):
        client = open_client(uri)
        return Store(client, experiment) if (experiment := _find_experiment(client, uri)) else None


def open_client(uri: str) -> mlflow.MlflowClient:
    require_answer(uri)
    if path := database(uri):
        with suppress(sqlite3.OperationalError):  # a project that we may only read
            _follow_project(path)
    return mlflow.MlflowClient(uri)


@contextmanager
def explained(failure: str, cure: str = "check MLFLOW_TRACKING_URI") -> Iterator[None]:
    """Turn whatever MLflow, its database driver or its HTTP client raises into one line."""
    try:
        yield
    except WikilmError:
        raise
    except Exception as error:
        raise WikilmError(
            without_password(f"MLflow at {tracking_uri()}: {failure} ({_cause(error)}); {cure}")
        ) from error


@contextmanager
def optional(what: str) -> Iterator[None]:
    """A fault in the logging must not cost the result that was being logged."""
    try:
        yield
    except Exception as error:
        say(
            f"warning: MLflow did not get {what} ({without_password(_cause(error))}); "
            "the result is safe, and `wikilm sync` logs it later"
        )


def _cause(error: Exception) -> str:
    line = next(iter(str(error).strip().splitlines()), type(error).__name__)
    return line if len(line) < 200 else f"{line[:200]}..."


def _create_database(path: Path) -> None:
    """Two processes that set up one database collide, so one does it, under another name."""
    if path.exists():
        return
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with FileLock(f"{path}.lock"):
        if not path.exists():
            with atomic(path) as temporary:
                SqlAlchemyStore(SQLITE + temporary.as_posix(), (home() / ARTIFACTS).as_uri()).engine.dispose()


def _follow_project(path: Path) -> None:
    """MLflow stores absolute paths, which go stale when the project is moved or copied."""
    if path != home() / DATABASE:
        return
    here = (home() / ARTIFACTS).as_uri()
    with closing(sqlite3.connect(path, timeout=30)) as db, db:
        for (before,) in db.execute("SELECT artifact_location FROM experiments").fetchall():
            if before != here and before.startswith("file:") and before.endswith(f"/{ARTIFACTS}"):
                for table, column in LOCATIONS.items():
                    db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (before, here))


def _find_experiment(client: mlflow.MlflowClient, uri: str) -> str | None:
    number, name = wanted_experiment(uri)
    try:
        found = client.get_experiment(number) if number else client.get_experiment_by_name(name)
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        found = None
    require_usable((found.experiment_id, found.name, found.lifecycle_stage) if found else None)
    return found.experiment_id if found else None


def _create_experiment(client: mlflow.MlflowClient, uri: str) -> str:
    location = None if is_server(uri) else (home() / ARTIFACTS).as_uri()
    tags = {"mlflow.experimentKind": "custom_model_development"}  # the UI then shows runs, not traces
    try:
        return client.create_experiment(wanted_experiment(uri)[1], location, tags)
    except MlflowException:
        if not (experiment := _find_experiment(client, uri)):  # another job may have been quicker
            raise
        return experiment

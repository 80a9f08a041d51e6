"""The project's MLflow store: where it is, how it is opened, and the runs in it.

Importing MLflow takes two seconds, so this module waits until there is a store to open.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import psutil
import requests
from filelock import FileLock

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic
from wikilm.pipeline.paths import home
from wikilm.progress import say

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Experiment, Run
    from mlflow.store.artifact.artifact_repo import ArtifactRepository

SQLITE, DATABASE, ARTIFACTS = "sqlite:///", "mlflow.db", "mlruns"
KEY_TAG, PROCESS_TAG, COMMIT_TAG = "wikilm.key", "wikilm.process", "mlflow.source.git.commit"
TRAIN_SECONDS = "train_seconds"  # a curve, which continues across resumes
SECONDS_TO_ANSWER = 3


@dataclass(frozen=True)
class Store:
    client: MlflowClient
    experiment: str

    def runs(self, condition: str = "") -> list[Run]:
        """Newest first, and a thousand at most."""
        return self.client.search_runs([self.experiment], condition)

    def find(self, key: str) -> Run | None:
        """The newest run that trained the model with this content key; a finished one if there is any."""
        runs = self.runs(f"tags.`{KEY_TAG}` = '{key}'") if key.isalnum() else []
        return max(runs, key=lambda run: (run.info.status == "FINISHED", run.info.start_time), default=None)

    def named(self, name: str) -> Run | None:
        """A run by its id, `runs:/ID`, or its name."""
        if by_id := re.fullmatch("(?:runs:/)?([0-9a-f]{32})(?:/model)?/?", name):
            return self.client.get_run(by_id[1])
        return next((run for run in self.runs() if run.info.run_name == name), None)

    def files(self, location: str) -> ArtifactRepository:
        """The artifacts of a run or a logged model."""
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
        from mlflow.utils.uri import add_databricks_profile_info_to_artifact_uri

        uri = self.client.tracking_uri
        return get_artifact_repository(add_databricks_profile_info_to_artifact_uri(location, uri), uri)

    def log_points(self, run_id: str, points: Iterable[tuple[str, float, int]]) -> None:
        """Log (name, value, step) in one transaction."""
        from mlflow.entities import Metric

        now = round(time.time() * 1000)
        self.client.log_batch(run_id, [Metric(name, value, now, step) for name, value, step in points])

    def log_metrics(self, run: Run, metrics: Mapping[str, float]) -> None:
        """Log single values, unless the run has them already."""
        new = ((name, value, 0) for name, value in metrics.items() if run.data.metrics.get(name) != value)
        self.log_points(run.info.run_id, new)

    def mark_dead_runs(self) -> None:
        """A process that is killed outright cannot mark its run, so the next one on its machine does."""
        for run in self.runs("attributes.status = 'RUNNING'"):
            if status_of(run) == "KILLED":
                self.client.set_terminated(run.info.run_id, "KILLED")


def process_tag() -> str:
    process = psutil.Process()
    return f"{_machine()} {process.pid} {process.create_time():.0f}"


def _machine() -> str:
    """It tells machines apart, and does not give their names away."""
    return hashlib.sha256(platform.node().encode()).hexdigest()[:12]


def status_of(run: Run) -> str:
    """MLflow's status, or KILLED if the run trained on this machine and its process is gone."""
    machine, _, process_id = run.data.tags.get(PROCESS_TAG, "").partition(" ")
    if run.info.status != "RUNNING" or not process_id or machine != _machine():
        return run.info.status
    pid, started = map(int, process_id.split())
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < 5 and process.status() != psutil.STATUS_ZOMBIE:
            return "RUNNING"
    return "KILLED"


def tracking_uri() -> str:
    uri = os.environ.get("MLFLOW_TRACKING_URI", "").strip() or SQLITE + DATABASE
    if uri.startswith(SQLITE):  # a relative path must not follow an experiment into its temporary copy
        return SQLITE + (home() / uri.removeprefix(SQLITE)).as_posix()
    return uri


def is_databricks(uri: str) -> bool:
    return uri.partition("://")[0] == "databricks"


def is_http(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def without_password(text: str) -> str:
    """Take out what the tracking URI holds of secrets. A library that misreads one may quote a part of it."""
    uri = tracking_uri()
    if uri.startswith(SQLITE):
        return text
    in_query = re.findall(r"(?i)[?&;][\w-]*(?:password|passwd|pwd|secret|token|key)=([^&]*)", uri)
    for secret in in_query:
        uri, text = uri.replace(f"={secret}", "=***"), text.replace(f"={secret}", "=***")
    login = uri.partition("://")[2].rpartition("@")[0]
    text = text.replace(f"://{login}@", "://")
    for secret in (login.split(":", 1)[-1], *in_query):
        for part in re.findall(r"[^/@:?#]{3,}", f"{secret}/{unquote(secret)}"):
            text = re.sub(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", "***", text)
    return text


def without_home(text: str) -> str:
    """A path says who its owner is, and MLflow's readers need not know."""
    folder = os.path.expanduser("~").rstrip("/\\")  # noqa: PTH111, since Path.home() can raise
    return re.sub(rf"^{re.escape(folder)}(?=[/\\]|$)", "~", text) if folder else text


def connect() -> Store:
    """The store to log to. Its database and its experiment are created if need be."""
    with explained("cannot open the store"):
        if path := _database():
            _create_database(path)
        client = existing_client()
        assert client
        return Store(client, _find_experiment(client) or _create_experiment(client))


def existing_store() -> Store | None:
    """The store to read, if anything was logged to it. This raises whatever would stop a run's start."""
    with explained("cannot open the store"):
        if (client := existing_client()) and (experiment := _find_experiment(client)):
            return Store(client, experiment)
    return None


def existing_client() -> MlflowClient | None:
    uri, path = tracking_uri(), _database()
    if path and not path.exists():
        return None
    if is_http(uri) and re.search(r"://.*[/?#].*@", uri):
        raise WikilmError(
            "the password in MLFLOW_TRACKING_URI holds a /, ? or #; "
            "give the login in MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD instead"
        )
    if is_http(uri) and (problem := health_problem(uri)):
        raise WikilmError(
            f"the MLflow server at {without_password(uri)} {problem}; "
            "start it, or unset MLFLOW_TRACKING_URI to log to mlflow.db"
        )
    from mlflow import MlflowClient

    if not path:
        return MlflowClient(uri)
    fix = "if the file is damaged, move it away, and `wikilm sync` rebuilds the run of the model at hand"
    with explained("cannot open the database", fix):
        client = MlflowClient(uri)
    if path == home() / DATABASE and os.access(path, os.W_OK):
        _follow_project(client)
    return client


def health_problem(url: str) -> str | None:
    try:
        reply = requests.get(f"{url.rstrip('/')}/health", timeout=SECONDS_TO_ANSWER, allow_redirects=False)
    except requests.exceptions.SSLError:  # it is there; MLflow has its own settings for certificates
        return None
    except requests.RequestException:
        return "does not answer"
    return f"answers with the error {reply.status_code}" if reply.status_code >= 500 else None


@contextmanager
def explained(failure: str, fix: str = "check MLFLOW_TRACKING_URI") -> Iterator[None]:
    """Turn whatever MLflow, its database driver or its HTTP client raises into one line."""
    try:
        yield
    except WikilmError:
        raise
    except Exception as error:
        uri = without_password(tracking_uri())
        raise WikilmError(f"MLflow at {uri}: {failure} ({_cause(error)}); {fix}") from None


@contextmanager
def optional(what: str) -> Iterator[None]:
    """An error in the logging must not cost the result that was being logged."""
    try:
        yield
    except Exception as error:
        say(
            f"warning: MLflow did not get {what} ({_cause(error)}); "
            "the result is safe, and `wikilm sync` logs it later"
        )


def _cause(error: Exception) -> str:
    line = next(iter(without_password(str(error)).strip().splitlines()), type(error).__name__)
    return line if len(line) < 200 else f"{line[:200]}..."


def _database() -> Path | None:
    uri = tracking_uri()
    return Path(uri.removeprefix(SQLITE)) if uri.startswith(SQLITE) else None


def _create_database(path: Path) -> None:
    """Two processes that set up one database collide, so one does it, under another name."""
    if path.exists():
        return
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with FileLock(f"{path}.lock"):
        if not path.exists():
            with atomic(path) as temporary:
                SqlAlchemyStore(SQLITE + temporary.as_posix(), (home() / ARTIFACTS).as_uri()).engine.dispose()


def _follow_project(client: MlflowClient) -> None:
    """MLflow stores absolute paths, and has no call to change them when the project is moved or copied."""
    from mlflow.entities import ViewType
    from mlflow.store.model_registry.dbmodels.models import SqlModelVersion
    from mlflow.store.tracking.dbmodels.models import SqlExperiment, SqlLoggedModel, SqlRun
    from sqlalchemy import NullPool, create_engine, func, update

    here = (home() / ARTIFACTS).as_uri()
    locations = {experiment.artifact_location for experiment in client.search_experiments(ViewType.ALL)}
    columns: list[Any] = [
        SqlExperiment.artifact_location,
        SqlRun.artifact_uri,
        SqlLoggedModel.artifact_location,
        SqlModelVersion.storage_location,
    ]
    for old in locations - {here}:
        if re.fullmatch(f"file:.*/{ARTIFACTS}", old):
            with create_engine(client.tracking_uri, poolclass=NullPool).begin() as database:
                for column in columns:
                    database.execute(update(column.table).values({column: func.replace(column, old, here)}))


def _experiment_name() -> str:
    name = os.environ.get("MLFLOW_EXPERIMENT_NAME")
    if not is_databricks(tracking_uri()):
        return name or "wikilm"
    if name and not name.startswith("/"):
        raise WikilmError(
            f"MLFLOW_EXPERIMENT_NAME is {name}, but Databricks wants a path; write /Users/YOUR-LOGIN/{name}"
        )
    return name or "/Shared/wikilm"


def _find_experiment(client: MlflowClient) -> str | None:
    found: Experiment | None
    if number := os.environ.get("MLFLOW_EXPERIMENT_ID"):
        with explained(f"cannot find the experiment {number}", "unset MLFLOW_EXPERIMENT_ID"):
            found = client.get_experiment(number)
        if (name := os.environ.get("MLFLOW_EXPERIMENT_NAME")) and name != found.name:
            raise WikilmError(
                f"MLFLOW_EXPERIMENT_ID is that of {found.name}, but MLFLOW_EXPERIMENT_NAME is {name}; "
                "unset one"
            )
    elif not (found := client.get_experiment_by_name(_experiment_name())):
        return None
    if found.lifecycle_stage != "active":
        raise WikilmError(
            f"the MLflow experiment {found.name} was deleted; "
            f"run `mlflow experiments restore -x {found.experiment_id}`, "
            f"or {'unset MLFLOW_EXPERIMENT_ID' if number else 'set MLFLOW_EXPERIMENT_NAME'}"
        )
    return found.experiment_id


def _create_experiment(client: MlflowClient) -> str:
    from mlflow import MlflowException

    uri = tracking_uri()
    location = None if is_http(uri) or is_databricks(uri) else (home() / ARTIFACTS).as_uri()
    tags = {"mlflow.experimentKind": "custom_model_development"}  # the UI then shows runs, not traces
    try:
        return client.create_experiment(_experiment_name(), location, tags)
    except MlflowException:
        if not (experiment := _find_experiment(client)):  # another job may have been quicker
            raise
        return experiment

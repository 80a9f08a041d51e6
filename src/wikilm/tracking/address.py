"""Where the runs are kept, and whether that place is in order. This imports MLflow only to ask a server."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import requests

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import home

SQLITE = "sqlite:///"
DATABASE = "mlflow.db"
SECONDS_TO_ANSWER = 3


def tracking_uri() -> str:
    uri = os.environ.get("MLFLOW_TRACKING_URI", "").strip() or SQLITE + DATABASE
    if uri.startswith(SQLITE):  # a relative path must not follow an experiment into its temporary copy
        return SQLITE + (home() / uri.removeprefix(SQLITE)).as_posix()
    return uri


def database(uri: str) -> Path | None:
    return Path(uri.removeprefix(SQLITE)) if uri.startswith(SQLITE) else None


def is_empty(uri: str) -> bool:
    """Whether this is a database that nobody has made yet."""
    return (path := database(uri)) is not None and not path.exists()


def is_http(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def is_databricks(uri: str) -> bool:
    return uri.partition("://")[0] == "databricks"


def is_server(uri: str) -> bool:
    """Whether the store decides for itself where files are kept."""
    return is_http(uri) or is_databricks(uri)


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def answers(url: str) -> bool:
    return _silence(url) is None


def require_answer(uri: str) -> None:
    if is_http(uri) and (silence := _silence(uri)):
        raise WikilmError(
            f"the MLflow server at {without_password(uri)} {silence}; "
            "start it, or unset MLFLOW_TRACKING_URI to log to mlflow.db"
        )


def _silence(url: str) -> str | None:
    try:
        reply = requests.get(f"{url.rstrip('/')}/health", timeout=SECONDS_TO_ANSWER, allow_redirects=False)
    except requests.exceptions.SSLError:  # it is there; MLflow has its own settings for certificates
        return None
    except requests.RequestException:
        return "does not answer"
    return f"does not answer but with the error {reply.status_code}" if reply.status_code >= 500 else None


def wanted_experiment(uri: str) -> tuple[str | None, str]:
    """The id that the user named, if any, and the name."""
    name = os.environ.get("MLFLOW_EXPERIMENT_NAME") or ("/Shared/wikilm" if is_databricks(uri) else "wikilm")
    if is_databricks(uri) and not name.startswith("/"):
        raise WikilmError(
            f"MLFLOW_EXPERIMENT_NAME is {name}, but Databricks wants a path; write /Users/YOUR-LOGIN/{name}"
        )
    return os.environ.get("MLFLOW_EXPERIMENT_ID") or None, name


def require_usable(found: tuple[str, str, str] | None) -> None:
    """Judge what the store has for the wanted experiment: its id, name and lifecycle stage, or nothing."""
    number, name = (os.environ.get(f"MLFLOW_EXPERIMENT_{key}") for key in ("ID", "NAME"))
    if number and not found:
        raise WikilmError(f"MLFLOW_EXPERIMENT_ID is {number}, and the store has no such experiment; unset it")
    if number and name and found and found[1] != name:
        raise WikilmError(
            f"MLFLOW_EXPERIMENT_ID is that of {found[1]}, but MLFLOW_EXPERIMENT_NAME is {name}; unset one"
        )
    if found and found[2] != "active":
        raise WikilmError(
            f"the MLflow experiment {found[1]} was deleted; run `mlflow experiments restore -x {found[0]}`, "
            f"or {'unset MLFLOW_EXPERIMENT_ID' if number else 'set MLFLOW_EXPERIMENT_NAME'}"
        )


def check_store() -> None:
    """Raise whatever would stop a run from starting, and create nothing."""
    uri = tracking_uri()
    if not (path := database(uri)):
        from wikilm.tracking.store import existing_store

        existing_store()
        return
    number, name = wanted_experiment(uri)
    query = "SELECT experiment_id, name, lifecycle_stage FROM experiments WHERE "
    query += "experiment_id = ?" if number else "name = ?"
    found = None
    if path.exists() and path.stat().st_size:
        try:
            with closing(sqlite3.connect(path, timeout=30)) as db:
                found = db.execute(query, [number or name]).fetchone()
        except sqlite3.Error as error:
            raise WikilmError(
                f"{path} is not a sound MLflow database ({error}); "
                "move it away, and `wikilm sync` rebuilds the run of the model at hand"
            ) from error
    require_usable(found)

"""Where the runs are kept, and whether that place answers. This does not import MLflow, so it is quick."""

import os
import re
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


def is_server(uri: str) -> bool:
    return uri.startswith(("http://", "https://"))


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def answers(url: str) -> bool:
    try:
        requests.get(f"{url.rstrip('/')}/health", timeout=SECONDS_TO_ANSWER, allow_redirects=False)
    except requests.exceptions.SSLError:  # it is there; MLflow has its own settings for certificates
        return True
    except requests.RequestException:
        return False
    return True


def require_answer(uri: str) -> None:
    if is_server(uri) and not answers(uri):
        raise WikilmError(
            f"the MLflow server at {without_password(uri)} does not answer; "
            "start it, or unset MLFLOW_TRACKING_URI to log to mlflow.db"
        )

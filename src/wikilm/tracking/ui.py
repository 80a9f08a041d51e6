"""MLflow's UI on the project's store."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import home
from wikilm.tracking.store import ARTIFACTS, Store, health_problem, tracking_uri

HOST = "127.0.0.1"
TRAINING_MODE = "workflowType=machine_learning"  # the UI starts in its GenAI mode otherwise
COLUMNS = ("valid_perplexity", "valid_bits_per_byte", "valid_tokens", "train_seconds")
CHARTS = ("loss", "valid_perplexity_curve", "valid_perplexity")


def runs_page(store: Store) -> str:
    """The list of runs, showing their results and the params in which they differ."""
    page = f"/#/experiments/{store.experiment}/runs?{TRAINING_MODE}"
    with suppress(MlflowException):  # a team's server may let us read and no more
        runs = [run.data.params for run in store.client.search_runs([store.experiment], max_results=100)]
        differing = [key for key in sorted(set().union(*runs)) if len({run.get(key) for run in runs}) > 1]
        columns = [f"metrics.`{name}`" for name in COLUMNS] + [f"params.`{key}`" for key in differing]
        view = {"selectedColumns": columns, "chartsSearchFilter": f"^({'|'.join(CHARTS)})$"}
        store.client.set_experiment_tag(store.experiment, "mlflow.sharedViewState.wikilm", json.dumps(view))
        page += "&viewStateShareKey=wikilm"
    return page


def run_page(run: Run) -> str:
    return f"/#/experiments/{run.info.experiment_id}/runs/{run.info.run_id}?{TRAINING_MODE}"


def choose_port(wanted: int, insist: bool) -> int:
    """The wanted port if it is free, and otherwise any that is. macOS holds 5000 for AirPlay."""
    with socket.socket() as probe, suppress(OSError):
        if probe.connect_ex((HOST, wanted)) != 0:
            with socket.create_server((HOST, wanted)):
                return wanted
    if insist:
        raise WikilmError(
            f"port {wanted} is in use or not allowed; leave --port out, and a free one is taken"
        )
    with socket.create_server((HOST, 0)) as free:
        return free.getsockname()[1]


def host_options(names: Sequence[str]) -> dict[str, str]:
    """MLflow refuses a browser that calls it by a name which it was not given."""
    hosts = [urlsplit(name if "://" in name else f"//{name}").hostname or "" for name in names]
    for name, host in zip(names, hosts, strict=True):
        if not re.fullmatch(r"[\w*.-]+", host):
            raise WikilmError(f"--host is {name}; give a name such as hub.example.org, or *.example.org")
    named = [f"{host}{port}" for host in hosts for port in ("", ":*")]
    origins = [f"{scheme}://{host}" for host in named for scheme in ("http", "https")]
    local = [HOST, f"{HOST}:*", "localhost", "localhost:*"]
    options = {"--allowed-hosts": ",".join(local + named), "--cors-allowed-origins": ",".join(origins)}
    return options if names else {}


@contextmanager
def serving(port: int, names: Sequence[str] = ()) -> Iterator[tuple[str, subprocess.Popen]]:
    """Start the UI on this machine alone, and give its address once it answers. A proxy may use `names`."""
    options = {
        "--default-artifact-root": (home() / ARTIFACTS).as_uri(),
        "--host": HOST,
        "--port": port,
        "--workers": 1,
        "--uvicorn-opts": "--log-level error",
        **host_options(names),
    }
    settings = {
        "MLFLOW_BACKEND_STORE_URI": tracking_uri(),  # any user can read a command line, and so a password
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "PYTHONWARNINGS": "ignore",
    }
    command = [sys.executable, "-m", "mlflow", "server", "--no-serve-artifacts"]
    server = subprocess.Popen(
        command + [f"{name}={value}" for name, value in options.items()],
        env=os.environ | settings,
        cwd=sys.prefix,  # uvicorn imports from its working directory, which must not be a project
        stdout=subprocess.DEVNULL,
    )
    address = f"http://{HOST}:{port}"
    try:
        while health_problem(address):
            if server.poll() is not None:
                raise WikilmError("MLflow's UI did not start; see its message above")
            time.sleep(0.2)
        yield address, server
    finally:
        _stop(server)


def _stop(server: subprocess.Popen) -> None:
    with suppress(psutil.NoSuchProcess):  # MLflow does not pass a signal on to the processes that it started
        for child in psutil.Process(server.pid).children(recursive=True):
            child.terminate()
    server.terminate()
    server.wait()

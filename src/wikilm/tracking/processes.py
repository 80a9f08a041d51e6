"""A process that is killed outright cannot mark its run, so the next one on its machine does."""

import platform

import psutil
from mlflow.entities import Run

from wikilm.pipeline.stopping import is_running
from wikilm.tracking.store import Store

PROCESS_TAG = "wikilm.process"


def process_tag() -> str:
    process = psutil.Process()
    return f"{platform.node()} {process.pid} {process.create_time():.0f}"


def mark_dead_runs(store: Store) -> None:
    for run in store.client.search_runs([store.experiment], "attributes.status = 'RUNNING'"):
        if status_of(run) == "KILLED":
            store.client.set_terminated(run.info.run_id, "KILLED")


def status_of(run: Run) -> str:
    host, _, process = run.data.tags.get(PROCESS_TAG, "").partition(" ")
    ours = run.info.status == "RUNNING" and process and host == platform.node()
    return "KILLED" if ours and not _is_alive(*map(int, process.split())) else run.info.status


def _is_alive(pid: int, started: int) -> bool:
    try:
        process = psutil.Process(pid)
        return abs(process.create_time() - started) < 5 and is_running(process)
    except psutil.NoSuchProcess:
        return False

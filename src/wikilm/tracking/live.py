"""Logging while a model trains, from a thread of its own, so that training never waits for MLflow."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mlflow.entities import Metric, Run, RunTag
from mlflow.exceptions import MlflowException
from mlflow.system_metrics.system_metrics_monitor import SystemMetricsMonitor

from wikilm.model.device import choose_device
from wikilm.model.origin import Origin
from wikilm.runtime.progress import say
from wikilm.storage.files import write_text
from wikilm.tracking.provenance import Blocks, code_tags, machine_tags, params_as_run
from wikilm.tracking.runs import CURVES, PROCESS_TAG, complete_run, create_run, mark_dead_runs, process_tag
from wikilm.tracking.store import Store, connect, explained, optional
from wikilm.training.job import Event, Logged, Sampled

SECONDS_BETWEEN_SENDS = 5


class Tracker:
    """Holds training's events until the store has taken them."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run_id = store, run.info.run_id
        # A resumed run repeats the steps since its checkpoint.
        self._last_steps = {metric.key: metric.step for metric in run.to_proto().data.metrics}
        self._points: deque[Metric] = deque()
        self._samples: deque[Sampled] = deque()
        self._system = SystemMetricsMonitor(self._run_id, resume_logging=True)
        self._stopping = threading.Event()
        self._sender = threading.Thread(target=self._keep_sending, daemon=True)
        self._sender.start()

    def listen(self, event: Event) -> None:
        if isinstance(event, Sampled):
            self._samples.append(event)
            return
        if not isinstance(event, Logged):
            return
        for key, value in event.metrics.items():
            name = CURVES.get(key, key)
            if event.step > self._last_steps.get(name, -1):
                self._points.append(Metric(name, value, round(time.time() * 1000), event.step))

    def finish(self, checkpoints: Mapping[str, Path]) -> None:
        with optional("the end of the run"):
            self._drain()
            for name, path in checkpoints.items():
                self._store.client.log_artifact(self._run_id, str(path), f"checkpoints/{name}")
            complete_run(self._store, self._run_id)

    def abandon(self, status: str) -> None:
        with suppress(Exception):  # the fault that ended the training is the one to report
            self._drain()
            self._store.client.set_terminated(self._run_id, status)

    def _drain(self) -> None:
        self._stopping.set()
        self._sender.join()
        self._send()

    def _keep_sending(self) -> None:
        warned = False
        while not self._stopping.wait(SECONDS_BETWEEN_SENDS):
            try:
                self._send()
            except Exception:
                if not warned:
                    say("warning: MLflow does not answer; training goes on, and its log is sent later")
                warned = True

    def _send(self) -> None:
        """Each event leaves its queue only once it has arrived."""
        points = list(self._points)
        self._store.client.log_batch(self._run_id, points)
        for _ in points:
            self._points.popleft()
        while self._samples:
            sample = self._samples[0]
            self._store.client.log_text(self._run_id, sample.text, f"samples/step-{sample.step:08d}.txt")
            self._samples.popleft()
        self._system.collect_metrics()
        self._system.publish_metrics(self._system.aggregate_metrics())
        self._system.mlflow_logger.flush()


@contextmanager
def live_run(origin: Origin, params: Blocks, scratch: Path) -> Iterator[Tracker]:
    """Start a run, or go on with the one whose checkpoints lie in `scratch`."""
    store, note = connect(), scratch / "mlflow-run"
    tags = {**machine_tags(choose_device()), PROCESS_TAG: process_tag()}
    with explained("cannot start a run"):
        mark_dead_runs(store)
        if run := _earlier_run(store, note):
            store.client.update_run(run.info.run_id, "RUNNING")
            store.client.log_batch(
                run.info.run_id, tags=[RunTag(*tag) for tag in (tags | code_tags()).items()]
            )
        else:
            run = create_run(
                store, origin, params_as_run(params) if "DVC_STAGE" in os.environ else params, tags
            )
        tracker = Tracker(store, run)
    try:
        write_text(note, run.info.run_id)
        say(f"train: MLflow run {run.info.run_name} ({run.info.run_id})")
        yield tracker
    except BaseException as error:
        tracker.abandon("KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
        raise


def _earlier_run(store: Store, note: Path) -> Run | None:
    with suppress(FileNotFoundError, MlflowException):  # there was none, or it is in another store
        run = store.client.get_run(note.read_text())
        if run.info.lifecycle_stage == "active" and run.info.experiment_id == store.experiment:
            return run
    return None

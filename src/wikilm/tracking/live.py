"""Logging while a model trains, from threads of its own, so that training never waits for MLflow."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mlflow.entities import Metric, Run, RunTag
from mlflow.exceptions import MlflowException
from mlflow.system_metrics.system_metrics_monitor import SystemMetricsMonitor

from wikilm.formats.files import write_text
from wikilm.model.device import choose_device
from wikilm.model.origin import Origin
from wikilm.pipeline.freshness import Blocks
from wikilm.pipeline.paths import VOCAB
from wikilm.progress import say
from wikilm.tracking.outbox import Outbox
from wikilm.tracking.processes import PROCESS_TAG, mark_dead_runs, process_tag
from wikilm.tracking.provenance import code_tags, machine_tags, params_as_run
from wikilm.tracking.runs import CURVES, complete_run, create_run
from wikilm.tracking.store import SECONDS, Store, connect, explained, optional
from wikilm.training.job import Event, Sampled, Saved

SECONDS_BETWEEN_SENDS = 5
SECONDS_TO_LEAVE = 25  # for a stopped run's last checkpoint; a spot machine gets 30 seconds' notice
UPLOADS_SHARE = 0.005  # of one core's time


class Tracker:
    """Holds training's events until the store has taken them. Files go by a thread apart from figures."""

    def __init__(self, store: Store, run: Run, outbox: Outbox) -> None:
        self._store, self._run_id, self._outbox = store, run.info.run_id, outbox
        # A resumed run repeats the steps since its checkpoint.
        self._last_steps = {metric.key: metric.step for metric in run.to_proto().data.metrics}
        self._started = time.monotonic() - run.data.metrics.get(SECONDS, 0)
        self._points: deque[Metric] = deque()
        self._system = SystemMetricsMonitor(
            self._run_id, resume_logging=True, tracking_uri=store.client.tracking_uri
        )
        self._stopping, self._saved, self._warned = threading.Event(), threading.Event(), False
        self._logger, self._uploader = _start(self._keep_logging), _start(self._keep_uploading)

    def listen(self, event: Event) -> None:
        if isinstance(event, Sampled):
            self._outbox.put_sample(event.step, event.text)
        elif isinstance(event, Saved):
            self._outbox.put_checkpoints({"best": event.best, "last": event.last})
            self._saved.set()
        else:
            for key, value in (event.metrics | {SECONDS: time.monotonic() - self._started}).items():
                name = CURVES.get(key, key)
                if event.step > self._last_steps.get(name, -1):
                    self._points.append(Metric(name, value, round(time.time() * 1000), event.step))

    def finish(self, checkpoints: Mapping[str, Path]) -> None:
        """Send the model first. What does not arrive stays in the outbox."""
        self._stop()
        self._outbox.put_checkpoints(checkpoints)
        with optional("the end of the run"):
            self._end_log()
            complete_run(self._store, self._run_id)
            self._uploader.join()
            self._outbox.send_all()

    def abandon(self, status: str) -> None:
        self._stop()
        _start(lambda: self._leave(status)).join(SECONDS_TO_LEAVE)

    def _stop(self) -> None:
        self._stopping.set()
        self._saved.set()

    def _leave(self, status: str) -> None:
        with suppress(Exception):  # the fault that ended the training is the one to report
            self._end_log()
            self._store.client.set_terminated(self._run_id, status)
            self._uploader.join()
            self._outbox.send_all()

    def _end_log(self) -> None:
        self._logger.join()
        self._log()

    def _keep_logging(self) -> None:
        while not self._stopping.wait(SECONDS_BETWEEN_SENDS):
            with self._warning_once():
                self._log()

    def _keep_uploading(self) -> None:
        while self._saved.wait() and not self._stopping.is_set():
            self._saved.clear()
            started, cost = time.monotonic(), None
            with self._warning_once(), suppress(FileNotFoundError):  # a checkpoint gave way to a later one
                cost = self._outbox.send()
            if cost is None:
                self._saved.set()
            rest = max(SECONDS_BETWEEN_SENDS, time.monotonic() - started, (cost or 0) / UPLOADS_SHARE)
            if self._stopping.wait(rest):
                return

    @contextmanager
    def _warning_once(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            if not (self._warned or self._stopping.is_set()):
                say("warning: MLflow does not answer; training goes on, and its log is sent later")
            self._warned = True

    def _log(self) -> None:
        """Each point leaves its queue only once it has arrived."""
        points = list(self._points)
        self._store.client.log_batch(self._run_id, points)
        for _ in points:
            self._points.popleft()
        self._system.collect_metrics()
        self._system.publish_metrics(self._system.aggregate_metrics())
        self._system.mlflow_logger.flush()


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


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
        outbox = Outbox(store, run)
        tracker = Tracker(store, run, outbox)
    try:
        write_text(note, run.info.run_id)
        outbox.put_description(origin, VOCAB)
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

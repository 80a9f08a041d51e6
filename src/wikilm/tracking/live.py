"""Logging while a model trains, from a thread of its own, so that training never waits for MLflow."""

import os
import platform
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import psutil
import torch
from mlflow.entities import Metric, Run, RunTag
from mlflow.exceptions import MlflowException
from mlflow.system_metrics.system_metrics_monitor import SystemMetricsMonitor

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.files import remove, write_text
from wikilm.model.device import choose_device
from wikilm.model.origin import Origin
from wikilm.pipeline.freshness import Blocks
from wikilm.pipeline.paths import VOCAB
from wikilm.progress import say
from wikilm.tracking.downloads import checkpoint_model
from wikilm.tracking.runs import CURVES, complete_run, create_run, git_tags, params_as_run
from wikilm.tracking.store import (
    KEY_TAG,
    PROCESS_TAG,
    TRAIN_SECONDS,
    Store,
    connect,
    explained,
    optional,
    process_tag,
)
from wikilm.tracking.uploads import Outbox
from wikilm.training.checkpoints import best_checkpoint, read_weights
from wikilm.training.job import Event, Saved

SECONDS_BETWEEN_SENDS = 5
SECONDS_TO_LEAVE = 25  # for a stopped run's last checkpoint; a spot machine gets 30 seconds' notice
SAMPLE_WORDS = 40
LIBRARIES = ("wikilm", "torch", "numpy", "pyarrow", "numba", "mlflow", "dvc")


class Tracker:
    """Holds training's events, and tries to send them every few seconds until the store has taken them."""

    def __init__(self, store: Store, run: Run, origin: Origin, scratch: Path) -> None:
        self._store, self._run_id, self._outbox = store, run.info.run_id, Outbox(store, run)
        self._scratch, self._origin, self._vocabulary = scratch, origin, Vocabulary.load(VOCAB)
        self._outbox.put_description(origin, self._vocabulary)
        # A resumed run repeats the steps since its checkpoint.
        self._last_steps = {metric.key: metric.step for metric in run.to_proto().data.metrics}
        self._started = time.monotonic() - run.data.metrics.get(TRAIN_SECONDS, 0)
        self._points: deque[Metric] = deque()
        self._system = SystemMetricsMonitor(
            self._run_id, resume_logging=True, tracking_uri=store.client.tracking_uri
        )
        self._stopping = threading.Event()
        self._sender = threading.Thread(target=self._keep_sending, daemon=True)
        self._sender.start()

    def listen(self, event: Event) -> None:
        if isinstance(event, Saved):
            with suppress(WikilmError):  # a rank may have replaced the checkpoint with a later one
                best = best_checkpoint(self._scratch) or event.best
                self._outbox.put_checkpoints({"best": best, "last": event.last})
                model = checkpoint_model(read_weights(event.last), self._origin, self._vocabulary)
                text = model.generate(words=SAMPLE_WORDS)
                say(f"  sample: {' '.join(text.split())}")
                self._outbox.put_sample(event.step, text)
        else:
            for key, value in (event.metrics | {TRAIN_SECONDS: time.monotonic() - self._started}).items():
                name = CURVES.get(key, key)
                if event.step > self._last_steps.get(name, -1):
                    self._points.append(Metric(name, value, round(time.time() * 1000), event.step))

    def finish(self, checkpoints: Mapping[str, Path]) -> None:
        """Send the model, and then the rest. What does not arrive stays in the outbox."""
        self._stopping.set()
        self._outbox.put_checkpoints(checkpoints)
        with optional("the end of the run"):
            self._sender.join()
            self._send_metrics()
            complete_run(self._store, self._run_id)
            self._outbox.close()

    def abandon(self, status: str) -> None:
        def leave() -> None:
            with suppress(Exception):  # the error that ended the training is the one to report
                self._store.client.set_terminated(self._run_id, status)
                self._sender.join()
                self._send_metrics()
                self._outbox.close()

        self._stopping.set()
        (leaving := threading.Thread(target=leave, daemon=True)).start()
        leaving.join(SECONDS_TO_LEAVE)

    def _keep_sending(self) -> None:
        warned = False
        while not self._stopping.wait(SECONDS_BETWEEN_SENDS):
            try:
                self._send_metrics()
                with suppress(FileNotFoundError):  # a checkpoint gave way to a later one
                    self._outbox.send()
            except Exception:
                if not warned:
                    say("warning: MLflow does not answer; training continues, and its log is sent later")
                warned = True

    def _send_metrics(self) -> None:
        """Each point leaves its queue only once it has arrived."""
        points = list(self._points)
        self._store.client.log_batch(self._run_id, points)
        for _ in points:
            self._points.popleft()
        self._system.collect_metrics()
        self._system.publish_metrics(self._system.aggregate_metrics())
        self._system.mlflow_logger.flush()


@contextmanager
def live_run(origin: Origin, params: Blocks, scratch: Path) -> Iterator[Tracker]:
    """Start a run, or resume the one whose checkpoints lie in `scratch`."""
    store, id_file, tags = connect(), scratch / "mlflow-run", _machine_tags()
    with explained("cannot start a run"):
        store.mark_dead_runs()
        if run := _earlier_run(store, id_file, origin):
            store.client.update_run(run.info.run_id, "RUNNING")
            store.client.log_batch(
                run.info.run_id, tags=[RunTag(*tag) for tag in (tags | git_tags()).items()]
            )
        else:
            params = params_as_run(params) if "DVC_STAGE" in os.environ else params
            run = create_run(store, origin, params, tags)
        tracker = Tracker(store, run, origin, scratch)
    try:
        write_text(id_file, run.info.run_id)
        say(f"train: MLflow run {run.info.run_name} ({run.info.run_id})")
        yield tracker
    except BaseException as error:
        tracker.abandon("KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
        raise
    remove(id_file)


def _earlier_run(store: Store, id_file: Path, origin: Origin) -> Run | None:
    with suppress(FileNotFoundError, MlflowException):  # there was none, or it is in another store
        run = store.client.get_run(id_file.read_text())
        found = run.info.lifecycle_stage, run.info.experiment_id, run.data.tags.get(KEY_TAG)
        if found == ("active", store.experiment, origin.key):
            return run
    return None


def _machine_tags() -> dict[str, str]:
    device = choose_device()
    return {
        PROCESS_TAG: process_tag(),
        "version.python": platform.python_version(),
        **{f"version.{library}": version(library) for library in LIBRARIES},
        "hardware.system": platform.platform(),
        "hardware.cpu": _processor(),
        "hardware.threads": str(torch.get_num_threads()),
        "hardware.processes": os.environ.get("WIKILM_PROCESSES", "1"),
        "hardware.memory_gb": f"{psutil.virtual_memory().total / 2**30:.0f}",
        "hardware.device": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
    }


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()

"""What every stage script runs inside: checked params, resumable state, and a watch on its inputs.

DVC hashes a stage's inputs after it ends, and would take an edit made meanwhile for what was used.
"""

import _thread
import gc
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import psutil
import yaml

from wikilm.errors import WikilmError, exit_on_error
from wikilm.formats.files import remove, replace, write_json
from wikilm.parallel.imports import spare_arrow_pandas
from wikilm.pipeline.fingerprint import Fingerprint, content_key, stamps
from wikilm.pipeline.paths import PARAMS, PIPELINE, STATE, home, metrics_of, project
from wikilm.pipeline.stopping import SECONDS_BETWEEN_LOOKS, stopping_with
from wikilm.progress import say

T = TypeVar("T")

CODE = ("src/", "stages/")


class Stage:
    """One run of a stage of dvc.yaml. `code` is its code's fingerprint, from before that was imported."""

    def __init__(self, name: str, code: Fingerprint | None = None) -> None:
        self.name = name
        self._params_file = PARAMS.read_bytes()
        self.all_params = _checked_params()

        entry = _entry(name)
        self._blocks = {block: self.all_params[block] for block in entry.get("params", [])}
        self._outputs = [
            Path(out if isinstance(out, str) else next(iter(out)))
            for kind in ("outs", "metrics", "plots")
            for out in entry.get(kind, [])
        ]
        source = self.all_params["ingest"]["source"]
        data = (dep.replace("${ingest.source}", source) for dep in entry["deps"] if not dep.startswith(CODE))
        self._code, self._data = code or code_of(name), Fingerprint(map(Path, data), name)
        self.code_key, self.data_key = self._code.key, self._data.key
        self.key = content_key([self._blocks, self.data_key, self.code_key])

        self._scratch = home() / STATE / f"{name}-{self.key}"
        self._lock: ExitStack | None = None
        self._sound: Mapping[str, object] = {}  # the scratch files from before the last look at the data
        self._changed_file: str | None = None

    def params(self, kind: Callable[..., T]) -> T:
        """The block that this dataclass is named for, which dvc.yaml must list for this stage."""
        block = kind.__name__.removesuffix("Params").lower()
        if block not in self._blocks:
            raise WikilmError(
                f"{PIPELINE}: {self.name} reads the block {block}; add it to the stage's params"
            )
        return kind(**self._blocks[block])

    def scratch(self) -> Path:
        """A folder that outlives a kill, and is handed only to a run with the same data, params and code."""
        if not self._lock:
            from filelock import FileLock, Timeout

            self._scratch.parent.mkdir(exist_ok=True)
            lock, held = FileLock(self._scratch.with_suffix(".lock")), ExitStack()
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"{self.name}: waiting for another process that is doing the same work")
                held.enter_context(lock.acquire())
            self._scratch.mkdir(exist_ok=True)
            self._sound, self._lock = self._work(), held
        return self._scratch

    def write_metrics(self, metrics: Mapping[str, Any]) -> None:
        write_json(metrics_of(self.name), metrics)

    def run(self, main: Callable[["Stage"], None]) -> None:
        remove(*self._outputs)  # they may be links into DVC's cache, which must not be written through
        try:
            with self._watching_data():
                main(self)
            self._check_code_and_params()
            if self._lock:
                with suppress(PermissionError):  # Windows keeps a mapped file, which must not cost the result
                    remove(self._scratch)
        except BaseException:
            with suppress(OSError):
                remove(*self._outputs)
            raise
        finally:
            if self._lock:
                self._lock.close()

    @contextmanager
    def _watching_data(self) -> Iterator[None]:
        """Stop at once when the data changes, before new checkpoints have replaced the sound ones."""
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(done,), daemon=True)
        watcher.start()
        try:
            try:
                yield
            finally:
                done.set()
                watcher.join()
        finally:
            if self._changed_file or self._look():
                if self._lock:
                    self._set_aside_unsound_work()
                if not PIPELINE.exists():  # DVC deletes a killed experiment's copy while its stage stops
                    raise KeyboardInterrupt
                raise self._changed(self._changed_file)

    def _watch(self, done: threading.Event) -> None:
        pause = SECONDS_BETWEEN_LOOKS
        while not done.wait(pause):
            started = time.thread_time()
            if self._look() and not done.is_set():
                return _thread.interrupt_main(signal.SIGTERM)
            pause = SECONDS_BETWEEN_LOOKS + min(200 * (time.thread_time() - started), 60)  # 0.5% of a core
        return None

    def _look(self) -> str | None:
        work = self._work() if self._lock else None
        self._changed_file = self._data.changed()
        if work is not None and not self._changed_file:
            self._sound = work
        return self._changed_file

    def _work(self) -> Mapping[str, object]:
        return stamps(self._scratch.rglob("*"))

    def _set_aside_unsound_work(self) -> None:
        """What was written since the last good look may come from changed data, so no run may resume it."""
        for file, stamp in self._work().items():
            if self._sound.get(file) != stamp:
                aside = self._scratch.with_suffix(".unsound") / Path(file).relative_to(self._scratch)
                aside.parent.mkdir(parents=True, exist_ok=True)
                replace(Path(file), aside)

    def _check_code_and_params(self) -> None:
        if changed := self._code.changed():
            raise self._changed(changed)
        if PARAMS.read_bytes() != self._params_file:
            now = _checked_params()
            for block, values in self._blocks.items():
                if now[block] != values:
                    raise self._changed(f"the block {block} of {PARAMS}")

    def _changed(self, what: str | None) -> WikilmError:
        return WikilmError(
            f"{what} changed while {self.name} ran, so no result was kept; run `dvc repro` again"
        )


def code_of(name: str) -> Fingerprint:
    return Fingerprint(Path(dep) for dep in _entry(name)["deps"] if dep.startswith(CODE))


def run_stage(
    name: str, main: Callable[[Stage], None], code: Fingerprint | None, dvc: psutil.Process | None
) -> None:
    with exit_on_error(), stopping_with(dvc):
        if project() != Path.cwd():
            raise WikilmError(f"stages run in the project's root; cd to {project()}")
        stage = Stage(name, code)
        spare_arrow_pandas()
        gc.freeze()  # what the imports made lives to the end, so the collector need never walk it
        gc.set_threshold(20_000)  # and seldom what MLflow imports later
        gc.enable()
        stage.run(main)
        gc.freeze()  # nor the rest, at the exit


def _entry(name: str) -> dict[str, Any]:
    return yaml.load(PIPELINE.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["stages"][name]


def _checked_params() -> dict[str, dict[str, Any]]:
    from wikilm.pipeline.params import read_params  # it imports params.py files, which `code_of` must precede
    from wikilm.pipeline.pins import check_pins

    check_pins(blocks := read_params(PARAMS))
    return {name: asdict(block) for name, block in blocks.items()}

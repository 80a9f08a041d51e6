"""What every stage script runs inside: checked params, resumable state, and a watch on its inputs."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import psutil
import yaml
from filelock import FileLock, Timeout

from wikilm.errors import WikilmError, exit_on_error
from wikilm.pipeline.fingerprint import content_key, digests, stamps
from wikilm.pipeline.paths import PARAMS, PIPELINE, STATE, home, metrics_of, project
from wikilm.pipeline.stopping import stopping_with
from wikilm.runtime.progress import say
from wikilm.storage.files import write_json

T = TypeVar("T")

CODE = (Path("src"), Path("stages"))


class Stage:
    """One run of a stage of dvc.yaml. `code` holds the digests of all code, from before it was imported."""

    def __init__(self, name: str, code: Mapping[str, str]) -> None:
        self.name = name
        self._params_file = PARAMS.read_bytes()
        self.all_params = _checked_params()

        entry = yaml.safe_load(PIPELINE.read_bytes())["stages"][name]
        self._blocks = {block: self.all_params[block] for block in entry.get("params", [])}
        deps = [Path(dep) for dep in entry["deps"]]
        self._code_paths = [dep for dep in deps if Path(dep.parts[0]) in CODE]
        self._data_paths = [
            Path(self.all_params["ingest"]["source"]) if str(dep) == "${ingest.source}" else dep
            for dep in deps
            if dep not in self._code_paths
        ]
        self._outputs = [
            Path(out if isinstance(out, str) else next(iter(out)))
            for kind in ("outs", "metrics", "plots")
            for out in entry.get(kind, [])
        ]
        self._code = {
            file: digest
            for file, digest in code.items()
            if any(Path(file).is_relative_to(path) for path in self._code_paths)
        }
        self._data_stamps = stamps(self._data_paths)
        self._in_a_copy = not home().samefile(".")
        self._scratch: Path | None = None
        self._locks = ExitStack()

    def params(self, kind: Callable[..., T]) -> T:
        """The block that this dataclass is named for, which dvc.yaml must list for this stage."""
        block = kind.__name__.removesuffix("Params").lower()
        if block not in self._blocks:
            raise WikilmError(
                f"{PIPELINE}: {self.name} reads the block {block}; add it to the stage's params"
            )
        return kind(**self._blocks[block])

    @property
    def code_key(self) -> str:
        return content_key(self._code)

    @cached_property
    def data_key(self) -> str:
        return content_key(digests(self._data_paths))

    @property
    def key(self) -> str:
        return content_key([self._blocks, self.data_key, self.code_key])

    def scratch(self) -> Path:
        """A folder that outlives a kill, and is handed only to a run with the same data, params and code."""
        if self._scratch is None:
            folder = home() / STATE / f"{self.name}-{self.key}"
            folder.parent.mkdir(exist_ok=True)
            lock = FileLock(folder.with_suffix(".lock"))
            try:
                self._locks.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"{self.name}: waiting for another process that is doing the same work")
                self._locks.enter_context(lock.acquire())
            folder.mkdir(exist_ok=True)
            self._scratch = folder
        return self._scratch

    def write_metrics(self, metrics: Mapping[str, Any]) -> None:
        write_json(metrics_of(self.name), metrics)

    def run(self, main: Callable[["Stage"], None]) -> None:
        _remove(*self._outputs)  # they may be links into DVC's cache, which must not be written through
        with self._locks:
            try:
                try:
                    main(self)
                except KeyboardInterrupt:
                    self._forget_the_copy()
                    raise
                finally:
                    self._check_data()
                self._check_code_and_params()
            except BaseException:
                with suppress(OSError):
                    _remove(*self._outputs)
                raise
            _remove(self._scratch)

    # DVC hashes a stage's inputs after it ends, and would take an edit made meanwhile for what was used.

    def _check_data(self) -> None:
        if changed := _first_difference(self._data_stamps, stamps(self._data_paths)):
            _remove(self._scratch)
            raise self._changed(changed)

    def _forget_the_copy(self) -> None:
        """DVC deletes a killed experiment's copy while its stage stops. That must not cost the progress."""
        if self._in_a_copy:
            self._data_paths = [path for path in self._data_paths if path.is_absolute()]
            self._data_stamps = {
                file: old for file, old in self._data_stamps.items() if Path(file).is_absolute()
            }

    def _check_code_and_params(self) -> None:
        if changed := _first_difference(self._code, digests(self._code_paths)):
            raise self._changed(changed)
        if PARAMS.read_bytes() != self._params_file:
            now = {block: values for block, values in _checked_params().items() if block in self._blocks}
            if block := _first_difference(self._blocks, now):
                raise self._changed(f"the block {block} of {PARAMS}")

    def _changed(self, what: str) -> WikilmError:
        return WikilmError(
            f"{what} changed while {self.name} ran, so no result was kept; run `dvc repro` again"
        )


def run_stage(
    name: str, main: Callable[[Stage], None], code: Mapping[str, str], dvc: psutil.Process | None
) -> None:
    with exit_on_error(), stopping_with(dvc):
        if project() != Path.cwd():
            raise WikilmError(f"stages run in the project's root; cd to {project()}")
        Stage(name, code).run(main)


def _checked_params() -> dict[str, dict[str, Any]]:
    check = subprocess.run([sys.executable, "-m", "wikilm.pipeline.config"], capture_output=True)
    sys.stderr.buffer.write(check.stderr)  # only now: stopped midway, it would print a traceback
    if check.returncode:
        sys.exit(check.returncode)  # it has said what is wrong
    return json.loads(check.stdout)


def _first_difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> str | None:
    return next((name for name in {**before, **after} if before.get(name) != after.get(name)), None)


def _remove(*paths: Path | None) -> None:
    for path in filter(None, paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

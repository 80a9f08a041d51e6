"""What every stage script runs inside: checked params and code, and a folder for unfinished work.

DVC hashes a stage's inputs after it ends, and would take an edit made meanwhile for what was used.
So a stage compares its inputs at its start and at its end, and keeps no result if they differ.
"""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import psutil

from wikilm.errors import WikilmError, exit_on_error
from wikilm.formats.files import remove, write_json
from wikilm.pipeline.fingerprint import Fingerprint, content_key
from wikilm.pipeline.lock import (
    SCRIPTS,
    installed_code,
    is_clone,
    outputs_of,
    read_stages,
    require_locked_code,
)
from wikilm.pipeline.paths import CODE_LOCK, PARAMS, PIPELINE, STATE, home, metrics_of, project
from wikilm.pipeline.source import require_apart_from_outputs, require_whole_in_copy
from wikilm.pipeline.stopping import find_dvc, stopping_with
from wikilm.progress import say

T = TypeVar("T")

CODE = ("src/", SCRIPTS)  # how a dependency begins that is code, and not data
SOURCE = "${ingest.source}"


class Code:
    """A stage's code as it is now: the files that dvc.yaml lists and, outside a clone, the installed ones."""

    def __init__(self, stage: str) -> None:
        if project() != Path.cwd():
            raise WikilmError(f"stages run in the project's root; cd to {project()}")
        self.stage = stage
        self._listed = Fingerprint(Path(dep) for dep in _entry(stage).get("deps", []) if dep.startswith(CODE))
        self._installed, locked = Fingerprint([]), None
        if not is_clone(Path()):
            self._installed = Fingerprint([CODE_LOCK, *installed_code().get(stage, {}).values()])
            locked = require_locked_code(Path()).stages.get(stage)
        self.key = content_key([self._listed.key, locked])

    def changed(self) -> list[str]:
        return self._listed.changed() + self._installed.changed()


class Stage:
    """One run of a stage of dvc.yaml."""

    def __init__(self, name: str, code: Code | None = None) -> None:
        self.name = name
        self._code = code if code and code.stage == name else Code(name)
        self._params_file = PARAMS.read_bytes()
        self.all_params = _checked_params()

        entry = _entry(name)
        listed = entry.get("params", [])
        self._blocks = {block: values for block, values in self.all_params.items() if block in listed}
        self._outputs = outputs_of(entry)
        source = self.all_params["ingest"]["source"]
        data = [dep for dep in entry.get("deps", []) if not dep.startswith(CODE)]
        require_apart_from_outputs(Path(), source)
        if SOURCE in data:
            require_whole_in_copy(source)
        self._data = Fingerprint((Path(dep.replace(SOURCE, source)) for dep in data), name)
        self.code_key, self.data_key = self._code.key, self._data.key
        self.key = content_key([self._blocks, self.data_key, self.code_key])

        self._scratch: Path | None = None
        self._held = ExitStack()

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
        if not self._scratch:
            from filelock import FileLock, Timeout

            folder = home() / STATE / f"{self.name}-{self.key}"
            folder.parent.mkdir(exist_ok=True)
            lock = FileLock(folder.with_suffix(".lock"))
            try:
                self._held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"{self.name}: waiting for another process that is doing the same work")
                self._held.enter_context(lock.acquire())
            folder.mkdir(exist_ok=True)
            self._scratch = folder
        return self._scratch

    def write_metrics(self, metrics: Mapping[str, Any]) -> None:
        write_json(metrics_of(self.name), metrics)

    def run(self, main: Callable[["Stage"], None]) -> None:
        remove(*self._outputs)  # they may be links into DVC's cache, which must not be written through
        with self._held:
            try:
                try:
                    main(self)
                finally:  # changed data is also the likely cause of an error
                    self._check_data()
                self._check_code_and_params()
            except BaseException:
                with suppress(OSError):
                    remove(*self._outputs)
                raise
            self._drop_scratch()

    def _check_data(self) -> None:
        if not (changed := self._data.changed()):
            return
        if not PIPELINE.exists():  # DVC deletes a killed experiment's copy while its stage stops
            raise KeyboardInterrupt
        if any(Path(file).exists() for file in changed):  # then the unfinished work may come from other data
            self._drop_scratch()
        raise self._changed(changed[0])

    def _check_code_and_params(self) -> None:
        if changed := self._code.changed():
            raise self._changed(changed[0])
        if PARAMS.read_bytes() != self._params_file:
            now = _checked_params()
            for block, values in self._blocks.items():
                if now[block] != values:
                    raise self._changed(f"the block {block} of {PARAMS}")

    def _drop_scratch(self) -> None:
        if self._scratch:
            with suppress(PermissionError):  # Windows keeps a mapped file, which must not cost the result
                remove(self._scratch)

    def _changed(self, what: str) -> WikilmError:
        return WikilmError(
            f"{what} changed while {self.name} ran, so no result was kept; run `dvc repro` again"
        )


def prepare_stage() -> Callable[[str, Callable[[Stage], None]], None]:
    """Give the function that runs a stage. Every project's stages/__init__.py calls this, so it must stay.

    The code is checked now, before the script imports it: in another version those imports may fail.
    """
    code = None
    if sys.argv[0] == "-m" and sys.orig_argv[-1].startswith("stages."):
        with exit_on_error():
            code = Code(sys.orig_argv[-1].removeprefix("stages."))
        if "DVC_STAGE" in os.environ:
            _announce(code.stage)
    return partial(_run_stage, code=code, dvc=find_dvc())


def _announce(name: str) -> None:
    """Say what starts, before the seconds that the imports take."""
    stages = read_stages(Path())
    say(f"[{list(stages).index(name) + 1}/{len(stages)}] {stages[name].get('desc', name)}")


def _run_stage(
    name: str, main: Callable[[Stage], None], code: Code | None, dvc: psutil.Process | None
) -> None:
    with exit_on_error(), stopping_with(dvc):
        Stage(name, code).run(main)


def _entry(name: str) -> dict[str, Any]:
    if name not in (stages := read_stages(Path())):
        raise WikilmError(f"{PIPELINE} has no stage {name}; add it there, with its deps and outs")
    return stages[name]


def _checked_params() -> dict[str, dict[str, Any]]:
    from wikilm.pipeline.params import read_params  # it imports params.py files, which `Code` must precede
    from wikilm.pipeline.pins import check_pins

    check_pins(blocks := read_params(PARAMS))
    return {name: asdict(block) for name, block in blocks.items()}

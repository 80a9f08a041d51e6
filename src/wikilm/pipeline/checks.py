"""`wikilm check`: the mistakes that newcomers make, found before DVC reports them in its own words."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError, describe
from wikilm.parallel.workers import worker_count
from wikilm.pipeline.environment import check_python
from wikilm.pipeline.experiments import obstacles
from wikilm.pipeline.git import require_git
from wikilm.pipeline.leftovers import check_leftovers
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import PARAMS, PIPELINE
from wikilm.pipeline.pins import check_pins, pinned_parent
from wikilm.tracking.store import existing_store
from wikilm.training.sizes import check_memory

FEW_WORDS = 100  # the vocabulary is not known yet, and a model that would fit must not be refused


@dataclass
class Findings:
    errors: list[str] = field(default_factory=list)  # these would stop `dvc repro`
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except (WikilmError, OSError) as error:
            lines = (describe(error) if isinstance(error, OSError) else str(error)).splitlines()
            self.errors += [line for line in lines if line not in self.errors]


def find_mistakes(root: Path, mend: bool = False) -> Findings:
    found, params = Findings(), {}
    with found.noting():
        params = read_params(root / PARAMS)
        _source(root, params["ingest"].source)
    with found.noting():
        check_python(root)
    with found.noting():
        _writable(root)
        require_git(root)
        found.warnings += obstacles(root, params)
        check_leftovers(root, mend)
        if params:
            _pipeline(root)
    with found.noting():
        worker_count()
    with found.noting():
        existing_store()
    if params:
        with found.noting():
            pinned_parent(root)
            check_pins(params, root)
        with found.noting():
            _hardware(params)
    if Path.cwd() != root:
        found.warnings.append(f'`dvc repro` and `make` work in the project\'s root; run `cd "{root}"` first')
    found.errors = [line.replace(str(root / PARAMS), str(PARAMS)) for line in found.errors]
    return found


def _source(root: Path, source: str) -> None:
    if (root / source).exists():
        return
    if (root / f"{source}.dvc").exists():
        cure = "run `dvc pull`, or fetch it again"
    elif source.startswith("~"):
        cure = "DVC does not expand ~, so write the whole path"
    else:
        cure = "give its path from the project's root, or run `wikilm fetch simplewiki`"
    raise WikilmError(f"{PARAMS}: ingest.source is {source}, which does not exist; {cure}")


def _writable(root: Path) -> None:
    if not os.access(root, os.W_OK):
        raise WikilmError(f"{root} is read-only; copy the project to a folder that you can write to")


def _pipeline(root: Path) -> None:
    """Have DVC read its settings and the stages, as `dvc repro` does first."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo(str(root)) as repo:
            repo.index.check_graph()
    except DvcException as error:
        raise WikilmError(
            f"DVC cannot read the pipeline ({' '.join(str(error).split())}); "
            f"mend that, or undo your change to {PIPELINE}, {PARAMS} or .dvc/config with `git restore`"
        ) from error


def _hardware(params: Mapping[str, Any]) -> None:
    asked, memory = os.environ.get("WIKILM_DEVICE"), None
    if asked != "cpu" and (asked or shutil.which("nvidia-smi")):  # else spare the wait for torch
        from wikilm.model.device import choose_device
        from wikilm.training.hardware import gpu_bytes

        memory = gpu_bytes(choose_device())
    if not os.environ.get("WIKILM_LAUNCHER"):  # which trains on other machines
        check_memory(params["train"], FEW_WORDS, memory)

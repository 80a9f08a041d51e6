"""Pointing a project at its data."""

import subprocess
import sys
from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.pipeline.params import set_params
from wikilm.pipeline.paths import PARAMS


def use_source(root: Path, path: Path) -> str:
    """Set `ingest.source`: relative inside the project, so that it holds in a clone, and absolute outside."""
    if not path.exists():
        raise WikilmError(
            f"the source {path} does not exist; check the path, or run `wikilm fetch simplewiki`"
        )
    path, root = path.resolve(), root.resolve()
    if root.is_relative_to(path):
        raise WikilmError(f"{path} holds the project itself; give a folder that holds only the corpus")
    source = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    if source != source.encode(errors="replace").decode():
        raise WikilmError(f"the name of {path} is not UTF-8, so {PARAMS} cannot hold it; rename it")
    set_params(root / PARAMS, {"ingest.source": source})
    return source


def track(root: Path, folder: Path) -> None:
    """Put a folder under DVC, which lets queued experiments and `dvc push` see it."""
    name = folder.relative_to(root).as_posix()
    if subprocess.run(
        [sys.executable, "-m", "dvc", "add", name], cwd=root, stdout=subprocess.DEVNULL
    ).returncode:
        raise WikilmError(f"{name} is whole, but `dvc add` failed; mend what it says above and fetch again")

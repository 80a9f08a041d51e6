"""Sending files to a store that may be slow to take each one."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool  # unlike an executor's, its threads do not hold up Ctrl-C
from pathlib import Path

from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

from wikilm.formats.files import make_writable

SIDE_BY_SIDE = 32
# A server that passes a file on to S3 is silent until it has done so.
SECONDS_OF_SILENCE = 120
SLOWEST_BYTES_A_SECOND = 500_000
TIMEOUT = "MLFLOW_HTTP_REQUEST_TIMEOUT"  # MLflow has no other way to set one

_timeouts: list[int] = []  # the usual one, then that of each transfer under way
_lock = threading.Lock()


@contextmanager
def patience(size: int) -> Iterator[None]:
    """Let MLflow wait as long as a transfer of this many bytes calls for."""
    with _lock:
        if not _timeouts:
            _timeouts.append(int(os.environ.get(TIMEOUT, SECONDS_OF_SILENCE)))
        _timeouts.append(seconds := SECONDS_OF_SILENCE + size // SLOWEST_BYTES_A_SECOND)
        os.environ[TIMEOUT] = str(max(_timeouts))
    try:
        yield
    finally:
        with _lock:
            del _timeouts[_timeouts.index(seconds, 1)]
            os.environ[TIMEOUT] = str(max(_timeouts))
            if len(_timeouts) == 1:
                _timeouts.clear()


def upload(files: ArtifactRepository, folder: Path) -> None:
    """Send all that a folder holds."""
    paths = list(filter(Path.is_file, folder.rglob("*")))
    for _ in arrivals(files, folder, {path: path.stat().st_size for path in paths}):
        pass


def upload_copies(files: ArtifactRepository, paths: Iterable[Path]) -> None:
    """DVC's linked outputs are read-only. MLflow would copy that mode, and then fail to replace its copy."""
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            if path.is_dir():
                shutil.copytree(path, Path(folder, path.name), copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, Path(folder, path.name))
        upload(files, Path(folder))


def arrivals(files: ArtifactRepository, root: Path, sizes: dict[Path, int]) -> Iterator[tuple[Path, float]]:
    """Send files under `root` side by side, and yield each as it arrives, with the processor's time for it.

    The first fault is raised once the other files have had their turn.
    """

    def send(path: Path) -> tuple[Path, float] | Exception:
        started, name = time.thread_time(), path.relative_to(root)
        try:
            if isinstance(files, LocalArtifactRepository) and Path(files.artifact_dir, name).exists():
                make_writable(Path(files.artifact_dir, name))  # or Windows would not replace it
            files.log_artifact(str(path), name.parent.as_posix() if name.parent.name else None)
        except Exception as error:
            return error
        return path, time.thread_time() - started

    faults = []
    with patience(sum(sizes.values())), ThreadPool(max(min(len(sizes), SIDE_BY_SIDE), 1)) as pool:
        for outcome in pool.imap_unordered(send, sizes):
            if isinstance(outcome, Exception):
                faults.append(outcome)
            else:
                yield outcome
    if faults:
        raise faults[0]

"""Sending files to MLflow. A run's files wait in an outbox on disk, which outlives a kill or an outage."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from multiprocessing.pool import ThreadPool  # unlike an executor's, its threads do not hold up Ctrl-C
from pathlib import Path

from mlflow.entities import Run
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repo import ArtifactRepository
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository
from safetensors.torch import save

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import (
    MANIFEST,
    atomic,
    digest_file,
    link,
    make_writable,
    remove,
    write_json,
    write_text,
)
from wikilm.model.origin import Origin
from wikilm.ngrams.table import NgramTable
from wikilm.pipeline.paths import COUNTS, STATE, home
from wikilm.tracking.store import Store, is_databricks
from wikilm.training.checkpoints import UnusableCheckpoint, read_weights

OUTBOX = STATE / "outbox"
# Among a run's artifacts. With the last two, a checkpoint makes a model.
CHECKPOINTS = "checkpoints"
ORIGIN, VOCABULARY = f"{CHECKPOINTS}/origin.json", f"{CHECKPOINTS}/vocab"
COUNTS_ADDRESS = "counts.txt"  # stands for the folder of counts; served.py knows it too

PARALLEL_UPLOADS = 32
LEAST_TIMEOUT, SLOWEST_BYTES_A_SECOND = 120, 500_000
TIMEOUT = "MLFLOW_HTTP_REQUEST_TIMEOUT"  # MLflow has no other way to set one


@contextmanager
def transfer_timeout(size: int = 0) -> Iterator[None]:
    """Wait as long as this many bytes may take. A server that passes them on to S3 is silent meanwhile."""
    usual = int(os.environ.get(TIMEOUT, LEAST_TIMEOUT))
    os.environ[TIMEOUT] = str(max(usual, LEAST_TIMEOUT + size // SLOWEST_BYTES_A_SECOND))
    try:
        yield
    finally:
        os.environ[TIMEOUT] = str(usual)


def upload(files: ArtifactRepository, folder: Path, arrived: Callable[[Path], None] | None = None) -> None:
    """Send a folder's files in parallel. The first error is raised once the others have had their turn."""

    def send(path: Path) -> None:
        name = path.relative_to(folder)
        if isinstance(files, LocalArtifactRepository):  # Windows does not replace a read-only file
            make_writable(Path(files.artifact_dir, name))
        files.log_artifact(str(path), name.parent.as_posix() if name.parent.name else None)
        if arrived:
            arrived(path)

    # A file that is still being written has a hidden name.
    if paths := list(filter(Path.is_file, folder.rglob("[!.]*"))):
        size = sum(path.stat().st_size for path in paths)
        with transfer_timeout(size), ThreadPool(min(len(paths), PARALLEL_UPLOADS)) as pool:
            pool.map(send, paths, chunksize=1)


def upload_copies(files: ArtifactRepository, paths: Iterable[Path]) -> None:
    """DVC's linked outputs are read-only, and MLflow would copy that mode."""
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            if path.is_dir():
                shutil.copytree(path, Path(folder, path.name), copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, Path(folder, path.name))
        upload(files, Path(folder))


class Outbox:
    """A folder laid out like the run's artifacts. One thread may put files in while another sends."""

    def __init__(self, store: Store, run: Run) -> None:
        self._folder = home() / OUTBOX / run.info.run_id
        self._store, self._location = store, run.info.artifact_uri
        self._files = store.files(self._location)
        self._latest: dict[str, Path] = {}

    def put_description(self, origin: Origin, vocabulary: Vocabulary) -> None:
        write_json(self._folder / ORIGIN, asdict(origin))
        vocabulary.save(self._folder / VOCABULARY)
        if COUNTS.exists() and (table := NgramTable.open(COUNTS)):
            table.save(self._folder / COUNTS.name)

    def put_sample(self, step: int, text: str) -> None:
        write_text(self._folder / "samples" / f"step-{step:08d}.txt", text)

    def put_checkpoints(self, checkpoints: Mapping[str, Path]) -> None:
        """The weights alone, which are a fraction of a checkpoint. The last is left out if it is the best."""
        for kind, path in checkpoints.items():
            if self._latest.get(kind) == path or (kind == "last" and path == checkpoints["best"]):
                continue
            folder = self._folder / CHECKPOINTS / kind
            with suppress(UnusableCheckpoint):  # a rank has already replaced it with a later one
                with atomic(folder / path.name) as temporary:
                    temporary.write_bytes(save(read_weights(path)))
                self._latest[kind] = path
                with suppress(PermissionError):  # Windows, while it is being sent
                    remove(*(older for older in folder.iterdir() if older.name != path.name))

    def send(self) -> None:
        if (counts := self._folder / COUNTS.name).exists():
            upload_counts(self._store, counts, f"{self._location}/{CHECKPOINTS}")
            remove(counts)
        checkpoints = any(self._folder.rglob("*.safetensors"))
        upload(self._files, self._folder, arrived=remove)
        if checkpoints:
            with suppress(MlflowException, OSError, NotImplementedError):  # not every store lets us delete
                self._delete_overtaken()

    def close(self) -> None:
        """Send the rest, once nothing more will be put in."""
        self.send()
        remove(self._folder)
        with suppress(OSError):
            self._folder.parent.rmdir()

    def _delete_overtaken(self) -> None:
        """Keep the newest best checkpoint, and the newest last one if it is later."""
        best, last = (
            sorted(Path(file.path) for file in self._files.list_artifacts(f"{CHECKPOINTS}/{kind}"))
            for kind in ("best", "last")
        )
        later = [path for path in last if not best or path.name > best[-1].name]
        for path in {*best, *last} - {*best[-1:], *later[-1:]}:
            self._files.delete_artifacts(path.as_posix())


def send_leftovers(store: Store) -> None:
    """Empty the outboxes of the runs that have ended."""
    for folder in sorted((home() / OUTBOX).glob("*")):
        try:
            run = store.client.get_run(folder.name)
        except MlflowException:  # it is in another store
            continue
        if run.info.status != "RUNNING":
            Outbox(store, run).close()


def upload_counts(store: Store, counts: Path, location: str, whole: bool = False) -> None:
    """Give the artifacts at `location` a table of counts, which the runs of an experiment share.

    On a disk they get hard links to it. On a server they get its address, unless they must be `whole`.
    """
    own, name = store.files(location), COUNTS.name
    on_disk = isinstance(own, LocalArtifactRepository)
    if not on_disk and (whole or is_databricks(store.client.tracking_uri)):  # which has no shared folder
        upload_copies(own, [counts])
        return
    experiment = store.client.get_experiment(store.experiment)
    address = f"{experiment.artifact_location}/{name}/{digest_file(counts / MANIFEST)[:16]}"
    shared = store.files(address)
    if {file.path for file in shared.list_artifacts()} != {path.name for path in counts.iterdir()}:
        upload_copies(shared, counts.iterdir())
    if isinstance(own, LocalArtifactRepository) and isinstance(shared, LocalArtifactRepository):
        for path in counts.iterdir():
            link(Path(shared.artifact_dir, path.name), Path(own.artifact_dir, name, path.name))
    else:
        with tempfile.TemporaryDirectory() as folder:
            write_text(Path(folder, COUNTS_ADDRESS), address)
            upload(own, Path(folder))

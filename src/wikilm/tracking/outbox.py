"""A run's files that MLflow has not got yet. They wait on disk, where a kill or an outage leaves them."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import atomic, remove, write_json, write_text
from wikilm.model.origin import Origin
from wikilm.pipeline.paths import STATE, home
from wikilm.tracking.store import Store
from wikilm.tracking.uploads import arrivals

OUTBOX = STATE / "outbox"
# Among a run's artifacts. With the last two, a checkpoint makes a model.
CHECKPOINTS = "checkpoints"
ORIGIN, VOCABULARY = f"{CHECKPOINTS}/origin.json", f"{CHECKPOINTS}/vocab"


class Outbox:
    """A folder laid out like the run's artifacts. One thread may put files in while another sends."""

    def __init__(self, store: Store, run: Run) -> None:
        self._folder = home() / OUTBOX / run.info.run_id
        self._files = store.files(run.info.artifact_uri)
        self._put: dict[str, Path] = {}

    def put_description(self, origin: Origin, vocab: Path) -> None:
        write_json(self._folder / ORIGIN, asdict(origin))
        Vocabulary.load(vocab).save(self._folder / VOCABULARY)

    def put_sample(self, step: int, text: str) -> None:
        write_text(self._folder / "samples" / f"step-{step:08d}.txt", text)

    def put_checkpoints(self, checkpoints: Mapping[str, Path]) -> None:
        """Each takes the place of the one of its kind that is still waiting."""
        for kind, path in checkpoints.items():
            if self._put.get(kind) == path:
                continue
            folder = self._folder / CHECKPOINTS / kind
            with suppress(FileNotFoundError):  # a rank has already replaced it with a later one
                _link(path, folder / path.name)
                self._put[kind] = path
                with suppress(PermissionError):  # Windows, while it is being sent
                    remove(*(older for older in folder.iterdir() if older.name != path.name))

    def send(self) -> float:
        """Send what is waiting, and give the processor's time that this took."""
        sizes, cost = {}, -time.thread_time()
        for path in self._folder.rglob("[!.]*"):  # a file that is still being written has a hidden name
            with suppress(FileNotFoundError):
                if path.is_file():
                    sizes[path] = path.stat().st_size
        for path, seconds in arrivals(self._files, self._folder, sizes):
            cost += seconds
            if path.suffix == ".safetensors":
                self._delete_earlier(path.relative_to(self._folder))
            remove(path)
        return cost + time.thread_time()

    def send_all(self) -> None:
        """Once nothing more will be put in."""
        self.send()
        remove(self._folder)
        with suppress(OSError):
            self._folder.parent.rmdir()

    def _delete_earlier(self, checkpoint: Path) -> None:
        with suppress(MlflowException, OSError, NotImplementedError):  # not every store lets us delete
            for other in self._files.list_artifacts(checkpoint.parent.as_posix()):
                if other.path < checkpoint.as_posix():
                    self._files.delete_artifacts(other.path)


def send_leftovers(store: Store) -> None:
    """Empty the outboxes of the runs that have ended."""
    for folder in sorted((home() / OUTBOX).glob("*")):
        try:
            run = store.client.get_run(folder.name)
        except MlflowException:  # it is in another store
            continue
        if run.info.status != "RUNNING":
            Outbox(store, run).send_all()


def _link(source: Path, target: Path) -> None:
    with atomic(target) as temporary:
        if os.name != "nt":  # where an open file cannot be deleted under any of its names
            with suppress(OSError):  # not every file system has links
                temporary.hardlink_to(source)
        if not temporary.exists():
            shutil.copyfile(source, temporary)

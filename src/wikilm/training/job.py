"""A training job: its params, its data, its checkpoints, and what it tells whoever listens."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import read_json, remove, write_json
from wikilm.formats.id_shards import Split
from wikilm.model.origin import read_model_manifest
from wikilm.training.checkpoints import FOLDER, CheckpointStore, RunState
from wikilm.training.params import TrainParams
from wikilm.training.schedule import Schedule

FINISHED = "train-finished"  # beside the scratch folders: what other lengths share with the last finished run
_FOLDERS = "encoded", "vocab", "scratch", "parent"
LENGTH = "epochs", "max_steps", "finish_from", "cooldown"  # a fingerprint has the schedule's key for these
NOT_FINGERPRINTED = (*LENGTH, "batch", "accumulate", "keep_checkpoints")


@dataclass(frozen=True)
class Logged:
    """Some of loss, learning_rate, tokens_per_second, data_wait_share, peak_memory_mb, valid_perplexity."""

    step: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Saved:
    """A checkpoint was written. A later one may delete these files."""

    step: int
    best: Path
    last: Path


@dataclass(frozen=True)
class Estimated:
    """How long the steps after this one will take."""

    step: int
    seconds: float


Event = Logged | Saved
Listener = Callable[[Event], None]
LoopListener = Callable[[Event | Estimated], None]


@dataclass(frozen=True)
class Job:
    params: TrainParams
    encoded: Path
    vocab: Path
    scratch: Path
    parent: Path | None = None  # a model to fine-tune
    code: str | None = None  # its key; with one, runs with neighbouring scratch folders share checkpoints
    reserve: bool = False  # leave out the articles that the gate is fitted on

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.vocab)

    @cached_property
    def train(self) -> Split:
        split = Split.open(self.encoded, "train")
        return split.reserve()[0] if self.reserve else split

    @cached_property
    def valid(self) -> Split:
        return Split.open(self.encoded, "valid")

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.params, self.train.tokens)

    @cached_property
    def checkpoints(self) -> CheckpointStore:
        keep, shared = self.params.keep_checkpoints, self.schedule.shared
        return CheckpointStore(self.scratch / FOLDER, self.fingerprint, keep, shared)

    def fingerprint(self, step: int) -> str:
        """Of all that bears on the first `step` steps."""
        return hashlib.sha256(f"{self._digest} {self.schedule.key(step)}".encode()).hexdigest()

    @cached_property
    def _digest(self) -> str:
        params = {key: value for key, value in asdict(self.params).items() if key not in NOT_FINGERPRINTED}
        shards = [[shard.checksum for shard in split.shards] for split in (self.train, self.valid)]
        parent = self.parent and read_model_manifest(self.parent)["weights"]
        inputs = json.dumps([params, self.params.streams, shards, self.reserve, parent, self.code])
        return hashlib.sha256(inputs.encode() + self.vocabulary.counts.tobytes()).hexdigest()

    def adopt_shared_checkpoints(self) -> None:
        """Take what stopped runs and the last finished one have done of this run. A repeat starts anew."""
        if self.code:
            finished = set(self.scratch.with_name(FINISHED).glob("*")) - {self._kept_when_finished}
            self.checkpoints.adopt(self.checkpoints.matching([*finished, *self._unfinished()]))

    def keep_shared_checkpoints(self, state: RunState) -> None:
        """Keep a finished run's milestones past the end of its scratch folder, in place of the last run's."""
        if self.code:
            store, milestones = self.checkpoints, self.checkpoints.milestones()
            files = {
                step: store.path(step) for step in [*milestones, *map(state.best_step, milestones)] if step
            }
            with suppress(OSError):  # they only save time, so a full disk must not cost the model
                remove(self._kept_when_finished.parent)
                replace(store, folder=self._kept_when_finished).adopt(files)

    def last_stopped_step(self) -> int | None:
        """How far a stopped run has come on this job's schedule."""
        return max(self.checkpoints.matching(self._unfinished()), default=None)

    def _unfinished(self) -> list[Path]:
        return sorted(self.scratch.parent.glob(f"train-*/{FOLDER}"))

    @property
    def _kept_when_finished(self) -> Path:
        return self.scratch.with_name(FINISHED) / self.fingerprint(self.schedule.steps)[:16]

    def saved(self, step: int, best: int) -> Saved:
        return Saved(step, self.checkpoints.path(best), self.checkpoints.path(step))

    def save(self, path: Path) -> None:
        folders = {name: str(folder.resolve()) for name in _FOLDERS if (folder := getattr(self, name))}
        write_json(path, asdict(self) | folders)

    @classmethod
    def load(cls, path: Path) -> "Job":
        fields = read_json(path)
        folders = {name: Path(fields[name]) for name in _FOLDERS if fields[name]}
        return cls(**fields | folders | {"params": TrainParams(**fields["params"])})

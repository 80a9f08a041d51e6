"""A training job: its params, its data, its checkpoints, and what it tells whoever listens."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import read_json, write_json
from wikilm.formats.id_shards import Split
from wikilm.model.origin import read_model_manifest
from wikilm.training.batches import epoch_steps, total_steps
from wikilm.training.checkpoints import CheckpointStore
from wikilm.training.params import TrainParams

LONGEST_UNVALIDATED = 2000  # steps, unless train.eval_every says otherwise
WIDE_SHARE = 0.1  # of the steps, at the end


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


Event = Logged | Saved
Listener = Callable[[Event], None]


@dataclass(frozen=True)
class Job:
    params: TrainParams
    encoded: Path
    vocab: Path
    scratch: Path
    parent: Path | None = None  # a model to fine-tune

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.vocab)

    @cached_property
    def train(self) -> Split:
        return Split.open(self.encoded, "train")

    @cached_property
    def valid(self) -> Split:
        return Split.open(self.encoded, "valid")

    @cached_property
    def steps(self) -> int:
        return total_steps(self.params, self.train.tokens)

    @cached_property
    def widen_at(self) -> int:
        """The first step at which the copy head trains on its wider window."""
        return self.steps - int(self.steps * WIDE_SHARE)

    @cached_property
    def eval_every(self) -> int:
        return self.params.eval_every or min(epoch_steps(self.params, self.train.tokens), LONGEST_UNVALIDATED)

    @cached_property
    def checkpoints(self) -> CheckpointStore:
        shards = [[shard.checksum for shard in split.shards] for split in (self.train, self.valid)]
        parents = [read_model_manifest(self.parent)["weights"]] if self.parent else []
        made_of = (
            json.dumps([asdict(self.params), shards, *parents]).encode() + self.vocabulary.counts.tobytes()
        )
        fingerprint = hashlib.sha256(made_of).hexdigest()
        return CheckpointStore(self.scratch / "checkpoints", fingerprint, self.params.keep_checkpoints)

    def saved(self, step: int, best: int) -> Saved:
        return Saved(step, self.checkpoints.path(best), self.checkpoints.path(step))

    def save(self, path: Path) -> None:
        folders = {
            name: str(folder.resolve())
            for name in ("encoded", "vocab", "scratch", "parent")
            if (folder := getattr(self, name))
        }
        write_json(path, {"params": asdict(self.params), **folders})

    @classmethod
    def load(cls, path: Path) -> "Job":
        fields = read_json(path)
        return cls(
            TrainParams(**fields.pop("params")), **{name: Path(value) for name, value in fields.items()}
        )

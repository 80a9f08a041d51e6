"""Checkpoints: safetensors files, which hold no code, each with a checksum and the run's fingerprint."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic, remove
from wikilm.progress import say

VERSION = 1


class Row(TypedDict):
    step: int
    tokens: int
    loss: float  # the training loss per token since the row before
    learning_rate: float
    valid_perplexity: float | None


@dataclass
class RunState:
    """What a run has done so far. It travels in each checkpoint, so the curves are whole across resumes."""

    step: int = 0
    tokens: int = 0
    history: list[Row] = field(default_factory=list)

    def validations(self) -> dict[int, float]:
        """Validation perplexity by step."""
        return {row["step"]: row["valid_perplexity"] for row in self.history if row["valid_perplexity"]}

    def best_step(self, until: int) -> int | None:
        """The step of the best validation up to step `until`; of equals, the first."""
        scores = {step: score for step, score in self.validations().items() if step <= until}
        return min(scores, key=scores.__getitem__, default=None)

    def has_stalled(self, patience: int | None) -> bool:
        best = self.best_step(self.step) or 0
        return patience is not None and sum(step > best for step in self.validations()) >= patience

    def unlogged_tokens(self) -> int:
        return self.tokens - (self.history[-1]["tokens"] if self.history else 0)


@dataclass(frozen=True)
class Checkpoint:
    state: RunState
    tensors: Mapping[str, Tensor]

    def weights(self) -> dict[str, Tensor]:
        """The network's state dict."""
        prefix = "network."
        return {name.removeprefix(prefix): t for name, t in self.tensors.items() if name.startswith(prefix)}


class UnusableCheckpoint(WikilmError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path} {problem}; run again, and training resumes from an earlier step")
        self.problem = f"{path} {problem}"


@dataclass(frozen=True)
class CheckpointStore:
    folder: Path
    fingerprint: str  # of the params and the data
    keep: int

    def path(self, step: int) -> Path:
        return self.folder / f"step-{step:09d}.safetensors"

    def steps(self) -> list[int]:
        names = (path.stem.removeprefix("step-") for path in self.folder.glob("step-*.safetensors"))
        return sorted(int(name) for name in names if name.isdecimal())

    def save(self, checkpoint: Checkpoint) -> None:
        """Write a checkpoint, then delete all but the latest few and the best at the time of each."""
        # Copying a GPU's tensors also separates the LSTM's weights, which cuDNN keeps in one buffer.
        tensors = {name: tensor.cpu().contiguous() for name, tensor in checkpoint.tensors.items()}
        header = {"version": VERSION, "fingerprint": self.fingerprint, "record": asdict(checkpoint.state)}
        header["checksum"] = _checksum(header, tensors)
        with atomic(self.path(checkpoint.state.step)) as temporary:
            temporary.write_bytes(save(tensors, {"wikilm": json.dumps(header)}))
        latest = self.steps()[-self.keep :]
        for step in set(self.steps()) - {*latest, *map(checkpoint.state.best_step, latest)}:
            remove(self.path(step))

    def load(self, step: int) -> Checkpoint:
        header, tensors = _read(self.path(step))
        if (header["version"], header["fingerprint"]) != (VERSION, self.fingerprint):
            raise UnusableCheckpoint(self.path(step), "was made with other params or data")
        return Checkpoint(RunState(**header["record"]), tensors)

    def recover(self) -> RunState:
        """Find the newest checkpoint that a run can resume from, and delete the unusable ones after it."""
        for leftover in self.folder.glob(".*.part"):
            leftover.unlink()
        for step in reversed(self.steps()):
            try:
                state = self.load(step).state
                if (best := state.best_step(step)) and best != step:
                    self.load(best)
                return state
            except UnusableCheckpoint as error:
                say(f"warning: {error.problem}, so training does not resume at step {step}")
                remove(self.path(step))
        return RunState()


def read_weights(path: Path) -> dict[str, Tensor]:
    """The network's weights in a checkpoint of any run."""
    return Checkpoint(RunState(), _read(path)[1]).weights()


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    try:
        with safe_open(path, framework="pt") as file:
            header = json.loads(file.metadata()["wikilm"])
            # Copies, since Windows deletes no file that is still mapped.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if header.pop("checksum") != _checksum(header, tensors):
            raise ValueError("its checksum is wrong")
    except FileNotFoundError as error:
        raise UnusableCheckpoint(path, "is missing") from error
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UnusableCheckpoint(path, f"is damaged ({error})") from error
    return header, tensors


def _checksum(header: Mapping[str, object], tensors: Mapping[str, Tensor]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(f"{name} {tensor.dtype} {list(tensor.shape)}".encode(), checksum)
        checksum = zlib.crc32(tensor.numpy().data, checksum)
    return checksum

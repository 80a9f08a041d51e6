"""Checkpoints: safetensors files, which hold no code, each with a checksum and the run's fingerprint."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic, link, remove
from wikilm.progress import say

VERSION = 1
FOLDER = "checkpoints"  # in a run's scratch folder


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
    fingerprint: Callable[[int], str]  # of all that bears on the run up to a step
    keep: int
    shared: int  # the last step from which a run of another length can resume

    def path(self, step: int) -> Path:
        return _path(self.folder, step)

    def steps(self) -> list[int]:
        return _steps(self.folder)

    def save(self, checkpoint: Checkpoint) -> None:
        """Write a checkpoint. Keep the latest few, the milestones, and the best at the time of each."""
        # Copying a GPU's tensors also separates the LSTM's weights, which cuDNN keeps in one buffer.
        tensors = {name: tensor.cpu().contiguous() for name, tensor in checkpoint.tensors.items()}
        state = checkpoint.state
        header = {"version": VERSION, "fingerprint": self.fingerprint(state.step), "record": asdict(state)}
        header["checksum"] = _checksum(header, tensors)
        with atomic(self.path(state.step)) as temporary:
            temporary.write_bytes(save(tensors, {"wikilm": json.dumps(header)}))
        kept = [*self.steps()[-self.keep :], *self.milestones()]
        for step in set(self.steps()) - {*kept, *map(state.best_step, kept)}:
            remove(self.path(step))

    def milestones(self) -> list[int]:
        """The last checkpoint that a longer run shares, and for shorter runs one a doubling of steps."""
        shared = [step for step in self.steps() if step <= self.shared]
        return sorted({*shared[-1:], *{step.bit_length(): step for step in reversed(shared)}.values()})

    def load(self, step: int) -> Checkpoint:
        header, tensors = _read(self.path(step))
        if (header["version"], header["fingerprint"]) != (VERSION, self.fingerprint(step)):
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

    def matching(self, folders: Iterable[Path]) -> dict[int, Path]:
        """By step, the checkpoints in other runs' folders that this run would have written too."""
        found = {}
        for folder in folders:
            for step in _steps(folder):
                with suppress(UnusableCheckpoint):
                    if _header(path := _path(folder, step))["fingerprint"] == self.fingerprint(step):
                        found[step] = path
        return found

    def adopt(self, files: Mapping[int, Path]) -> None:
        """Take checkpoints over from another folder, with no copy where the file system has links."""
        for step, file in files.items():
            if not self.path(step).exists():
                with suppress(FileNotFoundError):  # its run may have deleted it meanwhile
                    link(file, self.path(step))


def best_checkpoint(scratch: Path) -> Path | None:
    """Of an unfinished run: the latest, unless validation had already stopped improving."""
    folder = scratch / FOLDER
    if not (steps := _steps(folder)):
        return None
    state = RunState(**_header(_path(folder, steps[-1]))["record"])
    best = state.best_step(state.step)
    return _path(folder, best if best and state.has_stalled(1) else state.step)


def read_weights(path: Path) -> dict[str, Tensor]:
    """The network's weights in a checkpoint of any run."""
    return Checkpoint(RunState(), _read(path)[1]).weights()


def _path(folder: Path, step: int) -> Path:
    return folder / f"step-{step:09d}.safetensors"


def _steps(folder: Path) -> list[int]:
    names = (path.stem.removeprefix("step-") for path in folder.glob("step-*.safetensors"))
    return sorted(int(name) for name in names if name.isdecimal())


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, framework="pt") as file:
            yield file
    except FileNotFoundError as error:
        raise UnusableCheckpoint(path, "is missing") from error
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UnusableCheckpoint(path, f"is damaged ({error})") from error


def _header(path: Path) -> dict[str, Any]:
    with _opened(path) as file:
        header = json.loads(file.metadata()["wikilm"])
        return {key: header[key] for key in ("version", "fingerprint", "record", "checksum")}


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    header = _header(path)
    with _opened(path) as file:
        # Copies, since Windows deletes no file that is still mapped.
        tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if header.pop("checksum") != _checksum(header, tensors):
            raise ValueError("its checksum is wrong")
    return header, tensors


def _checksum(header: Mapping[str, object], tensors: Mapping[str, Tensor]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for name, tensor in sorted(tensors.items()):
        checksum = zlib.crc32(f"{name} {tensor.dtype} {list(tensor.shape)}".encode(), checksum)
        checksum = zlib.crc32(tensor.numpy().data, checksum)
    return checksum

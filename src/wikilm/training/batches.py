"""From shards on disk to batches on the device, in memory that does not grow with the corpus.

Each epoch shuffles the blocks of all shards into one long text. A thread reads that text a window at a
time, ahead of the step. A window goes to the device whole, and a batch is a slice of it.
"""

import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from wikilm.formats.id_shards import Split
from wikilm.training.params import TrainParams
from wikilm.training.schedule import epoch_steps

BLOCK_TOKENS = 1 << 14  # several articles, so that few are cut
WINDOW_TOKENS = 1 << 21
PADDING = -1  # fills an epoch's last step, and adds nothing to the loss


class ShuffledText:
    """A split as one text whose blocks lie in a new order each epoch."""

    def __init__(self, split: Split, seed: int) -> None:
        self.tokens = split.tokens
        self._shards, self._seed = split.shards, seed
        sizes = np.array([shard.tokens for shard in split.shards], dtype=np.int64)
        starts = [np.arange(0, size, BLOCK_TOKENS, dtype=np.int64) for size in sizes]
        self._shard_of = np.repeat(np.arange(len(sizes)), [len(blocks) for blocks in starts])
        self._start_of = np.concatenate(starts)
        self._length_of = np.minimum(sizes[self._shard_of] - self._start_of, BLOCK_TOKENS)
        self._checked: dict[Path, tuple[int, int]] = {}

    def read(self, epoch: int, start: int, stop: int) -> np.ndarray:
        """A stretch of this epoch's text. One shard is open at a time."""
        order = np.random.default_rng([self._seed, epoch]).permutation(len(self._length_of))
        ends = self._length_of[order].cumsum()
        first, last = np.searchsorted(ends, [start, stop - 1], side="right")
        blocks = order[first : last + 1]
        offsets = np.concatenate([[0], self._length_of[blocks].cumsum()])
        text = np.empty(offsets[-1], dtype=np.int32)
        for shard in np.unique(self._shard_of[blocks]):
            ids = self._open(shard)
            for n in np.flatnonzero(self._shard_of[blocks] == shard):
                text[offsets[n] : offsets[n + 1]] = ids[self._start_of[blocks[n]] :][:BLOCK_TOKENS]
        skipped = ends[last] - len(text)
        return text[start - skipped : stop - skipped]

    def _open(self, number: int) -> np.ndarray:
        """Map a shard. Its checksum takes a whole read, so that is repeated only if the file changes."""
        shard = self._shards[number]
        if shard.path.exists():
            status = shard.path.stat()
            stamp = status.st_size, status.st_mtime_ns
            if self._checked.get(shard.path) == stamp:
                return np.load(shard.path, mmap_mode="r")[shard.start : shard.start + shard.tokens]
            self._checked[shard.path] = stamp
        return shard.load()


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # [seq_len + 1, streams]: each row holds the targets of the row before
    tokens: int  # the targets that are not padding


@dataclass(frozen=True)
class _Window:
    first_step: int
    ids: Tensor  # [steps * seq_len + 1, streams]
    tokens: list[int]  # of each step
    read: float
    prepare: float


@dataclass(frozen=True)
class WindowCost:
    """Seconds that a window took: read and prepare in the thread, transfer in the caller."""

    read: float
    prepare: float
    transfer: float


class BatchLoader:
    """The batches of `steps`. They depend on the seed and the step alone, so a run can resume anywhere."""

    def __init__(
        self,
        text: ShuffledText,
        params: TrainParams,
        device: torch.device,
        steps: range,
        window_tokens: int = WINDOW_TOKENS,
    ) -> None:
        self.costs: list[WindowCost] = []  # of the windows given so far
        self._text, self._params, self._device, self._steps = text, params, device, steps
        self._epoch_steps = epoch_steps(params, text.tokens)
        self._window_steps = max(window_tokens // params.step_tokens, 1)
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="reader")
        self._next = self._request(steps.start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.shutdown(cancel_futures=True)

    def __iter__(self) -> Iterator[Batch]:
        step, length = self._steps.start, self._params.seq_len
        while self._next:
            window = self._next.result()
            stop = min(window.first_step + len(window.tokens), self._steps.stop)
            self._next = self._request(stop)
            ids = self._transfer(window)
            for n in range(step - window.first_step, stop - window.first_step):
                yield Batch(ids[n * length : (n + 1) * length + 1], window.tokens[n])
            step = stop

    def _request(self, step: int) -> Future[_Window] | None:
        return self._reader.submit(self._load, step) if step < self._steps.stop else None

    def _transfer(self, window: _Window) -> Tensor:
        started = time.perf_counter()
        ids = window.ids.to(self._device)  # blocks, but only once in millions of tokens
        self.costs.append(WindowCost(window.read, window.prepare, time.perf_counter() - started))
        return ids

    def _load(self, step: int) -> _Window:
        """The window that holds this step."""
        epoch, within = divmod(step, self._epoch_steps)
        first = within - within % self._window_steps
        start = first * self._params.step_tokens
        stop = min(start + self._window_steps * self._params.step_tokens, self._text.tokens)
        started = time.perf_counter()
        text = self._text.read(epoch, start, stop)
        read = time.perf_counter()
        # Rotating the text moves the cuts between steps, even in a corpus of a single block.
        shift = np.random.default_rng([self._params.seed, epoch, first]).integers(len(text))
        ids, tokens = into_streams(np.roll(text, shift), self._params)
        if self._device.type == "cuda":
            with torch.cuda.device(self._device):
                ids = ids.pin_memory()
        first_step = epoch * self._epoch_steps + first
        return _Window(first_step, ids, tokens, read - started, time.perf_counter() - read)


def into_streams(text: np.ndarray, params: TrainParams) -> tuple[Tensor, list[int]]:
    """Cut a text into columns in which each token is a target once; also count each step's targets."""
    steps = epoch_steps(params, len(text))
    length = steps * params.seq_len
    padded = np.full(length * params.streams + 1, PADDING, dtype=np.int32)
    padded[0], padded[1 : len(text) + 1] = text[-1], text
    columns = np.lib.stride_tricks.sliding_window_view(padded, length + 1)[::length].T.copy()
    tokens = (columns[1:] != PADDING).reshape(steps, -1).sum(axis=1)
    return torch.from_numpy(columns), tokens.tolist()

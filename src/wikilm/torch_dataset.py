"""A split's shards as a torch Dataset, for a training loop of the user's own."""

import operator
import os
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch.utils.data import Dataset

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.checksums import checksum_of
from wikilm.formats.id_shards import Shard, Split
from wikilm.pipeline.paths import ENCODED, VOCAB, find_project

SPLITS = "train", "valid", "test"


def dataset(split: str, seq_len: int, project: str | os.PathLike[str] = ".") -> "Sequences":
    """The project's "train", "valid" or "test" split, as items of `seq_len + 1` int64 ids.

    `item[:-1]` are the inputs and `item[1:]` the targets. The shards are checked now, and read item by item.
    """
    if split not in SPLITS:
        raise WikilmError(f"there is no split {split!r}; choose from {', '.join(SPLITS)}")
    if not isinstance(seq_len, int | np.integer) or seq_len < 1:
        raise WikilmError(f"seq_len is {seq_len!r}, but it must be a whole number, 1 or more")
    root = Path(project).expanduser()
    if root == Path() and not ENCODED.exists():  # as in a notebook in one of the project's folders
        root = find_project() or root
    return Sequences(root.resolve(), split, int(seq_len))


class Sequences(Dataset[torch.Tensor]):
    """Item i starts at token i * seq_len of the split, so each token is a target once.

    It keeps no file open, and so passes to a DataLoader's workers however they are started.
    """

    def __init__(self, root: Path, split: str, seq_len: int) -> None:
        self.split, self.seq_len, self._root = split, seq_len, root
        shards = Split.open(root / ENCODED, split).shards
        self._starts = [0, *accumulate(shard.tokens for shard in shards)]
        if not len(self):
            raise WikilmError(
                f"the {split} split has {self._starts[-1]:,} tokens, too few for one item; "
                f"lower seq_len ({seq_len:,}), or give the split more text"
            )
        self._readers = [_Reader(shard) for shard in shards]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Its length is the number of rows that an embedding needs."""
        return Vocabulary.load(self._root / VOCAB)

    def __len__(self) -> int:
        return max(self._starts[-1] - 1, 0) // self.seq_len

    def __getitem__(self, index: int) -> torch.Tensor:
        start = range(len(self))[operator.index(index)] * self.seq_len
        ids, filled = np.empty(self.seq_len + 1, np.int64), 0
        while filled < len(ids):  # an item may span shards
            shard = bisect_right(self._starts, start + filled) - 1
            part = self._readers[shard].read(start + filled - self._starts[shard], len(ids) - filled)
            ids[filled : filled + len(part)] = part
            filled += len(part)
        return torch.from_numpy(ids)

    def __repr__(self) -> str:
        return f"Sequences({self.split}: {len(self):,} items of {self.seq_len} + 1 ids)"


class _Reader:
    """Reads from a shard for as long as it holds what it held at first."""

    def __init__(self, shard: Shard) -> None:
        self._shard, self._stamp = shard, _stamp(shard.path.stat()) if shard.path.exists() else None
        mapped = cast(np.memmap, shard.load())
        self._dtype, self._offset = mapped.dtype, mapped.offset

    def read(self, start: int, most: int) -> np.ndarray:
        with self._shard.path.open("rb", buffering=0) as file:
            if (stamp := _stamp(os.fstat(file.fileno()))) != self._stamp:
                if checksum_of(self._shard.path) != self._shard.checksum:
                    raise WikilmError(
                        f"{self._shard.path} changed while it was in use; call wikilm.dataset again"
                    )
                self._stamp = stamp
            file.seek(self._offset + start * self._dtype.itemsize)
            return np.frombuffer(file.read(most * self._dtype.itemsize), self._dtype)


def _stamp(stat: os.stat_result) -> tuple[int, int, int]:
    return stat.st_size, stat.st_mtime_ns, stat.st_ino

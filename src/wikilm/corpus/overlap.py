"""How much of the test split is also in train, by runs of tokens."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wikilm.formats.id_shards import Shard, Split
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

RUN = 13
MOST_RUNS = 1 << 18  # a test split with more tokens is sampled at even steps
SLOTS_PER_RUN = 8  # in the bitmap that spares most runs of train the search
BLOCK = 1 << 15  # tokens hashed at a time, which stay in the processor's cache
BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse modulo 2^64


def measure_overlap(encoded: Path) -> float:
    """The share of the runs of 13 tokens inside test articles that occur in train; 0 if there are none."""
    train, test = Split.open(encoded.absolute(), "train"), Split.open(encoded.absolute(), "test")
    step = max(-(-test.tokens // MOST_RUNS), 1)
    sample = np.concatenate([np.empty(0, np.uint64), *_every(step, test)])
    if not len(sample):
        return 0.0
    runs, counts = np.unique(sample, return_counts=True)
    bitmap = np.zeros(1 << (SLOTS_PER_RUN * len(runs)).bit_length(), bool)
    bitmap[_slots(runs, bitmap)] = True
    found = np.zeros(len(runs), bool)
    # Under `encoded`, since every worker of a cluster can see that.
    with TemporaryDirectory(prefix=".overlap-", dir=encoded.absolute()) as folder:
        np.save(Path(folder, "runs.npy"), runs)
        np.save(Path(folder, "bitmap.npy"), bitmap)
        with (
            progress("encode, overlap", train.tokens, "tokens") as advance,
            closing(run_compiled(partial(_search, Path(folder)), train.shards)) as results,
        ):
            for shard, indices in zip(train.shards, results, strict=True):
                found[indices] = True
                advance(shard.tokens)
    return int(counts[found].sum()) / len(sample)


def _every(step: int, split: Split) -> Iterator[np.ndarray]:
    """The hash of every step-th run that lies within one article."""
    passed = 0
    for shard in split.shards:
        hashes = np.concatenate([np.empty(0, np.uint64), *_hashes(shard)])
        ends = shard.column("end").to_numpy()
        own_end = np.repeat(ends, np.diff(ends, prepend=0))[: len(hashes)]
        hashes = hashes[np.arange(len(hashes)) + RUN <= own_end]
        yield hashes[-passed % step :: step].copy()
        passed += len(hashes)


def _search(folder: Path, shard: Shard) -> np.ndarray:
    """The indices into the sorted sample of the runs that this shard holds."""
    runs, bitmap = (np.asarray(np.load(folder / name, mmap_mode="r")) for name in ("runs.npy", "bitmap.npy"))
    sifted = (hashes[bitmap.take(_slots(hashes, bitmap))] for hashes in _hashes(shard))
    likely = np.sort(np.concatenate([np.empty(0, np.uint64), *sifted]))
    indices = runs[:-1].searchsorted(likely)
    return indices[runs[indices] == likely].astype(np.int32)


def _slots(hashes: np.ndarray, bitmap: np.ndarray) -> np.ndarray:
    return (hashes >> 65 - len(bitmap).bit_length()).view(np.int64)


def _hashes(shard: Shard) -> Iterator[np.ndarray]:
    """A polynomial rolling hash of each run, as the difference of two prefix sums."""
    ids, sums = np.asarray(shard.load()), np.zeros(BLOCK + RUN, np.uint64)
    for start in range(0, len(ids) - RUN + 1, BLOCK):
        block = ids[start : start + BLOCK + RUN - 1]
        own = sums[: len(block) + 1]
        np.cumsum(block * _powers(BASE)[1 : len(own)], out=own[1:])
        yield (own[RUN:] - own[:-RUN]) * _powers(pow(BASE, -1, 1 << 64))[: len(own) - RUN]


@cache
def _powers(base: int) -> np.ndarray:
    factors = np.full(BLOCK + RUN, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()

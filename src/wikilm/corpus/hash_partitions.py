"""Add up counts by word, exactly and in bounded memory, however many distinct words there are.

Rows that are too many to hold go into hash partitions: files that are chosen by a hash of the word, so that
all rows of one word meet in one. A partition that is still too large is divided by other bits of the hash.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.words.vocabulary import SCHEMA
from wikilm.formats.files import atomic
from wikilm.formats.token_shards import string_buffers

ROWS_IN_MEMORY = 250_000
BITS = 4  # of the hash for one division
PARTITIONS = 1 << BITS
# A fixed random number for each byte. Another seed would reorder the sample that subwords are learnt from.
_BYTE_HASHES = np.frombuffer(hashlib.shake_128(b"piles").digest(4 * 256), "<u4")


class Partition(NamedTuple):
    path: Path
    rows: int


def split(counts: pa.RecordBatch, depth: int = 0) -> list[pa.RecordBatch]:
    """Divide rows of `token` and `count` among the partitions."""
    offsets, data = string_buffers(counts["token"])
    # The sum over a word's bytes is blind to their order, but a word has few anagrams.
    hashes = np.add.reduceat(_BYTE_HASHES.take(data), offsets[:-1], dtype=np.uint32)
    partitions = (hashes >> BITS * depth).astype(np.uint8) % PARTITIONS
    ordered = counts.take(np.argsort(partitions, kind="stable"))
    sizes = np.bincount(partitions, minlength=PARTITIONS)
    return [ordered.slice(end - size, size) for end, size in zip(sizes.cumsum(), sizes, strict=True)]


def write_partitions(rounds: Iterable[list[pa.RecordBatch]], folder: Path) -> list[Partition]:
    """Append each round of `split` to the partitions' files."""
    paths, rows = [folder / f"{partition}.arrow" for partition in range(PARTITIONS)], [0] * PARTITIONS
    with ExitStack() as files:
        writers = [
            files.enter_context(pa.ipc.new_stream(files.enter_context(path.open("wb")), SCHEMA))
            for path in paths
        ]
        for one_round in rounds:
            for partition, batch in enumerate(one_round):
                writers[partition].write_batch(batch)
                rows[partition] += len(batch)
    return [Partition(path, count) for path, count in zip(paths, rows, strict=True) if count]


def add_up(partition: Partition) -> Path:
    """Write a file beside the partition with one row for each of its words."""
    total = partition.path.with_suffix(".total")
    with atomic(total) as temporary, temporary.open("wb") as file, pa.ipc.new_stream(file, SCHEMA) as writer:
        for batch in _totals(partition, depth=1):
            writer.write_batch(batch)
    return total


def read_batches(path: Path) -> Iterator[pa.RecordBatch]:
    with pa.OSFile(str(path)) as file, pa.ipc.open_stream(file) as reader:
        yield from reader


def _totals(partition: Partition, depth: int) -> Iterator[pa.RecordBatch]:
    if partition.rows <= ROWS_IN_MEMORY or BITS * depth == 32:
        rows = pa.concat_batches(list(read_batches(partition.path)))
        distinct = pc.dictionary_encode(rows["token"])
        counts = np.zeros(len(distinct.dictionary), np.int64)
        np.add.at(counts, distinct.indices.to_numpy(), rows["count"].to_numpy())
        yield pa.record_batch([distinct.dictionary, counts], schema=SCHEMA)
        return
    with TemporaryDirectory(dir=partition.path.parent) as folder:
        rounds = (split(batch, depth) for batch in _merged(read_batches(partition.path)))
        for smaller in write_partitions(rounds, Path(folder)):
            yield from _totals(smaller, depth + 1)


def _merged(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Put batches together, since each division makes them smaller and each has a fixed cost."""
    held, rows = [], 0
    for batch in batches:
        held.append(batch)
        rows += len(batch)
        if rows >= ROWS_IN_MEMORY // 2:
            yield pa.concat_batches(held)
            held, rows = [], 0
    if rows:
        yield pa.concat_batches(held)

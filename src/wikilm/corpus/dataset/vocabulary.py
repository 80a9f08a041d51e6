"""The words that a model knows, and their ids."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.storage.checked import check, manifest_fields, read_table, write_table
from wikilm.storage.files import read_manifest, write_manifest

FORMAT, VERSION = "vocab", 1
VOCAB_FILE, COUNTS_FILE = "vocab.parquet", "counts.parquet"
SCHEMA = pa.schema({"token": pa.string(), "count": pa.int64()})
UNKNOWN_ID, END_PARAGRAPH_ID, END_ARTICLE_ID = range(3)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The special tokens, then the words by falling count."""

    tokens: list[str] = field(repr=False)
    counts: np.ndarray  # in the training split; that of <unk> takes in every word that was cut off
    tokenizer: Tokenizer

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: str) -> bool:
        return token in self._ids

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN_ID) for token in tokens]

    def save(self, folder: Path) -> None:
        write_vocabulary(folder, pa.table([self.tokens, self.counts], schema=SCHEMA), self.tokenizer)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        table, tokenizer = read_vocabulary(folder)
        return cls(table["token"].to_pylist(), table["count"].to_numpy().copy(), tokenizer)


def write_vocabulary(folder: Path, table: pa.Table, tokenizer: Tokenizer, counts: int | None = None) -> None:
    """Write the table and the manifest; `counts` is the checksum of a counts file beside them."""
    checksums = {VOCAB_FILE: write_table(folder / VOCAB_FILE, table)}
    if counts is not None:
        checksums[COUNTS_FILE] = counts
    write_manifest(folder, FORMAT, VERSION, tokenizer=asdict(tokenizer), checksums=checksums)


def read_vocabulary(folder: Path) -> tuple[pa.Table, Tokenizer]:
    manifest = read_manifest(folder, FORMAT, VERSION)
    with manifest_fields(folder):
        tokenizer, checksum = Tokenizer(**manifest["tokenizer"]), manifest["checksums"][VOCAB_FILE]
    return read_table(folder / VOCAB_FILE, checksum), tokenizer


def word_counts(folder: Path) -> Iterator[pa.RecordBatch]:
    """Stream `token` and `count` of every distinct training word, whatever the cutoffs, unsorted."""
    manifest = read_manifest(folder, FORMAT, VERSION)
    with manifest_fields(folder):
        checksum = manifest["checksums"][COUNTS_FILE]
    check(folder / COUNTS_FILE, checksum)
    with pq.ParquetFile(folder / COUNTS_FILE) as file:
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group, use_threads=False).to_batches(1 << 16)

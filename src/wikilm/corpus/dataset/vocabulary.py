"""The tokens that a model knows, and their ids: all that the model's side knows of tokens."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikilm.corpus.dataset.shards import Split, vocabulary_key
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.errors import WikilmError
from wikilm.storage.checked import check, manifest_fields, read_table, write_table
from wikilm.storage.files import read_manifest, write_manifest

FORMAT, VERSION = "vocab", 1
VOCAB_FILE, COUNTS_FILE = "vocab.parquet", "counts.parquet"
SCHEMA = pa.schema({"token": pa.string(), "count": pa.int64()})
UNKNOWN_ID, END_PARAGRAPH_ID, END_ARTICLE_ID = range(3)


class Speller(Protocol):
    """Turns ids into text, one at a time."""

    def add(self, token: int) -> str:
        """The text that one more token adds, in whole characters."""

    def typed(self, text: str) -> None:
        """Take note of text that a person added."""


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

    @property
    def end_id(self) -> int:
        """The token that ends an article and primes the next."""
        return END_ARTICLE_ID

    @property
    def unknown_id(self) -> int | None:
        return UNKNOWN_ID

    @property
    def unwritable_ids(self) -> list[int]:
        """The tokens that stand for no text, so that a model should not write them."""
        return [UNKNOWN_ID]

    def ids_of(self, text: str) -> list[int]:
        """The ids of a text, with no end token after it."""
        return self.encode(self.tokenizer.split(text))

    def unknown_words(self, text: str) -> list[str]:
        """The words of a text that have no id of their own, each once."""
        return [token for token in dict.fromkeys(self.tokenizer.split(text)) if token not in self]

    def speller(self) -> Speller:
        return _WordSpeller(self.tokens, self.tokenizer)

    @cached_property
    def key(self) -> str:
        """Equal for two vocabularies that give every text the same ids."""
        return key_of(pa.chunked_array([self.tokens], pa.string()), self.tokenizer)

    def require_match(self, encoded: Path, whose: str) -> None:
        """Refuse shards of another vocabulary's ids. `whose` is where this one is from, such as "model/"."""
        key = vocabulary_key(encoded)
        if not (key == self.key if key else self._counted(Split.open(encoded, "train"))):
            raise WikilmError(
                f"{encoded} was encoded with another vocabulary than that of {whose}; "
                "run `dvc repro` to bring them into step"
            )

    def _counted(self, train: Split) -> bool:
        """Whether these are the ids that were counted, which tells for shards that name no vocabulary."""
        left = self.counts.copy()
        for shard in train.shards:
            counts = np.bincount(shard.load(), minlength=len(self))
            if len(counts) > len(self):
                return False
            left -= counts
        return not left.any()

    def save(self, folder: Path) -> None:
        write_vocabulary(folder, pa.table([self.tokens, self.counts], schema=SCHEMA), self.tokenizer)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        table, tokenizer = read_vocabulary(folder)
        return cls(table["token"].to_pylist(), table["count"].to_numpy().copy(), tokenizer)


class _WordSpeller:
    def __init__(self, tokens: list[str], tokenizer: Tokenizer) -> None:
        self._tokens, self._tokenizer, self._joiner = tokens, tokenizer, tokenizer.joiner()

    def add(self, token: int) -> str:
        return self._joiner.add(self._tokens[token])

    def typed(self, text: str) -> None:
        for token in self._tokenizer.split(text):
            self._joiner.add(token)


def key_of(tokens: pa.ChunkedArray, tokenizer: Tokenizer) -> str:
    digest = hashlib.sha256(json.dumps(asdict(tokenizer)).encode())
    digest.update(pc.binary_length(tokens).to_numpy().astype("<i4").data)
    for start in range(0, len(tokens), 1 << 16):
        digest.update("".join(tokens.slice(start, 1 << 16).to_pylist()).encode())
    return digest.hexdigest()[:16]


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

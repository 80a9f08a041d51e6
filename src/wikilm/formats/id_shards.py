"""The encoded corpus on disk: flat arrays of ids for each split, and where their articles end."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np
import pyarrow as pa

from wikilm.formats.checksums import manifest_fields, read_array, read_table, write_array, write_table
from wikilm.formats.files import read_manifest, write_manifest

FORMAT, VERSION = "encoded", 1
ARTICLES = pa.schema(
    {"title": pa.string(), "end": pa.int64(), "bytes": pa.int64(), "unknown": pa.list_(pa.string())}
)


class ShardEntry(TypedDict):
    """What the manifest says of a shard."""

    name: str
    tokens: int
    articles: int
    ids_checksum: int
    articles_checksum: int


@dataclass(frozen=True)
class EncodedArticle:
    title: str
    ids: np.ndarray  # ends in the vocabulary's `end_id`
    bytes: int  # of its text in UTF-8
    unknown: list[str]  # the words that the cutoffs turned into <unk>, in order; not kept for train


@dataclass(frozen=True)
class Shard:
    path: Path
    tokens: int
    checksum: int
    articles_path: Path
    articles_checksum: int

    def load(self) -> np.memmap:
        """Check the ids, which reads them once, and map them read-only."""
        return read_array(self.path, self.checksum)

    def column(self, name: str) -> pa.ChunkedArray:
        """One column of ARTICLES."""
        return read_table(self.articles_path, self.articles_checksum, [name])[name]

    def articles(self) -> Iterator[EncodedArticle]:
        ids, start = self.load(), 0
        for batch in read_table(self.articles_path, self.articles_checksum).to_batches(256):
            for row in batch.to_pylist():
                yield EncodedArticle(
                    row["title"], np.asarray(ids[start : row["end"]]), row["bytes"], row["unknown"]
                )
                start = row["end"]


@dataclass(frozen=True)
class Split:
    name: str
    shards: list[Shard]

    @classmethod
    def open(cls, encoded: Path, name: str) -> "Split":
        """Read the manifest alone; shards are opened when they are asked for."""
        manifest, shards = read_manifest(encoded, FORMAT, VERSION), []
        with manifest_fields(encoded):
            for entry in manifest["splits"][name]:
                ids, articles = _paths(encoded, name, entry["name"])
                shards.append(
                    Shard(ids, entry["tokens"], entry["ids_checksum"], articles, entry["articles_checksum"])
                )
        return cls(name, shards)

    @property
    def tokens(self) -> int:
        return sum(shard.tokens for shard in self.shards)

    def articles(self, max_tokens: int | None = None) -> Iterator[EncodedArticle]:
        """Stream whole articles while they fit in `max_tokens`; the first comes even if it does not."""
        given = 0
        for shard in self.shards:
            for article in shard.articles():
                if given and max_tokens is not None and given + len(article.ids) > max_tokens:
                    return
                given += len(article.ids)
                yield article


def write_shard(encoded: Path, split: str, name: str, ids: np.ndarray, articles: pa.Table) -> ShardEntry:
    ids_path, articles_path = _paths(encoded, split, name)
    return ShardEntry(
        name=name,
        tokens=len(ids),
        articles=len(articles),
        ids_checksum=write_array(ids_path, ids),
        articles_checksum=write_table(articles_path, articles),
    )


def finish(encoded: Path, splits: Mapping[str, Sequence[ShardEntry]], vocabulary: str | None = None) -> None:
    """Mark the folder as whole. `vocabulary` is the key of the one whose ids the shards hold."""
    write_manifest(encoded, FORMAT, VERSION, vocabulary=vocabulary, splits=splits)


def vocabulary_key(encoded: Path) -> str | None:
    return read_manifest(encoded, FORMAT, VERSION).get("vocabulary")


def write_encoded(
    encoded: Path,
    splits: Mapping[str, Iterable[EncodedArticle | Sequence[int] | np.ndarray]],
    articles_per_shard: int = 1000,
    dtype: type[np.unsignedinteger] = np.uint16,
    vocabulary: str | None = None,
) -> None:
    """Store articles that are already in memory. Bare ids get a number for a title, and a byte for each."""
    entries: dict[str, list[ShardEntry]] = {}
    for split, given in splits.items():
        articles = [
            item
            if isinstance(item, EncodedArticle)
            else EncodedArticle(str(n), np.asarray(item), len(item), [])
            for n, item in enumerate(given)
        ]
        entries[split] = []
        for number, start in enumerate(range(0, len(articles), articles_per_shard)):
            part = articles[start : start + articles_per_shard]
            columns = {
                "title": [article.title for article in part],
                "end": np.cumsum([len(article.ids) for article in part], dtype=np.int64),
                "bytes": [article.bytes for article in part],
                "unknown": [article.unknown for article in part],
            }
            ids = np.concatenate([article.ids for article in part]).astype(dtype)
            entries[split].append(
                write_shard(encoded, split, f"{number:05d}", ids, pa.table(columns, schema=ARTICLES))
            )
    finish(encoded, entries, vocabulary)


def _paths(encoded: Path, split: str, name: str) -> tuple[Path, Path]:
    return encoded / split / f"{name}.npy", encoded / "articles" / f"{split}-{name}.parquet"

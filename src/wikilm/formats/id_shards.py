"""The encoded corpus on disk: flat arrays of ids for each split, and where their articles end."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.formats.checksums import manifest_fields, read_array, read_table, write_array, write_table
from wikilm.formats.files import read_manifest, write_manifest
from wikilm.formats.fingerprints import BANDS, title_hash

FORMAT, VERSION = "encoded", 2
ARTICLES = pa.schema(
    {
        "title": pa.string(),
        "end": pa.int64(),
        "bytes": pa.int64(),
        "unknown": pa.list_(pa.string()),
        "fingerprint": pa.list_(pa.uint64()),  # this and the next are from version 2 on
        "inherited": pa.bool_(),  # whether the parent model was trained on it
    }
)
_INDEX = np.dtype([("key", "u8"), ("tokens", "i8"), ("shard", "i4"), ("inherited", "?")])
# The gate of the mixture is fitted on the least of: a share of train, a number of tokens, and a multiple
# of the square root of train's tokens.
RESERVED_SHARE, RESERVED_TOKENS, RESERVED_ROOTS = 0.05, 40_000, 12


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
    fingerprint: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))

    def cut(self, tokens: int) -> "EncodedArticle":
        """Its beginning, with that share of its bytes."""
        if tokens >= len(self.ids):
            return self
        ids = self.ids[:tokens]
        unknown = self.unknown[: np.count_nonzero(ids == 0)]  # a vocabulary of words has <unk> first
        return replace(self, ids=ids, bytes=round(self.bytes * tokens / len(self.ids)), unknown=unknown)


@dataclass(frozen=True)
class Shard:
    """The articles of one file, or consecutive ones among them."""

    path: Path
    tokens: int
    checksum: int
    articles_path: Path
    articles_checksum: int
    start: int = 0  # in the file's ids

    def load(self) -> np.ndarray:
        """Check the ids, which reads them once, and map them read-only."""
        return read_array(self.path, self.checksum)[self.start : self.start + self.tokens]

    def table(self) -> pa.Table:
        """Its rows of ARTICLES, with the ends counted from its own start."""
        table = read_table(self.articles_path, self.articles_checksum)
        if "fingerprint" not in table.column_names:
            added = [[[]] * len(table), np.zeros(len(table), bool)]
            table = pa.table([*table.columns, *added], schema=ARTICLES)
        ends = table["end"].to_numpy() - self.start
        return table.set_column(1, "end", [ends]).filter((ends > 0) & (ends <= self.tokens))

    def column(self, name: str) -> pa.ChunkedArray:
        return self.table()[name]

    def articles(self, chosen: np.ndarray | None = None) -> Iterator[EncodedArticle]:
        """All its articles, or those for which `chosen` is true."""
        ids, table = np.asarray(self.load()), self.table()
        table = table.append_column("start", [np.append(0, table["end"])[:-1]])
        for batch in (table if chosen is None else table.filter(chosen)).to_batches(256):
            for row in batch.to_pylist():
                own, fingerprint = ids[row["start"] : row["end"]], np.array(row["fingerprint"], np.uint64)
                yield EncodedArticle(row["title"], own, row["bytes"], row["unknown"], fingerprint)

    def slices(self, chosen: np.ndarray) -> list["Shard"]:
        """A shard for each run of articles for which `chosen` is true."""
        changes = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
        bounds = np.append(0, self.column("end"))[changes].reshape(-1, 2).tolist()
        return [replace(self, start=self.start + start, tokens=stop - start) for start, stop in bounds]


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
        """All articles, or a fixed sample of whole ones within `max_tokens`. If none fits, one is cut."""
        if max_tokens is None or self.tokens <= max_tokens:
            return (article for shard in self.shards for article in shard.articles())
        index = self._index()
        chosen = _fill(np.argsort(index["key"], kind="stable"), index["tokens"], max_tokens)
        chosen[index["key"].argmin()] |= not chosen.any()
        sampled = (shard.articles(rows) for shard, rows in self._by_shard(index, chosen) if rows.any())
        return (article.cut(max_tokens) for article in chain.from_iterable(sampled))

    def reserve(self) -> tuple["Split", "Split"]:
        """The articles to train on, and a fixed few to fit the gate on, which no ancestor has read either."""
        budget = min(RESERVED_SHARE * self.tokens, RESERVED_TOKENS, RESERVED_ROOTS * self.tokens**0.5)
        index = self._index()
        order = np.lexsort((index["key"], index["tokens"] > budget / 4))  # so that there are several
        chosen = _fill(order[~index["inherited"][order]], index["tokens"], budget)
        rest, reserved = [], []
        for shard, rows in self._by_shard(index, chosen):
            rest += shard.slices(~rows) if rows.any() else [shard]
            reserved += shard.slices(rows) if rows.any() else []
        return Split(self.name, rest), Split(self.name, reserved)

    def _index(self) -> np.ndarray:
        """A row for each article, with a random key that depends on neither its position nor its tokens."""
        parts = []
        for number, shard in enumerate(self.shards):
            table = shard.table()
            rows = np.empty(len(table), _INDEX)
            hashes = pc.list_flatten(table["fingerprint"]).to_numpy()
            rows["key"] = (
                hashes[::BANDS] if len(hashes) else list(map(title_hash, table["title"].to_pylist()))
            )
            rows["shard"], rows["inherited"] = number, table["inherited"].to_numpy()
            rows["tokens"] = np.diff(table["end"], prepend=0)
            parts.append(rows)
        return np.concatenate(parts)

    def _by_shard(self, index: np.ndarray, chosen: np.ndarray) -> Iterator[tuple[Shard, np.ndarray]]:
        return zip(self.shards, np.split(chosen, np.flatnonzero(np.diff(index["shard"])) + 1), strict=True)


def _fill(order: np.ndarray, sizes: np.ndarray, budget: float) -> np.ndarray:
    """Choose articles in this order, and pass over those that no longer fit in the budget."""
    chosen = np.zeros(len(sizes), bool)
    while len(order := order[sizes[order] <= budget]):
        fits = sizes[order].cumsum() <= budget
        chosen[order[fits]] = True
        order, budget = order[~fits], budget - sizes[order[fits]].sum()
    return chosen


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
                "fingerprint": [article.fingerprint.tolist() for article in part],
                "inherited": [False] * len(part),
            }
            ids = np.concatenate([article.ids for article in part]).astype(dtype)
            entries[split].append(
                write_shard(encoded, split, f"{number:05d}", ids, pa.table(columns, schema=ARTICLES))
            )
    finish(encoded, entries, vocabulary)


def _paths(encoded: Path, split: str, name: str) -> tuple[Path, Path]:
    return encoded / split / f"{name}.npy", encoded / "articles" / f"{split}-{name}.parquet"

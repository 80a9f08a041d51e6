"""The list of articles that the filters dropped. It lies among the shards of tokens, which hold them all."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from wikilm.formats.checksums import manifest_fields, read_table, write_table
from wikilm.formats.files import read_manifest, write_manifest

FORMAT, VERSION = "dropped", 1
FOLDER = "dropped"
KEYS = {  # each reason, and the param behind it
    "duplicate": "filter.duplicates",
    "excluded_title": "filter.exclude_titles",
    "too_short": "filter.min_words",
}
# `row` is the position in the shard. `copy_of` numbers the articles of all shards from 0.
SCHEMA = pa.schema({"row": pa.int64(), "title": pa.string(), "reason": pa.string(), "copy_of": pa.int64()})


@dataclass(frozen=True)
class Dropped:
    folder: Path = Path()
    filters: dict[str, object] = field(default_factory=dict)  # the params that it was made with
    counts: dict[str, int] = field(default_factory=dict)  # by reason
    checksums: dict[str, int] = field(default_factory=dict)  # of the shards that lost any

    @classmethod
    def open(cls, tokens: Path) -> "Dropped":
        """With no filter on there is no folder, and the list is empty."""
        if not (folder := tokens.absolute() / FOLDER).exists():
            return cls()
        manifest = read_manifest(folder, FORMAT, VERSION)
        with manifest_fields(folder):
            return cls(folder, manifest["filters"], manifest["counts"], manifest["checksums"])

    def read(self, shard: str, *columns: str) -> pa.Table:
        if shard not in self.checksums:
            return SCHEMA.empty_table()
        return read_table(self.folder / f"{shard}.parquet", self.checksums[shard], columns or None)


def write_dropped(
    tokens: Path, filters: dict[str, object], shards: Iterable[tuple[str, pa.Table]]
) -> dict[str, int]:
    """Store each named shard's dropped rows, and count them by reason."""
    reasons, checksums = Counter[str](), {}
    for name, rows in shards:
        if len(rows):
            checksums[name] = write_table(tokens / FOLDER / f"{name}.parquet", rows)
            reasons.update(rows["reason"].to_pylist())
    counts = dict(sorted(reasons.items()))
    write_manifest(tokens / FOLDER, FORMAT, VERSION, filters=filters, counts=counts, checksums=checksums)
    return counts

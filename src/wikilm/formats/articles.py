"""The stored articles: Parquet shards, and a manifest that lists them.

Arrow is imported late: the parent of ingest needs only the manifest, and its workers wait for it to start.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikilm.formats import files

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT, VERSION = "articles", 1
ROW_GROUP_CHARACTERS = 4 << 20

Row = Mapping[str, str | None]


def schema() -> "pa.Schema":
    import pyarrow as pa

    return pa.schema(
        [
            pa.field("id", pa.string(), nullable=False),
            pa.field("title", pa.string(), nullable=False),
            pa.field("text", pa.string(), nullable=False),  # lines joined by "\n", with none at the end
            pa.field("lang", pa.string()),
            pa.field("split", pa.string()),  # null unless the source has splits of its own
        ]
    )


def shard_name(number: int) -> str:
    return f"{number:05}.parquet"


def read_manifest(folder: Path) -> dict[str, Any]:
    return files.read_manifest(folder, FORMAT, VERSION)


def shard_paths(folder: Path) -> list[Path]:
    """The absolute paths of a whole folder's shards, in order."""
    paths = []
    for shard in read_manifest(folder)["shards"]:
        path = folder.absolute() / shard["name"]
        if not path.is_file():
            raise files.damaged(folder, f"it lacks {path.name}")
        if path.stat().st_size != shard["bytes"]:
            raise files.damaged(path, f"it has {path.stat().st_size:,} bytes, not {shard['bytes']:,}")
        paths.append(path)
    return paths


def read_shard(path: Path) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.parquet as pq

    stored = pa.BufferReader(path.read_bytes())  # so that only an error of the disk is an OSError
    try:
        shard = pq.ParquetFile(stored, page_checksum_verification=True)
        table = shard.read(use_threads=False)
        whole = table.schema.equals(schema()) and table.num_rows == shard.metadata.num_rows
    except (pa.ArrowException, OSError, ValueError) as error:
        raise files.damaged(path, " ".join(str(error).split())) from error
    if not whole:
        raise files.damaged(path, "it does not hold the rows and columns of articles")
    return table


def write_shard(path: Path, rows: Iterable[Row]) -> int:
    """Stream rows into one shard, and count them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    count = 0
    with (
        files.atomic(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(
            file,
            schema(),
            compression="zstd",
            use_dictionary=["lang", "split"],
            write_statistics=False,
            write_page_checksum=True,
        ) as writer,
    ):
        for group in _row_groups(rows):
            writer.write_table(pa.Table.from_pylist(group, schema()))
            count += len(group)
    return count


def write_manifest(folder: Path, counts: Iterable[int], languages: Counter[str], **fields: Any) -> None:
    """Mark the folder as whole. `counts` gives the number of articles in each shard."""
    shards = [
        {"name": shard_name(number), "articles": count, "bytes": (folder / shard_name(number)).stat().st_size}
        for number, count in enumerate(counts)
    ]
    language = max(sorted(languages), key=languages.__getitem__, default=None)
    files.write_manifest(folder, FORMAT, VERSION, shards=shards, language=language, **fields)


def write_articles(folder: Path, rows: Iterable[Row], per_shard: int = 1000) -> None:
    """Make a whole folder from rows of your own. Only `text` is needed; ids and titles default to numbers."""
    whole = ({"id": str(number), "title": str(number), **row} for number, row in enumerate(rows))
    counts: list[int] = []
    languages: Counter[str] = Counter()
    while shard := list(islice(whole, per_shard)):
        counts.append(write_shard(folder / shard_name(len(counts)), shard))
        languages.update(language for row in shard if (language := row.get("lang")))
    write_manifest(folder, counts, languages)


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row["text"] or "") + 100  # a row has a cost however short its text
        if size >= ROW_GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group

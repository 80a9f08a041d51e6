"""Write the filtered splits' text in forms that other tools read, and that ingest reads back."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.corpus.params import NO_FILTERS, FilterParams, SplitParams
from wikilm.corpus.sources.text import as_doc, trim
from wikilm.corpus.splits import SPLITS, plan_splits
from wikilm.corpus.words.vocabulary import PARENT_TRAINED_ON
from wikilm.errors import WikilmError
from wikilm.formats import articles as stored_articles
from wikilm.formats.files import atomic
from wikilm.formats.fingerprints import TrainedOn
from wikilm.formats.id_shards import Split
from wikilm.formats.token_shards import open_tokens
from wikilm.progress import progress

SUFFIXES = {"jsonl": ".jsonl", "parquet": ".parquet", "text": ".txt", "plain": ".txt"}
_SERIALIZERS: dict[str, Callable[[dict[str, Any]], str]] = {
    "jsonl": lambda row: json.dumps(row, ensure_ascii=False) + "\n",
    "text": lambda row: as_doc(row["title"], row["text"], row.get("lang")),
    "plain": lambda row: row["text"] + "\n\n",
}


def export_paths(folder: Path, form: str) -> dict[str, Path]:
    return {name: folder / f"{name}{SUFFIXES[form]}" for name in SPLITS}


def split_texts(
    articles: Path,
    tokens: Path,
    vocab: Path,
    encoded: Path,
    filters: FilterParams,
    shares: SplitParams,
    only: str | None = None,
) -> Iterator[tuple[str, pa.Table]]:
    """Each shard's stored articles by split, or `only` one's, checked to be those that the model is given."""
    stale = WikilmError(f"{encoded} is older than the params or the articles; run `dvc repro encode` first")
    paths, shards = stored_articles.shard_paths(articles), open_tokens(tokens)
    plan = plan_splits(shards, shares, TrainedOn.load(vocab / PARENT_TRAINED_ON))
    if len(paths) != len(shards) or asdict(filters) != asdict(NO_FILTERS) | plan.dropped.filters:
        raise stale
    given = {name: {shard.path.stem: shard for shard in Split.open(encoded, name).shards} for name in SPLITS}
    with progress("reading the articles", len(paths), "shards") as advance:
        for path, shard in zip(paths, shards, strict=True):
            rows = stored_articles.read_shard(path)
            splits = plan.assign(shard.name, shard.read_articles("hash", "split"))
            if len(splits) != len(rows):
                raise stale
            for name, split in SPLITS.items():
                chosen, titles = rows.filter(splits == split), []
                if encoded_shard := given[name].get(shard.name):
                    titles = encoded_shard.column("title").to_pylist()
                if titles != chosen["title"].to_pylist():
                    raise stale
                if titles and only in (None, name):
                    yield name, chosen
            advance(1)


def export(texts: Iterator[tuple[str, pa.Table]], articles: Path, folder: Path, form: str) -> dict[str, int]:
    """Write a file for each split, all or none, and count their articles."""
    schema = pa.schema({"title": pa.string(), "text": pa.string()})
    if stored_articles.read_manifest(articles)["language"]:  # on which case and spacing depend
        schema = schema.append(pa.field("lang", pa.string()))
    if form in ("jsonl", "parquet") and _ingest_would_trim(articles):
        schema = schema.append(pa.field("verbatim", pa.bool_()))
    counts = dict.fromkeys(SPLITS, 0)
    with ExitStack() as stack:
        paths = {name: stack.enter_context(atomic(path)) for name, path in export_paths(folder, form).items()}
        writers = {name: stack.enter_context(_writing(path, form, schema)) for name, path in paths.items()}
        for name, rows in texts:
            columns = [rows["title"], rows["text"], rows["lang"].fill_null(""), pa.repeat(True, len(rows))]
            table = pa.table(columns, ["title", "text", "lang", "verbatim"])
            writers[name](table.select(schema.names).cast(schema))
            counts[name] += len(rows)
    return counts


def _ingest_would_trim(articles: Path) -> bool:
    """Blank lines around an article, as WikiText has them, are tokens that a new ingest must keep."""
    shards = map(stored_articles.read_shard, stored_articles.shard_paths(articles))
    return any(trim(text) != text or "\r" in text for rows in shards for text in rows["text"].to_pylist())


@contextmanager
def _writing(path: Path, form: str, schema: pa.Schema) -> Iterator[Callable[[pa.Table], object]]:
    with path.open("wb") as file:
        if form == "parquet":
            with pq.ParquetWriter(file, schema, compression="zstd") as writer:
                yield writer.write_table
        else:
            yield lambda rows: file.writelines(_SERIALIZERS[form](row).encode() for row in rows.to_pylist())

"""Apply the filters to the stored articles, and list those that they drop."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.minhash import NONE, Signatures, Threshold, find_copies, sketch
from wikilm.corpus.params import NO_FILTERS, FilterParams
from wikilm.formats import articles as stored_articles
from wikilm.formats.checksums import read_array, read_table, write_array, write_table
from wikilm.formats.dropped import SCHEMA, write_dropped
from wikilm.formats.token_shards import string_buffers
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress, say

THRESHOLDS = {
    "exact": Threshold(length=16, bands=1, matches=16),  # the signature is the text's SHA-256
    "near": Threshold(length=128, bands=16, matches=77),  # 60%
}
REASONS, SIGNATURES = "reasons.parquet", "signatures.npy"

Filtered = tuple[Path, dict[str, int]]  # a shard's folder in the ledger, and its files' checksums


def filter_articles(articles: Path, params: FilterParams, tokens: Path, scratch: Path) -> None:
    """List the dropped articles in the folder `tokens`. Shards finished in `scratch` are not read again."""
    if params == NO_FILTERS:
        return
    paths, ledger = stored_articles.shard_paths(articles), Ledger(scratch / "filter")
    shards: list[Filtered] = []
    with (
        progress("filter", len(paths), "shards") as advance,
        closing(run_compiled(partial(_filter_once, ledger, params), paths)) as results,
    ):
        for path, checksums in zip(paths, results, strict=True):
            shards.append((ledger.scratch / path.stem, checksums))
            advance(1)
    originals = None
    if params.duplicates != "keep":
        originals = find_copies(map(_signatures, shards), THRESHOLDS[params.duplicates], ledger.scratch)
    counts = Counter(write_dropped(tokens, asdict(params), _dropped(shards, originals)))
    say(f"filter: dropped {', '.join(f'{why} {n:,}' for why, n in counts.most_common()) or 'nothing'}")


def _filter_once(ledger: Ledger, params: FilterParams, path: Path) -> dict[str, int]:
    return ledger.once(path.stem, partial(_filter_shard, path, params))


def _filter_shard(path: Path, params: FilterParams, folder: Path) -> dict[str, int]:
    """Apply the filters that need no other shard, and store the signatures for finding copies."""
    rows = stored_articles.read_shard(path)
    texts, reasons = rows["text"].combine_chunks(), np.full(len(rows), None)
    checksums = {}
    if params.min_words or params.duplicates == "near":
        words, signatures = sketch(texts)
        reasons[words < params.min_words] = "too_short"
    if params.exclude_titles:
        search = re.compile(params.exclude_titles).search
        reasons[np.array([bool(search(title)) for title in rows["title"].to_pylist()])] = "excluded_title"
    if params.duplicates != "keep":
        signatures = signatures if params.duplicates == "near" else _digests(texts)
        checksums[SIGNATURES] = write_array(folder / SIGNATURES, signatures)
    held_out = pc.is_in(rows["split"], pa.array(["valid", "test"])).to_numpy()
    reasons[held_out] = None
    columns = {"title": rows["title"], "reason": pa.array(reasons, pa.string()), "droppable": ~held_out}
    return checksums | {REASONS: write_table(folder / REASONS, pa.table(columns))}


def _digests(texts: pa.StringArray) -> np.ndarray:
    offsets, text = string_buffers(texts)
    spans = map(slice, offsets[:-1].tolist(), offsets[1:].tolist())
    digests = b"".join(hashlib.sha256(text.data[span]).digest() for span in spans)
    return np.frombuffer(digests, np.uint16).reshape(len(texts), -1)


def _signatures(shard: Filtered) -> Signatures:
    folder, checksums = shard
    columns = read_table(folder / REASONS, checksums[REASONS], ["reason", "droppable"])
    signatures = np.asarray(read_array(folder / SIGNATURES, checksums[SIGNATURES]))
    return Signatures(signatures, columns["reason"].is_null().to_numpy(), columns["droppable"].to_numpy())


def _dropped(shards: list[Filtered], originals: np.ndarray | None) -> Iterator[tuple[str, pa.Table]]:
    first = 0
    for folder, checksums in shards:
        columns = read_table(folder / REASONS, checksums[REASONS], ["title", "reason"])
        rows = np.arange(len(columns))
        copied = np.full(len(rows), NONE) if originals is None else originals[first + rows]
        reasons = pc.if_else(copied == NONE, columns["reason"], "duplicate")
        table = pa.table(
            [rows, columns["title"], reasons, pa.array(copied, mask=copied == NONE)], SCHEMA.names
        )
        yield folder.name, table.cast(SCHEMA).filter(reasons.is_valid())
        first += len(rows)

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

from wikilm.corpus.minhash import NONE, Likeness, Signed, find_copies
from wikilm.corpus.params import FilterParams
from wikilm.formats import articles as stored_articles
from wikilm.formats.checksums import read_array, read_table, write_array, write_table
from wikilm.formats.dropped import SCHEMA, write_dropped
from wikilm.formats.strings import string_buffers
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress, say

LIKENESS = {
    "exact": Likeness(places=16, bands=1, agreeing=16),  # the signature is the text's SHA-256
    "near": Likeness(places=128, bands=16, agreeing=77),  # 60%
}
VERDICTS, SIGNATURES = "verdicts.parquet", "signatures.npy"

Judged = tuple[Path, dict[str, int]]  # a shard's folder in the ledger, and its files' checksums


def filter_articles(articles: Path, params: FilterParams, tokens: Path, scratch: Path) -> None:
    """List the dropped articles in the folder `tokens`. Shards finished in `scratch` are not read again."""
    if params == FilterParams():
        return
    paths, ledger = stored_articles.shard_paths(articles), Ledger(scratch / "filter")
    shards: list[Judged] = []
    with (
        progress("filter", len(paths), "shards") as advance,
        closing(run_compiled(partial(_judge_once, ledger, params), paths)) as results,
    ):
        for path, checksums in zip(paths, results, strict=True):
            shards.append((ledger.scratch / path.stem, checksums))
            advance(1)
    originals = None
    if params.duplicates != "keep":
        originals = find_copies(map(_signed, shards), LIKENESS[params.duplicates], ledger.scratch)
    counts = Counter(write_dropped(tokens, asdict(params), _dropped(shards, originals)))
    say(f"filter: dropped {', '.join(f'{why} {n:,}' for why, n in counts.most_common()) or 'nothing'}")


def _judge_once(ledger: Ledger, params: FilterParams, path: Path) -> dict[str, int]:
    return ledger.once(path.stem, partial(_judge, path, params))


def _judge(path: Path, params: FilterParams, folder: Path) -> dict[str, int]:
    """Settle all that one shard can tell by itself."""
    rows = stored_articles.read_shard(path)
    texts, reasons = rows["text"].combine_chunks(), np.full(len(rows), None)
    checksums = {}
    if params.min_words or params.duplicates == "near":
        from wikilm.corpus.minhash import sketch  # numba is slow to import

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
    verdicts = {"title": rows["title"], "reason": pa.array(reasons, pa.string()), "droppable": ~held_out}
    return checksums | {VERDICTS: write_table(folder / VERDICTS, pa.table(verdicts))}


def _digests(texts: pa.StringArray) -> np.ndarray:
    offsets, text = string_buffers(texts)
    spans = map(slice, offsets[:-1].tolist(), offsets[1:].tolist())
    digests = b"".join(hashlib.sha256(text.data[span]).digest() for span in spans)
    return np.frombuffer(digests, np.uint16).reshape(len(texts), -1)


def _signed(shard: Judged) -> Signed:
    folder, checksums = shard
    verdicts = read_table(folder / VERDICTS, checksums[VERDICTS], ["reason", "droppable"])
    signatures = np.asarray(read_array(folder / SIGNATURES, checksums[SIGNATURES]))
    return Signed(signatures, verdicts["reason"].is_null().to_numpy(), verdicts["droppable"].to_numpy())


def _dropped(shards: list[Judged], originals: np.ndarray | None) -> Iterator[tuple[str, pa.Table]]:
    first = 0
    for folder, checksums in shards:
        verdicts = read_table(folder / VERDICTS, checksums[VERDICTS], ["title", "reason"])
        rows = np.arange(len(verdicts))
        copied = np.full(len(rows), NONE) if originals is None else originals[first + rows]
        reasons = pc.if_else(copied == NONE, verdicts["reason"], "duplicate")
        table = pa.table(
            [rows, verdicts["title"], reasons, pa.array(copied, mask=copied == NONE)], SCHEMA.names
        )
        yield folder.name, table.cast(SCHEMA).filter(reasons.is_valid())
        first += len(rows)

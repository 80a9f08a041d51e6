"""Apply the filters to the tokenized articles, and list those that they drop."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.minhash import LENGTH, NONE, Signatures, Threshold, find_copies
from wikilm.corpus.params import NO_FILTERS, FilterParams
from wikilm.formats.dropped import KEYS, SCHEMA, write_dropped
from wikilm.formats.token_shards import TokenShard, open_tokens, string_buffers
from wikilm.parallel.workers import run_compiled
from wikilm.progress import say

THRESHOLDS = {
    "exact": Threshold(length=16, bands=1, matches=16),  # the signature is the SHA-256 of the tokens
    "near": Threshold(length=LENGTH, bands=16, matches=77),  # 60%
}


def filter_articles(tokens: Path, params: FilterParams, scratch: Path) -> None:
    """List the dropped articles in the folder `tokens`."""
    if params == NO_FILTERS:
        return
    shards, originals = open_tokens(tokens), None
    if params.duplicates != "keep":
        with (
            TemporaryDirectory(dir=scratch) as folder,
            closing(run_compiled(partial(_signatures, params), shards)) as signatures,
        ):
            originals = find_copies(signatures, THRESHOLDS[params.duplicates], Path(folder))
    counts = write_dropped(tokens, asdict(params), _dropped(shards, params, originals))
    for reason, count in counts.items():
        say(f"tokenize: {KEYS[reason]} drops {count:,} of the articles")


def _reasons(shard: TokenShard, params: FilterParams) -> pa.Table:
    """Each article's title, whether it may be dropped, and the reason if a filter of single articles does."""
    articles = shard.read_articles("title", "split", "words")
    reasons = np.full(len(articles), None)
    reasons[articles["words"].to_numpy() < params.min_words] = "too_short"
    if params.exclude_titles:
        search = re.compile(params.exclude_titles).search
        reasons[[bool(search(title)) for title in articles["title"].to_pylist()]] = "excluded_title"
    held_out = pc.is_in(articles["split"], pa.array(["valid", "test"])).to_numpy()
    reasons[held_out] = None
    return pa.table(
        {"title": articles["title"], "reason": pa.array(reasons, pa.string()), "droppable": ~held_out}
    )


def _signatures(params: FilterParams, shard: TokenShard) -> Signatures:
    articles = _reasons(shard, params)
    signatures = shard.read_signatures() if params.duplicates == "near" else _digests(shard)
    return Signatures(signatures, articles["reason"].is_null().to_numpy(), articles["droppable"].to_numpy())


def _digests(shard: TokenShard) -> np.ndarray:
    """Of the tokens and not of the text, since texts that give the same tokens are copies."""
    words = pc.binary_join_element_wise(shard.read_words("token")["token"], "", "\0").combine_chunks()
    offsets, text = string_buffers(words.take(shard.read_ids()))
    edges = offsets[np.append(0, shard.read_articles("end")["end"])].tolist()
    digests = b"".join(hashlib.sha256(text.data[start:stop]).digest() for start, stop in pairwise(edges))
    return np.frombuffer(digests, np.uint16).reshape(len(edges) - 1, -1)


def _dropped(
    shards: list[TokenShard], params: FilterParams, originals: np.ndarray | None
) -> Iterator[tuple[str, pa.Table]]:
    first = 0
    for shard in shards:
        articles = _reasons(shard, params)
        rows = np.arange(len(articles))
        copied = np.full(len(rows), NONE) if originals is None else originals[first + rows]
        reasons = pc.if_else(copied == NONE, articles["reason"], "duplicate")
        columns = [rows, articles["title"], reasons, pa.array(copied, mask=copied == NONE)]
        yield shard.name, pa.table(columns, SCHEMA.names).cast(SCHEMA).filter(reasons.is_valid())
        first += len(rows)

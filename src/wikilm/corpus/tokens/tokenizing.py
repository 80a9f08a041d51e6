"""The tokenize stage: each shard of articles becomes a shard of tokens."""

from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus import articles as stored_articles
from wikilm.corpus.tokens import token_shards
from wikilm.corpus.tokens.params import TokenizeParams
from wikilm.corpus.tokens.splits import title_hash
from wikilm.corpus.tokens.token_shards import Entry, Tokens
from wikilm.corpus.words.tokenizer import END_ARTICLE, Tokenizer
from wikilm.runtime.ledger import Ledger
from wikilm.runtime.parallel.threads import run_compiled
from wikilm.runtime.progress import progress

# Python splits a corpus this small in less time than the scan takes to compile.
FEW_SHARDS, SMALL_SHARD = 3, 500_000  # bytes of text


def tokenize(articles: Path, params: TokenizeParams, out: Path, scratch: Path) -> None:
    manifest = stored_articles.read_manifest(articles)
    language = manifest["language"] if params.language == "auto" else params.language
    tokenizer = Tokenizer(params.mode, params.lowercase, language)
    paths, ledger, entries = stored_articles.shard_paths(articles), Ledger(scratch), []
    task = partial(_tokenize_once, ledger, tokenizer, len(paths) <= FEW_SHARDS)
    with (
        progress("tokenize", sum(shard["articles"] for shard in manifest["shards"]), "articles") as advance,
        closing(run_compiled(task, paths)) as results,
    ):
        for shard, entry in zip(manifest["shards"], results, strict=True):
            for part in entry["checksums"]:
                file = token_shards.file_name(entry["name"], part)
                ledger.publish(entry["name"], file, out / file)
            entries.append(entry)
            advance(shard["articles"])
    token_shards.finish(out, tokenizer, entries)


def split_slowly(texts: pa.ChunkedArray, tokenizer: Tokenizer) -> Tokens:
    """What `scan` does, in plain Python."""
    places: dict[str, int] = {}
    ids, ends = [], []
    for text in texts.to_pylist():
        ids += [places.setdefault(token, len(places)) for token in [*tokenizer.split(text), END_ARTICLE]]
        ends.append(len(ids))
    flat = np.array(ids, np.uint32)
    return Tokens(pa.array(places.keys(), pa.string()), np.bincount(flat), flat, np.array(ends, np.int64))


def _tokenize_once(ledger: Ledger, tokenizer: Tokenizer, few: bool, path: Path) -> Entry:
    return ledger.once(path.stem, partial(_tokenize_shard, path, tokenizer, few))


def _tokenize_shard(path: Path, tokenizer: Tokenizer, few: bool, folder: Path) -> Entry:
    rows = stored_articles.read_shard(path)
    sizes = pc.binary_length(rows["text"]).cast(pa.int64())
    if few and sizes.to_numpy().sum() < SMALL_SHARD:
        tokens = split_slowly(rows["text"], tokenizer)
    else:
        from wikilm.corpus.tokens.scan import scan  # numba is slow to import

        tokens = scan(rows["text"], tokenizer)
    names = pc.if_else(pc.equal(rows["title"], ""), rows["id"], rows["title"])
    hashes = np.array([title_hash(name) for name in names.to_pylist()], np.uint64)
    articles = pa.table({"title": rows["title"], "hash": hashes, "split": rows["split"], "bytes": sizes})
    return token_shards.write_shard(folder, path.stem, tokens, articles)

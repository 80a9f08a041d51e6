"""The tokenize stage: each shard of articles becomes a shard of tokens."""

from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus import bpe
from wikilm.corpus.minhash import sketch
from wikilm.corpus.params import TokenizeParams
from wikilm.corpus.words.rules import Rules, write_rules
from wikilm.corpus.words.scan import scan
from wikilm.corpus.words.specials import END_ARTICLE
from wikilm.corpus.words.subwords import Pieces, Subwords
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import read_vocabulary
from wikilm.formats import articles as stored_articles
from wikilm.formats import token_shards
from wikilm.formats.fingerprints import title_hash
from wikilm.formats.token_shards import Tokens
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

# Python splits a corpus this small in less time than the scan takes to compile.
FEW_SHARDS, SMALL_SHARD = 3, 500_000  # bytes of text


def tokenize(
    articles: Path,
    params: TokenizeParams,
    out: Path,
    scratch: Path,
    parent: Path | None = None,
    ready: Path | None = None,
) -> None:
    """The token rules are those of a `parent` vocabulary, of a `ready` tokenizer.json, or of the params."""
    manifest = stored_articles.read_manifest(articles)
    rules = _choose_rules(params, manifest["language"], parent, ready)
    paths, ledger, entries = stored_articles.shard_paths(articles), Ledger(scratch), []
    task = partial(_tokenize_once, ledger, rules, len(paths) <= FEW_SHARDS)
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
    token_shards.finish(out, write_rules(out, rules), entries)


def _choose_rules(
    params: TokenizeParams, language: str | None, parent: Path | None, ready: Path | None
) -> Rules:
    if parent:
        return read_vocabulary(parent)[1]
    if ready:
        return Subwords.read(ready)
    if params.mode == "subwords":
        return Pieces()
    return Tokenizer(
        params.mode, params.lowercase, language if params.language == "auto" else params.language
    )


def split_slowly(texts: pa.ChunkedArray, tokenizer: Tokenizer) -> Tokens:
    """What `scan` does, in plain Python."""
    numbers: dict[str, int] = {}
    ids, ends = [], []
    for text in texts.to_pylist():
        ids += [numbers.setdefault(token, len(numbers)) for token in [*tokenizer.split(text), END_ARTICLE]]
        ends.append(len(ids))
    flat = np.array(ids, np.uint32)
    return Tokens(pa.array(numbers.keys(), pa.string()), np.bincount(flat), flat, np.array(ends, np.int64))


def _tokenize_once(ledger: Ledger, rules: Rules, few: bool, path: Path) -> dict[str, Any]:
    return ledger.once(path.stem, partial(_tokenize_shard, path, rules, few))


def _tokenize_shard(path: Path, rules: Rules, few: bool, folder: Path) -> dict[str, Any]:
    rows = stored_articles.read_shard(path)
    sizes = pc.binary_length(rows["text"]).cast(pa.int64())
    tokens = _split(rows["text"], rules, few and sizes.to_numpy().sum() < SMALL_SHARD)
    names = pc.if_else(pc.equal(rows["title"], ""), rows["id"], rows["title"])
    hashes = np.array([title_hash(name) for name in names.to_pylist()], np.uint64)
    words, signatures = sketch(rows["text"])
    articles = pa.table(
        {"title": rows["title"], "hash": hashes, "split": rows["split"], "bytes": sizes, "words": words}
    )
    return token_shards.write_shard(folder, path.stem, tokens, articles, signatures)


def _split(texts: pa.ChunkedArray, rules: Rules, small: bool) -> Tokens:
    if isinstance(rules, Subwords):
        ids, ends = bpe.encode_articles(rules, texts)
        tokens = _tokens_of(rules)
        return Tokens(tokens, np.bincount(ids, minlength=len(tokens)), ids, ends)
    if isinstance(rules, Pieces):
        return bpe.cut(texts)
    if small:
        return split_slowly(texts, rules)
    return scan(texts, rules)


@lru_cache(maxsize=1)
def _tokens_of(subwords: Subwords) -> pa.Array:
    return pa.array(subwords.tokens(), pa.string())

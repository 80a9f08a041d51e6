"""The encode stage: a shard's own ids become the vocabulary's, and its articles go to their splits."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus import bpe
from wikilm.corpus.params import SplitParams
from wikilm.corpus.splits import SPLITS, TRAIN, SplitPlan, plan_splits
from wikilm.corpus.words.rules import describe, read_rules
from wikilm.corpus.words.specials import UNKNOWN
from wikilm.corpus.words.subwords import Pieces, Subwords
from wikilm.corpus.words.vocabulary import PARENT_TRAINED_ON, UNKNOWN_ID, key_of, read_vocabulary
from wikilm.errors import WikilmError
from wikilm.formats import id_shards
from wikilm.formats.checksums import narrowest
from wikilm.formats.fingerprints import TrainedOn
from wikilm.formats.token_shards import TokenShard, ids_of, open_tokens, read_manifest
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress


def encode(tokens: Path, vocab: Path, split: SplitParams, out: Path) -> dict[str, int]:
    shards, rules = open_tokens(tokens), read_rules(tokens, read_manifest(tokens))
    table, tokenizer = read_vocabulary(vocab)
    read: Callable[[TokenShard, np.ndarray], _Ids]
    if rules == Pieces() and isinstance(tokenizer, Subwords):
        read = partial(_read_pieces, tokenizer, len(table))
    elif describe(rules) == describe(tokenizer):
        read = _read_subwords if isinstance(rules, Subwords) else partial(_read_words, table["token"])
    else:
        raise WikilmError(f"{vocab} was made with another tokenizer than {tokens}; run `dvc repro`")
    plan = plan_splits(shards, split, TrainedOn.load(vocab / PARENT_TRAINED_ON))
    task = partial(_encode_shard, plan, read, out.absolute())
    entries: dict[str, list[id_shards.ShardEntry]] = {name: [] for name in SPLITS}
    with (
        progress("encode", sum(shard.tokens for shard in shards), "tokens") as advance,
        closing(run_compiled(task, shards)) as results,
    ):
        for shard, written in zip(shards, results, strict=True):
            for name, entry in written.items():
                entries[name].append(entry)
            advance(shard.tokens)
    id_shards.finish(out, entries, key_of(table["token"], tokenizer))
    return {f"{name}_tokens": sum(entry["tokens"] for entry in entries[name]) for name in SPLITS}


class _Ids(NamedTuple):
    """A shard's articles in the vocabulary's ids."""

    ids: np.ndarray
    ends: np.ndarray
    unknown: Callable[[np.ndarray], pa.Array] | None = None  # the words at some positions that hold <unk>


def _encode_shard(
    plan: SplitPlan, read: Callable[[TokenShard, np.ndarray], _Ids], out: Path, shard: TokenShard
) -> dict[str, id_shards.ShardEntry]:
    articles = shard.read_articles("title", "hash", "split", "bytes", "end")
    ids, ends, words_at = read(shard, articles["end"].to_numpy())
    splits, sizes, written = plan.assign(shard.name, articles), np.diff(ends, prepend=0), {}
    fingerprints = shard.read_fingerprints()
    inherited = plan.inherited.get(shard.name, np.zeros(len(ends), bool))
    for name, split in SPLITS.items():
        if not (chosen := splits == split).any():
            continue
        lost, words = np.empty(0, np.int64), pa.array([], pa.string())
        if words_at and split != TRAIN:
            words = words_at(lost := np.flatnonzero(chosen.repeat(sizes) & (ids == UNKNOWN_ID)))
            cut_off = pc.not_equal(words, UNKNOWN).to_numpy(zero_copy_only=False)  # a text may say <unk>
            lost, words = lost[cut_off], words.filter(cut_off)
        unknown = pa.ListArray.from_arrays(lost.searchsorted([0, *ends[chosen]]), words)
        columns = {
            "title": articles["title"].filter(chosen),
            "end": sizes[chosen].cumsum(),
            "bytes": articles["bytes"].filter(chosen),
            "unknown": unknown,
            "fingerprint": fingerprints[chosen].tolist(),
            "inherited": inherited[chosen],
        }
        table = pa.table(columns, schema=id_shards.ARTICLES)
        written[name] = id_shards.write_shard(out, name, shard.name, ids_of(ids, ends, chosen), table)
    return written


def _read_words(known: pa.ChunkedArray, shard: TokenShard, ends: np.ndarray) -> _Ids:
    words, ids = shard.read_words("token")["token"].combine_chunks(), shard.read_ids()
    found = pc.index_in(words, value_set=known)
    new_ids = found.fill_null(UNKNOWN_ID).to_numpy().astype(narrowest(len(known)))
    return _Ids(_look_up(new_ids, ids), ends, lambda at: words.take(ids[at]))


def _read_pieces(subwords: Subwords, size: int, shard: TokenShard, ends: np.ndarray) -> _Ids:
    own = shard.read_words("token")["token"].combine_chunks()
    ids, ends = bpe.expand(subwords, own, shard.read_ids(), ends)
    return _Ids(ids.astype(narrowest(size)), ends)


def _read_subwords(shard: TokenShard, ends: np.ndarray) -> _Ids:
    return _Ids(shard.read_ids(), ends)


def _look_up(table: np.ndarray, ids: np.ndarray, block: int = 1 << 17) -> np.ndarray:
    """`table[ids]`, in blocks: NumPy widens the ids to 64 bits first, and a block stays in the cache."""
    found = np.empty(len(ids), table.dtype)
    for start in range(0, len(ids), block):
        found[start : start + block] = table.take(ids[start : start + block])
    return found

"""The encode stage: a shard's own ids become the vocabulary's, and its articles go to their splits."""

from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.dataset import shards as encoded
from wikilm.corpus.dataset.vocabulary import UNKNOWN_ID, key_of, read_vocabulary
from wikilm.corpus.tokens.params import SplitParams
from wikilm.corpus.tokens.splits import SPLITS, TRAIN, SplitPlan, plan_splits
from wikilm.corpus.tokens.token_shards import TokenShard, ids_of, open_tokens
from wikilm.errors import WikilmError
from wikilm.runtime.parallel.threads import run_compiled
from wikilm.runtime.progress import progress
from wikilm.storage.checked import narrowest


def encode(tokens: Path, vocab: Path, split: SplitParams, out: Path) -> dict[str, int]:
    shards, tokenizer = open_tokens(tokens)
    table, vocabulary_tokenizer = read_vocabulary(vocab)
    if vocabulary_tokenizer != tokenizer:
        raise WikilmError(f"{vocab} was made with another tokenizer than {tokens}; run `dvc repro`")
    task = partial(_encode_shard, plan_splits(shards, split), table["token"], out.absolute())
    entries: dict[str, list[encoded.Entry]] = {name: [] for name in SPLITS}
    with (
        progress("encode", sum(shard.tokens for shard in shards), "tokens") as advance,
        closing(run_compiled(task, shards)) as results,
    ):
        for shard, written in zip(shards, results, strict=True):
            for name, entry in written.items():
                entries[name].append(entry)
            advance(shard.tokens)
    encoded.finish(out, entries, key_of(table["token"], tokenizer))
    return {f"{name}_tokens": sum(entry["tokens"] for entry in entries[name]) for name in SPLITS}


def _encode_shard(
    plan: SplitPlan, known: pa.ChunkedArray, out: Path, shard: TokenShard
) -> dict[str, encoded.Entry]:
    words = shard.read_words("token")["token"].combine_chunks()
    places = pc.index_in(words, value_set=known)
    cut_off = places.is_null().to_numpy(zero_copy_only=False)
    new_ids = places.fill_null(UNKNOWN_ID).to_numpy().astype(narrowest(len(known)))

    ids, articles = shard.read_ids(), shard.read_articles("title", "hash", "split", "bytes", "end")
    splits, ends = plan.assign(shard.name, articles), articles["end"].to_numpy()
    written = {}
    for name, split in SPLITS.items():
        if not (chosen := splits == split).any():
            continue
        own_ids, own_ends = ids_of(ids, ends, chosen), np.diff(ends, prepend=0)[chosen].cumsum()
        lost = np.flatnonzero(cut_off.take(own_ids)) if split != TRAIN else np.empty(0, np.int64)
        unknown = pa.ListArray.from_arrays(lost.searchsorted([0, *own_ends]), words.take(own_ids[lost]))
        columns = [articles["title"].filter(chosen), own_ends, articles["bytes"].filter(chosen), unknown]
        table = pa.table(columns, schema=encoded.ARTICLES)
        written[name] = encoded.write_shard(out, name, shard.name, _look_up(new_ids, own_ids), table)
    return written


def _look_up(table: np.ndarray, ids: np.ndarray, block: int = 1 << 17) -> np.ndarray:
    """`table[ids]`, in blocks: NumPy widens the ids to 64 bits first, and a block stays in the cache."""
    found = np.empty(len(ids), table.dtype)
    for start in range(0, len(ids), block):
        found[start : start + block] = table.take(ids[start : start + block])
    return found

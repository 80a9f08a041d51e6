"""The vocab stage: count the training split's words and keep the frequent ones."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikilm.corpus.dataset.vocabulary import COUNTS_FILE, SCHEMA, UNKNOWN_ID, write_vocabulary
from wikilm.corpus.tokens import merging
from wikilm.corpus.tokens.params import SplitParams, VocabParams
from wikilm.corpus.tokens.splits import TRAIN, SplitPlan, plan_splits
from wikilm.corpus.tokens.token_shards import TokenShard, ids_of, open_tokens
from wikilm.corpus.words.specials import SPECIALS
from wikilm.errors import WikilmError
from wikilm.runtime.parallel.threads import run_compiled
from wikilm.runtime.progress import Advance, progress
from wikilm.storage.checked import checksum_of
from wikilm.storage.files import atomic

T = TypeVar("T")


def build_vocabulary(tokens: Path, split: SplitParams, params: VocabParams, out: Path) -> dict[str, float]:
    """Write the vocabulary and all words' counts. Coverage is the share of training tokens not <unk>."""
    shards, tokenizer = open_tokens(tokens)
    plan = plan_splits(shards, split)
    out.mkdir(parents=True, exist_ok=True)
    # Under `out`, since that disk has room and every worker of a cluster can see it.
    with (
        TemporaryDirectory(prefix=".merging-", dir=out.absolute()) as folder,
        closing(_training_counts(shards, plan, Path(folder))) as counts,
        atomic(out / COUNTS_FILE) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, SCHEMA, use_dictionary=False, write_statistics=False) as writer,
    ):
        special_counts, total, frequent = np.zeros(len(SPECIALS), np.int64), 0, _Frequent(params)
        for batch in counts:
            total += int(batch["count"].to_numpy().sum())
            special = pc.index_in(batch["token"], value_set=pa.array(SPECIALS))
            special_counts[special.drop_null().to_numpy()] = batch["count"].filter(special.is_valid())
            writer.write_batch(words := batch.filter(special.is_null()))
            frequent.offer(words)
    kept = frequent.table()
    special_counts[UNKNOWN_ID] += total - special_counts.sum() - kept["count"].to_numpy().sum()
    if not len(kept):
        raise WikilmError(
            f"no word occurs {params.min_count} or more times in the training split's {total:,} tokens; "
            "lower vocab.min_count, or give ingest.source more text"
        )
    table = pa.concat_tables([pa.table([SPECIALS, special_counts], schema=SCHEMA), kept]).combine_chunks()
    write_vocabulary(out, table, tokenizer, checksum_of(out / COUNTS_FILE))
    return {"words": len(table), "coverage": 1 - int(special_counts[UNKNOWN_ID]) / total}


def _training_counts(
    shards: Sequence[TokenShard], plan: SplitPlan, folder: Path
) -> Generator[pa.RecordBatch, None, None]:
    """Each distinct token once, with its count."""
    with (
        progress("vocab, counting", len(shards), "shards") as advance,
        closing(run_compiled(partial(_count_shard, plan), shards)) as rounds,
    ):
        piles = merging.deal(_advancing(rounds, advance), folder)
    with (
        progress("vocab, merging", len(piles), "parts") as advance,
        closing(run_compiled(merging.add_up, piles)) as totals,
    ):
        for pile, total in zip(piles, _advancing(totals, advance), strict=True):
            yield from merging.read_batches(total)
            pile.path.unlink()
            total.unlink()


def _advancing(results: Iterable[T], advance: Advance) -> Iterator[T]:
    for result in results:
        yield result
        advance(1)


def _count_shard(plan: SplitPlan, shard: TokenShard) -> list[pa.RecordBatch]:
    """The shard has counts for all its articles, so only the few that are held out need counting."""
    words, articles = shard.read_words("token", "count"), shard.read_articles("hash", "split", "end")
    counts = words["count"].to_numpy()
    if (held_out := plan.assign(shard.name, articles) != TRAIN).any():
        ids = ids_of(shard.read_ids(), articles["end"].to_numpy(), held_out)
        counts = counts - np.bincount(ids, minlength=len(counts))
    rows = pa.record_batch([words["token"].combine_chunks(), counts], schema=SCHEMA)
    return merging.hands(rows.filter(counts > 0))


class _Frequent:
    """The words that pass both cutoffs, among those offered so far."""

    def __init__(self, params: VocabParams) -> None:
        self._most = None if params.max_words is None else params.max_words - len(SPECIALS)
        self._floor = params.min_count
        self._words = SCHEMA.empty_table()

    def offer(self, words: pa.RecordBatch) -> None:
        passing = words.filter(words["count"].to_numpy() >= self._floor)
        self._words = pa.concat_tables([self._words, pa.table(passing)])
        if self._most and len(self._words) > self._most:
            counts = self._words["count"].to_numpy()
            self._floor = int(np.partition(counts, -self._most)[-self._most])
            self._words = self._words.filter(counts >= self._floor).combine_chunks()
            if len(self._words) > 2 * self._most:  # very many tie at the floor
                self._words = self.table()

    def table(self) -> pa.Table:
        """By falling count, and by code point where counts tie."""
        ordered = self._words.combine_chunks().sort_by([("count", "descending"), ("token", "ascending")])
        return ordered[: self._most]

"""The vocab stage: count the training split's words and keep the frequent ones, or learn subwords."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wikilm.corpus import bpe, hash_partitions
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.corpus.splits import TRAIN, SplitPlan, plan_splits
from wikilm.corpus.words.rules import read_rules
from wikilm.corpus.words.specials import END_ARTICLE, SPECIALS
from wikilm.corpus.words.subwords import Pieces, Subwords
from wikilm.corpus.words.vocabulary import (
    COUNTS_FILE,
    PARENT_TRAINED_ON,
    SCHEMA,
    TRAINED_ON,
    UNKNOWN_ID,
    read_counts,
    read_vocabulary,
    write_vocabulary,
)
from wikilm.errors import WikilmError
from wikilm.formats.checksums import checksum_of, write_table
from wikilm.formats.files import atomic
from wikilm.formats.fingerprints import TrainedOn
from wikilm.formats.token_shards import TokenShard, ids_of, open_tokens, read_manifest
from wikilm.parallel.workers import run_compiled
from wikilm.progress import Advance, progress, say

T = TypeVar("T")


def build_vocabulary(
    tokens: Path, split: SplitParams, params: VocabParams, out: Path, parent: Path | None = None
) -> dict[str, float]:
    """Write the vocabulary and all tokens' counts. Coverage is the share of training tokens not unknown.

    The words of a `parent` vocabulary keep their ids. Subwords that the shards name stay as they are.
    """
    shards, rules = open_tokens(tokens), read_rules(tokens, read_manifest(tokens))
    inherited = TrainedOn.load(parent / TRAINED_ON) if parent else TrainedOn(complete=True)
    plan = plan_splits(shards, split, inherited)
    _report_inherited(plan, inherited)
    out.mkdir(parents=True, exist_ok=True)
    if isinstance(rules, Subwords):
        table, unknown_id = _count_subwords(shards, plan), rules.unknown_id
    elif isinstance(rules, Pieces):
        (table, rules), unknown_id = _learn_subwords(shards, plan, params, out), None
    else:
        table, unknown_id = _keep_frequent_words(shards, plan, params, out), UNKNOWN_ID
        if parent:
            table = extend(read_vocabulary(parent)[0], table, read_counts(out / COUNTS_FILE))
    counts = table["count"].to_numpy()
    if isinstance(rules, Subwords):
        write_table(out / COUNTS_FILE, table.filter(counts > 0))
    inherited.save(out / PARENT_TRAINED_ON)
    inherited.extended(_training_fingerprints(plan, shard) for shard in shards).save(out / TRAINED_ON)
    write_vocabulary(out, table, rules, checksum_of(out / COUNTS_FILE))
    unknown = 0 if unknown_id is None else int(counts[unknown_id])
    return {"words": len(table), "coverage": 1 - unknown / int(counts.sum())}


def _report_inherited(plan: SplitPlan, inherited: TrainedOn) -> None:
    if count := sum(rows.sum() for rows in plan.inherited.values()):
        say(f"vocab: the parent was trained on {count:,} of the articles; they stay out of valid and test")
    if not inherited.complete:
        say(
            "warning: the parent or an ancestor was made by wikilm 0.1, and does not record what it was "
            "trained on; valid and test may hold that text, unless the source is all new"
        )


def _training_fingerprints(plan: SplitPlan, shard: TokenShard) -> np.ndarray:
    return shard.read_fingerprints()[plan.assign(shard.name, shard.read_articles("hash", "split")) == TRAIN]


def extend(parent: pa.Table, own: pa.Table, counts: Iterable[pa.RecordBatch]) -> pa.Table:
    """Every token of `parent` at its old id, followed by those that only `own` has.

    `own` is the vocabulary that the new text would get alone, so its cutoffs limit how many words are added,
    however many the parent has. `counts` holds all the new text's words, and the result has their counts.
    """
    old = parent["token"].combine_chunks()
    added = own.filter(pc.invert(pc.is_in(own["token"], value_set=old)))
    seen = np.zeros(len(old), np.int64)
    for words in chain(own.to_batches(), counts):
        ids = pc.index_in(words["token"], value_set=old)
        seen[ids.drop_null().to_numpy()] = words["count"].filter(ids.is_valid())
    # `own` took for unknown the old words that are rare in the new text.
    seen[UNKNOWN_ID] -= seen.sum() + added["count"].to_numpy().sum() - own["count"].to_numpy().sum()
    return pa.concat_tables([pa.table([old, seen], schema=SCHEMA), added]).combine_chunks()


def _keep_frequent_words(
    shards: Sequence[TokenShard], plan: SplitPlan, params: VocabParams, out: Path
) -> pa.Table:
    special_counts, total, frequent = np.zeros(len(SPECIALS), np.int64), 0, _Frequent(params)
    with closing(_training_counts(shards, plan, out)) as counts, _storing(out / COUNTS_FILE) as store:
        for batch in counts:
            total += int(batch["count"].to_numpy().sum())
            special = pc.index_in(batch["token"], value_set=pa.array(SPECIALS))
            special_counts[special.drop_null().to_numpy()] = batch["count"].filter(special.is_valid())
            store(words := batch.filter(special.is_null()))
            frequent.offer(words)
    kept = frequent.table()
    special_counts[UNKNOWN_ID] += total - special_counts.sum() - kept["count"].to_numpy().sum()
    if not len(kept):
        raise WikilmError(
            f"no word occurs {params.min_count} or more times in the training split's {total:,} tokens; "
            "lower vocab.min_count, or give ingest.source more text"
        )
    return pa.concat_tables([pa.table([SPECIALS, special_counts], schema=SCHEMA), kept]).combine_chunks()


def _learn_subwords(
    shards: Sequence[TokenShard], plan: SplitPlan, params: VocabParams, out: Path
) -> tuple[pa.Table, Subwords]:
    bpe.check_size(params)
    articles, file = 0, out / COUNTS_FILE  # it holds the pieces' counts until the subwords' are known
    with closing(_training_counts(shards, plan, out)) as merged, _storing(file) as store:
        for batch in merged:
            is_end = pc.equal(batch["token"], END_ARTICLE)
            articles += sum(batch["count"].filter(is_end).to_pylist())
            store(batch.filter(pc.invert(is_end)))
    subwords = bpe.learn(partial(read_counts, file), params)
    counts = np.zeros(subwords.size, np.int64)
    counts[subwords.end_id] = articles
    for batch in read_counts(file):
        lists = bpe.encode_pieces(subwords, batch["token"])
        np.add.at(counts, lists.values.to_numpy(), batch["count"].to_numpy().repeat(np.diff(lists.offsets)))
    return pa.table([subwords.tokens(), counts], schema=SCHEMA), subwords


def _count_subwords(shards: Sequence[TokenShard], plan: SplitPlan) -> pa.Table:
    """Every shard lists the same tokens, so their counts need only be added."""
    with (
        progress("vocab, counting", len(shards), "shards") as advance,
        closing(run_compiled(partial(_counts_in_train, plan), shards)) as counts,
    ):
        total = sum(_advancing(counts, advance))
    return pa.table([shards[0].read_words("token")["token"], total], schema=SCHEMA)


@contextmanager
def _storing(path: Path) -> Iterator[Callable[[pa.RecordBatch], None]]:
    with (
        atomic(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, SCHEMA, use_dictionary=False, write_statistics=False) as writer,
    ):
        yield writer.write_batch


def _training_counts(
    shards: Sequence[TokenShard], plan: SplitPlan, out: Path
) -> Generator[pa.RecordBatch, None, None]:
    """Each distinct token once, with its count."""
    # Under `out`, since that disk has room and every worker of a cluster can see it.
    with TemporaryDirectory(prefix=".merging-", dir=out.absolute()) as folder:
        with (
            progress("vocab, counting", len(shards), "shards") as advance,
            closing(run_compiled(partial(_count_shard, plan), shards)) as rounds,
        ):
            partitions = hash_partitions.write_partitions(_advancing(rounds, advance), Path(folder))
        with (
            progress("vocab, merging", len(partitions), "parts") as advance,
            closing(run_compiled(hash_partitions.add_up, partitions)) as totals,
        ):
            for partition, total in zip(partitions, _advancing(totals, advance), strict=True):
                yield from hash_partitions.read_batches(total)
                partition.path.unlink()
                total.unlink()


def _advancing(results: Iterable[T], advance: Advance) -> Iterator[T]:
    for result in results:
        yield result
        advance(1)


def _count_shard(plan: SplitPlan, shard: TokenShard) -> list[pa.RecordBatch]:
    counts = _counts_in_train(plan, shard)
    rows = pa.record_batch([shard.read_words("token")["token"].combine_chunks(), counts], schema=SCHEMA)
    return hash_partitions.split(rows.filter(counts > 0))


def _counts_in_train(plan: SplitPlan, shard: TokenShard) -> np.ndarray:
    """The shard has counts for all its articles, so only the few that are held out need counting."""
    counts = shard.read_words("count")["count"].to_numpy()
    articles = shard.read_articles("hash", "split", "end")
    if (held_out := plan.assign(shard.name, articles) != TRAIN).any():
        ids = ids_of(shard.read_ids(), articles["end"].to_numpy(), held_out)
        counts = counts - np.bincount(ids, minlength=len(counts))
    return counts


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

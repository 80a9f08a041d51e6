"""The count stage: an external sort of the training text's n-grams, in memory that does not grow with it.

The text is scattered over range partitions of the last two tokens before each word. A partition then holds
all that is known of its contexts of two tokens or more, and is counted by itself. The bigrams that the
partitions give are summed as they arrive, and the unigrams follow from those.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.checksums import checksum_of, narrowest
from wikilm.formats.files import atomic, digest_file, write_manifest
from wikilm.formats.id_shards import Shard, Split
from wikilm.ngrams import trie
from wikilm.ngrams.kernels import scatter
from wikilm.ngrams.params import CountParams
from wikilm.ngrams.pruning import GRADES, Part, save_part, write_within
from wikilm.ngrams.table import DATA, FORMAT, VERSION, NgramTable, discounts_of
from wikilm.ngrams.trie import Level
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

PARTITION = 750_000  # tokens; the arrays of a larger one cost more in page faults than they save
RUN = 4  # partitions' worth of text that is sorted at once
SAMPLES = 200  # of each partition's tokens, to choose its bounds by
MANIFEST_BYTES = 4096  # at most


def count_ngrams(
    train: Split,
    vocabulary: Vocabulary,
    params: CountParams,
    out: Path,
    scratch: Path,
    parent: Path | None = None,
) -> dict[str, float]:
    """Write the table, which also keeps what the one in the folder `parent` knows, and give its metrics."""
    inherited = NgramTable.open(parent) if parent and parent.exists() else None
    if not params.order:
        if inherited:
            raise WikilmError(
                "params.yaml: count.order is 0, but the pinned model has counts; "
                f"set it to {inherited.order}, or run `wikilm start-from --off`"
            )
        write_manifest(out, FORMAT, VERSION, order=0)
        return {"ngrams": 0, "pruned_ngrams": 0, "table_megabytes": 0}
    occurrences, bounds = _survey(train, vocabulary, params.order)
    job = _Job(params.order, vocabulary.end_id, len(vocabulary), bounds, Ledger(scratch), inherited)

    totals = _Totals(params.order)
    unigrams = occurrences
    if params.order > 1:
        unigrams = _count_bigrams(job, _count_partitions(job, train, totals), totals)
    if inherited:
        unigrams[: inherited.words] = np.maximum(unigrams[: inherited.words], inherited.unigram_counts())
        # The parent has lost rare n-grams, whose numbers the discounts rest on.
        for ours, theirs in zip(totals.counts_of_counts, inherited.counts_of_counts, strict=False):
            ours[:] = np.maximum(ours, theirs)
    totals.counts_of_counts[0] = _counts_of_counts(unigrams)

    limit = max(int(params.max_megabytes * 1e6) - MANIFEST_BYTES, 0)
    discounts = discounts_of(totals.counts_of_counts)
    fields: dict[str, Any] = {
        "order": params.order,
        "words": len(vocabulary),
        "end_id": vocabulary.end_id,
        "vocabulary": vocabulary.key,
        "counts_of_counts": totals.counts_of_counts.tolist(),
    } | write_within(limit, out / DATA, unigrams, totals.parts, totals.sizes, discounts)
    key = hashlib.sha256(f"{fields}{digest_file(out / DATA)}".encode()).hexdigest()[:16]
    write_manifest(out, FORMAT, VERSION, **fields, checksum=checksum_of(out / DATA), key=key)
    stored = sum(fields["ngrams"])
    return {
        "ngrams": stored,
        "pruned_ngrams": len(unigrams) + totals.ngrams - stored,
        "table_megabytes": round((out / DATA).stat().st_size / 1e6, 3),
    }


@dataclass(frozen=True)
class _Job:
    """What every worker needs. Its methods are the tasks."""

    order: int
    end_id: int
    words: int
    bounds: np.ndarray  # the first key of each partition, and the end of the last
    ledger: Ledger
    inherited: NgramTable | None

    def sort(self, run: tuple[str, list[Shard]]) -> list[int]:
        """Write some shards' n-grams in the order of their partitions, and give where each starts."""

        def work(folder: Path) -> list[int]:
            ids = np.concatenate([shard.load() for shard in run[1]])
            rows = _rows(ids, self.order, self.end_id, self.words)
            first = self.bounds.searchsorted(np.arange(self.words) << 32, "right") - 1
            scattered, starts = np.empty_like(rows), np.zeros_like(self.bounds)
            scatter(rows, self.bounds, first, scattered, starts)
            with atomic(folder / "rows") as temporary:
                temporary.write_bytes(scattered.data)
            return starts.tolist()

        return self.ledger.once(run[0], work)

    def count(self, partition: tuple[int, np.ndarray]) -> dict[str, Any]:
        """Count a partition, given where it starts and stops in each run."""
        number, ranges = partition

        def work(folder: Path) -> dict[str, Any]:
            rows = np.concatenate([self._read_run(run, *span) for run, span in enumerate(ranges.tolist())])
            levels, *bigrams = trie.count_levels(rows, self.words)
            trie.save_arrays(folder / "bigrams", bigrams)
            if self.inherited and self.inherited.order > 2:
                start, stop = map(self.inherited.position, self.bounds[number : number + 2])
                levels = trie.merged(levels, list(self.inherited.levels(2, start, stop)))
            return self.save(Part(folder / "levels", 2), levels)

        return self.ledger.once(f"partition-{number}", work)

    def _read_run(self, run: int, start: int, stop: int) -> np.ndarray:
        row = np.dtype((narrowest(self.words + 1), (self.order,)))
        return np.fromfile(
            self.ledger.scratch / f"run-{run}/rows", row, stop - start, offset=start * row.itemsize
        )

    def save(self, part: Part, levels: Sequence[Level]) -> dict[str, Any]:
        return {
            "sizes": save_part(part, levels, self.words),
            "counts_of_counts": [_counts_of_counts(level.counts) for level in levels],
            "ngrams": sum(int(np.count_nonzero(level.counts)) for level in levels),
        }


class _Totals:
    """The parts that are counted, and what must be known of them all before one can be written."""

    def __init__(self, order: int) -> None:
        self.parts: list[Part] = []
        self.sizes, self.counts_of_counts = np.zeros(GRADES, np.int64), np.zeros((order, 4), np.int64)
        self.ngrams = 0

    def add(self, part: Part, saved: dict[str, Any]) -> None:
        self.parts.append(part)
        self.sizes += saved["sizes"]
        self.ngrams += saved["ngrams"]
        for k, counts in enumerate(saved["counts_of_counts"], part.first_level):
            self.counts_of_counts[k] += counts


def _survey(train: Split, vocabulary: Vocabulary, order: int) -> tuple[np.ndarray, np.ndarray]:
    """How often each word occurs, and bounds that cut a sample of the text into equal partitions."""
    occurrences, sample = np.zeros(len(vocabulary), np.int64), [np.empty(0, np.int64)]
    with progress("count, sampling", train.tokens, "tokens") as advance:
        for shard in train.shards:
            ids, step = shard.load(), max(PARTITION // SAMPLES, 1)
            occurrences += np.bincount(ids, minlength=len(vocabulary))
            earlier, later = ids[:-1:step], ids[1::step]
            sample.append(trie.paired(later, earlier) if order > 2 else trie.paired(earlier, later))
            advance(shard.tokens)
    cuts = np.sort(np.concatenate(sample))[SAMPLES::SAMPLES]
    return occurrences, np.unique([0, *cuts, len(vocabulary) << 32])


def _rows(ids: np.ndarray, order: int, end_id: int, padding: int) -> np.ndarray:
    """For each token, those before it, nearest first, and then itself. The end token starts an article."""
    rows = np.empty((len(ids), order), narrowest(padding + 1))
    starts = np.append(0, np.flatnonzero(ids[:-1] == end_id) + 1)
    text = np.concatenate([np.full(order, end_id, ids.dtype), ids])
    rows[:, -1] = ids
    for back in range(1, order):
        rows[:, back - 1] = text[order - back : -back]
        for offset in range(back - 1):
            rows[starts[starts + offset < len(ids)] + offset, back - 1] = padding
    return rows


def _count_partitions(job: _Job, train: Split, totals: _Totals) -> Iterator[list[np.ndarray]]:
    """Count the contexts of two tokens or more, and yield each partition's bigrams."""
    runs: list[tuple[str, list[Shard]]] = []
    for shard in train.shards:
        if not runs or shard.tokens + sum(each.tokens for each in runs[-1][1]) > RUN * PARTITION:
            runs.append((f"run-{len(runs)}", []))
        runs[-1][1].append(shard)
    starts = np.empty((len(runs), len(job.bounds)), np.int64)
    with (
        progress("count, sorting", train.tokens, "tokens") as advance,
        closing(run_compiled(job.sort, runs)) as results,
    ):
        for run, result in enumerate(results):
            starts[run] = result
            advance(result[-1])

    partitions = [(number, starts[:, number : number + 2]) for number in range(len(job.bounds) - 1)]
    with (
        progress("count", train.tokens, "tokens") as advance,
        closing(run_compiled(job.count, partitions)) as saved,
    ):
        for (number, ranges), counted in zip(partitions, saved, strict=True):
            folder = job.ledger.scratch / f"partition-{number}"
            totals.add(Part(folder / "levels", 2), counted)
            yield trie.load_arrays(folder / "bigrams")
            advance(np.diff(ranges).sum())


def _count_bigrams(job: _Job, partitions: Iterable[list[np.ndarray]], totals: _Totals) -> np.ndarray:
    """Save level 1, and give the number of different tokens before each word."""
    unigrams, keys, counts = np.zeros(job.words, np.int64), np.empty(0, np.int64), np.empty(0, np.int64)
    for (start, stop), (new_keys, new_counts) in zip(
        pairwise((job.bounds >> 32).tolist()), partitions, strict=True
    ):
        keys, numbers = np.unique(np.concatenate([keys, new_keys], dtype=np.int64), return_inverse=True)
        counts = trie.sums(numbers, np.concatenate([counts, new_counts], dtype=np.int64), len(keys))
        if start == stop:
            continue
        whole = keys.searchsorted(stop << 32)  # the next partition may hold more of what follows `stop`
        level = trie.bigram_level(keys[:whole], counts[:whole], start, stop)
        keys, counts = keys[whole:], counts[whole:]
        if job.inherited and job.inherited.order > 1:
            (level,) = trie.merged([level], list(islice(job.inherited.levels(1, start, stop), 1)))
        unigrams += np.bincount(level.words, minlength=job.words)
        part = Part(job.ledger.scratch / f"bigrams-{start}", 1)
        totals.add(part, job.save(part, [level]))
    return unigrams


def _counts_of_counts(counts: np.ndarray) -> list[int]:
    return [int(np.count_nonzero(counts == count)) for count in range(1, 5)]

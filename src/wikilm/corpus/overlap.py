"""How much of valid and test is also in train, by runs of tokens."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from wikilm.formats.dropped import Dropped
from wikilm.formats.id_shards import Shard, Split
from wikilm.formats.token_shards import open_tokens
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

RUN = 13
MOST_OVERLAP = 0.10  # stock phrases alone can give half of that
MOST_NAMED, LONGEST_TITLE = 5, 80
MOST_RUNS = 1 << 18  # a split with more tokens is sampled at even steps
SLOTS_PER_RUN = 8  # in the bitmap that spares most runs of train the search
BLOCK = 1 << 15  # tokens hashed at a time, which stay in the processor's cache
SAMPLED = np.dtype([("hash", "u8"), ("article", "i8")])
BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse modulo 2^64


class HeldOut(NamedTuple):
    """The articles of valid or test."""

    titles: list[str]
    tokens: np.ndarray
    runs: np.ndarray  # how many of each one's runs were looked for
    found: np.ndarray  # and how many of those occur in train

    def overlap(self, kept: np.ndarray | slice = slice(None)) -> float:
        return int(self.found[kept].sum()) / max(int(self.runs[kept].sum()), 1)


def overlap_metrics(encoded: Path, tokens: Path) -> dict[str, Any]:
    """The overlap of valid and of test, and if either is too high, the worst articles and what to do."""
    splits = measure_overlap(encoded)
    metrics: dict[str, Any] = {f"{name}_overlap": split.overlap() for name, split in splits.items()}
    if leaky := [split for split in splits.values() if split.overlap() > MOST_OVERLAP]:
        ranked = sorted(
            (-n, title) for split in leaky for n, title in zip(split.found, split.titles, strict=True)
        )
        worst = ", ".join(repr(title[:LONGEST_TITLE]) for n, title in ranked[:MOST_NAMED] if n)
        metrics["overlap_advice"] = f"The worst are {worst}; {_advice(leaky, tokens)}"
    return metrics


def _advice(leaky: list[HeldOut], tokens: Path) -> str:
    """A change that brings the overlap within bounds, judged by the held-out articles that it would leave."""

    def suffices(kept: list[np.ndarray]) -> bool:
        return all(
            rows.any() and split.overlap(rows) <= MOST_OVERLAP
            for split, rows in zip(leaky, kept, strict=True)
        )

    filters = Dropped.open(tokens).filters
    if filters.get("duplicates") != "near":
        return "set filter.duplicates to near"
    own = {
        name for shard in open_tokens(tokens) for name in shard.read_articles("split")["split"].to_pylist()
    }
    if own & {"valid", "test"}:
        return "no filter thins the source's own valid and test, so take such articles out of those files"

    # Titles that differ only in their numbers, as those of years and days do, have one pattern.
    patterns = [[re.sub(r"\d+", r"\\d+", re.escape(title)) for title in split.titles] for split in leaky]
    excess = Counter[str]()
    for split, names in zip(leaky, patterns, strict=True):
        for name, runs in zip(names, split.found - MOST_OVERLAP * split.runs, strict=True):
            excess[name] += runs if len(name) <= LONGEST_TITLE else 0
    for count in range(1, MOST_NAMED + 1):
        worst = [name for name, _ in excess.most_common(count)]
        if suffices([np.array([name not in worst for name in names]) for names in patterns]):
            pattern = "|".join(
                filter(None, [str(filters["exclude_titles"] or ""), *(f"^{name}$" for name in worst)])
            )
            return "set filter.exclude_titles to '{}'".format(pattern.replace("'", "''"))
    for least in (25, 50, 100, 200, 400, 800):  # an article has no more words than tokens
        if suffices([split.tokens >= least for split in leaky]):
            return f"set filter.min_words to {least}"
    return "the articles share passages, such as a header or a footer; take those out of the source"


def measure_overlap(encoded: Path) -> dict[str, HeldOut]:
    """Look in train for the runs of 13 tokens that lie inside the articles of valid and test."""
    splits = {name: Split.open(encoded.absolute(), name) for name in ("valid", "test")}
    samples = {name: np.concatenate(list(_sample(split))) for name, split in splits.items()}
    runs = np.unique(np.concatenate([sample["hash"] for sample in samples.values()]))
    found, measured = _find(runs, encoded.absolute()), {}
    for name, sample in samples.items():
        tables = [shard.table() for shard in splits[name].shards]
        titles = [title for table in tables for title in table["title"].to_pylist()]
        tokens = np.concatenate([np.diff(table["end"], prepend=0) for table in tables])
        hits = sample["article"][found[runs.searchsorted(sample["hash"])]]
        counts = (np.bincount(articles, minlength=len(titles)) for articles in (sample["article"], hits))
        measured[name] = HeldOut(titles, tokens, *counts)
    return measured


def _sample(split: Split) -> Iterator[np.ndarray]:
    """Runs at even steps, among those that lie within one article."""
    step, passed, first_article = -(-split.tokens // MOST_RUNS), 0, 0
    for shard in split.shards:
        hashes = np.concatenate([np.empty(0, np.uint64), *_hashes(shard)])
        ends = shard.column("end").to_numpy()
        articles = np.arange(len(ends)).repeat(np.diff(ends, prepend=0))[: len(hashes)]
        inside = np.flatnonzero(np.arange(len(hashes)) + RUN <= ends[articles])
        taken = inside[-passed % step :: step]
        yield np.rec.fromarrays([hashes[taken], first_article + articles[taken]], SAMPLED)
        passed, first_article = passed + len(inside), first_article + len(ends)


def _find(runs: np.ndarray, encoded: Path) -> np.ndarray:
    """Whether each of these sorted hashes occurs in train."""
    found, train = np.zeros(len(runs), bool), Split.open(encoded, "train")
    if not len(runs):
        return found
    bitmap = np.zeros(1 << (SLOTS_PER_RUN * len(runs)).bit_length(), bool)
    bitmap[_slots(runs, bitmap)] = True
    # Under `encoded`, since every worker of a cluster can see that.
    with TemporaryDirectory(prefix=".overlap-", dir=encoded) as folder:
        np.save(Path(folder, "runs.npy"), runs)
        np.save(Path(folder, "bitmap.npy"), bitmap)
        with (
            progress("encode, looking for leaks", train.tokens, "tokens") as advance,
            closing(run_compiled(partial(_search, Path(folder)), train.shards)) as results,
        ):
            for shard, indices in zip(train.shards, results, strict=True):
                found[indices] = True
                advance(shard.tokens)
    return found


def _search(folder: Path, shard: Shard) -> np.ndarray:
    """The indices into the sorted sample of the runs that this shard holds."""
    runs, bitmap = (np.asarray(np.load(folder / name, mmap_mode="r")) for name in ("runs.npy", "bitmap.npy"))
    candidates = (hashes[bitmap.take(_slots(hashes, bitmap))] for hashes in _hashes(shard))
    likely = np.sort(np.concatenate([np.empty(0, np.uint64), *candidates]))
    indices = runs[:-1].searchsorted(likely)
    return indices[runs[indices] == likely].astype(np.int32)


def _slots(hashes: np.ndarray, bitmap: np.ndarray) -> np.ndarray:
    return (hashes >> 65 - len(bitmap).bit_length()).view(np.int64)


def _hashes(shard: Shard) -> Iterator[np.ndarray]:
    """A polynomial rolling hash of each run, as the difference of two prefix sums."""
    ids, sums = np.asarray(shard.load()), np.zeros(BLOCK + RUN, np.uint64)
    for start in range(0, len(ids) - RUN + 1, BLOCK):
        block = ids[start : start + BLOCK + RUN - 1]
        own = sums[: len(block) + 1]
        np.cumsum(block * _powers(BASE)[1 : len(own)], out=own[1:])
        yield (own[RUN:] - own[:-RUN]) * _powers(pow(BASE, -1, 1 << 64))[: len(own) - RUN]


@cache
def _powers(base: int) -> np.ndarray:
    factors = np.full(BLOCK + RUN, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()

"""Which articles go to train, valid and test.

The hashes of the titles lie on a line. Valid takes its low end and test its high end, so that a new share
for one leaves the other as it was, and an article stays in its split from one dump to the next.
The articles of a crowded title, such as "Untitled", would move as one, so they are spread along the line.
An article that a parent model was trained on is never held out.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.params import SplitParams
from wikilm.errors import WikilmError
from wikilm.formats.dropped import KEYS, Dropped
from wikilm.formats.fingerprints import TrainedOn, title_hash
from wikilm.formats.token_shards import TokenShard

VALID, TRAIN, TEST, DROPPED = range(4)  # the splits are in their order on the line
SPLITS = {"train": TRAIN, "valid": VALID, "test": TEST}

# A title is crowded if it has this many articles, and would fill this part of valid or test by itself.
CROWD, CROWDED_PART = 5, 0.2
MOST_CROWDED = 100_000  # titles, which bounds the memory however small a share is
GOLDEN_RATIO = 0x9E3779B97F4A7C15  # of the line: steps of this size cover it most evenly


@dataclass(frozen=True)
class SplitPlan:
    """All that a worker needs to tell the splits of one shard's articles."""

    valid: float
    test: float
    dropped: Dropped = field(default_factory=Dropped)
    inherited: dict[str, np.ndarray] = field(default_factory=dict)  # by shard: did the parent train on it?
    crowded: tuple[int, ...] = ()  # hashes of titles
    moved: tuple[tuple[str, int, int], ...] = ()  # the shard, row and new split of those that fill a gap

    def assign(self, shard: str, articles: pa.Table) -> np.ndarray:
        """The split of each row, or DROPPED, from the columns `hash` and `split`."""
        position = (self.positions(shard, articles) >> 11) / 2**53  # exact in a float, and under 1
        splits = np.select([position < self.valid, position >= 1 - self.test], [VALID, TEST], TRAIN)
        inherited = self.inherited.get(shard, np.zeros(len(splits), bool))
        splits[inherited] = TRAIN
        for name in ("valid", "test"):  # what the source itself holds out is never trained on
            own = pc.equal(articles["split"], name).fill_null(False).to_numpy()
            splits[own] = np.where(inherited[own], DROPPED, SPLITS[name])
        splits[self.dropped.read(shard, "row")["row"].to_numpy()] = DROPPED
        for name, row, split in self.moved:
            if name == shard:
                splits[row] = split
        return splits

    def positions(self, shard: str, articles: pa.Table) -> np.ndarray:
        """Where each row lies on the line."""
        positions = articles["hash"].to_numpy().copy()
        spread = np.isin(positions, np.array(self.crowded, np.uint64))
        positions[spread] = np.arange(spread.sum(), dtype=np.uint64) * GOLDEN_RATIO + title_hash(shard)
        return positions


def plan_splits(shards: Sequence[TokenShard], params: SplitParams, parent: TrainedOn) -> SplitPlan:
    """Keep the source's own splits, draw the others from its training articles, and leave none empty."""
    own: Counter[str | None] = Counter()
    for shard in shards:
        own.update(shard.read_articles("split")["split"].to_pylist())
    dropped = Dropped.open(shards[0].folder) if shards else Dropped()
    _require_enough(own, dropped.counts)
    plan = SplitPlan(0 if "valid" in own else params.valid, 0 if "test" in own else params.test, dropped)
    if len(parent.hashes):
        plan = replace(plan, inherited=_inherited(shards, parent, dropped))
    if share := min(filter(None, (plan.valid, plan.test)), default=0):
        part = max(share * CROWDED_PART, 1 / MOST_CROWDED)
        plan = replace(plan, crowded=_heavy_hitters(max(CROWD, math.ceil(part * own.total())), shards, part))

    sizes = np.zeros(len(SPLITS), np.int64)
    for _, _, splits in _assigned(shards, plan):
        sizes += np.bincount(splits, minlength=DROPPED)[:DROPPED]
    for empty in SPLITS.values():
        if not sizes[empty]:
            donors = [split for split in (TRAIN, VALID, TEST) if sizes[split] > 1]
            donor, name, row = _nearest_article(shards, plan, donors, empty)
            plan = replace(plan, moved=(*plan.moved, (name, row, empty)))
            sizes[donor] -= 1
            sizes[empty] += 1
    return plan


def _inherited(shards: Sequence[TokenShard], parent: TrainedOn, dropped: Dropped) -> dict[str, np.ndarray]:
    """Whether the parent was trained on each article, or on a copy of it that the filter dropped."""
    by_shard = [parent.includes(shard.read_fingerprints()) for shard in shards]
    inherited = np.concatenate(by_shard)
    for shard, trained_on in zip(shards, by_shard, strict=True):
        copies = dropped.read(shard.name, "row", "copy_of").drop_null()
        inherited[copies["copy_of"].to_numpy()[trained_on[copies["row"].to_numpy()]]] = True
    parts = np.split(inherited, np.cumsum([len(rows) for rows in by_shard])[:-1])
    return {shard.name: part for shard, part in zip(shards, parts, strict=True)}


def _require_enough(own: Counter[str | None], dropped: dict[str, int]) -> None:
    total, held_out, lost = own.total(), own["valid"] + own["test"], sum(dropped.values())
    if total < len(SPLITS):
        raise WikilmError(
            f"ingest.source gave {total} article{'' if total == 1 else 's'}, and train, valid "
            "and test need one each; give a source with at least three, or raise ingest.max_articles"
        )
    if total == held_out:
        raise WikilmError(
            f"ingest.source gave only {' and '.join(sorted(map(str, own)))} articles, and none to train on; "
            "add a train file to it, or raise ingest.max_articles"
        )
    if total - lost < max(len(SPLITS), held_out + 1):
        raise WikilmError(
            f"the filters dropped {lost:,} of {total:,} articles, which leaves too few for train, valid and "
            f"test; loosen {' or '.join(KEYS[reason] for reason in dropped)}"
        )


def _heavy_hitters(least: int, shards: Sequence[TokenShard], part: float) -> tuple[int, ...]:
    """The hashes that `least` articles have, which is `part` of all or more.

    The first pass keeps a bounded list that is sure to hold them (Misra and Gries); the second counts those.
    """
    capacity, titles = math.ceil(1 / part), np.empty(0, np.uint64)
    counts: np.ndarray = np.empty(0)
    for shard in shards:
        hashes = shard.read_articles("hash")["hash"].to_numpy()
        titles, which = np.unique(np.concatenate([titles, hashes]), return_inverse=True)
        counts = np.bincount(which, np.concatenate([counts, np.ones(len(hashes))]))
        if len(titles) > capacity:
            counts -= np.sort(counts)[-capacity - 1]
            titles, counts = titles[counts > 0], counts[counts > 0]
    counts = np.zeros(len(titles))
    for shard in shards if len(titles) else ():
        hashes = shard.read_articles("hash")["hash"].to_numpy()
        counts += np.bincount(titles.searchsorted(hashes[np.isin(hashes, titles)]), minlength=len(titles))
    return tuple(titles[counts >= least].tolist())


def _assigned(shards: Sequence[TokenShard], plan: SplitPlan) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for shard in shards:
        articles = shard.read_articles("hash", "split")
        yield shard.name, plan.positions(shard.name, articles), plan.assign(shard.name, articles)


def _nearest_article(
    shards: Sequence[TokenShard], plan: SplitPlan, donors: list[int], empty: int
) -> tuple[int, str, int]:
    """The first of `donors` that has an article to give, and the shard and row of its nearest one."""
    for donor in donors:
        candidates = []
        for name, positions, splits in _assigned(shards, plan):
            is_new = np.logical_not(plan.inherited.get(name, False))
            if len(rows := np.flatnonzero((splits == donor) & is_new)):
                distances = positions[rows] if empty < donor else ~positions[rows]
                candidates.append((distances.min(), name, int(rows[distances.argmin()])))
        if candidates:
            return donor, *min(candidates)[1:]
    raise WikilmError(
        "the parent model was trained on nearly all of ingest.source, which leaves no article for valid or "
        "test; add new articles to the source, or run `wikilm start-from --off`"
    )

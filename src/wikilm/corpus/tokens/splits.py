"""Which articles go to train, valid and test.

The hashes of the titles lie on a line. Valid takes its low end and test its high end, so that a new share
for one leaves the other as it was, and an article stays in its split from one dump to the next.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.tokens.params import SplitParams
from wikilm.corpus.tokens.token_shards import TokenShard
from wikilm.errors import WikilmError

VALID, TRAIN, TEST = range(3)  # in their order on the line
SPLITS = {"train": TRAIN, "valid": VALID, "test": TEST}


def title_hash(title: str) -> int:
    return int.from_bytes(hashlib.blake2b(title.encode(), digest_size=8).digest())


@dataclass(frozen=True)
class SplitPlan:
    """All that a worker needs to tell the splits of one shard's articles."""

    valid: float
    test: float
    moved: tuple[tuple[str, int, int], ...] = ()  # the shard, row and new split of those that fill a gap

    def assign(self, shard: str, articles: pa.Table) -> np.ndarray:
        """The split of each row, from the columns `hash` and `split`."""
        place = (articles["hash"].to_numpy() >> 11) / 2**53  # exact in a float, and under 1
        splits = np.select([place < self.valid, place >= 1 - self.test], [VALID, TEST], TRAIN)
        for name in ("valid", "test"):
            splits[pc.equal(articles["split"], name).fill_null(False).to_numpy()] = SPLITS[name]
        for name, row, split in self.moved:
            if name == shard:
                splits[row] = split
        return splits


def plan_splits(shards: Sequence[TokenShard], params: SplitParams) -> SplitPlan:
    """Keep the source's own splits, draw the others from its training articles, and leave none empty."""
    own: set[str | None] = set()
    for shard in shards:
        own.update(shard.read_articles("split")["split"].unique().to_pylist())
    plan = SplitPlan(0 if "valid" in own else params.valid, 0 if "test" in own else params.test)

    sizes = np.zeros(len(SPLITS), np.int64)
    for _, _, splits in _assigned(shards, plan):
        sizes += np.bincount(splits, minlength=len(SPLITS))
    if sizes.sum() < len(SPLITS):
        raise WikilmError(
            f"ingest.source gave {sizes.sum()} article{'' if sizes.sum() == 1 else 's'}, and train, valid "
            "and test need one each; give a source with at least three, or raise ingest.max_articles"
        )
    if own <= {"valid", "test"}:
        raise WikilmError(
            f"ingest.source gave only {' and '.join(sorted(map(str, own)))} articles, and none to train on; "
            "add a train file to it, or raise ingest.max_articles"
        )
    for taker in SPLITS.values():
        if not sizes[taker]:
            giver = TRAIN if sizes[TRAIN] > 1 else int(sizes.argmax())
            plan = replace(plan, moved=(*plan.moved, (*_nearest(shards, plan, giver, taker), taker)))
            sizes[giver] -= 1
            sizes[taker] += 1
    return plan


def _assigned(shards: Sequence[TokenShard], plan: SplitPlan) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for shard in shards:
        articles = shard.read_articles("hash", "split")
        yield shard.name, articles["hash"].to_numpy(), plan.assign(shard.name, articles)


def _nearest(shards: Sequence[TokenShard], plan: SplitPlan, giver: int, taker: int) -> tuple[str, int]:
    """The shard and row of the giver's article whose hash lies nearest to the taker."""
    candidates = []
    for name, hashes, splits in _assigned(shards, plan):
        if len(rows := np.flatnonzero(splits == giver)):
            distances = hashes[rows] if taker < giver else ~hashes[rows]
            candidates.append((distances.min(), name, int(rows[distances.argmin()])))
    return min(candidates)[1:]

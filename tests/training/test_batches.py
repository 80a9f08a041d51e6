import os
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from tests.training.corpora import SMALL
from wikilm.errors import WikilmError
from wikilm.formats.id_shards import Shard, Split, write_encoded
from wikilm.training import batches
from wikilm.training.batches import PADDING, BatchLoader, ShuffledText
from wikilm.training.schedule import epoch_steps

FIRST = 70_000  # past what 16 bits hold


def numbered(folder, tokens, per_shard=100):
    """A split whose tokens count up, so that each can be told from all the others."""
    ids = np.arange(FIRST, FIRST + tokens)
    shards = np.split(ids, range(per_shard, tokens, per_shard))
    write_encoded(folder, {"train": shards}, articles_per_shard=1, dtype=np.uint32)
    return Split.open(folder, "train")


def read(split, steps, params=SMALL, window_tokens=256):
    with BatchLoader(
        ShuffledText(split, params.seed), params, torch.device("cpu"), steps, window_tokens
    ) as given:
        return list(given)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(batches, "BLOCK_TOKENS", 30)


@pytest.mark.parametrize("tokens", [1, 31, 32, 33, 256, 1013])
def test_each_token_is_a_target_once_an_epoch(tmp_path, small_blocks, tokens):
    steps = epoch_steps(SMALL, tokens)
    given = read(numbered(tmp_path, tokens), range(2 * steps))
    for epoch in (given[:steps], given[steps:]):
        targets = torch.cat([batch.ids[1:].flatten() for batch in epoch])
        assert sorted(targets[targets != PADDING].tolist()) == list(range(FIRST, FIRST + tokens))
        assert sum(batch.tokens for batch in epoch) == tokens
    assert {batch.ids.shape for batch in given} == {(9, 4)}


def test_reserved_articles_are_never_read(tmp_path):
    articles = np.arange(FIRST, FIRST + 4000).reshape(-1, 4)
    write_encoded(tmp_path, {"train": articles}, articles_per_shard=400, dtype=np.uint32)
    rest, reserved = Split.open(tmp_path, "train").reserve()
    held = [token for article in reserved.articles() for token in article.ids]
    assert held
    assert sorted([*ShuffledText(rest, seed=0).read(0, 0, rest.tokens), *held]) == articles.ravel().tolist()


def test_streams_run_on_from_step_to_step_in_the_order_of_the_text(tmp_path):
    given = read(numbered(tmp_path, 256, per_shard=256), range(8))
    streams = torch.cat([given[0].ids[:1], *(batch.ids[1:] for batch in given)])
    assert (streams.diff(dim=0) % 256 == 1).all()
    assert all(torch.equal(given[n].ids[-1], given[n + 1].ids[0]) for n in range(7))


def test_a_window_mixes_shards_and_each_epoch_and_seed_has_its_own_order(tmp_path, small_blocks):
    split = numbered(tmp_path, 2000)
    first = ShuffledText(split, seed=0).read(0, 0, 256)
    assert len(set((first - FIRST) // 100)) >= 6
    assert set(first) != set(ShuffledText(split, seed=0).read(1, 0, 256))
    assert set(first) != set(ShuffledText(split, seed=1).read(0, 0, 256))


@pytest.mark.parametrize("start", [3, 8, 32, 45])
def test_batches_from_any_step_on_are_those_of_an_unbroken_run(tmp_path, small_blocks, start):
    split = numbered(tmp_path, 1013)
    whole, rest = read(split, range(50)), read(split, range(start, 50))
    assert [batch.ids.tolist() for batch in rest] == [batch.ids.tolist() for batch in whole[start:]]


def test_shards_are_never_all_open(tmp_path, small_blocks, monkeypatch):
    split, opened, most = numbered(tmp_path, 2000), [], []
    load = Shard.load

    def watched(shard):
        ids = load(shard)
        opened.append(weakref.ref(ids))
        most.append(sum(reference() is not None for reference in opened))
        return ids

    monkeypatch.setattr(Shard, "load", watched)
    read(split, range(63))
    assert len(opened) == 20  # and each was checked just once
    assert max(most) <= 2


def test_offsets_past_32_bits_reach_the_right_tokens(monkeypatch):
    size = 3 << 31
    blocks = size // batches.BLOCK_TOKENS

    class BlockNumbers:
        def __getitem__(self, position):
            return np.full(batches.BLOCK_TOKENS, position.start // batches.BLOCK_TOKENS)

    monkeypatch.setattr(ShuffledText, "_open", lambda self, number: BlockNumbers())
    text = ShuffledText(Split("train", [SimpleNamespace(tokens=size)]), seed=0)
    late = text.read(0, size - (1 << 20), size)
    assert len(late) == 1 << 20
    assert 2 * blocks // 3 < late.max() < blocks  # a block that starts past 2**32 in its shard
    assert not set(late) & set(text.read(0, size - (1 << 20) - (1 << 32), size - (1 << 32)))


@pytest.mark.parametrize("damage", ["flipped", "cut", "gone"])
def test_a_shard_that_is_damaged_midway_is_named(tmp_path, damage):
    split = numbered(tmp_path, 300)
    text, path = ShuffledText(split, seed=0), split.shards[1].path
    text.read(0, 0, 300)
    content = path.read_bytes()
    before = path.stat().st_mtime_ns
    path.unlink()
    if damage != "gone":
        path.write_bytes(content[:-1] + b"\x7f" if damage == "flipped" else content[:-40])
        os.utime(path, ns=(before + 10**9, before + 10**9))
    with pytest.raises(WikilmError, match=r"00001\.npy is (damaged|missing)"):
        text.read(1, 0, 300)

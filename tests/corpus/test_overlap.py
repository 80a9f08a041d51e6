import re

import numpy as np
import pytest
import yaml

from tests.corpus.word_stages import build_filtered, random_rows
from wikilm.corpus import overlap
from wikilm.corpus.overlap import measure_overlap, overlap_metrics
from wikilm.formats.id_shards import write_encoded


def runs_of(articles):
    return [tuple(ids[at : at + 13]) for ids in articles for at in range(len(ids) - 12)]


def leaky_splits(length):
    """Each test article has a stretch of a training article, in other surroundings."""
    rng = np.random.default_rng(0)
    train = [[*rng.integers(3, 60_000, length).tolist(), 2] for _ in range(30)]
    test = [[*rng.integers(3, 9, 40).tolist(), *ids[7 : rng.integers(length)], 2] for ids in train[::3]]
    return {"train": train, "valid": [[3, 2]], "test": [*test, test[0], [5, 2]]}


def counted_slowly(splits):
    known, runs = set(runs_of(splits["train"])), runs_of(splits["test"])
    return sum(run in known for run in runs) / len(runs)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_the_overlap_is_the_share_of_test_runs_that_train_has(tmp_path, monkeypatch, workers):
    monkeypatch.setenv("WIKILM_WORKERS", workers)
    splits = leaky_splits(3000)  # so that a shard has several blocks
    write_encoded(tmp_path, splits, articles_per_shard=12)
    before = set(tmp_path.rglob("*"))
    assert measure_overlap(tmp_path)["test"].overlap() == counted_slowly(splits) > 0.5
    assert set(tmp_path.rglob("*")) == before


def test_a_large_test_split_is_sampled_evenly(tmp_path, monkeypatch):
    monkeypatch.setattr(overlap, "MOST_RUNS", 400)
    splits = leaky_splits(200)
    write_encoded(tmp_path, splits, articles_per_shard=4)
    assert measure_overlap(tmp_path)["test"].overlap() == pytest.approx(counted_slowly(splits), abs=0.02)


@pytest.mark.parametrize(("shared", "expected"), [(12, 0), (13, 1 / 9)])
def test_twelve_shared_tokens_are_no_overlap(tmp_path, shared, expected):
    ids = list(range(10, 30))
    write_encoded(tmp_path, {"train": [[*ids[:shared], 7, 2]], "valid": [[2]], "test": [[*ids, 2]]})
    assert measure_overlap(tmp_path)["test"].overlap() == expected


def test_articles_too_short_for_a_run_have_no_overlap(tmp_path):
    write_encoded(tmp_path, {"train": [[3, 4, 2]] * 20, "valid": [[2]], "test": [[3, 4, 2]] * 20})
    assert measure_overlap(tmp_path)["test"].overlap() == 0


def measured(folder, rows, **filters):
    build_filtered(folder, rows, **filters)
    return overlap_metrics(folder / "encoded", folder / "tokens")


PROSE, ENDINGS = random_rows(40, words=100), random_rows(150, words=16)
STOCK = " ".join(f"stock{number}" for number in range(24))
LEAKS = {
    "duplicates": [row | {"title": f"Copy of {row['title']}"} for row in PROSE],
    "exclude_titles": [
        {"title": f"{n} (l'an)", "text": f"{STOCK} {row['text']}"} for n, row in enumerate(ENDINGS)
    ],
    "min_words": [
        {"title": chr(0x4E00 + n), "text": f"{STOCK} {row['text']}"} for n, row in enumerate(ENDINGS)
    ],
}


@pytest.mark.parametrize("key", LEAKS)
def test_a_leak_is_named_with_advice_that_ends_it(tmp_path, key):
    rows = PROSE + LEAKS[key]
    before = measured(tmp_path / "before", rows, duplicates="keep" if key == "duplicates" else "near")
    assert min(before["valid_overlap"], before["test_overlap"]) > 0.1
    named, value = re.fullmatch(
        rf"The worst are (.*); set filter.{key} to (.*)", before["overlap_advice"]
    ).groups()
    assert any(row["title"].removeprefix("Copy of ") in named for row in LEAKS[key])
    assert measured(tmp_path / "after", rows, **{key: yaml.safe_load(value)}) == {
        "valid_overlap": 0,
        "test_overlap": 0,
    }


def test_a_leak_in_the_sources_own_valid_is_not_left_to_a_filter(tmp_path):
    rows = [*PROSE, *LEAKS["min_words"][:9], LEAKS["min_words"][9] | {"split": "valid"}]
    assert "take such articles out of those files" in measured(tmp_path, rows)["overlap_advice"]

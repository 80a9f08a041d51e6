import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, Dataset

import wikilm
from tests.training.corpora import write_corpus
from wikilm.formats.id_shards import write_encoded

IDS = list(range(69_980, 70_021))


@pytest.fixture
def root(tmp_path):
    """A project whose 41 training tokens lie in shards of 10, 2, 1 and 28."""
    articles = [IDS[:10], IDS[10:12], IDS[12:13], IDS[13:]]
    write_encoded(tmp_path / "data/encoded", {"train": articles, "valid": [[1, 2]], "test": []}, 1, np.uint32)
    return tmp_path


@pytest.mark.parametrize(("seq_len", "items"), [(1, 40), (7, 5), (8, 5), (40, 1)])
def test_items_run_across_the_shards_and_make_each_token_a_target_once(root, seq_len, items):
    data = wikilm.dataset("train", seq_len, root)
    assert isinstance(data, Dataset)
    assert len(data) == items
    assert [item.tolist() for item in data] == [IDS[n * seq_len :][: seq_len + 1] for n in range(items)]
    assert data[-1].dtype == torch.int64
    assert torch.equal(data[-1], data[np.int64(items - 1)])


@pytest.mark.parametrize("start", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_a_stock_loaders_workers_give_the_same_batches(root, start, monkeypatch):
    monkeypatch.chdir(root)
    data = wikilm.dataset("train", 4)
    expected = torch.stack(list(data))
    monkeypatch.chdir(root.parent)
    loader = wikilm.audit(DataLoader(data, batch_size=3, num_workers=2, multiprocessing_context=start))
    assert torch.equal(torch.cat(list(loader)), expected)


@pytest.mark.parametrize(
    ("split", "seq_len", "message"),
    [
        ("validation", 4, "choose from train, valid, test"),
        ("train", 0, "seq_len is 0"),
        ("train", 2.5, "whole number"),
        ("valid", 2, "has 2 tokens.*lower seq_len"),
        ("test", 1, "has 0 tokens"),
    ],
)
def test_what_cannot_be_given_is_named(root, split, seq_len, message):
    with pytest.raises(wikilm.WikilmError, match=message):
        wikilm.dataset(split, seq_len, root)


def test_a_project_without_shards_is_told_how_to_make_them(tmp_path):
    with pytest.raises(wikilm.WikilmError, match="dvc repro"):
        wikilm.dataset("train", 4, tmp_path)


def test_a_shard_may_be_copied_anew_but_not_changed(root):
    data, shard = wikilm.dataset("train", 4, root), root / "data/encoded/train/00000.npy"
    content = shard.read_bytes()
    shard.unlink()
    shard.write_bytes(content)
    assert data[0].tolist() == IDS[:5]
    shard.write_bytes(content[:-4])
    with pytest.raises(wikilm.WikilmError, match="changed while it was in use"):
        data[0]
    with pytest.raises(wikilm.WikilmError, match="damaged"):
        wikilm.dataset("train", 4, root)


def test_the_example_learns_and_reports_in_twenty_lines(tmp_path, monkeypatch, capsys):
    example = Path(__file__).parent.parent / "examples/own_loop.py"
    write_corpus(tmp_path / "data", number=300)
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(example))
    assert names["loss"] < np.log(60) / 2  # half of a blind guess's
    assert "Measured: 29 steps" in capsys.readouterr().out
    assert len(example.read_text().splitlines()) <= 20

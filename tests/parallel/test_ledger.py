import errno
import os

import pytest

from wikilm.errors import WikilmError
from wikilm.parallel.ledger import Ledger


class Work:
    runs = 0

    def __call__(self, folder):
        self.runs += 1
        (folder / "shard").write_text("content")
        return {"words": 12}


def test_finished_work_is_not_done_again(tmp_path):
    work = Work()
    assert [Ledger(tmp_path).once("a", work) for _ in range(2)] == [{"words": 12}] * 2
    assert work.runs == 1


def test_work_that_failed_midway_is_done_again(tmp_path):
    work = Work()
    with pytest.raises(KeyError):
        Ledger(tmp_path).once("a", lambda folder: work(folder)["missing"])
    Ledger(tmp_path).once("a", work)
    assert work.runs == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda scratch: (scratch / "a/shard").write_text("cOntent"),
        lambda scratch: (scratch / "a/shard").unlink(),
        lambda scratch: (scratch / "a.json").write_text("[]"),
        lambda scratch: (scratch / "a.json").write_text(
            (scratch / "a.json").read_text().replace("12", "13", 1)
        ),
    ],
)
def test_a_damaged_entry_is_made_again(tmp_path, damage):
    work = Work()
    Ledger(tmp_path).once("a", work)
    damage(tmp_path)
    assert Ledger(tmp_path).once("a", work) == {"words": 12}
    assert work.runs == 2


def test_a_file_is_published_to_another_file_system_too(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    Ledger(tmp_path).once("a", Work())
    Ledger(tmp_path).publish("a", "shard", tmp_path / "out/0")
    assert (tmp_path / "out/0").read_text() == "content"


def test_a_file_that_a_worker_wrote_elsewhere_points_at_the_file_system(tmp_path):
    with pytest.raises(WikilmError, match="share this folder's file system"):
        Ledger(tmp_path).publish("a", "shard", tmp_path / "out/0")

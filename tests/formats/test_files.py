import os

import pyarrow as pa
import pytest

from tests.windows import windows_files
from wikilm.errors import WikilmError
from wikilm.formats import checksums, files
from wikilm.formats.files import read_csv, read_json, remove, write_text


@pytest.fixture
def read_only(tmp_path):
    write_text(file := tmp_path / "model/vocab/words.txt", "old")
    file.chmod(0o444)
    return file


def test_a_read_only_file_is_replaced_on_windows(read_only):
    with windows_files():
        write_text(read_only, "new")
    assert [file.read_text() for file in read_only.parent.iterdir()] == ["new"]


@pytest.mark.parametrize("name", ["model", "model/vocab/words.txt"])
def test_a_read_only_file_is_deleted_on_windows(read_only, tmp_path, name):
    with windows_files():
        with pytest.raises(PermissionError):
            read_only.unlink()
        remove(tmp_path / name, tmp_path / "absent")
    assert not (tmp_path / name).exists()


def test_removing_a_link_leaves_what_it_points_to(read_only, tmp_path):
    (tmp_path / "link").symlink_to(read_only.parent)
    remove(tmp_path / "link")
    assert read_only.exists() and not (tmp_path / "link").exists()


def test_json_is_read_up_to_32_levels_deep(tmp_path):
    path = tmp_path / "config.json"
    path.write_text("[" * 32 + "]" * 32)
    assert len(read_json(path)) == 1
    for levels in (33, 500_000):
        path.write_text('{"a":' * levels + "1" + "}" * levels)
        with pytest.raises(WikilmError, match=r"config\.json is damaged.*limit of 32.*copy it again"):
            read_json(path)


@pytest.mark.parametrize("read", [read_json, read_csv])
def test_a_huge_or_endless_stored_file_is_refused_unread(tmp_path, read):
    (path := tmp_path / "huge").touch()
    os.truncate(path, 5 << 30)
    with pytest.raises(WikilmError, match=r"larger than the limit of \d+ MiB"):
        read(path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(WikilmError, match="not a file"):
            read(tmp_path / "pipe")


def test_a_table_of_too_many_rows_is_refused(tmp_path, monkeypatch):
    (tmp_path / "history.csv").write_text("step\n" + "1\n" * files.MOST_CSV_ROWS)
    with pytest.raises(WikilmError, match="limit of 4,000,000 rows"):
        read_csv(tmp_path / "history.csv")
    checksum = checksums.write_table(
        path := tmp_path / "words.parquet", pa.table({"word": ["a" * 100] * 100})
    )
    monkeypatch.setattr(checksums, "LARGEST_TABLE", 5000)
    assert path.stat().st_size < 5000
    with pytest.raises(WikilmError, match="passes the limit"):
        checksums.read_table(path, checksum)


@pytest.mark.parametrize("read", [checksums.read_table, checksums.read_array])
def test_rubbish_with_the_right_checksum_is_damage(tmp_path, read):
    (path := tmp_path / "shard").write_text("no array and no table")
    with pytest.raises(WikilmError, match="shard is damaged"):
        read(path, checksums.checksum_of(path))

import pyarrow.parquet as pq
import pytest

from wikilm.errors import WikilmError
from wikilm.formats import articles

ROWS = [
    {"id": str(n), "title": f"É {n}", "text": f"Text\n\n{n}", "lang": "fr" if n % 3 else None, "split": None}
    for n in range(25)
]


@pytest.fixture
def folder(tmp_path):
    articles.write_articles(tmp_path, ROWS, per_shard=10)
    return tmp_path


def test_any_parquet_reader_gets_the_rows_back_from_the_folder(folder):
    assert pq.read_table(folder).to_pylist() == ROWS


def test_the_manifest_lists_the_shards_and_the_commonest_language(folder):
    manifest = articles.read_manifest(folder)
    assert [shard["articles"] for shard in manifest["shards"]] == [10, 10, 5]
    assert manifest["language"] == "fr"


def test_a_missing_or_cut_shard_is_an_error_that_names_it(folder):
    (folder / "00001.parquet").write_bytes(b"PAR1")
    with pytest.raises(WikilmError, match=r"00001\.parquet is damaged"):
        articles.shard_paths(folder)
    (folder / "00000.parquet").unlink()
    with pytest.raises(WikilmError, match=r"lacks 00000\.parquet"):
        articles.shard_paths(folder)


def test_no_flipped_byte_changes_a_shards_rows_unnoticed(folder):
    path = folder / "00000.parquet"
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            assert articles.read_shard(path).to_pylist() == ROWS[:10], place
        except WikilmError as error:
            assert "00000.parquet is damaged" in str(error)

import gzip
import json

import pytest

from tests.corpus.dumps import write
from tests.corpus.sources.saving import json_lines, parquet, table, tar
from wikilm.corpus.sources.tables import find_column, read_rows
from wikilm.errors import WikilmError

ROWS = [
    {"item": "1", "Sentence": 'She said, "Go".', "condition": "a"},
    {"item": "2", "Sentence": "", "condition": "b"},
    {"item": "3", "Sentence": "Déjà vu.", "condition": ""},
]
SAVED = {
    "a.csv": table(ROWS),
    "titled": "My stimuli\n\n" + table(ROWS, delimiter=";"),
    "empty columns.csv": table(ROWS).replace("\r\n", ",,\r\n"),
    "a.tsv": 'item\tSentence\tcondition\n1\tShe said, "Go".\ta\n2\t\tb\n3\tDéjà vu.\n',
    "a.json": json.dumps(ROWS),
    "a.jsonl.gz": gzip.compress(json_lines(ROWS).encode()),
    "a.parquet": parquet(ROWS),
    "a.tar.xz": tar({"README": "Hi.", "d/1.jsonl": json_lines(ROWS[:1]), "d/2.csv": table(ROWS[1:])}, "xz"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_all_its_columns_in_order_however_it_was_saved(tmp_path, name):
    rows = list(read_rows(write(tmp_path / name, SAVED[name]), ["sentence"]))
    assert [list(row.items()) for row in rows] == [list(row.items()) for row in ROWS]
    assert find_column(rows[0], "sentence") == "Sentence"


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.parquet"])
def test_a_missing_column_is_an_error_that_lists_the_others(tmp_path, name):
    with pytest.raises(WikilmError, match=f"{name} has no column named 'stim'; .*'item', 'Sentence'"):
        read_rows(write(tmp_path / name, SAVED[name]), ["stim"])


def test_prose_is_no_table_and_a_csv_file_is_one_whatever_its_columns(tmp_path):
    assert read_rows(write(tmp_path / "a.txt", "Yes, it rained.\nNo, it did not.\n")) is None
    assert list(read_rows(write(tmp_path / "a.csv", SAVED["a.csv"]))) == ROWS


def test_columns_without_a_name_of_their_own_are_kept(tmp_path):
    rows = read_rows(write(tmp_path / "a.csv", ",s,x,x\n0,Go.,1,2\n"), ["s"])
    assert list(rows) == [{"Unnamed: 0": "0", "s": "Go.", "x": "1", "x.3": "2"}]


def test_a_single_column_keeps_a_row_that_equals_its_name(tmp_path):
    rows = read_rows(write(tmp_path / "a.csv", "word\nA\nword\nis\n"), ["word"])
    assert [row["word"] for row in rows] == ["A", "word", "is"]

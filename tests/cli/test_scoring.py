import csv
import json
import re
from dataclasses import asdict
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wikilm
from tests.cli.test_commands import call
from tests.model.toys import EVERYTHING, ORIGIN, toy_model
from wikilm.inference import tables
from wikilm.inference.stimuli import wilson_interval
from wikilm.model.store import save_model

RESULTS = ["model", "word", "start", "end", "surprisal", "entropy", "unknown"]


@pytest.fixture(autouse=True)
def two_models(model_folder, tmp_path, monkeypatch):
    """`model` and `other` in the working directory."""
    save_model(toy_model(**EVERYTHING), tmp_path / "other", ORIGIN)
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).write_bytes(text.encode())
    return name


def rows_of(*arguments):
    result = call(*arguments, "--out", "out.parquet")
    assert result.exit_code == 0, result.output
    return pq.read_table("out.parquet").to_pylist()


def error_of(*arguments):
    result = call(*arguments)
    assert result.exit_code == 1
    return re.fullmatch(r"(?s)(.*\n)?error: ([^\n]*; [^\n]*)\n", result.output)[2]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_score_reads_a_file_however_it_was_saved(tmp_path, encoding, newline):
    text, file = "The café is long.\nthe sea\n", tmp_path / "text.txt"
    file.write_text(text, encoding=encoding, newline=newline)
    score = wikilm.load("model").score
    assert json.loads(call("score", file, "--json").stdout) == asdict(score(text))
    piped = call("score", "-", "--json", "--article", input=file.read_bytes())
    assert json.loads(piped.stdout) == asdict(score(text, article=True))


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))])
@pytest.mark.parametrize("command", [["score"], ["surprisal", "--out", "out.csv"]])
def test_a_file_that_is_missing_empty_or_not_text_is_named(tmp_path, command, content):
    if content is not None:
        (tmp_path / "essay.txt").write_bytes(content)
    assert "essay.txt" in error_of(*command, "essay.txt")


def test_score_takes_a_tables_column_and_never_its_header_or_commas():
    save("stimuli.csv", "item,sentence\n1,The river\n2,\n3,the sea\n")
    assert "--column: 'item', 'sentence'" in error_of("score", "stimuli.csv")
    score = json.loads(call("score", "stimuli.csv", "--column", "sentence", "--json").stdout)
    assert score == asdict(wikilm.load("model").score("The river\nthe sea"))


def test_surprisal_keeps_columns_and_order_and_gives_a_row_for_each_word_and_model():
    save("stimuli.csv", 'item;Sentence;note\n007;"  The sea; north";a\n2;;b\n1;zebra;\n')
    rows = rows_of("surprisal", "stimuli.csv", "--column", "sentence", "--model", "model", "--model", "other")
    assert list(rows[0]) == ["item", "Sentence", "note", *RESULTS]
    assert [(row["item"], row["model"], row["word"]) for row in rows] == [
        *(("007", model, word) for model in ("model", "other") for word in ("The", "sea;", "north")),
        *(("1", model, "zebra") for model in ("model", "other")),
    ]
    expected = wikilm.load("other").surprisal(["  The sea; north", "zebra"]).select(RESULTS[1:]).to_pylist()
    assert [{key: row[key] for key in RESULTS[1:]} for row in rows if row["model"] == "other"] == expected


def test_a_text_file_has_an_item_a_line():
    rows = rows_of("surprisal", save("items.txt", "The sea\n\nThe sea\n"))
    assert [(row["line"], row["text"], row["word"]) for row in rows[1::2]] == [
        (n, "The sea", "sea") for n in (1, 3)
    ]
    assert rows[1]["surprisal"] == rows[3]["surprisal"]


def test_a_passages_rows_are_read_as_one_text_wherever_they_stand(monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_WORDS", 1)
    save("stories.tsv", "story\tword\na\tThe\nb\tthe\na\t\na\triver flows\n\tsea\nb\tsea\n\tsea\n")
    rows = rows_of("surprisal", "stories.tsv", "--column", "word", "--passage", "story", "--model", "other")
    assert [row["input_word"][row["start"] : row["end"]] for row in rows] == [row["word"] for row in rows]
    texts = ["The river flows", "the sea", "sea"]
    expected = wikilm.load("other").surprisal(texts)["surprisal"].take([0, 3, 1, 2, 5, 4, 5]).to_pylist()
    assert [row["surprisal"] for row in rows] == pytest.approx(expected, rel=1e-5)


def test_a_formula_stays_text_in_csv_and_exact_in_json_lines(tmp_path):
    row = {"text": "=1+1 - @sum(A1)", "=head": "-3.5", "more": "\t+cmd|x", "list": [1, "é"]}
    save("in.jsonl", json.dumps(row))
    for out in ("out.csv", "out.jsonl"):
        call("surprisal", "in.jsonl", "--out", out)
    header, *cells = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert (header[1], cells[0][:4]) == ("'=head", ["'=1+1 - @sum(A1)", "-3.5", "'\t+cmd|x", '[1, "é"]'])
    assert [line[5] for line in cells] == ["'=1+1", "-", "'@sum(A1)"]
    exact = json.loads((tmp_path / "out.jsonl").read_bytes().splitlines()[0])
    assert (exact | row, exact["word"]) == (exact, "=1+1")


def test_parquet_keeps_its_types_and_json_gets_those_of_all_its_rows(monkeypatch):
    monkeypatch.setattr(tables, "ROWS_AT_ONCE", 1)
    table = pa.table(
        {"n": pa.array([1, 2], pa.int8()), "day": [date(2020, 1, 2), None], "text": ["sea", None]}
    )
    pq.write_table(table, "in.parquet")
    rows_of("surprisal", "in.parquet")
    assert pq.read_table("out.parquet").select(range(3)) == table.slice(0, 1)
    rows = rows_of(
        "surprisal", save("in.jsonl", '{"text": 1984, "n": 1}\n{"text": 7, "n": 0.5, "late": "x"}\n')
    )
    assert [(row["word"], row["n"], row["late"]) for row in rows] == [("1984", 1, None), ("7", 0.5, "x")]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--column", "sentense", "--out", "out.csv"], "'sentence'"),
        (["--column", "sentence", "--passage", "story", "--out", "out.csv"], "'story'"),
        (["--column", "sentence", "--out", "out.xlsx"], ".parquet"),
        (["--column", "sentence", "--out", "in.jsonl"], "another file"),
        (["--column", "sentence", "--out", "out.parquet"], ".jsonl"),
        (["--column", "parts", "--out", "out.csv"], "'parts' in row 2"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(tmp_path, arguments, named):
    save("in.jsonl", '{"sentence": "The sea", "parts": "a"}\n{"sentence": "north", "parts": ["a"]}\n')
    assert named in error_of("surprisal", "in.jsonl", *arguments)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["in.jsonl"]


# A made-up word costs far more than any known one, so these come out the same under any model.
PAIRS = """kind,good,bad
x,The sea,The xqzzy
x,The river,The qwxzk
x,The sea,The  sea
y,The xqzzy,The sea
y,The sea,
"""


def test_pairs_gives_accuracy_by_group_and_a_tie_counts_half():
    options = [save("pairs.csv", PAIRS), "--good", "good", "--bad", "bad", "--group", "kind"]
    result = json.loads(call("pairs", *options, "--json").stdout)
    counts = ["accuracy", "pairs", "ties", "unknown"]
    assert [result[key] for key in (*counts, "skipped")] == [2.5 / 4, 4, 1, 3, 1]
    assert {name: [group[key] for key in counts] for name, group in result["groups"].items()} == {
        "x": [2.5 / 3, 3, 1, 2],
        "y": [0, 1, 0, 1],
    }
    assert re.search(r"\nall +62\.5% +\S+% to \S+% +4 +1 +3\n", call("pairs", *options).stdout)
    rows = rows_of("pairs", *options)
    assert [row["correct"] for row in rows] == [1, 1, 0.5, 0]
    assert rows[0]["good_surprisal"] == pytest.approx(wikilm.load("model").score("The sea").surprisal)


def test_a_file_is_one_group_and_counts_once_and_a_column_is_not_paired_with_itself():
    file = save("pairs.csv", PAIRS)
    result = json.loads(call("pairs", file, file, "--good", "good", "--bad", "bad", "--json").stdout)
    assert (result["pairs"], result["groups"][file]["pairs"]) == (4, 4)
    assert "two columns" in call("pairs", file, "--good", "good", "--bad", "good").output


def test_several_models_give_an_interval_over_seeds_and_several_files_are_groups():
    words = ["the", "river", "flows", "into", "sea", "is", "long", "north"]
    lines = [f"The {first},The {second}\n" for n, first in enumerate(words) for second in words[:n]]
    files = [save(name, "good,bad\n" + "".join(lines)) for name in ("a.csv", "b.csv")]
    options = [*files, "--good", "good", "--bad", "bad", "--json"]
    alone = [
        json.loads(call("pairs", *options, "--model", name).stdout)["accuracy"] for name in ("model", "other")
    ]
    result = json.loads(call("pairs", *options, "--model", "model", "--model", "other").stdout)
    assert (list(result["models"].values()), list(result["groups"])) == (alone, files)
    assert result["accuracy"] == pytest.approx(sum(alone) / 2)
    margin = 12.706 * abs(alone[0] - alone[1]) / 2  # Student's t with one degree of freedom
    assert margin > 0
    assert result["seeds_high"] == pytest.approx(min(result["accuracy"] + margin, 1), rel=0.05)


def test_the_interval_over_pairs_is_the_published_one():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 4
    assert wilson_interval(81 / 263, 263) == pytest.approx((0.2535, 0.3682), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.2005), abs=1e-4)

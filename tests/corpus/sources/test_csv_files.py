import csv

import pytest

from tests.corpus.dumps import sentences
from tests.corpus.sources.saving import json_lines, table
from wikilm.corpus.sources import csv_files, decoding
from wikilm.errors import WikilmError

RECORDS = [
    {"title": f"T{number}", "text": f'The river {number}, called "Alder"; it flows.\n\nCafé life | is good.'}
    for number in range(3)
]
CLEAN = table(RECORDS)
SAVED = {
    "commas": CLEAN,
    "semicolons": table(RECORDS, delimiter=";"),
    "tabs": table(RECORDS, delimiter="\t"),
    "bars": table(RECORDS, delimiter="|"),
    "all quoted": table(RECORDS, quoting=csv.QUOTE_ALL),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": table(RECORDS, delimiter="\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "index column": table([{"": number} | record for number, record in enumerate(RECORDS)]),
    "R's row labels": CLEAN.replace("\r\nT", "\r\n1,T"),
    "other case": CLEAN.replace("title,text", "Title,TEXT "),
    "spaces after commas": CLEAN.replace("title,", "title, ").replace(',"The', ', "The'),
    "empty rows": "\r\n,\r\n" + CLEAN.replace("\r\n", "\r\n,\r\n\r\n"),
    "empty columns": CLEAN.replace("\r\n", ",,\r\n"),
    "title above": "My texts, as of May\r\nDraft,\r\n\r\n" + CLEAN,
    "Excel's hint": "sep=;\r\n" + table(RECORDS, delimiter=";"),
    "two files joined": table(RECORDS[:1]) + table(RECORDS[1:]),
}


@pytest.mark.parametrize("name", ["data", "data.csv"])
@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_gives_the_articles_of_clean_json_lines(ingested, content, name):
    result = ingested(content, name)
    assert result.rows == ingested(json_lines(RECORDS), name).rows
    assert result.metrics == {"articles": 3, "skipped": {}}


def test_a_text_may_be_longer_than_the_opening_and_than_the_csv_modules_limit(ingested):
    texts, limit = sentences(2, words=160_000), csv.field_size_limit()
    assert ingested(table([{"id": 1, "text": text} for text in texts])).column("text") == texts
    assert csv.field_size_limit() == limit


def test_a_file_named_as_a_table_may_have_one_column(ingested):
    texts = [record["text"] for record in RECORDS]
    assert ingested(table([{"text": text} for text in texts]), "a.csv").column("text") == texts


@pytest.mark.parametrize("before", [0, 2000])
@pytest.mark.parametrize("separator", "\t|")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Go," she said.', '"Heroes"'],
        ['"Heroes"', *["Plain."] * 100, 'A 9" plank.'],
        ['"Go on, said the miller.', "The wheel turned.", 'The plank was 9"', "Last one."],
        ['"Never closed.'],
    ],
)
def test_a_tsv_file_without_quoting_keeps_its_quotation_marks(ingested, texts, separator, before):
    texts = ["The mill stood by the weir."] * before + texts
    content = "".join(f"{title}{separator}{text}\n" for title, text in [("title", "text"), *enumerate(texts)])
    assert ingested(content).column("text") == texts


def test_tabs_at_the_ends_of_rows_do_not_pass_for_quoting(ingested):
    assert ingested('title\ttext\nA\t"Go\t\nB\tOn\t\nC\t9"\t\n').column("text") == ['"Go', "On", '9"']


@pytest.mark.parametrize("text", ['"Go," she said.', "One.\nTwo.", "One.\n\tTwo.", "A\ttab."])
def test_a_tsv_file_whose_quoting_starts_late_loses_it(ingested, text):
    texts = ["The mill stood by the weir."] * 2000 + [text, "Last."]
    assert (
        ingested(table([{"id": 1, "text": text} for text in texts], delimiter="\t")).column("text") == texts
    )


@pytest.mark.parametrize("name", ["notes.txt", "notes.csv"])
@pytest.mark.parametrize(
    "prose",
    [
        "Yes, it rained.\nNo, it did not.\nWell, it might have.",
        "In the end, content, not form, is what counts.\nSo, they say, at least, in school.",
        "About the body\nThe heart, lungs and liver lie within.",
    ],
)
def test_prose_that_merely_has_commas_stays_prose(ingested, prose, name):
    assert ingested(prose, name).column("text") == [prose]


@pytest.mark.parametrize(
    "prose",
    [
        "Text\nIt is read, and written.",
        "Words, text, pictures\nOne, two, three\nRed, green, blue",
        "# Fields\n\n|name|content|\n|-|-|\n|a|b|",
    ],
)
def test_prose_that_starts_like_a_header_stays_prose(ingested, prose):
    assert ingested(prose).column("text") == [prose]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,text\nA,Fine.\nB,One, two.\n", "3 cells at line 3, under a header of 2.*double quotes"),
        ('title,text\nA,Fine.\nB,"Never closed.\nC,More.\n', "CSV at line 3"),
        ('Notes\n\nMay\ntitle,text\nA,"Never closed.\n', "CSV at line 5"),
        ("text,text\nA,B\n", "two columns named 'text'"),
        ("headline;story\nA;Text.\nB;More.\n", r"fields: 'headline', 'story'\); set ingest.text_field"),
        ("1,Some text.\n2,More text.\n", r"fields: '1', 'Some text.'"),
        ("story\nSome text.\nMore text.\n", r"fields: 'story'"),
        ("title,text\nA," + "a" * 600_000, "a line of more than"),
        ("title,text\n" + '"a\n",' * 100_000, "a row has more than"),
    ],
    ids=[
        "unquoted",
        "unclosed",
        "below titles",
        "twice",
        "other names",
        "no header",
        "one column",
        "endless line",
        "endless row",
    ],
)
def test_a_table_that_is_unclear_says_why(ingested, monkeypatch, content, message):
    monkeypatch.setattr(decoding, "LONGEST_RECORD", 200_000)
    monkeypatch.setattr(csv_files, "LONGEST_RECORD", 200_000)
    with pytest.raises(WikilmError, match=message):
        ingested(content, "data.csv")


def test_a_note_below_the_table_is_counted_and_named(ingested, capsys):
    assert ingested(CLEAN + "Saved in May\r\n").metrics == {"articles": 3, "skipped": {"short_row": 1}}
    assert "one cell at line 11" in capsys.readouterr().err

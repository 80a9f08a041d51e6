import json

import pytest

from tests.corpus.dumps import run_ingest, sentences, write
from tests.corpus.sources.saving import json_lines, parquet, table
from wikilm.corpus.sources import compression, json_files, text
from wikilm.corpus.sources.json_files import json_values
from wikilm.errors import WikilmError

RECORDS = [
    {"id": 7, "url": "https://fr.wikipedia.org/wiki/A", "title": "A", "text": "Été.\n\nA &amp; B."},
    {"id": 8, "url": "https://fr.wikipedia.org/wiki/B", "title": "B", "text": "Hiver."},
    {"id": 9, "url": "https://fr.wikipedia.org/wiki/C", "title": "C", "text": None},
]
ROWS = [
    {"id": "7", "title": "A", "text": "Été.\n\nA &amp; B.", "lang": "fr", "split": None},
    {"id": "8", "title": "B", "text": "Hiver.", "lang": "fr", "split": None},
]


def columns(records, kind):
    return {name: kind([record[name] for record in records]) for name in records[0]}


def labelled(cells):
    return dict(enumerate(cells))


@pytest.mark.parametrize(
    "save",
    [
        json_lines,
        parquet,
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: json_lines(records).replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda records: json_lines({f"{key.title()} ": value for key, value in r.items()} for r in records),
        table,
        lambda records: json.dumps(columns(records, list)),
        lambda records: json.dumps(columns(records, labelled)),
        lambda records: json.dumps(labelled(records)),
        lambda records: json.dumps({"columns": list(records[0]), "data": [[*r.values()] for r in records]}),
        lambda records: json.dumps({"schema": {"fields": []}, "data": records}),
    ],
    ids=[
        *["JSON Lines", "Parquet", "array", "indented", "UTF-16", "other case", "CSV", "columns"],
        *["pandas", "pandas by index", "pandas split", "pandas table"],
    ],
)
def test_records_give_the_same_articles_in_every_form(ingested, save):
    result = ingested(save(RECORDS))
    assert result.rows == ROWS
    assert result.metrics["skipped"] == {"empty": 1}


def test_json_may_arrive_in_any_stretches():
    assert list(json_values(json.dumps(RECORDS, indent=1))) == RECORDS


def test_records_with_only_text_get_titles_of_their_own(ingested):
    assert ingested(json_lines([{"text": "a"}, {"text": "b"}])).column("title") == ["data#1", "data#2"]


def test_one_huge_row_group_becomes_many_shards(ingested, small_chunks):
    result = ingested(parquet([{"text": text} for text in sentences(300)]))
    assert result.column("text") == sentences(300)
    assert len(result.manifest["shards"]) > 10


def test_wikiextractors_json_loses_the_repeated_title_and_the_escapes(ingested):
    record = {"id": "1", "url": "?curid=1", "title": "A", "text": "A\n\nAT&amp;T.\n"}
    assert ingested(json_lines([record])).column("text") == ["AT&T."]


def test_wikimedia_enterprises_wikitext_is_cleaned(ingested):
    record = {"identifier": 3, "name": "A", "in_language": {"identifier": "de"}}
    result = ingested(json_lines([record | {"article_body": {"wikitext": "'''Ein''' [[Text]]."}}]))
    assert result.rows == [{"id": "3", "title": "A", "text": "Ein Text.", "lang": "de", "split": None}]


def test_cirrussearchs_pairs_of_lines_are_one_page_each(ingested):
    pairs = [{"index": {"_id": "5"}}, {"namespace": 0, "title": "A", "text": "Text."}]
    result = ingested(json_lines([*pairs, {"index": {"_id": "6"}}, {"namespace": 4, "text": "Help."}]))
    assert result.column("id") == ["5"]
    assert result.metrics["skipped"] == {"namespace": 1}


def test_hugging_faces_wikitext_with_a_row_a_line_is_put_together_again(tmp_path):
    lines = ["", " = A = \n", "", " Text . \n", "", " = B = \n", "", " More . \n"]
    for split in ("train", "validation", "test"):
        write(tmp_path / f"{split}-00000-of-00001.parquet", parquet([{"text": line} for line in lines]))
    valid = [row["text"] for row in run_ingest(tmp_path).rows if row["split"] == "valid"]
    assert valid == ["\n = A = \n\n Text . \n", " = B = \n\n More . "]


def test_half_a_character_in_json_is_replaced(ingested):
    assert ingested('{"text": "a \\ud83d b"}').column("text") == ["a \ufffd b"]


@pytest.mark.parametrize(
    "save", [json_lines, parquet, table, lambda rows: json.dumps(columns(rows, labelled))]
)
def test_another_text_column_is_listed_in_the_error_and_read_once_it_is_named(ingested, save):
    content = save([{"title": "A", "Words": "Text."}])
    with pytest.raises(WikilmError, match=r"(?i)`text` \(fields: 'title', 'words'\); set ingest.text_field"):
        ingested(content)
    assert ingested(content, text_field="words").column("text") == ["Text."]


@pytest.mark.parametrize("save", [json_lines, parquet, table])
def test_a_named_text_column_wins_and_a_misspelt_one_is_an_error(ingested, save):
    content = save([{"text": "Long.", "summary": "Short."}])
    assert ingested(content, text_field="summary").column("text") == ["Short."]
    with pytest.raises(WikilmError, match="no string named `sumary`"):
        ingested(content, text_field="sumary")


@pytest.mark.parametrize(
    "shape", [list, lambda texts: {"text": texts}, lambda texts: {"text": labelled(texts)}]
)
@pytest.mark.parametrize("texts", [['A "b".\nC.', "D."], sentences(3, words=9000)], ids=["short", "long"])
def test_bare_texts_are_an_article_each(ingested, shape, texts):
    assert ingested(json.dumps(shape(texts))).column("text") == texts


def test_a_list_of_paragraphs_is_one_article(ingested):
    assert ingested(json_lines([{"text": ["A.", "B."]}] * 2)).column("text") == ["A.\nB."] * 2
    assert ingested(json.dumps({"title": "T", "text": ["A.", "B."]})).column("text") == ["A.\nB."]


@pytest.mark.parametrize(
    "prose", ['["Hello," she said] is a song.', '[["Weird Al" Yankovic]] sings.', "[1] A note."]
)
def test_prose_that_starts_like_an_array_stays_prose(ingested, prose):
    assert ingested(prose).column("text") == [prose]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[["A", "Text."], ["B", "More."]]', "rows with no names"),
        ('["A", "Text."]\n["B", "More."]', "several arrays of strings"),
        ('{"title": ["A"], "text": ["Text.", "More."]}', r"different lengths \('title' 1, 'text' 2\)"),
        ('{"content": {"heading": "A", "story": "Text."}}', "ingest.text_field"),
        ('// Saved in May\n["Text.", "More."]', "JSON at line 1: Expecting value at '// Saved in May'"),
        ('{"chat": [{"content": "Hi."}]}\n' * 2, "fields: 'chat'"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
        ('{"text": "' + "a" * 600_000 + '"}', "JSON value of more than.*JSON Lines"),
        ('{"text": "a", "id": ' + "1" * 9000 + "}", "too many digits"),
    ],
    ids=["rows", "lines of rows", "ragged", "nested record", "comment", "parts", "deep", "long", "number"],
)
def test_json_that_is_unclear_or_past_a_limit_says_why(ingested, monkeypatch, content, message):
    monkeypatch.setattr(json_files, "LONGEST_RECORD", 200_000)
    with pytest.raises(WikilmError, match=message):
        ingested(content)


def test_parquet_that_unpacks_past_the_limit_is_refused(ingested, monkeypatch):
    monkeypatch.setattr(compression, "ALWAYS_UNPACKED", 1 << 20)
    with pytest.raises(WikilmError, match="data unpacks to more than 1 MB"):
        ingested(parquet([{"text": "a" * (2 << 20)}], compression="zstd"))


@pytest.mark.parametrize("cut", range(2, 10))
def test_wikitext_in_two_files_is_joined_wherever_it_was_cut(tmp_path, cut):
    lines = ["", " = A = \n", "", " Text . \n", "", " More . \n", "", " = B = \n", "", " End . \n"]
    for number, part in enumerate([lines[:cut], lines[cut:]]):
        write(tmp_path / f"train-0000{number}-of-00002.parquet", parquet([{"text": line} for line in part]))
    result = run_ingest(tmp_path)
    assert result.column("text") == ["\n = A = \n\n Text . \n\n More . \n", " = B = \n\n End . "]
    assert result.column("title") == ["A", "B"]


@pytest.mark.parametrize(
    "save",
    [json_lines, parquet, lambda rows: "".join(text.as_doc(r["title"], r["text"], r["lang"]) for r in rows)],
)
def test_an_export_gives_back_just_its_articles_in_their_splits(tmp_path, save):
    texts = [" \n = A = \n \n", '</doc>\n\n<doc title="B">\nAT&amp;T', 'A "<b>" & c\nsays its title.']
    rows = [{"title": 'A "<b>" & c', "text": text, "lang": "tr"} for text in texts]
    for split in ("train", "valid", "test"):
        write(tmp_path / f"{split}.data", save([row | {"verbatim": True} for row in rows]))
    found = [{key: row[key] for key in row if key != "id"} for row in run_ingest(tmp_path).rows]
    assert found == [row | {"split": split} for split in ("train", "test", "valid") for row in rows]


def test_a_broken_line_is_named_and_the_records_before_it_can_be_kept(ingested):
    broken = json_lines(RECORDS[:2]) + '{"text": "cut sh'
    with pytest.raises(WikilmError, match=r"data is cut short.*line 3.* after 2 pages.*allow_truncated"):
        ingested(broken)
    assert ingested(broken, allow_truncated=True).rows == ROWS


def test_records_after_a_broken_first_line_do_not_pass_for_prose(ingested):
    with pytest.raises(WikilmError, match="JSON at line 1"):
        ingested(json_lines(RECORDS)[20:])


def test_an_array_without_its_end_is_cut_short(ingested):
    with pytest.raises(WikilmError, match="cut short"):
        ingested(json.dumps(RECORDS)[:-1])


def test_parquet_columns_of_bytes_are_read_in_utf8_or_the_named_encoding(ingested):
    def saved(encoding):
        return parquet([{"id": b"\xff", "title": "é".encode(encoding), "text": "café".encode(encoding)}])

    assert ingested(saved("utf-8")).column("text") == ["café"]
    assert ingested(saved("cp1252"), encoding="cp1252").rows == ingested(saved("utf-8")).rows
    with pytest.raises(WikilmError, match=r"data has a column of bytes .*ingest\.encoding"):
        ingested(saved("cp1252"))


def test_a_cut_parquet_file_is_an_error_that_names_it(ingested):
    with pytest.raises(WikilmError, match="data is cut short or corrupt"):
        ingested(parquet(RECORDS)[:-20])


@pytest.mark.parametrize("name", [" ", "a" * 201])
def test_a_text_field_that_can_be_no_name_is_refused(ingested, name):
    with pytest.raises(WikilmError, match=r"ingest\.text_field must have 1 to 200 characters"):
        ingested("Text.", text_field=name)

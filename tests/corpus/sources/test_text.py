import bz2
import gzip
import textwrap

import pytest

from tests.corpus.dumps import run_ingest, sentences, write
from wikilm.errors import WikilmError

WIKITEXT = [
    *[" ", " = Lobster = ", " ", " A <unk> lobster , 6 @.@ 5 kg . ", " ", " = = Diet = = ", " "],
    *[" Key : W ", " = Wins ; L = ", " Losses ", " ", " "],
    *[" = Crab ( film ) = ", " ", " A film . ", " "],
]
EXTRACTED = """<doc id="1" url="https://de.wikipedia.org/wiki?curid=1" title="The "A" &amp; B">
The "A" &amp; B

AT&amp;T says 1 < 2.
Second paragraph.

</doc>
<doc id="2" revid="5" url="?curid=2" title="Empty">
Empty

</doc>
"""


def test_each_text_file_of_a_folder_is_one_article_named_by_its_path(tmp_path):
    write(tmp_path / "a.txt", "\nFirst.\n\nSecond.\n\n")
    write(tmp_path / "deep/er/b", gzip.compress(b"Packed."))
    write(tmp_path / "long.md", "\n".join(sentences(100)))
    write(tmp_path / "blank.txt", " \n")
    result = run_ingest(tmp_path)
    assert result.column("title") == ["a.txt", "deep/er/b", "long.md"]
    assert result.column("text")[:2] == ["First.\n\nSecond.", "Packed."]
    assert result.metrics["skipped"] == {"empty": 1}


def test_one_large_file_is_cut_between_its_lines_and_loses_none(tmp_path, small_chunks):
    text = "A title\n\n" + "\n".join(sentences(200))
    result = run_ingest(write(tmp_path / "all.txt", text))
    assert len(set(result.column("title"))) == len(result.rows) > 20
    assert "\n".join(result.column("text")) == text


def test_wrapped_text_is_cut_at_its_blank_lines(tmp_path):
    text = "\n\n".join(textwrap.fill(paragraph) for paragraph in sentences(100))
    result = run_ingest(write(tmp_path / "book.txt", text))
    assert len(result.rows) > 10
    assert "\n\n".join(result.column("text")) == text


def test_the_cuts_do_not_depend_on_how_the_file_was_saved(tmp_path, small_chunks):
    text = "\n".join(sentences(200))
    saved = bz2.compress(text.replace("\n", "\r\n").encode("utf-16"))
    assert run_ingest(write(tmp_path / "a/all", saved)).rows == run_ingest(write(tmp_path / "all", text)).rows


def test_wikitext_is_cut_at_real_titles_and_keeps_every_line(tmp_path):
    result = run_ingest(write(tmp_path / "wiki.tokens", "".join(f"{line}\n" for line in WIKITEXT)))
    assert result.column("title") == ["Lobster", "Crab ( film )"]
    assert [text.split("\n") for text in result.column("text")] == [WIKITEXT[:12], WIKITEXT[12:]]


def test_wikitext_without_its_blank_lines_is_still_cut_at_titles(tmp_path):
    result = run_ingest(write(tmp_path / "wiki", "= A =\nText .\n= = Part = =\nMore .\n= B =\nText .\n"))
    assert result.column("title") == ["A", "B"]


def test_the_lines_of_a_split_all_stay_even_without_titles(tmp_path):
    lines = ["", *(line for text in sentences(60) for line in (text, " "))]
    for name in ("train.txt", "valid.txt", "test.txt"):
        write(tmp_path / name, "".join(f"{line}\n" for line in lines))
    valid = [row["text"] for row in run_ingest(tmp_path).rows if row["split"] == "valid"]
    assert len(valid) > 3
    assert "\n".join(valid).split("\n") == lines


def test_wikiextractors_doc_form_is_read_though_it_is_not_xml(tmp_path):
    result = run_ingest(write(tmp_path / "AA/wiki_00", EXTRACTED).parent.parent)
    text = "AT&T says 1 < 2.\nSecond paragraph."
    assert result.rows == [{"id": "1", "title": 'The "A" & B', "text": text, "lang": "de", "split": None}]
    assert result.metrics["skipped"] == {"empty": 1}


def test_a_doc_without_its_end_is_cut_short(tmp_path):
    with pytest.raises(WikilmError, match="wiki_00 is cut short after 1 page"):
        run_ingest(write(tmp_path / "wiki_00", EXTRACTED.removesuffix("</doc>\n")))


@pytest.mark.parametrize("before", ["", "A title\nand\nmore\n"])
@pytest.mark.parametrize("words", [20_000, 320_000])
def test_one_long_line_becomes_passages_of_a_size_and_loses_no_word(ingested, words, before):
    (line,) = sentences(1, words)
    texts = ingested(before * (words > 20_000) + line).column("text")
    assert max(map(len, texts)) < 8500
    assert " ".join(texts).split()[-words - 2 :] == line.split()


def test_a_long_article_a_line_stays_whole(ingested):
    texts = sentences(4, words=10_000)
    assert ingested("\n".join(texts)).column("text") == texts


def test_a_long_line_is_cut_only_where_a_split_is_drawn_from_it(tmp_path):
    (line,) = sentences(1, words=10_000)
    write(tmp_path / "train.txt", line)
    write(tmp_path / "test.txt", line)
    splits = run_ingest(tmp_path).column("split")
    assert (splits.count("train"), splits.count("test")) == (18, 1)  # 70,000 characters in passages of 4,096
    write(tmp_path / "valid.txt", line)
    assert run_ingest(tmp_path).column("text") == [line] * 3

import textwrap

import pytest

from tests.corpus.dumps import sentences
from tests.corpus.sources.saving import json_lines
from wikilm.corpus.sources.text import unwrap

PARAGRAPHS = [text.replace("a", "a-a", 9).replace("j ", "j. ") for text in sentences(40)]
CLEAN = "\n\n".join(["CHAPTER I", *PARAGRAPHS, "Roses are red,\nViolets are blue"])


def wrapped(text, width=70, **options):
    return "\n".join(textwrap.fill(line, width, **options) for line in text.split("\n"))


@pytest.mark.parametrize("save", [str, lambda text: json_lines([{"text": text}])], ids=["text", "record"])
@pytest.mark.parametrize("width", [40, 72, 120])
def test_wrapped_text_is_noticed_and_gives_the_clean_articles_once_unwrapped(ingested, capsys, save, width):
    clean = ingested(save(CLEAN))
    assert ingested(save(CLEAN), unwrap=True).rows == clean.rows
    assert ingested(save(wrapped(CLEAN, width)), unwrap=True).rows == clean.rows
    assert "ingest.unwrap" not in capsys.readouterr().err
    assert ingested(save(wrapped(CLEAN, width))).rows != clean.rows
    assert "set ingest.unwrap to true" in capsys.readouterr().err


def test_paragraphs_that_only_an_indent_sets_apart_stay_apart():
    lines = wrapped("\n".join(PARAGRAPHS), initial_indent="  ").split("\n")
    assert list(unwrap(lines)) == [f"  {paragraph}" for paragraph in PARAGRAPHS]


def test_a_script_without_spaces_gets_none():
    paragraph = "これは普通の文章です。" * 20
    assert list(unwrap(textwrap.wrap(paragraph, 35))) == [paragraph]


def test_a_sentence_a_line_is_not_wrapped_text(ingested, capsys):
    text = "\n".join(sentences(30, words=9))
    assert ingested(text).rows == ingested(text, unwrap=True).rows
    assert "ingest.unwrap" not in capsys.readouterr().err

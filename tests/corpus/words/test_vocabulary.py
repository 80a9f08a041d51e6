from dataclasses import replace

import numpy as np
import pytest

from tests.corpus.word_stages import flip_a_byte
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, SPECIALS
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID, END_PARAGRAPH_ID, UNKNOWN_ID, Vocabulary
from wikilm.errors import WikilmError

VOCABULARY = Vocabulary(
    [*SPECIALS, "çay", " "], np.array([0, 2, 1, 2**40, 3]), Tokenizer("words", True, "tr")
)


def test_a_word_outside_the_vocabulary_becomes_unk():
    ids = VOCABULARY.encode(["çay", "kahve", END_PARAGRAPH, END_ARTICLE])
    assert ids == [3, UNKNOWN_ID, END_PARAGRAPH_ID, END_ARTICLE_ID]
    assert ("çay" in VOCABULARY, "kahve" in VOCABULARY, len(VOCABULARY)) == (True, False, 5)


def test_a_saved_vocabulary_loads_with_its_tokenizer(tmp_path):
    VOCABULARY.save(tmp_path)
    loaded = Vocabulary.load(tmp_path)
    assert (loaded.tokens, loaded.tokenizer) == (VOCABULARY.tokens, VOCABULARY.tokenizer)
    assert loaded.counts.tolist() == [0, 2, 1, 2**40, 3]


def test_a_damaged_vocabulary_is_named(tmp_path):
    VOCABULARY.save(tmp_path)
    flip_a_byte(tmp_path / "vocab.parquet")
    with pytest.raises(WikilmError, match=r"vocab\.parquet is damaged"):
        Vocabulary.load(tmp_path)


def test_a_text_becomes_ids_and_ids_continue_a_typed_text():
    assert VOCABULARY.ids_of("ÇAY kahve\nkahve") == [3, UNKNOWN_ID, END_PARAGRAPH_ID, UNKNOWN_ID]
    assert VOCABULARY.unknown_words("ÇAY kahve\nkahve") == ["kahve"]
    detokenizer = VOCABULARY.detokenizer()
    detokenizer.typed("bir (")
    assert [detokenizer.add(3), detokenizer.add(3), detokenizer.add(VOCABULARY.end_id)] == [
        "çay",
        " çay",
        "\n\n",
    ]


def test_the_key_follows_the_tokens_and_their_rules_but_not_the_counts():
    assert replace(VOCABULARY, counts=np.ones(5)).key == VOCABULARY.key
    assert replace(VOCABULARY, tokens=[*SPECIALS, "ça", "y "]).key != VOCABULARY.key
    assert replace(VOCABULARY, tokenizer=Tokenizer("words", False, "tr")).key != VOCABULARY.key


@pytest.mark.parametrize(("version", "unknown"), [(1, ["FN", ":", "s"]), (2, ["FN:s"])])
def test_a_saved_vocabulary_keeps_its_version_of_the_rules(tmp_path, version, unknown):
    replace(VOCABULARY, tokenizer=Tokenizer(version=version)).save(tmp_path)
    loaded = Vocabulary.load(tmp_path)
    assert loaded.unknown_words("FN:s") == unknown
    assert loaded.key != replace(loaded, tokenizer=Tokenizer(version=3 - version)).key


def test_each_word_is_located_in_the_text_as_it_was_typed():
    text = "  C\u0327AY, kah\xadve \n\n x"
    ids, spans = VOCABULARY.locate(text)
    assert ids == [3, UNKNOWN_ID, UNKNOWN_ID, END_PARAGRAPH_ID, UNKNOWN_ID]
    assert [text[start:stop] for start, stop in spans] == ["C\u0327AY", ",", "kah\xadve", "\n", "x"]


@pytest.mark.parametrize(
    ("counts", "typed", "read"),
    [
        ({"didn't": 500, "didn’t": 4, '"': 90}, "He didn’t say “so”.", 'He didn\'t say "so".'),
        ({"l’eau": 500, "“": 9, "”": 9}, "“l'eau”", "“l’eau”"),
        ({"l’eau": 9, "l'eau": 9, "l'air": 9, "d’or": 9}, "l’eau l'eau l’air d'or", "l’eau l'eau l'air d’or"),
    ],
)
def test_typed_quotation_marks_take_the_style_that_the_vocabulary_knows(counts, typed, read):
    vocabulary = Vocabulary([*SPECIALS, *counts], np.array([1, 1, 1, *counts.values()]), Tokenizer())
    assert vocabulary.restyle(typed) == read

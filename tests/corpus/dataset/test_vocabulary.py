import numpy as np
import pytest

from tests.corpus.tokens.word_stages import flip_a_byte
from wikilm.corpus.dataset.vocabulary import END_ARTICLE_ID, END_PARAGRAPH_ID, UNKNOWN_ID, Vocabulary
from wikilm.corpus.words.tokenizer import END_ARTICLE, END_PARAGRAPH, SPECIALS, Tokenizer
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

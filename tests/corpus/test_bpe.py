import unicodedata

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import pre_tokenizers, trainers

from tests.corpus.words import ready
from wikilm.corpus import bpe
from wikilm.corpus.words.specials import END_ARTICLE
from wikilm.corpus.words.subwords import Subwords

GPT2 = pre_tokenizers.ByteLevel(add_prefix_space=False)
TRICKY = st.text(
    st.sampled_from("asl'  \n\n\t\r\x00\x1c\x85\xa0.,-1²é\u0301я’—茶。🍵\ufffd")
    | st.characters(codec="utf-8")
)


def pieces_of(*texts):
    tokens = bpe.cut(pa.chunked_array([texts], pa.string()))
    return tokens.words.take(tokens.ids).to_pylist(), tokens.ends.tolist()


def pre_tokens(*texts):
    return [word for text in texts for word, _ in GPT2.pre_tokenize_str(text)]


def test_text_is_cut_before_spaces_and_around_punctuation():
    first = ["It", "'s", "  well", "-", "known", ",", " чай", ".", "\n\nYes", END_ARTICLE]
    assert pieces_of("It's  well-known, чай.\n\nYes", "") == ([*first, END_ARTICLE], [10, 11])


@settings(max_examples=150, deadline=None)
@given(TRICKY)
def test_the_library_splits_a_text_as_it_splits_its_pieces(text):
    assert pre_tokens(*pieces_of(text)[0][:-1]) == pre_tokens(text)


def test_the_library_agrees_on_the_kind_of_every_character_of_the_first_scripts():
    characters = [chr(code) for code in (*range(0x3100), *range(0xFE00, 0x10000))]
    text = "".join(f"a{c}1.{c}.{c} " for c in characters if unicodedata.category(c) != "Cn")
    assert pre_tokens(*pieces_of(text)[0][:-1]) == pre_tokens(text)


def test_a_piece_is_encoded_once_while_there_is_room_to_remember_it(tmp_path, monkeypatch):
    subwords = Subwords.read(ready.saved(ready.byte_level(["<eos>"]), tmp_path))
    asked, encode = [], Subwords.encode
    monkeypatch.setattr(Subwords, "encode", lambda self, texts: asked.extend(texts) or encode(self, texts))
    monkeypatch.setattr(bpe, "REMEMBERED_BYTES", 30)
    for text in "one two two", "one two three", "one three":
        ids, _ = bpe.encode_articles(subwords, pa.chunked_array([[text]]))
        assert subwords.decode(ids.tolist()) == f"{text}<eos>"
    assert "\n".join(asked).split() == ["one", "two", "three", "three"]


@pytest.mark.parametrize("digits_apart", [False, True])
def test_pieces_that_are_encoded_together_get_the_ids_that_each_gets_alone(tmp_path, digits_apart):
    tokenizer = ready.byte_level()
    tokenizer.train_from_iterator(
        ["tea\n \n 1 a's.\n\n"] * 9,
        trainers.BpeTrainer(special_tokens=["<eos>"], initial_alphabet=ready.BYTES, show_progress=False),
    )
    if digits_apart:  # which puts a line break and the space before a digit into one token
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Digits(), GPT2])
    subwords = Subwords.read(ready.saved(tokenizer, tmp_path))

    @settings(max_examples=40, deadline=None)
    @given(TRICKY)
    @example("tea 1 tea\n a's.")
    def check(text):
        found = pieces_of(text)[0][:-1]
        lists = bpe.encode_pieces(subwords, pa.array(found, pa.string()))
        assert lists.to_pylist() == [tokenizer.encode(piece).ids for piece in found]

    check()

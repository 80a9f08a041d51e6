import json
import sys

import numpy as np
import pytest
from tokenizers import Tokenizer, decoders, models, normalizers

from tests.corpus.words import ready
from wikilm.corpus.words import subwords
from wikilm.corpus.words.detokenizers import ByteDetokenizer
from wikilm.corpus.words.subwords import Subwords
from wikilm.corpus.words.vocabulary import SubwordVocabulary
from wikilm.errors import WikilmError


def read(tokenizer, folder):
    return Subwords.read(ready.saved(tokenizer, folder))


def vocabulary_of(found):
    return SubwordVocabulary(found.tokens(), np.ones(found.size, np.int64), found)


@pytest.mark.parametrize(
    ("specials", "end"),
    [
        (["<|im_end|>", "<|endoftext|>"], "<|endoftext|>"),
        (["<|begin_of_text|>", "<|eot_id|>", "<|end_of_text|>"], "<|end_of_text|>"),
        (["<s>", "<pad>", "</s>"], "</s>"),
        (["[SEP]", "[EOS]"], "[EOS]"),
        (["[CLS]", "[SEP]", "[MASK]"], "[SEP]"),
        (["<pad>", "<unk>", "<fin>"], "<fin>"),
    ],
)
def test_the_end_of_text_token_is_found(tmp_path, specials, end):
    found = read(ready.byte_level(specials), tmp_path)
    assert (found.end_token, found.end_id) == (end, specials.index(end))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "does not open"),
        ('{"vocab_size": 5}', "does not open"),
        ("[" * 100_000, "does not open"),
        (ready.byte_level().to_str()[:-40], "does not open"),
        (ready.byte_level(["<pad>"]).to_str(), "no end-of-text token"),
        (ready.byte_level(["<a>", "<b>"]).to_str(), "no end-of-text token"),
        (Tokenizer(models.WordLevel({"</s>": 0}, "?")).to_str(), "cannot encode every text"),
        (Tokenizer(models.WordLevel({"</s>": 0, "?": 9000}, "?")).to_str(), "ids unused"),
        (ready.byte_level(alphabet=()).to_str(), "drops characters such as 茶"),
        (ready.changed(ready.byte_level(), normalizer=normalizers.Replace("z", "")).to_str(), "such as z,"),
        (ready.changed(ready.byte_level(), normalizer=normalizers.Replace("!", "")).to_str(), "such as !,"),
    ],
    ids=range(11),
)
def test_an_unsuitable_file_is_refused_in_one_line(tmp_path, content, cause):
    (tmp_path / "t.json").write_text(content, encoding="utf-8")
    with pytest.raises(WikilmError, match=rf"^mine [^\n]*{cause}[^\n]*$"):
        Subwords.read(tmp_path / "t.json", "mine")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_is_the_same_tokenizer(tmp_path, encoding):
    path = ready.saved(ready.byte_level(), tmp_path)
    plain = Subwords.read(path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert Subwords.read(path) == plain


def test_truncation_padding_and_dropout_are_switched_off(tmp_path):
    tokenizer = ready.byte_level()
    expected = tokenizer.encode("The river is wet, and the tea is hot.").ids
    tokenizer.enable_truncation(3)
    tokenizer.enable_padding(length=99)
    tokenizer.model.dropout = 0.9
    found = read(tokenizer, tmp_path)
    assert found.encode(["The river is wet, and the tea is hot."]) == [expected]
    assert json.loads(found.source)["truncation"] is None


@pytest.mark.parametrize("make", [ready.byte_level, ready.word_piece, ready.unigram])
def test_the_name_of_the_end_token_in_a_text_ends_nothing(tmp_path, make):
    found = read(make(), tmp_path)
    assert found.end_id not in found.encode([f"tea {found.end_token} is hot"])[0]


@pytest.mark.parametrize("make", [ready.byte_level, ready.unigram])
def test_a_detokenizer_gives_whole_characters_and_continues_typed_text(tmp_path, make):
    found = read(make(), tmp_path)
    detokenizer = vocabulary_of(found).detokenizer()
    detokenizer.typed("tea")
    (start,), (whole,) = found.encode(["tea"]), found.encode(["tea is 🍵茶"])
    added = [detokenizer.add(token) for token in [*whole[len(start) :], found.end_id]]
    assert added[-8:] == ["", "", "", "🍵", "", "", "茶", "\n\n"]
    assert "".join(added) == " is 🍵茶\n\n"


def test_bytes_that_make_no_character_are_not_written():
    detokenizer = ByteDetokenizer([b"<end>", b"\xc3", b"\xa9", b"a"], 0)  # é is the bytes C3 A9
    assert [detokenizer.add(token) for token in (2, 1, 3, 1, 2, 1, 0)] == ["", "", "a", "", "é", "", "\n\n"]


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(WikilmError, match="pip install tokenizers"):
        subwords.library()


@pytest.mark.parametrize("decoder", [decoders.ByteLevel(), decoders.Sequence([decoders.ByteLevel()])])
def test_added_tokens_keep_their_accents(tmp_path, decoder):
    tokenizer = ready.changed(ready.byte_level(), decoder=decoder)
    tokenizer.add_tokens(["Mühlbach", "Łąka"])
    vocabulary, text = vocabulary_of(read(tokenizer, tmp_path)), "The Mühlbach joins the Łąka, ü."
    assert vocabulary.detokenize(vocabulary.ids_of(text)) == text
    assert vocabulary.text_of(tokenizer.token_to_id("Mühlbach")) == "Mühlbach"


LIKE_LLAMA = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])


@pytest.mark.parametrize(
    "tokenizer",
    [
        ready.changed(ready.unigram(), normalizer=LIKE_LLAMA, pre_tokenizer=None),
        ready.unigram(),
        ready.byte_level(),
        ready.byte_level(add_prefix_space=True),
        ready.word_piece(),
    ],
)
def test_turns_give_the_ids_of_the_whole_text(tmp_path, tokenizer):
    vocabulary, turns = vocabulary_of(read(tokenizer, tmp_path)), ["tea", " is hot", ", tea"]
    in_turns = [token for number, turn in enumerate(turns) for token in vocabulary.ids_of(turn, number > 0)]
    assert in_turns == vocabulary.ids_of("".join(turns))


def test_each_subword_is_located_in_the_text(tmp_path):
    vocabulary, text = vocabulary_of(read(ready.byte_level(), tmp_path)), "The tea's 茶"
    ids, spans = vocabulary.locate(text)
    assert ids == vocabulary.ids_of(text)
    assert [text[start:stop] for start, stop in spans] == ["The", " tea", "'s", " ", "茶", "茶", "茶"]

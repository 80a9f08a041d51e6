import shutil

import numpy as np
import pytest
import tokenizers
from hypothesis import example, given, settings
from tokenizers import normalizers, pre_tokenizers

from tests.corpus.test_bpe import TRICKY
from tests.corpus.word_stages import (
    NAMES,
    SHARES,
    build,
    flip_a_byte,
    random_rows,
    stored_bytes,
    with_own_splits,
)
from tests.corpus.words import ready
from wikilm.corpus import bpe
from wikilm.corpus.encode import encode
from wikilm.corpus.params import TokenizeParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.vocabulary import Vocabulary, word_counts
from wikilm.errors import WikilmError

SUBWORDS = TokenizeParams("subwords")
ODD = [
    " The  tea's\thot 🍵, the river is wet.\n\n1,250  7 ",
    "",
    "<|endoftext|> [SEP] <end of article> <unk>",
    "Чай",
]
ROWS = [*random_rows(30), *({"title": f"Odd {n}", "text": text} for n, text in enumerate(ODD))]
TEXTS = {row["title"]: row["text"] for row in ROWS}


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    return build(tmp_path_factory.mktemp("learnt"), ROWS, SUBWORDS, cutoffs=VocabParams(2, 300), per_shard=9)


def opened(folder):
    return tokenizers.Tokenizer.from_file(str(folder / "vocab/tokenizer.json"))


def assert_the_librarys_ids(corpus, tokenizer, end):
    vocabulary = corpus.vocabulary
    found = {article.title: article.ids.tolist() for name in NAMES for article in corpus.articles(name)}
    assert found == {
        title: [*tokenizer.encode(text, add_special_tokens=False).ids, tokenizer.token_to_id(end)]
        for title, text in TEXTS.items()
    }
    assert all(found[title] == [*vocabulary.ids_of(text), vocabulary.end_id] for title, text in TEXTS.items())
    train = np.concatenate([article.ids for article in corpus.articles("train")])
    assert vocabulary.counts.tolist() == np.bincount(train, minlength=tokenizer.get_vocab_size()).tolist()
    assert sum(batch["count"].to_numpy().sum() for batch in word_counts(corpus.folder / "vocab")) == len(
        train
    )
    vocabulary.require_match(corpus.folder / "encoded", "vocab/")


def test_the_learnt_tokenizer_opens_in_the_library_and_gives_the_shards_ids(learnt):
    assert_the_librarys_ids(learnt, opened(learnt.folder), "<|endoftext|>")
    assert (learnt.metrics["words"], learnt.metrics["coverage"]) == (300, 1)
    assert (learnt.vocabulary.unknown_id, learnt.vocabulary.unwritable_ids) == (None, [])


def test_the_merges_are_those_that_the_library_learns_from_the_training_text(learnt):
    theirs = tokenizers.ByteLevelBPETokenizer()
    texts = [TEXTS[title] for title in learnt.titles("train")]
    theirs.train_from_iterator(texts, 300, 2, show_progress=False, special_tokens=["<|endoftext|>"])
    assert opened(learnt.folder).get_vocab() == theirs.get_vocab()


def test_any_text_decodes_back_unchanged(learnt):
    vocabulary, library = learnt.vocabulary, opened(learnt.folder)

    @settings(max_examples=100, deadline=None)
    @given(TRICKY)
    @example(" a\tb  c \r\n👩‍🔬 <|endoftext|> ")
    def check(text):
        ids = vocabulary.ids_of(text)
        assert vocabulary.detokenize(ids) == library.decode(ids) == text

    check()


def test_the_bytes_are_the_same_for_any_number_of_workers(tmp_path, monkeypatch):
    monkeypatch.setattr(bpe, "SAMPLE_BYTES", 3000)
    made = []
    for workers in "13":
        monkeypatch.setenv("WIKILM_WORKERS", workers)
        build(tmp_path / workers, ROWS, SUBWORDS, cutoffs=VocabParams(1, 300), per_shard=9)
        made.append(stored_bytes(tmp_path / workers, "tokens", "vocab", "encoded"))
    assert made[0] == made[1]


def test_a_large_corpus_is_learnt_from_an_even_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(bpe, "SAMPLE_BYTES", 800)
    rows = with_own_splits(" ab" * 500 + " cd" * 2000 + " ef" * 3, "held " * 9000)
    tokens = build(tmp_path, rows, SUBWORDS, cutoffs=VocabParams(30, None)).vocabulary.tokens
    assert (len(tokens), tokens[258], tokens[260]) == (261, "Ġcd", "Ġab")


def test_another_size_needs_only_the_token_shards(learnt, tmp_path):
    shutil.copytree(learnt.folder / "tokens", tmp_path / "tokens")
    assert (
        build_vocabulary(tmp_path / "tokens", SHARES, VocabParams(1, 257), tmp_path / "vocab")["words"] == 257
    )
    sizes = encode(tmp_path / "tokens", tmp_path / "vocab", SHARES, tmp_path / "encoded")
    assert sum(sizes.values()) == sum(len(text.encode()) + 1 for text in TEXTS.values())
    with pytest.raises(WikilmError, match=r"vocab\.max_words is 256.* 257 or more"):
        build_vocabulary(tmp_path / "tokens", SHARES, VocabParams(1, 256), tmp_path / "other")


def test_subwords_refuse_lower_case():
    with pytest.raises(WikilmError, match=r"tokenize\.lowercase"):
        TokenizeParams("subwords", lowercase=True)


def test_a_saved_vocabulary_keeps_its_tokenizer_and_notices_damage_to_it(learnt, tmp_path):
    learnt.vocabulary.save(tmp_path)
    assert Vocabulary.load(tmp_path).key == learnt.vocabulary.key
    flip_a_byte(tmp_path / "tokenizer.json")
    with pytest.raises(WikilmError, match=r"tokenizer\.json is damaged"):
        Vocabulary.load(tmp_path)


DIGITS_APART = pre_tokenizers.Sequence([pre_tokenizers.Digits(True), ready.byte_level().pre_tokenizer])
READY = {
    "like GPT-2": (ready.byte_level(), True),
    "digits apart": (ready.changed(ready.byte_level(), pre_tokenizer=DIGITS_APART), True),
    "a space in front": (ready.byte_level(add_prefix_space=True), False),
    "merges across spaces": (ready.byte_level(use_regex=False), False),
    "a normalizer": (ready.changed(ready.byte_level(), normalizer=normalizers.Strip()), False),
    "an added phrase": (ready.with_added_phrase(), False),
    "like BERT": (ready.word_piece(), False),
}


@pytest.mark.parametrize("kind", READY)
def test_a_ready_tokenizer_gives_its_own_ids_whatever_the_cutoffs(tmp_path, kind):
    tokenizer, fast = READY[kind]
    path = ready.saved(tokenizer, tmp_path)
    corpus = build(tmp_path, ROWS, SUBWORDS, cutoffs=VocabParams(99, 4), per_shard=20, ready=path)
    tokenizer.encode_special_tokens = True
    assert_the_librarys_ids(corpus, tokenizer, "[SEP]" if kind == "like BERT" else "<|endoftext|>")
    assert corpus.vocabulary.tokenizer.works_on_pieces == fast
    assert opened(tmp_path).to_str() == tokenizer.to_str()


@pytest.mark.slow
def test_gpt2s_tokenizer_gives_its_own_ids(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        tokenizer = tokenizers.Tokenizer.from_pretrained("openai-community/gpt2")
    except Exception as error:
        pytest.skip(f"the hub is out of reach: {error}")
    corpus = build(tmp_path, ROWS, SUBWORDS, ready=ready.saved(tokenizer, tmp_path))
    tokenizer.encode_special_tokens = True
    assert_the_librarys_ids(corpus, tokenizer, "<|endoftext|>")
    assert (corpus.vocabulary.end_id, corpus.vocabulary.tokenizer.works_on_pieces) == (50256, True)


def test_a_ready_tokenizers_unknown_and_special_tokens_are_never_written(tmp_path):
    path = ready.saved(ready.word_piece(), tmp_path)
    corpus = build(tmp_path, with_own_splits("tea 🍵 hot"), SUBWORDS, ready=path)
    vocabulary = corpus.vocabulary
    assert (vocabulary.unknown_id, vocabulary.unwritable_ids, vocabulary.special_ids) == (
        0,
        [0, 1],
        [0, 1, 2],
    )
    assert (corpus.metrics["coverage"], vocabulary.unknown_words("tea 🍵 🍵")) == (0.75, ["🍵"])


def test_a_parents_subwords_stay_as_they_are(learnt, tmp_path):
    corpus = build(tmp_path, with_own_splits("quite new text"), SUBWORDS, parent=learnt.folder / "vocab")
    assert corpus.vocabulary.key == learnt.vocabulary.key
    assert corpus.articles("train")[0].ids.tolist() == [
        *opened(learnt.folder).encode("quite new text").ids,
        0,
    ]


def test_a_parents_words_keep_their_rules_and_ids(tmp_path):
    old = build(tmp_path / "old", with_own_splits("ILIK su"), TokenizeParams("words", True, "tr"))
    new = build(tmp_path / "new", with_own_splits("ILIK ILIK KAPI"), parent=old.folder / "vocab")
    assert new.vocabulary.tokens[3:] == ["su", "ılık", "kapı"]
    assert new.vocabulary.counts.tolist() == [0, 0, 1, 0, 2, 1]

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from tests.corpus.word_stages import (
    NO_CUTOFFS,
    SHARES,
    build,
    flip_a_byte,
    random_rows,
    with_own_splits,
)
from wikilm.corpus import hash_partitions
from wikilm.corpus.params import TokenizeParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary, extend
from wikilm.corpus.words.rules import describe
from wikilm.corpus.words.specials import END_ARTICLE, SPECIALS
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import SCHEMA, Vocabulary, word_counts
from wikilm.errors import WikilmError
from wikilm.formats import token_shards


def all_counts(folder):
    return sorted((row["token"], row["count"]) for batch in word_counts(folder) for row in batch.to_pylist())


@pytest.mark.parametrize(
    ("cutoffs", "words", "counts"),
    [
        (NO_CUTOFFS, "z B a é q", [0, 1, 1, 3, 2, 2, 2, 1]),
        (VocabParams(2, None), "z B a é", [1, 1, 1, 3, 2, 2, 2]),
        (VocabParams(1, 5), "z B", [5, 1, 1, 3, 2]),
        (VocabParams(3, 5), "z", [7, 1, 1, 3]),
    ],
)
def test_words_go_by_training_count_then_by_code_point_up_to_the_cutoffs(tmp_path, cutoffs, words, counts):
    corpus = build(tmp_path, with_own_splits("é a z B q\nz B a é z", "q q q q", "x x x x"), cutoffs=cutoffs)
    assert corpus.vocabulary.tokens == [*SPECIALS, *words.split()]
    assert corpus.vocabulary.counts.tolist() == counts
    assert corpus.metrics["words"] == len(counts)
    assert corpus.metrics["coverage"] == pytest.approx(1 - counts[0] / 12)
    assert all_counts(tmp_path / "vocab") == [("B", 2), ("a", 2), ("q", 1), ("z", 3), ("é", 2)]


def test_the_unk_of_tokenized_text_is_ours(tmp_path):
    rows = with_own_splits("<unk> a a <unk> b")
    corpus = build(tmp_path, rows, TokenizeParams("whitespace"), cutoffs=VocabParams(2, None))
    assert corpus.vocabulary.tokens == [*SPECIALS, "a"]
    assert corpus.vocabulary.counts.tolist() == [3, 0, 1, 2]


@pytest.mark.parametrize("max_words", [10, 300])
def test_the_merge_is_exact_and_never_holds_more_rows_than_its_limit(tmp_path, monkeypatch, max_words):
    monkeypatch.setattr(hash_partitions, "ROWS_IN_MEMORY", 30)
    held, add = [], hash_partitions.pc.dictionary_encode
    monkeypatch.setattr(
        hash_partitions.pc, "dictionary_encode", lambda rows: held.append(len(rows)) or add(rows)
    )
    rows = random_rows(200)
    corpus = build(tmp_path, rows, cutoffs=VocabParams(1, max_words), per_shard=67)

    training = set(corpus.titles("train"))
    expected = Counter(word for row in rows if row["title"] in training for word in row["text"].split())
    assert all_counts(tmp_path / "vocab") == sorted(expected.items())
    ranked = sorted(expected, key=lambda word: (-expected[word], word))
    assert corpus.vocabulary.tokens == [*SPECIALS, *ranked][:max_words]
    assert max(held) <= 30
    assert sum(held) > 30 * hash_partitions.PARTITIONS
    assert {path.name for path in (tmp_path / "vocab").iterdir()} == {
        "_manifest.json",
        "counts.parquet",
        "trained_on",
        "vocab.parquet",
    }


def test_counts_past_32_bits_are_exact(tmp_path):
    huge = 2**53 + 1  # a float would round it
    tokens = token_shards.Tokens(
        pa.array(["a", END_ARTICLE]), np.array([huge, 3]), np.array([0, 1, 1, 1]), np.array([2, 3, 4])
    )
    columns = {"hash": np.arange(3, dtype=np.uint64), "split": ["train", "valid", "test"]}
    entries = [
        token_shards.write_shard(tmp_path, name, tokens, pa.table(columns), np.zeros((3, 128), np.uint16))
        for name in "abc"
    ]
    token_shards.finish(tmp_path, describe(Tokenizer()), entries)
    build_vocabulary(tmp_path, SHARES, NO_CUTOFFS, tmp_path / "vocab")
    assert Vocabulary.load(tmp_path / "vocab").counts.tolist() == [0, 0, 3, 3 * huge]


def test_cutoffs_that_leave_no_word_are_an_error(tmp_path):
    with pytest.raises(WikilmError, match=r"no word occurs 9 or more times.*vocab\.min_count"):
        build(tmp_path, with_own_splits("a a b"), cutoffs=VocabParams(9))
    assert not (tmp_path / "vocab/_manifest.json").exists()


@pytest.mark.parametrize("part", ["ids.npy", "words.parquet", "articles.parquet"])
def test_a_damaged_shard_of_tokens_is_named_and_leaves_nothing(tmp_path, part):
    build(tmp_path, random_rows(60), per_shard=20)
    flip_a_byte(tmp_path / f"tokens/00001.{part}")
    with pytest.raises(WikilmError, match=f"00001.{part} is damaged"):
        build_vocabulary(tmp_path / "tokens", SHARES, NO_CUTOFFS, tmp_path / "again")
    assert not list(tmp_path.glob("again/*"))


def table(specials=(), **counts):
    counts = dict(zip(SPECIALS, specials, strict=False)) | counts
    return pa.table([list(counts), list(counts.values())], schema=SCHEMA)


def test_old_words_keep_their_ids_and_new_frequent_ones_follow():
    parent = table((9, 9, 9), the=90, river=50, sea=20)
    counts = table(sea=1, gene=7, the=30, cell=8, allele=2, codon=1).to_batches(2)
    own = table((4, 5, 2), the=30, cell=8, gene=7)  # sea, allele and codon are cut off
    assert extend(parent, own, counts) == table((3, 5, 2), the=30, river=0, sea=1, cell=8, gene=7)


def test_the_parents_own_text_adds_nothing():
    parent = table((1, 5, 2), the=30, river=8)
    assert extend(parent, parent, table(river=8, rare=1, the=30).to_batches()) == parent


def test_unknown_tokens_that_the_text_itself_holds_stay_counted():
    extended = extend(table((0, 1, 1), a=5), table((6 + 1, 2, 1), b=4), table(a=1, b=4).to_batches())
    assert extended == table((6, 2, 1), a=1, b=4)

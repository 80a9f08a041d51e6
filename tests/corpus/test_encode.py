import json

import numpy as np
import pytest

from tests.corpus.word_stages import (
    NAMES,
    SHARES,
    build,
    build_from_articles,
    flip_a_byte,
    random_rows,
    with_own_splits,
)
from wikilm.corpus.encode import encode
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams, TokenizeParams, VocabParams
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID
from wikilm.errors import WikilmError
from wikilm.formats.id_shards import Split


def test_each_article_comes_back_with_its_ids_size_and_unknown_words(tmp_path):
    rows = random_rows(90)
    texts = {row["title"]: row["text"] for row in rows}
    corpus = build(tmp_path, rows, cutoffs=VocabParams(3), per_shard=10)
    known = {token: index for index, token in enumerate(corpus.vocabulary.tokens)}
    for name in NAMES:
        for article in corpus.articles(name):
            text = texts.pop(article.title)
            first, second = map(str.split, text.split("\n"))
            tokens = [*first, END_PARAGRAPH, *second, END_ARTICLE]
            assert article.ids.tolist() == [known.get(token, 0) for token in tokens]
            assert article.bytes == len(text.encode())
            assert article.unknown == [token for token in tokens if token not in known and name != "train"]
        assert corpus.metrics[f"{name}_tokens"] == 42 * len(corpus.articles(name))
    assert not texts
    assert np.bincount(corpus.vocabulary.encode(corpus.tokens("train"))).tolist() == list(
        corpus.vocabulary.counts
    )


def test_a_literal_unk_is_not_listed_as_an_unknown_word(tmp_path):
    corpus = build(tmp_path, with_own_splits("a", "<unk> a b"), TokenizeParams("whitespace"))
    (article,) = corpus.articles("valid")
    assert (article.ids.tolist(), article.unknown) == ([0, 3, 0, END_ARTICLE_ID], ["b"])


@pytest.mark.parametrize(("size", "dtype"), [(256, "u1"), (257, "u2"), (65_536, "u2"), (65_537, "u4")])
def test_ids_have_the_narrowest_type_that_holds_the_vocabulary(tmp_path, size, dtype):
    words = [f"w{number:05}" for number in range(size - 3)]
    build(tmp_path, with_own_splits(" ".join(words)))
    (path,) = (tmp_path / "encoded/train").iterdir()
    assert np.load(path).dtype == dtype
    assert np.load(path).tolist() == [*range(3, size), END_ARTICLE_ID]


def test_a_damaged_shard_of_tokens_is_named_and_leaves_no_finished_output(tmp_path):
    build(tmp_path, random_rows(30), per_shard=10)
    flip_a_byte(tmp_path / "tokens/00002.ids.npy")
    with pytest.raises(WikilmError, match=r"00002\.ids\.npy is damaged"):
        encode(tmp_path / "tokens", tmp_path / "vocab", SHARES, tmp_path / "again")
    assert not (tmp_path / "again/_manifest.json").exists()


def test_the_vocabulary_of_another_tokenizer_is_refused(tmp_path):
    build(tmp_path / "a", random_rows(9))
    build(tmp_path / "b", random_rows(9), TokenizeParams(lowercase=True))
    with pytest.raises(WikilmError, match="another tokenizer"):
        encode(tmp_path / "a/tokens", tmp_path / "b/vocab", SHARES, tmp_path / "again")


@pytest.mark.slow
def test_wikitext_2_has_its_published_size(tmp_path, real_data):
    (tmp_path / "ingesting").mkdir()
    ingest(IngestParams(str(real_data / "wikitext-2")), tmp_path / "articles", tmp_path / "ingesting")
    metrics = build_from_articles(tmp_path / "articles", tmp_path, TokenizeParams("whitespace")).metrics
    assert [metrics[f"{name}_tokens"] for name in NAMES] == [2_088_628, 217_646, 245_569]
    assert metrics["words"] == 33_278 + 1  # we have two tokens that end a line, where it has one


@pytest.mark.parametrize("keyed", [True, False])
def test_shards_match_their_own_vocabulary_alone(tmp_path, keyed):
    own, smaller, larger = (
        build(tmp_path / str(most), random_rows(20), cutoffs=VocabParams(1, most)) for most in (50, 49, 51)
    )
    encoded = own.folder / "encoded"
    if not keyed:  # as older shards are
        manifest = json.loads((encoded / "_manifest.json").read_text())
        del manifest["vocabulary"]
        (encoded / "_manifest.json").write_text(json.dumps(manifest))
    own.vocabulary.require_match(encoded, "model/")
    for other in smaller, larger:
        with pytest.raises(WikilmError, match="another vocabulary than that of model/"):
            other.vocabulary.require_match(encoded, "model/")


def test_the_sample_of_a_split_depends_on_neither_order_nor_titles(tmp_path):
    rows = [{"text": row["text"], "split": "valid"} for row in random_rows(60)] + with_own_splits(
        "a", "b " * 999
    )
    samples = []
    for name, ordered in ("forward", rows), ("backward", rows[::-1]):
        build(tmp_path / name, ordered, per_shard=25)
        sample = Split.open(tmp_path / name / "encoded", "valid").articles(430)
        samples.append({ordered[int(article.title)]["text"] for article in sample})
    assert samples[0] == samples[1] != {row["text"] for row in rows[:10]}
    assert len(samples[0]) == 10

"""The samples of each format's version 1 must still open. Never remake them; add a folder for a new version.

They were made from the five articles below, with lower case, shares of 0 and a `min_count` of 2. The model
was trained on them for 150 steps, and the figures are those that it gave then.
"""

from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import wikilm
from tests.corpus.word_stages import NAMES, Corpus
from wikilm.corpus.encode import encode
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.rules import read_rules
from wikilm.corpus.words.specials import SPECIALS
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import Vocabulary, word_counts
from wikilm.formats import articles
from wikilm.formats.token_shards import open_tokens, read_manifest
from wikilm.training.checkpoints import read_weights

V1 = Path(__file__).parent.parent / "fixtures/v1"
TEXTS = {
    "Tea": "Tea is a drink.\nIt is hot.",
    "Café": "A café sells tea.",
    "River": "A river is wet.",
    "Kyoto": "Kyoto (京都) is a city.",
    "Moon": "The Moon is far.",
}
TOKENIZER = Tokenizer("words", lowercase=True, language="en")
ENCODED = {
    "train": [
        ("Tea", [0, 4, 5, 0, 3, 1, 0, 4, 0, 3, 2], 26, []),
        ("River", [5, 0, 4, 0, 3, 2], 15, []),
        ("Kyoto", [0, 0, 0, 0, 0, 4, 5, 0, 3, 2], 25, []),
    ],
    "valid": [("Moon", [0, 0, 4, 0, 3, 2], 16, ["the", "moon", "far"])],
    "test": [("Café", [5, 0, 0, 0, 3, 2], 18, ["café", "sells", "tea"])],
}


def encoded_in(folder):
    corpus = Corpus(folder, {})
    return {
        name: [(a.title, a.ids.tolist(), a.bytes, a.unknown) for a in corpus.articles(name)] for name in NAMES
    }


def test_version_1_of_articles_opens():
    (shard,) = articles.shard_paths(V1 / "articles")
    assert articles.read_shard(shard).to_pylist() == [
        {"id": str(number), "title": title, "text": text, "lang": "en", "split": None}
        for number, (title, text) in enumerate(TEXTS.items(), 1)
    ]
    assert articles.read_manifest(V1 / "articles")["language"] == "en"


def test_version_1_of_tokens_opens():
    (shard,), tokenizer = open_tokens(V1 / "tokens"), read_rules(V1 / "tokens", read_manifest(V1 / "tokens"))
    words = shard.read_words("token")["token"].take(shard.read_ids()).to_pylist()
    assert tokenizer == TOKENIZER
    assert tokenizer.join(words) == "".join(f"{text.lower()}\n\n" for text in TEXTS.values())


def test_version_1_of_tokens_feeds_todays_later_stages(tmp_path):
    build_vocabulary(V1 / "tokens", SplitParams(0, 0), VocabParams(2), tmp_path / "vocab")
    encode(V1 / "tokens", tmp_path / "vocab", SplitParams(0, 0), tmp_path / "encoded")
    assert encoded_in(tmp_path) == ENCODED


def test_version_1_of_vocab_opens():
    vocabulary = Vocabulary.load(V1 / "vocab")
    assert (vocabulary.tokens, vocabulary.tokenizer) == ([*SPECIALS, ".", "is", "a"], TOKENIZER)
    assert vocabulary.counts.tolist() == [12, 1, 3, 4, 4, 3]
    counts = {row["token"]: row["count"] for batch in word_counts(V1 / "vocab") for row in batch.to_pylist()}
    once = ["tea", "drink", "it", "hot", "river", "wet", "kyoto", "(", "京", "都", ")", "city"]
    assert counts == {".": 4, "is": 4, "a": 3} | dict.fromkeys(once, 1)


def test_version_1_of_encoded_opens():
    assert encoded_in(V1) == ENCODED


def test_version_1_of_a_model_gives_its_perplexity():
    model = wikilm.load(V1 / "model")
    assert model.vocabulary.tokens[3:] == [".", "is", "a"]
    assert model.score("A river is wet.\nTea is a drink.", article=True).perplexity == pytest.approx(
        3.21632, rel=1e-4
    )


def test_version_1_of_a_last_checkpoint_holds_the_weights_of_its_model():
    weights = read_weights(V1 / "checkpoints/step-000000150.safetensors")
    torch.testing.assert_close(weights, load_file(V1 / "model/model.safetensors"), rtol=0, atol=0)

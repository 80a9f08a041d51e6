import math
from dataclasses import replace

import numpy as np
import pytest

from tests.corpus.word_stages import build
from tests.model.toys import obvious_scores, toy_network
from wikilm.corpus.encode import encode
from wikilm.corpus.params import SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate, perplexity_interval
from wikilm.evaluation.scores import ArticleScore
from wikilm.formats.articles import write_articles
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import NetworkConfig
from wikilm.model.network import build_network
from wikilm.model.spelling import Spelling

TEXTS = {
    "train": [
        "a a a a b b\nc c a",
        "b a rare",
    ],  # a 6, b 3, c 2, <unk> 1, one paragraph end, two article ends
    "valid": ["a b c a b c"],
    "test": ["a b é\nc", "rare a"],
}
ROWS = [{"id": text, "title": text, "text": text, "split": name} for name in TEXTS for text in TEXTS[name]]
SIZES = "valid_tokens", "valid_articles", "test_tokens", "test_articles"
TEST_IDS = [[3, 4, 0, 1, 5, 2], [0, 3, 2]]


@pytest.fixture
def run(tmp_path):
    write_articles(tmp_path / "articles", ROWS)
    (tmp_path / "scratch").mkdir()
    tokenize(tmp_path / "articles", TokenizeParams(), tmp_path / "tokens", tmp_path / "scratch")
    build_vocabulary(tmp_path / "tokens", SplitParams(), VocabParams(min_count=2), tmp_path / "vocab")
    encode(tmp_path / "tokens", tmp_path / "vocab", SplitParams(), tmp_path / "encoded")
    model = LanguageModel(toy_network(6), Vocabulary.load(tmp_path / "vocab"))
    return lambda **params: evaluate(
        model, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams(**params)
    )


def test_the_metrics_equal_those_worked_out_the_slow_way(run):
    loss = sum(obvious_scores(toy_network(6), ids)[0].sum() for ids in TEST_IDS)
    spelling = Spelling([["a", "b", "c", "rare"]]).loss(["é", "rare"])
    unigram = math.prod(15 / count for count in [6, 3, 1, 1, 2, 2, 1, 6, 2]) ** (1 / 9)
    valid = obvious_scores(toy_network(6), [3, 4, 5, 3, 4, 5, 2])[0]
    expected = {
        "test_perplexity": math.exp(loss / 9),
        "valid_perplexity": math.exp(valid.mean()),
        "test_unigram_perplexity": unigram,
        "test_oov_rate": 2 / 9,
        "test_bits_per_byte": (loss + spelling) / math.log(2) / 14,
    }
    metrics = run().metrics
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_max_tokens_keeps_whole_articles(run):
    assert [article.tokens for article in run(max_tokens=8).test.articles] == [6]


def test_the_plots_account_for_every_token(run):
    evaluation = run()
    assert [(row["log2_count"], row["tokens"]) for row in evaluation.frequency] == [(0, 3), (1, 4), (2, 2)]
    mean = sum(row["loss"] * row["tokens"] for row in evaluation.frequency) / 9
    assert math.exp(mean) == pytest.approx(evaluation.metrics["test_perplexity"], rel=1e-3)
    coverage = [(row["min_count"], row["words"], round(row["coverage"] * 15)) for row in evaluation.coverage]
    assert coverage == [(1, 7, 15), (2, 6, 14), (3, 5, 12), (5, 4, 9)]


def test_the_interval_matches_the_standard_error_of_the_articles():
    means = np.random.default_rng(1).normal(5, 0.4, size=400)
    low, high = perplexity_interval([ArticleScore("", 100, 100 * mean) for mean in means])
    margin = 1.96 * means.std() / 20
    assert np.log([low, high]) == pytest.approx(
        [means.mean() - margin, means.mean() + margin], abs=margin / 10
    )


def test_a_cut_split_says_how_much_was_scored_and_a_lone_article_still_has_an_interval(run, capsys):
    whole, cut = run().metrics, run(max_tokens=8).metrics
    assert [whole[name] for name in SIZES] == [7, 1, 9, 2]
    assert [cut[name] for name in SIZES] == [7, 1, 6, 1]
    assert "limits test to 6 of its 9 tokens" in capsys.readouterr().err
    assert cut["test_perplexity_low"] < cut["test_perplexity"] < cut["test_perplexity_high"]


def test_a_model_with_another_vocabulary_of_the_same_size_is_refused(run, tmp_path):
    own = Vocabulary.load(tmp_path / "vocab")
    other = LanguageModel(toy_network(6), replace(own, tokens=[*own.tokens[:3], "c", "b", "a"]))
    with pytest.raises(WikilmError, match="another vocabulary than that of the model; run `dvc repro`"):
        evaluate(other, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams())


def test_the_parent_reads_the_same_text_and_spells_the_words_that_it_lacks(run, tmp_path):
    own = Vocabulary.load(tmp_path / "vocab")
    parent = LanguageModel(toy_network(5), replace(own, tokens=own.tokens[:5], counts=own.counts[:5]))
    model = LanguageModel(toy_network(6), own)
    metrics = evaluate(model, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams(), parent).metrics
    losses = obvious_scores(toy_network(5), [3, 4, 0, 3, 4, 0, 2])[0]
    spelling = Spelling([["a", "b", "c", "rare"]]).loss(["c", "c"])
    assert metrics["parent_valid_perplexity"] == pytest.approx(math.exp(losses.mean()), rel=1e-4)
    bits = (losses.sum() + spelling) / math.log(2) / 11
    assert metrics["parent_valid_bits_per_byte"] == pytest.approx(bits, rel=1e-4)


def test_subwords_pay_for_the_same_bytes_as_words_and_for_no_spelling(run, tmp_path):
    (folder := tmp_path / "subwords").mkdir()
    build(folder, ROWS, TokenizeParams("subwords"))
    vocabulary = Vocabulary.load(folder / "vocab")
    config = NetworkConfig(
        len(vocabulary), 8, 8, model="transformer", copy_window=8, end_id=vocabulary.end_id
    )
    model = LanguageModel(build_network(config).eval(), vocabulary)
    evaluation = evaluate(model, folder / "encoded", folder / "vocab", EvaluateParams())
    score = model.score(TEXTS["valid"][0])
    bits = math.log2(score.perplexity) * score.tokens / 11
    assert evaluation.metrics["valid_bits_per_byte"] == pytest.approx(bits, rel=1e-4)
    assert evaluation.metrics["test_oov_rate"] == 0
    words = run().valid
    assert evaluation.valid.text == words.text != run().test.text
    assert evaluation.valid.vocabulary != words.vocabulary

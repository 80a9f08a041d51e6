import math

import numpy as np
import pytest

from tests.model.toys import obvious_scores, toy_network
from wikilm.corpus.articles import write_articles
from wikilm.corpus.dataset.vocabulary import Vocabulary
from wikilm.corpus.tokens.counting import build_vocabulary
from wikilm.corpus.tokens.encoding import encode
from wikilm.corpus.tokens.params import SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokens.tokenizing import tokenize
from wikilm.evaluation.articles import ArticleScore
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate, perplexity_interval
from wikilm.evaluation.spelling import Spelling
from wikilm.model.language_model import LanguageModel

TEXTS = {
    "train": [
        "a a a a b b\nc c a",
        "b a rare",
    ],  # a 6, b 3, c 2, <unk> 1, one paragraph end, two article ends
    "valid": ["a b c a b c"],
    "test": ["a b é\nc", "rare a"],
}
TEST_IDS = [[3, 4, 0, 1, 5, 2], [0, 3, 2]]


@pytest.fixture
def run(tmp_path):
    rows = [
        {"id": text, "title": text, "text": text, "split": name} for name in TEXTS for text in TEXTS[name]
    ]
    write_articles(tmp_path / "articles", rows)
    (tmp_path / "scratch").mkdir()
    tokenize(tmp_path / "articles", TokenizeParams(), tmp_path / "tokens", tmp_path / "scratch")
    build_vocabulary(tmp_path / "tokens", SplitParams(), VocabParams(min_count=2), tmp_path / "vocab")
    encode(tmp_path / "tokens", tmp_path / "vocab", SplitParams(), tmp_path / "encoded")
    model = LanguageModel(toy_network(6), Vocabulary.load(tmp_path / "vocab"))
    return lambda **params: evaluate(
        model, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams(**params)
    )


def test_the_figures_equal_those_worked_out_the_slow_way(run):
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
    assert [article.tokens for article in run(max_tokens=8).articles] == [6]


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

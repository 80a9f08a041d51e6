import math
from dataclasses import replace

import numpy as np
import pytest

from tests.corpus.word_stages import NAMES, build, random_rows
from tests.model.toys import obvious_scores, toy_network
from tests.ngrams.tables import SlowKneserNey, table_of
from wikilm.corpus.params import TokenizeParams, VocabParams
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import NetworkConfig
from wikilm.model.fitting import with_counts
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
    build(tmp_path, ROWS, cutoffs=VocabParams(min_count=2))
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
        "test_network_perplexity": math.exp(loss / 9),
        "valid_perplexity": math.exp(valid.mean()),
        "test_unigram_perplexity": unigram,
        "test_oov_rate": 2 / 9,
        "test_bits_per_byte": (loss + spelling) / math.log(2) / 14,
    }
    metrics = run().metrics
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_the_plots_account_for_every_token(run):
    evaluation = run()
    assert [(row["log2_count"], row["tokens"]) for row in evaluation.frequency] == [(0, 3), (1, 4), (2, 2)]
    mean = sum(row["loss"] * row["tokens"] for row in evaluation.frequency) / 9
    assert math.exp(mean) == pytest.approx(evaluation.metrics["test_perplexity"], rel=1e-3)
    coverage = [(row["min_count"], row["words"], round(row["coverage"] * 15)) for row in evaluation.coverage]
    assert coverage == [(1, 7, 15), (2, 6, 14), (3, 5, 12), (5, 4, 9)]


def test_the_metrics_say_how_much_was_scored_and_two_articles_get_no_interval(run):
    whole, cut = run().metrics, run(max_tokens=6).metrics
    assert [whole[name] for name in SIZES] == [7, 1, 9, 2]
    assert [cut[name] for name in SIZES[:2]] == [6, 1] and cut["test_tokens"] in (3, 6)
    assert not {"test_perplexity_low", "test_perplexity_high"} & whole.keys()


def test_the_interval_lies_around_the_perplexity_as_the_articles_spread(tmp_path):
    vocabulary = build(tmp_path, random_rows(300, words=8), cutoffs=VocabParams(1, 30)).vocabulary
    model = LanguageModel(toy_network(30), vocabulary)
    evaluation = evaluate(model, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams())
    means = [article.loss / article.tokens for article in evaluation.test.articles]
    spread = 2 * np.std(means, ddof=1) / math.sqrt(len(means))  # about 60 articles of one length
    ends = [evaluation.metrics[f"test_perplexity_{end}"] for end in ("low", "high")]
    assert np.log(ends) - np.mean(means) == pytest.approx([-spread, spread], rel=0.03)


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
    score = model.score(TEXTS["valid"][0], article=True)
    bits = math.log2(score.perplexity) * score.tokens / 11
    assert evaluation.metrics["valid_bits_per_byte"] == pytest.approx(bits, rel=1e-4)
    assert evaluation.metrics["test_oov_rate"] == 0
    words = run().valid
    assert evaluation.valid.text == words.text != run().test.text
    assert evaluation.valid.vocabulary != words.vocabulary


def test_the_network_and_the_counts_are_scored_apart_on_the_mixtures_tokens(tmp_path):
    corpus = build(tmp_path, random_rows(40, words=8), cutoffs=VocabParams(1, 30))
    train, valid, test = ([article.ids for article in corpus.articles(name)] for name in NAMES)
    counts = table_of(tmp_path / "counts", train, corpus.vocabulary, order=2)
    network = LanguageModel(toy_network(30), corpus.vocabulary)
    alone, mixed = (
        evaluate(model, tmp_path / "encoded", tmp_path / "vocab", EvaluateParams()).metrics
        for model in (network, with_counts(network, counts, valid, None))
    )
    chances = np.concatenate(list(map(SlowKneserNey(train, 30, 2).article_probabilities, test)))
    assert mixed["test_ngram_perplexity"] == pytest.approx(math.exp(-np.log(chances).mean()), rel=1e-4)
    assert mixed["test_network_perplexity"] == pytest.approx(alone["test_perplexity"], rel=1e-4)
    assert mixed["test_perplexity"] < mixed["test_network_perplexity"]
    assert "test_ngram_perplexity" not in alone

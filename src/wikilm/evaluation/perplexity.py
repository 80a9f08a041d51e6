"""Score the held-out splits, and work out the figures that go beside their perplexity."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wikilm.corpus.dataset.shards import EncodedArticle, Split
from wikilm.corpus.dataset.vocabulary import UNKNOWN_ID, word_counts
from wikilm.evaluation.articles import ArticleScore
from wikilm.evaluation.cache import Cache
from wikilm.evaluation.frequency import coverage_by_cutoff, loss_by_frequency, unigram_losses
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.spelling import Spelling
from wikilm.model.language_model import LanguageModel
from wikilm.model.network import Network
from wikilm.model.scoring import batches, score_windows
from wikilm.runtime.progress import Advance, progress

RESAMPLES = 2000


@dataclass
class SplitScore:
    articles: list[ArticleScore]
    seen: np.ndarray  # how often each id was the target
    losses: np.ndarray  # the summed loss of each id
    spelling_loss: float = 0.0
    bytes: int = 0

    @property
    def tokens(self) -> int:
        return int(self.seen.sum())

    @property
    def perplexity(self) -> float:
        return math.exp(self.losses.sum() / self.tokens)

    @property
    def bits_per_byte(self) -> float:
        return (self.losses.sum() + self.spelling_loss) / math.log(2) / max(self.bytes, 1)


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    articles: list[ArticleScore]  # of the test split
    frequency: list[dict[str, float]]
    coverage: list[dict[str, float]]


def evaluate(model: LanguageModel, encoded: Path, vocab: Path, params: EvaluateParams) -> Evaluation:
    counts = model.vocabulary.counts
    spelling = Spelling(batch["token"].to_pylist() for batch in word_counts(vocab))

    def score(name: str, cache: Cache) -> SplitScore:
        split = Split.open(encoded, name)
        total = min(split.tokens, params.max_tokens or split.tokens)
        with progress(f"evaluate {name}", total, "tokens") as advance:
            return score_split(model.network, split.articles(params.max_tokens), spelling, cache, advance)

    tuning = Cache(params.cache_states)
    valid = score("valid", tuning)
    cache = Cache(params.cache_states, [tuning.best.sharpness], [tuning.best.weight])
    test = score("test", cache)

    low, high = perplexity_interval(test.articles)
    metrics = {
        "valid_perplexity": valid.perplexity,
        "test_perplexity": test.perplexity,
        "test_perplexity_low": low,
        "test_perplexity_high": high,
        "test_unigram_perplexity": math.exp((test.seen * unigram_losses(counts)).sum() / test.tokens),
        "test_cache_perplexity": math.exp(cache.loss / test.tokens),
        "test_bits_per_byte": test.bits_per_byte,
        "test_oov_rate": test.seen[UNKNOWN_ID] / test.tokens,
    }
    return Evaluation(
        {name: round(float(value), 5) for name, value in metrics.items()},
        test.articles,
        loss_by_frequency(counts, test.seen, test.losses),
        coverage_by_cutoff(counts, (batch["count"].to_numpy() for batch in word_counts(vocab))),
    )


def score_split(
    network: Network, articles: Iterable[EncodedArticle], spelling: Spelling, cache: Cache, advance: Advance
) -> SplitScore:
    words = network.config.words
    score = SplitScore([], np.zeros(words, dtype=np.int64), np.zeros(words))
    for batch in batches(articles):
        cache.forget()
        totals = [0.0] * len(batch)
        for window in score_windows(network, [article.ids for article in batch]):
            targets = window.targets.cpu().numpy()
            np.add.at(score.seen, targets, 1)
            np.add.at(score.losses, targets, window.losses)
            totals[window.article] += float(window.losses.sum())
            cache.add(window)
            advance(len(targets))
        for article, loss in zip(batch, totals, strict=True):
            score.articles.append(ArticleScore(article.title, len(article.ids), loss))
            score.spelling_loss += spelling.loss(article.unknown)
            score.bytes += article.bytes
    return score


def perplexity_interval(articles: list[ArticleScore]) -> tuple[float, float]:
    """The range that holds 95% of the perplexities of splits drawn from these articles, with replacement."""
    losses, tokens = np.array([(article.loss, article.tokens) for article in articles]).T
    random = np.random.default_rng(0)
    draws = (random.integers(len(articles), size=len(articles)) for _ in range(RESAMPLES))
    low, high = np.quantile([losses[draw].sum() / tokens[draw].sum() for draw in draws], [0.025, 0.975])
    return math.exp(low), math.exp(high)

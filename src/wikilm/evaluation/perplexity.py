"""Score the held-out splits, and work out the metrics that go beside their perplexity."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wikilm.corpus.words.vocabulary import Vocabulary, word_counts
from wikilm.errors import WikilmError
from wikilm.evaluation.cache import Cache
from wikilm.evaluation.frequency import coverage_by_cutoff, loss_by_frequency, unigram_losses
from wikilm.evaluation.intervals import margin
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.scores import ArticleScore, Scores
from wikilm.formats.id_shards import EncodedArticle, Split
from wikilm.model.mixture import Model
from wikilm.model.scoring import batches, score_windows
from wikilm.model.spelling import Spelling
from wikilm.progress import Advance, progress

TUNING_TOKENS = 10_000  # tokens; a cache adds little to a model that copies, so it gets little time


@dataclass
class SplitScore:
    articles: list[ArticleScore]
    seen: np.ndarray  # how often each id was the target
    losses: np.ndarray  # the summed loss of each id
    network_loss: float = 0.0  # summed, without the counts
    ngram_loss: float = 0.0  # of the counts alone

    @property
    def tokens(self) -> int:
        return int(self.seen.sum())

    @property
    def perplexity(self) -> float:
        return math.exp(self.losses.sum() / self.tokens)

    @property
    def bits_per_byte(self) -> float:
        nats = sum(article.loss + article.spelling for article in self.articles)
        return nats / math.log(2) / max(sum(article.bytes for article in self.articles), 1)

    def scores(self, vocabulary: Vocabulary) -> Scores:
        """The text's key is equal for the same articles in the same order, however they were tokenized."""
        names = "".join(f"{article.title}\0{article.bytes}\0" for article in self.articles)
        return Scores(
            self.articles, vocabulary=vocabulary.key, text=hashlib.sha256(names.encode()).hexdigest()[:16]
        )


@dataclass(frozen=True)
class Evaluation:
    metrics: dict[str, float]
    valid: Scores
    test: Scores
    frequency: list[dict[str, float]]
    coverage: list[dict[str, float]]


def evaluate(
    model: Model,
    encoded: Path,
    vocab: Path,
    params: EvaluateParams,
    parent: Model | None = None,
) -> Evaluation:
    vocabulary, network = model.vocabulary, model.network
    vocabulary.require_match(encoded, "the model")
    words = (batch["token"].to_pylist() for batch in word_counts(vocab))
    spelling = Spelling(words) if vocabulary.has_words else None
    valid_split, test_split = Split.open(encoded, "valid"), Split.open(encoded, "test")

    def score(split: Split, cache: Cache | None, cached_tokens: float = math.inf) -> SplitScore:
        total = min(split.tokens, params.max_tokens or split.tokens)
        with progress(f"evaluate {split.name}", total, "tokens") as advance:
            return score_split(
                model, split.articles(params.max_tokens), spelling, advance, cache, cached_tokens
            )

    tuning = Cache(params.cache_states)
    valid = score(valid_split, tuning, TUNING_TOKENS if network.config.copy_window else math.inf)
    best = tuning.best
    cache = Cache(params.cache_states, [best.sharpness], [best.weight]) if best else None
    test = score(test_split, cache)

    unknown = 0 if vocabulary.unknown_id is None else test.seen[vocabulary.unknown_id]
    metrics = {
        "valid_perplexity": valid.perplexity,
        "valid_bits_per_byte": valid.bits_per_byte,
        "test_perplexity": test.perplexity,
        "test_network_perplexity": math.exp(test.network_loss / test.tokens),
        "test_unigram_perplexity": math.exp(test.seen @ unigram_losses(vocabulary.counts) / test.tokens),
        "test_cache_perplexity": math.exp(cache.loss / test.tokens) if cache else test.perplexity,
        "test_bits_per_byte": test.bits_per_byte,
        "test_oov_rate": unknown / test.tokens,
    }
    if model.counts:
        metrics["test_ngram_perplexity"] = math.exp(test.ngram_loss / test.tokens)
    if (spread := margin(*np.array([(each.loss, each.tokens) for each in test.articles]).T)) is not None:
        metrics["test_perplexity_low"] = test.perplexity * math.exp(-spread)
        metrics["test_perplexity_high"] = test.perplexity * math.exp(spread)
    if parent:
        with progress("evaluate the parent", valid.tokens, "tokens") as advance:
            articles = _as_parent_reads(
                valid_split.articles(params.max_tokens), vocabulary, parent.vocabulary
            )
            before = score_split(parent, articles, spelling, advance)
        metrics["parent_valid_perplexity"] = before.perplexity
        metrics["parent_valid_bits_per_byte"] = before.bits_per_byte
    sizes = {
        "valid_tokens": valid.tokens,
        "valid_articles": len(valid.articles),
        "test_tokens": test.tokens,
        "test_articles": len(test.articles),
    }
    return Evaluation(
        {name: round(float(value), 5) for name, value in metrics.items()} | sizes,
        valid.scores(vocabulary),
        test.scores(vocabulary),
        loss_by_frequency(vocabulary.counts, test.seen, test.losses),
        coverage_by_cutoff(vocabulary, (batch["count"].to_numpy() for batch in word_counts(vocab))),
    )


def score_split(
    model: Model,
    articles: Iterable[EncodedArticle],
    spelling: Spelling | None,
    advance: Advance,
    cache: Cache | None = None,
    cached_tokens: float = math.inf,
) -> SplitScore:
    """The cache is shown the articles that start within the first `cached_tokens`."""
    words = model.network.config.words
    score = SplitScore([], np.zeros(words, dtype=np.int64), np.zeros(words))
    for batch in batches(articles):
        starts = np.cumsum([score.tokens, *(len(article.ids) for article in batch)])
        totals = [0.0] * len(batch)
        for window in score_windows(model, [article.ids for article in batch]):
            targets = window.targets.cpu().numpy()
            np.add.at(score.seen, targets, 1)
            np.add.at(score.losses, targets, window.losses.mixture)
            totals[window.article] += float(window.losses.mixture.sum())
            score.network_loss += float(window.losses.network.sum())
            score.ngram_loss += float(window.losses.ngram.sum())
            if cache and starts[window.article] < cached_tokens:
                cache.add(window)
            advance(len(targets))
        if cache:
            cache.forget()
        for article, loss in zip(batch, totals, strict=True):
            spelt = spelling.loss(article.unknown) if spelling else 0.0
            score.articles.append(ArticleScore(article.title, len(article.ids), loss, article.bytes, spelt))
    return score


def _as_parent_reads(
    articles: Iterable[EncodedArticle], own: Vocabulary, parent: Vocabulary
) -> Iterator[EncodedArticle]:
    """The parent's tokens keep their ids, and those after them are unknown to it."""
    if own.tokens[: len(parent)] != parent.tokens:
        raise WikilmError("the model's vocabulary does not extend the pinned parent's; run `dvc repro`")
    for article in articles:
        new = article.ids >= len(parent)
        yield replace(
            article,
            ids=np.where(new, parent.unknown_id or 0, article.ids),
            unknown=[*article.unknown, *(own.tokens[token] for token in article.ids[new])],
        )

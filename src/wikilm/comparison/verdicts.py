"""Each candidate against the first: by which measure, by how much, and whether noise could explain it."""

import math
import statistics
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wikilm.comparison.alignment import align
from wikilm.comparison.candidates import DONE, Candidate, train_seconds
from wikilm.evaluation.intervals import FEWEST, margin
from wikilm.evaluation.scores import Scores

PERPLEXITY, BITS = "perplexity", "bits_per_byte"
TODAY = "today's corpus"
SEED = "train.seed"
BASELINE, BETTER, WORSE, NOISE, SAME = "baseline", "better", "worse", "within noise", "the same"
ANOTHER_SEED, NOT_COMPARABLE, NO_INTERVAL = "another seed", "not comparable", "no interval"
MORE_ARTICLES = (
    "add articles to the source, of which the share split.valid is held out, "
    "or raise split.valid and train both models again"
)


@dataclass(frozen=True)
class Seeds:
    """Runs that differ only in their seed, and their validation perplexities."""

    names: list[str]
    mean: float
    deviation: float
    lowest: float
    highest: float


@dataclass
class Row:
    """As `wikilm compare --json` prints it."""

    name: str
    state: str
    params: dict[str, Any]  # those in which the rows differ
    corpus: str
    run: str | None
    train_seconds: float | None
    verdict: str
    valid_perplexity: float | None = None  # these four are of the articles that all rows share
    valid_bits_per_byte: float | None = None
    valid_tokens: int | None = None
    valid_articles: int | None = None
    measure: str | None = None  # of the ratio
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    rank: int | None = None
    seeds: Seeds | None = None
    notes: list[str] = field(default_factory=list)


def judge(candidates: list[Candidate]) -> list[Row]:
    """The baseline is the first candidate that can be compared."""
    done = [each for each in candidates if each.state == DONE]
    anew = bool(done) and align(done)
    differing = _differing(candidates)
    rows = [_row(candidate, differing) for candidate in candidates]
    pairs = zip(candidates, rows, strict=True)
    scored = [(each, each.scores, row) for each, row in pairs if each.state == DONE and each.scores]
    if not scored:
        return rows

    first, baseline, _ = scored[0]
    corpus = TODAY if anew else str(first.params.get("ingest.source"))
    for candidate, scores, row in scored:
        row.corpus = corpus
        _measure(row, scores)
        _set_against(row, baseline, scores, anew)
        _allow_for_case(row, first, candidate)
    totals = sorted(_nats(scores).sum() for _, scores, _ in scored)
    for candidate, scores, row in scored:
        row.seeds = _seeds([(other, its) for other, _, its in scored if _same_but_seed(candidate, other)])
        row.rank = 1 + totals.index(_nats(scores).sum())
    scored[0][2].verdict = BASELINE
    _allow_for_seeds([row for _, _, row in scored])
    return rows


def ranked(rows: list[Row]) -> list[Row]:
    """The baseline, then the best first, then what has no rank."""
    return sorted(rows, key=lambda row: (row.verdict != BASELINE, row.rank or math.inf, row.state != DONE))


def _differing(candidates: list[Candidate]) -> list[str]:
    values: dict[str, list[Any]] = {}
    for candidate in candidates:
        for key, value in candidate.settings.items():
            values.setdefault(key, []).append(value)
    return [key for key, each in values.items() if any(value != each[0] for value in each)]


def _row(candidate: Candidate, differing: list[str]) -> Row:
    if (
        candidate.state == DONE
        and not candidate.scores
        and (own := candidate.metrics.get("valid_perplexity"))
    ):
        candidate.notes.append(f"on its own validation split its perplexity was {own:,.1f}")
    return Row(
        name=candidate.name,
        state=candidate.state,
        params={key: candidate.settings[key] for key in differing if key in candidate.settings},
        corpus=str(candidate.params.get("ingest.source")),
        run=candidate.run.info.run_id if candidate.run else None,
        train_seconds=train_seconds(candidate.run) if candidate.run else None,
        verdict=NOT_COMPARABLE if candidate.state == DONE else candidate.state,
        notes=candidate.notes,
    )


def _nats(scores: Scores) -> np.ndarray:
    """What each article costs, with the spelling of its unknown words."""
    return np.array([article.loss + article.spelling for article in scores.articles])


def _measure(row: Row, scores: Scores) -> None:
    articles = scores.articles
    row.valid_tokens, row.valid_articles = sum(article.tokens for article in articles), len(articles)
    row.valid_perplexity = round(math.exp(sum(article.loss for article in articles) / row.valid_tokens), 5)
    bits = float(_nats(scores).sum()) / math.log(2)
    row.valid_bits_per_byte = round(bits / max(sum(article.bytes for article in articles), 1), 5)


def _set_against(row: Row, baseline: Scores, scores: Scores, anew: bool) -> None:
    ours, theirs = _nats(baseline), _nats(scores)
    if baseline.vocabulary == scores.vocabulary and not anew:
        tokens, ours, theirs = np.array(
            [(a.tokens, a.loss, b.loss) for a, b in zip(baseline.articles, scores.articles, strict=True)]
        ).T
        gap, spread = (theirs - ours).sum() / tokens.sum(), margin(theirs - ours, tokens)
        row.measure = PERPLEXITY
    else:
        gap, spread = math.log(theirs.sum() / ours.sum()), margin(theirs, ours)
        spread = spread and spread / math.exp(gap)  # that of the logarithm
        row.measure = BITS
        if baseline.vocabulary != scores.vocabulary:
            row.notes.append("it has another vocabulary, so only bits per byte compare, and not perplexities")

    row.ratio = math.exp(gap)
    if np.allclose(ours, theirs, rtol=1e-6, atol=0):
        row.verdict, row.ratio, row.ratio_low, row.ratio_high = SAME, 1.0, 1.0, 1.0
    elif spread is None:
        row.verdict = NO_INTERVAL
        row.notes.append(f"a verdict needs {FEWEST} validation articles; {MORE_ARTICLES}")
    else:
        row.ratio_low, row.ratio_high = math.exp(gap - spread), math.exp(min(gap + spread, 700))
        row.verdict = BETTER if row.ratio_high < 1 else WORSE if row.ratio_low > 1 else NOISE


def _allow_for_case(row: Row, first: Candidate, candidate: Candidate) -> None:
    """A lowercase model never pays for capitals, so only its defeat means something."""
    baseline, own = (bool(each.params.get("tokenize.lowercase")) for each in (first, candidate))
    if baseline != own:
        row.notes.append("the lowercase model looks too good, since it never pays for capitals")
        if row.verdict == (BETTER if own else WORSE):
            row.verdict = NOT_COMPARABLE


def _same_but_seed(one: Candidate, other: Candidate) -> bool:
    def made_by(candidate: Candidate) -> tuple[Any, ...]:
        kept = {key: value for key, value in candidate.settings.items() if not key.startswith("evaluate.")}
        return kept | {SEED: 0}, candidate.origin and candidate.origin.data

    return made_by(one) == made_by(other)


def _seeds(group: list[tuple[Candidate, Row]]) -> Seeds | None:
    """A run that is named twice counts once."""
    by_seed = {candidate.params.get(SEED, 0): row for candidate, row in reversed(group)}
    if len(by_seed) < 2:
        return None
    rows = [by_seed[seed] for seed in sorted(by_seed)]
    values = [row.valid_perplexity or 0 for row in rows]
    names = [row.name for row in rows]
    return Seeds(names, statistics.mean(values), statistics.stdev(values), min(values), max(values))


def _allow_for_seeds(rows: list[Row]) -> None:
    """The interval knows nothing of the luck of training, but runs with several seeds do."""
    spreads = [row.seeds.deviation / row.seeds.mean for row in rows if row.seeds]
    luck = 2 * math.sqrt(2 * statistics.mean(spread**2 for spread in spreads)) if spreads else 0
    for row in rows:
        if row.verdict not in (BETTER, WORSE) or not row.ratio or not row.valid_perplexity:
            continue
        # A share of the bits is that share of the perplexity's logarithm.
        gap = abs(math.log(row.ratio)) * (math.log(row.valid_perplexity) if row.measure == BITS else 1)
        if row.seeds and row.seeds == rows[0].seeds:
            row.verdict = ANOTHER_SEED
        elif gap < luck:
            row.verdict = "within seeds"
            row.notes.append("the articles tell it from the first, but another seed alone can do as much")

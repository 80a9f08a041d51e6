"""Each candidate against the first: by which measure, by how much, and whether noise could explain it."""

import math
import statistics
from dataclasses import dataclass, field
from typing import Any

from wikilm.comparison.bootstrap import FEW, Ratio, bits_ratio, perplexity_ratio
from wikilm.comparison.candidates import DONE, Candidate

PERPLEXITY, BITS = "perplexity", "bits_per_byte"
SEED = "train.seed"
BASELINE, BETTER, WORSE, NOISE, SAME = "baseline", "better", "worse", "within noise", "the same"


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
    valid_perplexity: float | None
    valid_bits_per_byte: float | None
    valid_tokens: int | None
    valid_articles: int | None
    train_seconds: float | None
    verdict: str
    measure: str | None = None  # of the ratio
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    rank: int | None = None
    seeds: Seeds | None = None
    notes: list[str] = field(default_factory=list)


def judge(candidates: list[Candidate]) -> list[Row]:
    """The baseline is the first candidate that has metrics."""
    keys = dict.fromkeys(key for candidate in candidates for key in candidate.settings)
    values = {
        key: [candidate.settings[key] for candidate in candidates if key in candidate.settings]
        for key in keys
    }
    differing = [key for key in keys if any(value != values[key][0] for value in values[key])]
    rows = [_row(candidate, differing) for candidate in candidates]
    done = [
        (candidate, row) for candidate, row in zip(candidates, rows, strict=True) if candidate.state == DONE
    ]
    for candidate, row in done:
        _set_against(done[0][0], candidate, row)
        row.seeds = _seeds([other for other, _ in done if _differ_only_in_seed(candidate, other)])
    if done:
        done[0][1].verdict = BASELINE
        _allow_for_seeds([row for _, row in done])
        _rank(done[0][0], done)
    return rows


def ranked(rows: list[Row]) -> list[Row]:
    """The baseline, then the best first, then what has no rank."""
    return sorted(rows, key=lambda row: (row.verdict != BASELINE, row.rank or math.inf, row.state != DONE))


def _row(candidate: Candidate, differing: list[str]) -> Row:
    metrics = candidate.metrics
    tokens, articles = (
        int(metrics[name]) if name in metrics else None for name in ("valid_tokens", "valid_articles")
    )
    return Row(
        name=candidate.name,
        state=candidate.state,
        params={key: candidate.settings[key] for key in differing if key in candidate.settings},
        corpus=str(candidate.params.get("ingest.source")),
        run=candidate.run,
        valid_perplexity=metrics.get("valid_perplexity"),
        valid_bits_per_byte=metrics.get("valid_bits_per_byte"),
        valid_tokens=tokens,
        valid_articles=articles,
        train_seconds=candidate.seconds,
        verdict=candidate.state,
        notes=[candidate.why] if candidate.why else [],
    )


def _set_against(first: Candidate, candidate: Candidate, row: Row) -> None:
    ours, theirs = first.scores, candidate.scores
    if ours and theirs and ours.text == theirs.text:
        shared = min(len(ours.articles), len(theirs.articles))
        if len(ours.articles) != len(theirs.articles):
            row.notes.append(f"its ratio is over the {shared:,} articles that both were scored on")
        row.measure = PERPLEXITY if ours.vocabulary == theirs.vocabulary else BITS
        of = perplexity_ratio if row.measure == PERPLEXITY else bits_ratio
        ratio = of(ours.articles[:shared], theirs.articles[:shared])
        if row.measure == BITS:
            row.notes.append(
                "it has another vocabulary, so perplexities do not compare; its ratio is of bits per byte"
            )
        if first.params.get("tokenize.lowercase") != candidate.params.get("tokenize.lowercase"):
            row.notes.append("the lowercase model looks too good, since it never pays for capitals")
        if ratio.low is None:
            row.notes.append("one validation article is too few for an interval")
        elif shared < FEW and ratio.low != ratio.high:
            row.notes.append(
                f"with {shared} validation articles the interval is too narrow, and shows only whether they "
                "agree; raise split.valid before you trust it"
            )
    elif first is candidate or (
        first.key and (first.key, first.metrics) == (candidate.key, candidate.metrics)
    ):
        row.measure, ratio = PERPLEXITY, Ratio(1.0, 1.0, 1.0)
    elif not (ours and theirs) and _scored_alike(first, candidate):
        row.measure, ratio = (
            PERPLEXITY,
            Ratio(candidate.metrics["valid_perplexity"] / first.metrics["valid_perplexity"]),
        )
        row.notes.append(
            "an interval needs both runs' article scores; run `dvc fetch`, or evaluate them again"
        )
    else:
        row.verdict = "not comparable"
        row.notes.append(
            "it was scored on another corpus or split, so no metric compares"
            if ours and theirs
            else "nothing shows that it was scored on the same text; run `dvc fetch`, or evaluate both again"
        )
        return
    row.ratio, row.ratio_low, row.ratio_high = ratio.value, ratio.low, ratio.high
    row.verdict = _verdict(ratio)


def _scored_alike(one: Candidate, other: Candidate) -> bool:
    limits = {candidate.params.get("evaluate.max_tokens") for candidate in (one, other)}
    return one.data is not None and one.data == other.data and len(limits) == 1


def _verdict(ratio: Ratio) -> str:
    if ratio.low is None or ratio.high is None:
        return "no interval"
    if ratio.low == ratio.high == 1:
        return SAME
    return BETTER if ratio.high < 1 else WORSE if ratio.low > 1 else NOISE


def _differ_only_in_seed(one: Candidate, other: Candidate) -> bool:
    return (one.settings | {SEED: 0}, one.data) == (other.settings | {SEED: 0}, other.data)


def _seeds(group: list[Candidate]) -> Seeds | None:
    by_seed = {
        candidate.params.get(SEED, 0): candidate for candidate in reversed(group)
    }  # a run that is named twice counts once
    if len(by_seed) < 2:
        return None
    members = [by_seed[seed] for seed in sorted(by_seed)]
    perplexities = [candidate.metrics["valid_perplexity"] for candidate in members]
    names = [candidate.name for candidate in members]
    return Seeds(
        names,
        statistics.mean(perplexities),
        statistics.stdev(perplexities),
        min(perplexities),
        max(perplexities),
    )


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
            row.verdict = "another seed"
        elif gap < luck:
            row.verdict = "within seeds"
            row.notes.append("the articles tell it from the first, but another seed alone can do as much")


def _rank(first: Candidate, done: list[tuple[Candidate, Row]]) -> None:
    """By the ratios; if their measures are mixed, by bits per byte, which orders them all."""
    rows = [(candidate, row) for candidate, row in done if row.ratio]
    mixed = len({row.measure for _, row in rows}) > 1

    def comparable_ratio(candidate: Candidate, row: Row) -> float:
        if mixed and first.scores and candidate.scores:
            pairs = list(zip(first.scores.articles, candidate.scores.articles, strict=False))
            return sum(b.loss + b.spelling for _, b in pairs) / sum(a.loss + a.spelling for a, _ in pairs)
        return row.ratio or 1

    ratios = [comparable_ratio(*each) for each in rows]
    for (_, row), own in zip(rows, ratios, strict=True):
        row.rank = 1 + sum(other < own for other in ratios)

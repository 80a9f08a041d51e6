"""Each entry against the first: by which measure, by how much, and whether noise could explain it."""

import math
import statistics
from dataclasses import dataclass, field
from typing import Any

from wikilm.comparison.bootstrap import FEW, Ratio, bits_ratio, perplexity_ratio
from wikilm.comparison.entries import DONE, Entry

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


def judge(entries: list[Entry]) -> list[Row]:
    """The baseline is the first entry that has figures."""
    keys = dict.fromkeys(key for entry in entries for key in entry.settings)
    values = {key: [entry.settings[key] for entry in entries if key in entry.settings] for key in keys}
    differing = [key for key in keys if any(value != values[key][0] for value in values[key])]
    rows = [_row(entry, differing) for entry in entries]
    done = [(entry, row) for entry, row in zip(entries, rows, strict=True) if entry.state == DONE]
    for entry, row in done:
        _set_against(done[0][0], entry, row)
        row.seeds = _seeds([other for other, _ in done if _differ_only_in_seed(entry, other)])
    if done:
        done[0][1].verdict = BASELINE
        _mind_the_seeds([row for _, row in done])
        _rank(done[0][0], done)
    return rows


def ranked(rows: list[Row]) -> list[Row]:
    """The baseline, then the best first, then what has no rank."""
    return sorted(rows, key=lambda row: (row.verdict != BASELINE, row.rank or math.inf, row.state != DONE))


def _row(entry: Entry, differing: list[str]) -> Row:
    metrics = entry.metrics
    tokens, articles = (
        int(metrics[name]) if name in metrics else None for name in ("valid_tokens", "valid_articles")
    )
    return Row(
        name=entry.name,
        state=entry.state,
        params={key: entry.settings[key] for key in differing if key in entry.settings},
        corpus=str(entry.params["ingest.source"]),
        run=entry.run,
        valid_perplexity=metrics.get("valid_perplexity"),
        valid_bits_per_byte=metrics.get("valid_bits_per_byte"),
        valid_tokens=tokens,
        valid_articles=articles,
        train_seconds=entry.seconds,
        verdict=entry.state,
        notes=[entry.why] if entry.why else [],
    )


def _set_against(first: Entry, entry: Entry, row: Row) -> None:
    ours, theirs = first.scores, entry.scores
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
        if first.params["tokenize.lowercase"] != entry.params["tokenize.lowercase"]:
            row.notes.append("the lowercase model is flattered, since it never pays for capitals")
        if ratio.low is None:
            row.notes.append("one validation article is too few for an interval")
        elif shared < FEW and ratio.low != ratio.high:
            row.notes.append(
                f"with {shared} validation articles the interval is too narrow, and shows only whether they "
                "agree; raise split.valid before you trust it"
            )
    elif first is entry or (first.key and (first.key, first.metrics) == (entry.key, entry.metrics)):
        row.measure, ratio = PERPLEXITY, Ratio(1.0, 1.0, 1.0)
    elif not (ours and theirs) and _scored_alike(first, entry):
        row.measure, ratio = (
            PERPLEXITY,
            Ratio(entry.metrics["valid_perplexity"] / first.metrics["valid_perplexity"]),
        )
        row.notes.append(
            "an interval needs both runs' article scores; run `dvc fetch`, or evaluate them again"
        )
    else:
        row.verdict = "not comparable"
        row.notes.append(
            "it was scored on another corpus or split, so no figure compares"
            if ours and theirs
            else "nothing shows that it was scored on the same text; run `dvc fetch`, or evaluate both again"
        )
        return
    row.ratio, row.ratio_low, row.ratio_high = ratio.value, ratio.low, ratio.high
    row.verdict = _verdict(ratio)


def _scored_alike(one: Entry, other: Entry) -> bool:
    limits = {entry.params["evaluate.max_tokens"] for entry in (one, other)}
    return one.data is not None and one.data == other.data and len(limits) == 1


def _verdict(ratio: Ratio) -> str:
    if ratio.low is None or ratio.high is None:
        return "no interval"
    if ratio.low == ratio.high == 1:
        return SAME
    return BETTER if ratio.high < 1 else WORSE if ratio.low > 1 else NOISE


def _differ_only_in_seed(one: Entry, other: Entry) -> bool:
    return (one.settings | {SEED: 0}, one.data) == (other.settings | {SEED: 0}, other.data)


def _seeds(group: list[Entry]) -> Seeds | None:
    by_seed = {
        entry.params[SEED]: entry for entry in reversed(group)
    }  # a run that is named twice counts once
    if len(by_seed) < 2:
        return None
    members = [by_seed[seed] for seed in sorted(by_seed)]
    figures = [entry.metrics["valid_perplexity"] for entry in members]
    names = [entry.name for entry in members]
    return Seeds(names, statistics.mean(figures), statistics.stdev(figures), min(figures), max(figures))


def _mind_the_seeds(rows: list[Row]) -> None:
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


def _rank(first: Entry, done: list[tuple[Entry, Row]]) -> None:
    """By the ratios; if their measures are mixed, by bits per byte, which orders them all."""
    rows = [(entry, row) for entry, row in done if row.ratio]
    mixed = len({row.measure for _, row in rows}) > 1

    def figure(entry: Entry, row: Row) -> float:
        if mixed and first.scores and entry.scores:
            pairs = list(zip(first.scores.articles, entry.scores.articles, strict=False))
            return sum(b.loss + b.spelling for _, b in pairs) / sum(a.loss + a.spelling for a, _ in pairs)
        return row.ratio or 1

    figures = [figure(*each) for each in rows]
    for (_, row), own in zip(rows, figures, strict=True):
        row.rank = 1 + sum(other < own for other in figures)

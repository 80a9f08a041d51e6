"""What linguists ask of a table of sentences: each word's surprisal, and accuracy on minimal pairs."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wikilm.errors import WikilmError
from wikilm.inference.items import encode_item
from wikilm.inference.surprisal import WORD_COLUMNS, total_surprisals, word_rows
from wikilm.inference.tables import Entry, Row, Table, write_table
from wikilm.model.mixture import Model
from wikilm.progress import Advance, progress

Models = Mapping[str, Model]  # by the names that the results give them

TIE = 1e-4  # bits; rounding alone makes smaller differences
Z_95 = 1.96
MODEL_COLUMN = pa.field("model", pa.string())
PAIR_COLUMNS = pa.schema(
    [
        MODEL_COLUMN,
        *((name, pa.float64()) for name in ("good_surprisal", "bad_surprisal", "correct")),
        ("unknown", pa.bool_()),
    ]
)


def write_surprisals(models: Models, table: Table, out: Path) -> None:
    """Write a row for each word and model. Rows with the same label are read as one passage."""

    def rows(advance: Advance) -> Iterator[tuple[Row, Row]]:
        for chunk in table.chunks(whole_labels=True):
            found = {name: _words_of_rows(model, chunk, advance) for name, model in models.items()}
            for number, entry in enumerate(chunk):
                for name in models:
                    yield from ((entry.row, {"model": name} | word) for word in found[name][number])

    with progress("surprisal", table.words * len(models), "words") as advance:
        write_table(out, [table], WORD_COLUMNS.insert(0, MODEL_COLUMN), rows(advance))


def _words_of_rows(model: Model, chunk: list[Entry], advance: Advance) -> dict[int, list[Row]]:
    passages = defaultdict(list)
    for number, entry in enumerate(chunk):
        passages[entry.label or number].append(number)
    cells = [entry.texts[0] for entry in chunk]
    items = [
        encode_item(model.vocabulary, " ".join(cells[n] for n in numbers)) for numbers in passages.values()
    ]
    found, scored = {}, word_rows(model, items, advance)
    for numbers, words in zip(passages.values(), map(iter, scored), strict=True):
        offset = 0
        for number in numbers:
            own = [next(words) for _ in cells[number].split()]
            found[number] = [word | {key: word[key] - offset for key in ("start", "end")} for word in own]
            offset += len(cells[number]) + 1
    return found


@dataclass(frozen=True)
class Pair:
    correct: list[float]  # for each model: 1 if it prefers the good sentence, a half for a tie, and else 0
    unknown: bool


def score_pairs(models: Models, tables: Sequence[Table], grouped: bool, out: Path | None) -> dict[str, Any]:
    """Accuracy overall and by group. The groups are the labels if `grouped`, and else the files."""
    groups: dict[str, list[Pair]] = defaultdict(list)

    def rows(advance: Advance) -> Iterator[tuple[Row, Row]]:
        for table in tables:
            for chunk in table.chunks(whole_labels=False):
                whole = [entry for entry in chunk if all(map(str.strip, entry.texts))]
                found = [_pair_rows(name, model, whole, advance) for name, model in models.items()]
                for entry, *results in zip(whole, *found, strict=True):
                    pair = Pair(
                        [each["correct"] for each in results], any(each["unknown"] for each in results)
                    )
                    groups[entry.label if grouped else str(table.path)].append(pair)
                    yield from ((entry.row, each) for each in results)
        if not groups:
            raise WikilmError(f"no row of {tables[0].path} has both a good and a bad sentence; fill in both")

    with progress("pairs", sum(table.words for table in tables) * len(models), "words") as advance:
        if out:
            write_table(out, tables, PAIR_COLUMNS, rows(advance))
        else:
            sum(1 for _ in rows(advance))
    summary = _summary(list(models), [pair for pairs in groups.values() for pair in pairs])
    return summary | {
        "skipped": sum(table.length for table in tables) - summary["pairs"],
        "groups": {name: _summary(list(models), pairs) for name, pairs in groups.items()},
    }


def _pair_rows(name: str, model: Model, entries: list[Entry], advance: Advance) -> list[Row]:
    items = [encode_item(model.vocabulary, text) for entry in entries for text in entry.texts]
    bits = total_surprisals(model, items, advance)
    return [
        {
            "model": name,
            "good_surprisal": good,
            "bad_surprisal": bad,
            "correct": 0.5 if abs(good - bad) < TIE else float(good < bad),
            "unknown": bool(first.unknown or second.unknown),
        }
        for good, bad, first, second in zip(bits[::2], bits[1::2], items[::2], items[1::2], strict=True)
    ]


def _summary(names: list[str], pairs: list[Pair]) -> dict[str, Any]:
    correct = np.array([pair.correct for pair in pairs])  # [pairs, models]
    accuracy, by_model = float(correct.mean()), correct.mean(axis=0)
    low, high = wilson_interval(accuracy, len(pairs))
    summary = {
        "accuracy": accuracy,
        "accuracy_low": low,
        "accuracy_high": high,
        "pairs": len(pairs),
        "ties": int((correct == 0.5).any(axis=1).sum()),
        "unknown": sum(pair.unknown for pair in pairs),
        "models": dict(zip(names, by_model.tolist(), strict=True)),
    }
    if len(names) > 1:
        student = np.quantile(np.abs(np.random.default_rng(0).standard_t(len(names) - 1, 50_000)), 0.95)
        margin = float(student * by_model.std(ddof=1) / math.sqrt(len(names)))
        summary |= {"seeds_low": max(accuracy - margin, 0), "seeds_high": min(accuracy + margin, 1)}
    return summary


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a proportion, with the continuity correction that small groups need."""

    def low(share: float) -> float:
        p, z2 = max(share - 0.5 / count, 0), Z_95**2 / count
        return max((p + z2 / 2 - math.sqrt(z2 * p * (1 - p) + z2**2 / 4)) / (1 + z2), 0)

    return low(share), 1 - low(1 - share)

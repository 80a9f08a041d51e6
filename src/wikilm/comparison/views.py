"""A comparison for people: a table for the terminal or a pull request, and a page with a chart."""

import io
import json
import re
import tempfile
import textwrap
from datetime import timedelta
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wikilm.comparison.verdicts import BASELINE, BETTER, BITS, NOISE, TODAY, WORSE, Row, Seeds
from wikilm.errors import printable
from wikilm.evaluation.charts import drawing
from wikilm.evaluation.report import embedded, render
from wikilm.evaluation.summary import counted

WIDTH = 120
PARAMS_SHOWN = 4
HEADINGS = ["#", "run", "params", "perplexity", "bits/byte", "time", "ratio (95% interval)", "verdict"]
HOW_TO_READ = (
    "A ratio under 1 beats the baseline. Better and worse mean that a difference is beyond the noise of "
    "which articles were held out; to see the noise of training, try several values of train.seed."
)
COLOURS = {BETTER: "#1a7f37", WORSE: "#cf222e"}


def as_text(rows: list[Row]) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in HEADINGS:
        wraps, number = heading in ("run", "params"), heading in ("#", "perplexity", "bits/byte", "time")
        table.add_column(heading, justify="right" if number else "left", no_wrap=not wraps, overflow="fold")
    for line in _cells(rows):
        table.add_row(*map(Text, line))
    Console(file=(text := io.StringIO()), width=WIDTH, color_system=None, legacy_windows=False).print(table)
    wrapped = (textwrap.fill(note, WIDTH, subsequent_indent="  ") for note in notes(rows))
    return "\n".join([*map(str.rstrip, text.getvalue().replace("─", "-").splitlines()), "", *wrapped])


def as_markdown(rows: list[Row]) -> str:
    lines = [HEADINGS, ["---"] * len(HEADINGS), *([_escaped(cell) for cell in line] for line in _cells(rows))]
    table = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([*table, "", *(f"- {_escaped(note)}" for note in notes(rows))])


def as_html(rows: list[Row]) -> str:
    chart = _chart([row for row in rows if row.ratio])
    return render("comparison.html", headings=HEADINGS, lines=_cells(rows), notes=notes(rows), chart=chart)


def _cells(rows: list[Row]) -> list[list[str]]:
    """A line for each row. Those that differ only in their seed stand together, above their mean."""
    first = next((row for row in rows if row.verdict == BASELINE), rows[0])
    lines: list[list[str]] = []
    for position, row in enumerate(rows):
        if not row.seeds:
            lines.append(_line(row, first))
        elif all(earlier.seeds != row.seeds for earlier in rows[:position]):
            lines += [*(_line(each, first) for each in rows if each.seeds == row.seeds), _mean(row.seeds)]
    return lines


def _line(row: Row, first: Row) -> list[str]:
    params = [
        f"{key}={_one_line(value if isinstance(value, str) else json.dumps(value, default=str))}"
        for key, value in row.params.items()
        if row is first or value != first.params.get(key, value)
    ]
    if len(params) > PARAMS_SHOWN + 1:
        params[PARAMS_SHOWN:] = [f"and {len(params) - PARAMS_SHOWN} more"]
    ratio = f"{row.ratio:.3f}" if row.ratio else ""
    if row.ratio_low != row.ratio_high:
        ratio += f" ({row.ratio_low:.3f} to {min(row.ratio_high or 0, 999):.3f})"
    return [
        str(row.rank or ""),
        _one_line(row.name),
        "\n".join(params),
        _number(row.valid_perplexity, ",.1f"),
        _number(row.valid_bits_per_byte, ".3f"),
        "" if row.train_seconds is None else str(timedelta(seconds=round(row.train_seconds))),
        ratio + ("\nof bits/byte" if row.measure == BITS and row is not first else ""),
        row.verdict,
    ]


def _mean(seeds: Seeds) -> list[str]:
    spread = f"{seeds.lowest:,.1f} to {seeds.highest:,.1f}, deviation {seeds.deviation:,.1f}"
    return ["", f"({len(seeds.names)} seeds)", spread, f"{seeds.mean:,.1f}", "", "", "", "mean"]


def notes(rows: list[Row]) -> list[str]:
    """Each sentence once, after the names of the rows that it is about."""
    about: dict[str, list[str]] = {}
    if first := next((row for row in rows if row.verdict == BASELINE), None):
        articles = counted(first.valid_articles or 0, "validation article")
        unseen = ", those that none of them is known to have trained on" * (first.corpus == TODAY)
        about[f"scored on the same {articles} of {first.corpus}{unseen}"] = ["Every run"]
    for row in rows:
        for note in row.notes:
            about.setdefault(note, []).append(row.name)
    lines = [_one_line(f"{', '.join(names)}: {note}.") for note, names in about.items()]
    return lines + [HOW_TO_READ] * any(row.verdict in (BETTER, WORSE, NOISE) for row in rows)


def _chart(rows: list[Row]) -> str | None:
    """A forest plot: each ratio as a dot, on the bar of its interval."""
    if len(rows) < 2:
        return None
    with tempfile.TemporaryDirectory() as folder:
        with drawing(path := Path(folder, "ratios.svg"), 9, 0.9 + 0.32 * len(rows)) as axes:
            axes.axvline(1, color="#59636e", linewidth=1)
            for position, row in enumerate(rows):
                colour = COLOURS.get(row.verdict, "#59636e")
                if row.ratio_low and row.ratio_high:
                    axes.hlines(position, row.ratio_low, row.ratio_high, colour, linewidth=2.5)
                axes.plot(
                    [row.ratio or 0],
                    [position],
                    "s" if row.measure == BITS else "o",
                    color=colour,
                    markersize=6,
                )
            names = [
                _one_line(row.name)[:40] + (" (bits/byte)" if row.measure == BITS else "") for row in rows
            ]
            axes.set_yticks(range(len(rows)), names, parse_math=False)
            axes.set(
                ylim=(len(rows) - 0.5, -0.5), xlabel="ratio to the baseline on validation; left is better"
            )
        return embedded(path)


def _number(value: float | None, pattern: str) -> str:
    return "" if value is None else format(value, pattern if value < 1e7 else ".2g")


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _escaped(text: str) -> str:
    """Text that Markdown reads as no markup. An underscore inside a word is none."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text).replace("\n", "<br>")

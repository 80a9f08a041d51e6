"""The report's plots, as SVG files that are the same on every run."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from wikilm.formats.files import atomic

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Rows = list[dict[str, float]]
Line = tuple[list[float], list[float]]

STYLE = {
    "svg.hashsalt": "wikilm",  # ids are random otherwise
    "svg.fonttype": "none",
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.titlesize": 11,
    "grid.alpha": 0.25,
    "lines.markersize": 3,
}


def draw_charts(history: Rows, coverage: Rows, frequency: Rows, folder: Path) -> list[Path]:
    counts = [2 ** row["log2_count"] for row in frequency]
    return [
        _chart(
            folder / "training-loss.svg",
            ("Training loss", "step", "nats a token"),
            {"loss": _line(history, "step", "loss")},
        ),
        _chart(
            folder / "validation-perplexity.svg",
            ("Validation perplexity of the network, on a sample", "step", "perplexity"),
            {"perplexity": _line(history, "step", "valid_perplexity")},
        ),
        _chart(
            folder / "coverage.svg",
            ("Coverage against cutoff", "vocab.min_count", "share of training tokens known"),
            {"coverage": _line(coverage, "min_count", "coverage")},
            xscale="log",
        ),
        _chart(
            folder / "loss-by-frequency.svg",
            ("Test loss by token frequency", "times seen in training", "nats a token"),
            {
                "this model": (counts, [row["loss"] for row in frequency]),
                "unigram model": (counts, [row["unigram_loss"] for row in frequency]),
            },
            xscale="log",
        ),
    ]


def _line(rows: Rows, x: str, y: str) -> Line:
    return [row[x] for row in rows if y in row], [row[y] for row in rows if y in row]


def _chart(path: Path, labels: tuple[str, str, str], lines: dict[str, Line], xscale: str = "linear") -> Path:
    with drawing(path, 5, 3.2) as axes:
        for name, (xs, ys) in lines.items():
            axes.plot(xs, ys, label=name, marker="o" if len(xs) < 50 else "")
        axes.set(title=labels[0], xlabel=labels[1], ylabel=labels[2], xscale=xscale)
        if len(lines) > 1:
            axes.legend(frameon=False)
    return path


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator["Axes"]:
    """Give axes to draw on, of this size in inches, and save them."""
    # Imported late, so that the package imports on cluster images that lack matplotlib.
    from matplotlib import style
    from matplotlib.figure import Figure

    # The browser draws the letters, so it is no matter that matplotlib's font lacks some.
    with style.context(["default", STYLE]), atomic(path) as temporary, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure.subplots()
        figure.savefig(temporary, format="svg", metadata={"Date": None, "Creator": None})

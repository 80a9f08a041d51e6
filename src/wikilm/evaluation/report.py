"""Self-contained pages, and the one about a trained model: its report and its model card."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2  # comes with torch
from markupsafe import Markup

from wikilm.errors import printable
from wikilm.evaluation.scores import ArticleScore
from wikilm.evaluation.summary import scored, shortened, warnings
from wikilm.formats.files import write_text
from wikilm.inference.samples import Sample
from wikilm.inference.shading import Passage
from wikilm.model.origin import Origin

TEMPLATES = Path(__file__).with_name("templates")
ARTICLES_SHOWN = 10


def render(template: str, **values: Any) -> str:
    """Every value is written as text, whatever it holds, and with no endless word."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: shortened(value) if type(value) is str else value,
    )
    return printable(environment.get_template(template).render(**values)) + "\n"


def embedded(svg: Path) -> str:
    return Markup(f"data:image/svg+xml;base64,{base64.b64encode(svg.read_bytes()).decode()}")


def write_report(
    path: Path,
    origin: Origin,
    metrics: dict[str, dict[str, Any]],
    charts: list[Path],
    samples: list[Sample],
    articles: list[ArticleScore],
    passage: Passage,
) -> None:
    """`metrics` holds each stage's metrics under the stage's name."""
    ranked = sorted(articles, key=lambda article: article.perplexity)
    del ranked[ARTICLES_SHOWN // 2 : -ARTICLES_SHOWN // 2]
    network = origin.params.get("model", "lstm")
    page = render(
        "report.html",
        **metrics,
        origin=origin,
        network="LSTM" if network == "lstm" else network.capitalize(),
        params={name: json.dumps(value) for name, value in origin.params.items()},
        charts={
            chart.stem.replace("-", " "): embedded(chart)
            for chart in charts
            if passage.has_words or chart.stem != "coverage"  # subwords cover everything
        },
        samples=samples,
        articles=ranked,
        passage=passage,
        scored=scored,
        warnings=warnings(metrics["evaluate"], metrics["encode"]),
    )
    write_text(path, page)

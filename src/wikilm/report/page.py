"""One self-contained page about a trained model: its report and its model card."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2  # comes with torch

from wikilm.evaluation.articles import ArticleScore
from wikilm.model.origin import Origin
from wikilm.report.samples import Sample
from wikilm.storage.files import write_text

TEMPLATE = Path(__file__).with_name("report.html.jinja")
ARTICLES_SHOWN = 10


def write_report(
    path: Path,
    origin: Origin,
    metrics: dict[str, dict[str, Any]],
    charts: list[Path],
    samples: list[Sample],
    articles: list[ArticleScore],
) -> None:
    """`metrics` holds each stage's figures under the stage's name."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    ranked = sorted(articles, key=lambda article: article.perplexity)
    del ranked[ARTICLES_SHOWN // 2 : -ARTICLES_SHOWN // 2]
    page = environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        **metrics,
        origin=origin,
        params={name: json.dumps(value) for name, value in origin.params.items()},
        charts={
            chart.stem.replace("-", " "): base64.b64encode(chart.read_bytes()).decode() for chart in charts
        },
        samples=samples,
        articles=ranked,
        scored=len(articles),
    )
    write_text(path, page + "\n")

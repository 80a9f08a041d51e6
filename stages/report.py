"""Gather the metrics, plots and samples into one page, which is also the model card, and print the result."""

import os

from stages import Stage, run
from wikilm.errors import printable
from wikilm.evaluation.charts import draw_charts
from wikilm.evaluation.report import write_report
from wikilm.evaluation.scores import read_scores
from wikilm.evaluation.summary import next_steps, summary_lines, warnings
from wikilm.formats.files import read_csv, read_json
from wikilm.inference.samples import read_samples
from wikilm.inference.shading import read_passage
from wikilm.model.origin import read_origin
from wikilm.pipeline.paths import (
    ARTICLE_SCORES,
    COVERAGE,
    FREQUENCY,
    HISTORY,
    MODEL,
    PASSAGE,
    PLOTS,
    REPORT,
    SAMPLES,
    metrics_of,
)
from wikilm.tracking.runs import add_to_run


def main(stage: Stage) -> None:
    metrics = {
        name: read_json(metrics_of(name)) for name in ("ingest", "vocab", "encode", "train", "evaluate")
    }
    charts = draw_charts(read_csv(HISTORY), read_csv(COVERAGE), read_csv(FREQUENCY), PLOTS)
    samples, articles = read_samples(SAMPLES), read_scores(ARTICLE_SCORES).articles
    write_report(REPORT, read_origin(MODEL), metrics, charts, samples, articles, read_passage(PASSAGE))
    add_to_run(stage.name, stage.all_params)
    evaluate, encode = metrics["evaluate"], metrics["encode"]
    lines = [
        *summary_lines(evaluate, encode, samples[0]),
        *map("warning: {}".format, warnings(evaluate, encode)),
    ]
    ending = "\nNext: wikilm compare" if "DVC_EXP_NAME" in os.environ else next_steps(samples[0])
    print(printable("\n".join(["", *lines, ending])))


if __name__ == "__main__":
    run("report", main)

"""Read the source into shards of clean prose."""

from pathlib import Path

from stages import Stage, run
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.pipeline.paths import ARTICLES


def main(stage: Stage) -> None:
    params = stage.params(IngestParams)
    stage.write_metrics({"source": Path(params.source).name} | ingest(params, ARTICLES, stage.scratch()))


if __name__ == "__main__":
    run("ingest", main)

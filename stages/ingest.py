"""Read the source into shards of clean prose."""

from stages import Stage, run
from wikilm.corpus.ingest.ingesting import ingest
from wikilm.corpus.ingest.params import IngestParams
from wikilm.pipeline.paths import ARTICLES


def main(stage: Stage) -> None:
    stage.write_metrics(ingest(stage.params(IngestParams), ARTICLES, stage.scratch()))


if __name__ == "__main__":
    run("ingest", main)

"""Train the network as one MLflow run, and join its best checkpoint with the counts."""

from dataclasses import asdict

from stages import Stage, run
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import write_csv
from wikilm.formats.id_shards import Split
from wikilm.model.fitting import with_counts
from wikilm.model.mixture import Model
from wikilm.model.origin import Origin, read_origin
from wikilm.model.store import read_model, save_model
from wikilm.ngrams.table import NgramTable
from wikilm.pipeline.paths import COUNTS, ENCODED, HISTORY, MODEL, VALIDATION, VOCAB
from wikilm.pipeline.pins import pinned_parent
from wikilm.tracking.live import live_run
from wikilm.training.params import TrainParams
from wikilm.training.train import train


def main(stage: Stage) -> None:
    params, parent, counts = stage.params(TrainParams), pinned_parent(), NgramTable.open(COUNTS)
    parent_key = read_origin(parent).key if parent else None
    origin = Origin(stage.key, stage.data_key, stage.code_key, asdict(params), parent_key)
    with live_run(origin, stage.all_params, stage.scratch()) as tracker:
        trained = train(
            params, ENCODED, VOCAB, stage.scratch(), tracker.listen, parent, stage.code_key, bool(counts)
        )
        model = Model(trained.network, Vocabulary.load(VOCAB))
        if counts:
            _, reserved = Split.open(ENCODED, "train").reserve()
            articles = [article.ids for article in reserved.articles()]
            model = with_counts(model, counts, articles, read_model(parent).gate if parent else None)
        save_model(model, MODEL, origin)
        write_csv(HISTORY, trained.history)
        write_csv(VALIDATION, [row for row in trained.history if row["valid_perplexity"]])
        stage.write_metrics(trained.metrics)
        tracker.finish(trained.checkpoints)


if __name__ == "__main__":
    run("train", main)

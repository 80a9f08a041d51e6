"""Score the model exactly on the held-out articles."""

from dataclasses import replace

from stages import Stage, run
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.evaluation.scores import write_scores
from wikilm.formats.files import write_csv
from wikilm.model.origin import read_origin
from wikilm.model.store import read_model
from wikilm.pipeline.paths import ARTICLE_SCORES, COVERAGE, ENCODED, FREQUENCY, MODEL, VALID_SCORES, VOCAB
from wikilm.pipeline.pins import pinned_parent
from wikilm.tracking.runs import add_to_run


def main(stage: Stage) -> None:
    origin, pinned = read_origin(MODEL), pinned_parent()
    parent = read_model(pinned) if pinned and read_origin(pinned).key == origin.parent else None
    evaluation = evaluate(read_model(MODEL), ENCODED, VOCAB, stage.params(EvaluateParams), parent)
    stage.write_metrics(evaluation.metrics)
    write_csv(FREQUENCY, evaluation.frequency)
    write_csv(COVERAGE, evaluation.coverage)
    write_scores(VALID_SCORES, replace(evaluation.valid, model=origin.key))
    write_scores(ARTICLE_SCORES, replace(evaluation.test, model=origin.key))
    add_to_run(stage.name, stage.all_params)


if __name__ == "__main__":
    run("evaluate", main)

"""Score the model exactly on the held-out articles."""

from stages import Stage, run
from wikilm.evaluation.articles import write_scores
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.model.store import load_model
from wikilm.pipeline.paths import ARTICLE_SCORES, COVERAGE, ENCODED, FREQUENCY, MODEL, VOCAB
from wikilm.storage.files import write_csv
from wikilm.tracking.results import add_to_run


def main(stage: Stage) -> None:
    evaluation = evaluate(load_model(MODEL), ENCODED, VOCAB, stage.params(EvaluateParams))
    stage.write_metrics(evaluation.metrics)
    write_csv(FREQUENCY, evaluation.frequency)
    write_csv(COVERAGE, evaluation.coverage)
    write_scores(ARTICLE_SCORES, evaluation.articles)
    add_to_run(stage.name, stage.all_params)


if __name__ == "__main__":
    run("evaluate", main)

"""Count the n-grams of the training split, and keep those that help most."""

from stages import Stage, run
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split
from wikilm.ngrams.counting import count_ngrams
from wikilm.ngrams.params import CountParams
from wikilm.pipeline.paths import COUNTS, ENCODED, PARENT, VOCAB
from wikilm.progress import say


def main(stage: Stage) -> None:
    params, vocabulary = stage.params(CountParams), Vocabulary.load(VOCAB)
    vocabulary.require_match(ENCODED, str(VOCAB))
    train, _ = Split.open(ENCODED, "train").reserve()
    metrics = count_ngrams(train, vocabulary, params, COUNTS, stage.scratch(), PARENT / "counts")
    stage.write_metrics(metrics)
    say("count: {ngrams:,} n-grams in {table_megabytes:,.1f} MB".format(**metrics))


if __name__ == "__main__":
    run("count", main)

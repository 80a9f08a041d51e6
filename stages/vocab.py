"""Count the training split's words and keep the frequent ones."""

from stages import Stage, run
from wikilm.corpus.tokens.counting import build_vocabulary
from wikilm.corpus.tokens.params import SplitParams, VocabParams
from wikilm.pipeline.paths import TOKENS, VOCAB


def main(stage: Stage) -> None:
    stage.write_metrics(build_vocabulary(TOKENS, stage.params(SplitParams), stage.params(VocabParams), VOCAB))


if __name__ == "__main__":
    run("vocab", main)

"""Count the training split's words and keep the frequent ones, or learn subwords."""

from stages import Stage, run
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.corpus.vocab import build_vocabulary
from wikilm.pipeline.paths import TOKENS, VOCAB
from wikilm.pipeline.pins import pinned_parent
from wikilm.progress import say


def main(stage: Stage) -> None:
    split, params, parent = stage.params(SplitParams), stage.params(VocabParams), pinned_parent()
    metrics = build_vocabulary(TOKENS, split, params, VOCAB, parent and parent / "vocab")
    stage.write_metrics(metrics)
    say("vocab: {words:,} tokens cover {coverage:.1%} of the training text".format(**metrics))


if __name__ == "__main__":
    run("vocab", main)

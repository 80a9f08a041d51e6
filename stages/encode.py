"""Write each split as shards of ids, and measure how much of valid and test is also in train."""

from stages import Stage, run
from wikilm.corpus.encode import encode
from wikilm.corpus.overlap import overlap_metrics
from wikilm.corpus.params import SplitParams
from wikilm.formats.dropped import Dropped
from wikilm.pipeline.paths import ENCODED, TOKENS, VOCAB
from wikilm.progress import say


def main(stage: Stage) -> None:
    sizes = encode(TOKENS, VOCAB, stage.params(SplitParams), ENCODED)
    stage.write_metrics(sizes | overlap_metrics(ENCODED, TOKENS) | {"filtered": Dropped.open(TOKENS).counts})
    say("encode: train {train_tokens:,}, valid {valid_tokens:,}, test {test_tokens:,} tokens".format(**sizes))


if __name__ == "__main__":
    run("encode", main)

"""Write each split as shards of ids, and measure how much of test is also in train."""

from stages import Stage, run
from wikilm.corpus.encode import encode
from wikilm.corpus.overlap import measure_overlap
from wikilm.corpus.params import SplitParams
from wikilm.formats.dropped import Dropped
from wikilm.pipeline.paths import ENCODED, TOKENS, VOCAB


def main(stage: Stage) -> None:
    sizes = encode(TOKENS, VOCAB, stage.params(SplitParams), ENCODED)
    trust = {"test_overlap": measure_overlap(ENCODED), "filtered": Dropped.open(TOKENS).counts}
    stage.write_metrics(sizes | trust)


if __name__ == "__main__":
    run("encode", main)

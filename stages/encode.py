"""Write each split as shards of word ids."""

from stages import Stage, run
from wikilm.corpus.tokens.encoding import encode
from wikilm.corpus.tokens.params import SplitParams
from wikilm.pipeline.paths import ENCODED, TOKENS, VOCAB


def main(stage: Stage) -> None:
    stage.write_metrics(encode(TOKENS, VOCAB, stage.params(SplitParams), ENCODED))


if __name__ == "__main__":
    run("encode", main)

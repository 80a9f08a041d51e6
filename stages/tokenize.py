"""Cut each shard of prose into words."""

from stages import Stage, run
from wikilm.corpus.tokens.params import TokenizeParams
from wikilm.corpus.tokens.tokenizing import tokenize
from wikilm.pipeline.paths import ARTICLES, TOKENS


def main(stage: Stage) -> None:
    tokenize(ARTICLES, stage.params(TokenizeParams), TOKENS, stage.scratch())


if __name__ == "__main__":
    run("tokenize", main)

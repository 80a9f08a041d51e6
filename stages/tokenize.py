"""Cut each shard of prose into words, or for subwords, and list the articles that the filters drop."""

from stages import Stage, run
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.params import FilterParams, TokenizeParams
from wikilm.corpus.tokenize import tokenize
from wikilm.pipeline.paths import ARTICLES, TOKENS
from wikilm.pipeline.pins import pinned_parent, pinned_tokenizer


def main(stage: Stage) -> None:
    parent = pinned_parent()
    params, vocab = stage.params(TokenizeParams), parent and parent / "vocab"
    tokenize(ARTICLES, params, TOKENS, stage.scratch(), vocab, pinned_tokenizer())
    filter_articles(TOKENS, stage.params(FilterParams), stage.scratch())


if __name__ == "__main__":
    run("tokenize", main)

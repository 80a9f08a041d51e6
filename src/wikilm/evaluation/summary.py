"""A run's results in a few lines."""

from collections.abc import Iterator, Mapping
from typing import Any

from wikilm.inference.samples import Sample

Metrics = Mapping[str, Any]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def scored(split: str, evaluate: Metrics, encode: Metrics) -> str:
    """How much of a split its metrics rest on."""
    tokens, whole = evaluate[f"{split}_tokens"], encode.get(f"{split}_tokens", 0)
    text = f"{counted(tokens, 'token')} in {counted(evaluate[f'{split}_articles'], 'article')}"
    return f"{text}, of {whole:,} tokens: evaluate.max_tokens leaves out the rest" if tokens < whole else text


def filtered(encode: Metrics) -> str:
    return ", ".join(
        f"{count:,} {why.replace('_', ' ')}" for why, count in encode.get("filtered", {}).items()
    )


def summary_lines(evaluate: Metrics, encode: Metrics, sample: Sample) -> Iterator[str]:
    """Metrics that an older evaluation lacks are left out."""
    ours, unigram = evaluate["test_perplexity"], evaluate["test_unigram_perplexity"]
    yield f"Test perplexity: {ours:,.1f} (unigram model: {unigram:,.1f}; lower is better)"
    if "test_articles" in evaluate:
        yield f"  over {scored('test', evaluate, encode)}"
        yield f"Validation perplexity: {evaluate['valid_perplexity']:,.1f}"
        yield f"  over {scored('valid', evaluate, encode)}"
    if "parent_valid_bits_per_byte" in evaluate:
        yield (
            f"Validation bits per byte: {evaluate['valid_bits_per_byte']:.3f} "
            f"(the parent, on the same text: {evaluate['parent_valid_bits_per_byte']:.3f})"
        )
    if "test_overlap" in encode:
        yield f"Overlap of test with train: {encode['test_overlap']:.1%}"
    if dropped := filtered(encode):
        yield f"Articles filtered out: {dropped}"
    yield f"Sample: {sample.text.strip()}"


MOST_OVERLAP = 0.10  # stock phrases alone can give half of that


def overlap_warning(share: float) -> str | None:
    if share <= MOST_OVERLAP:
        return None
    return (
        f"{share:.0%} of the test split's runs of 13 tokens are also in train, so the test perplexity "
        "is too optimistic; set filter.duplicates to near, and see docs/corpus.md"
    )

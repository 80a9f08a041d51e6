"""A run's results in a few lines."""

from collections.abc import Iterator

from wikilm.report.figures import Figures, filtered, scored
from wikilm.report.samples import Sample


def summary_lines(evaluate: Figures, encode: Figures, sample: Sample) -> Iterator[str]:
    """Figures that an older evaluation lacks are left out."""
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

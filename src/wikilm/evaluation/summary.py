"""A run's results in a few lines, what is wrong with them, and what to do next."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from wikilm.inference.samples import Sample

Metrics = Mapping[str, Any]

_ENDLESS_WORD = re.compile(r"(?<!\S)(\S{500})\S+")
# What every shell leaves alone in double quotes.
_PLAIN_WORDS = re.compile(r"""[^"$`\\!%<\x00-\x1f]{0,40}""")
_PARTS = {"network": "network alone", "ngram": "counts alone", "unigram": "unigram model"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str) -> str:
    return _ENDLESS_WORD.sub(r"\1…", text)


def scored(split: str, evaluate: Metrics, encode: Metrics) -> str:
    """How much of a split its metrics rest on."""
    tokens, whole = evaluate[f"{split}_tokens"], encode.get(f"{split}_tokens", 0)
    text = f"{counted(tokens, 'token')} in {counted(evaluate[f'{split}_articles'], 'article')}"
    return f"{text}, a sample of {whole:,} tokens (evaluate.max_tokens)" if tokens < whole else text


def summary_lines(evaluate: Metrics, encode: Metrics, sample: Sample) -> Iterator[str]:
    """Bits per byte come first, since unknown words lower perplexity. What an older run lacks is left out."""
    if "test_bits_per_byte" in evaluate:
        yield f"Test bits per byte: {evaluate['test_bits_per_byte']:.3f} (lower is better)"
    names = _PARTS if "test_ngram_perplexity" in evaluate else ["unigram"]
    parts = ", ".join(f"{_PARTS[name]}: {evaluate[f'test_{name}_perplexity']:,.1f}" for name in names)
    yield f"Test perplexity: {evaluate['test_perplexity']:,.1f} ({parts})"
    if "test_articles" in evaluate:
        yield f"  over {scored('test', evaluate, encode)}"
        if unknown := evaluate.get("test_oov_rate"):
            yield f"  of which {unknown:.1%} are unknown words, which make perplexity look better"
        yield f"Validation perplexity: {evaluate['valid_perplexity']:,.1f}"
        yield f"  over {scored('valid', evaluate, encode)}"
        yield "  (during training it was that of the network alone, on at most train.eval_tokens)"
    if "parent_valid_bits_per_byte" in evaluate:
        yield (
            f"Validation bits per byte: {evaluate['valid_bits_per_byte']:.3f} "
            f"(the parent, on the same text: {evaluate['parent_valid_bits_per_byte']:.3f})"
        )
    if "test_overlap" in encode:
        yield f"Overlap of test with train: {encode['test_overlap']:.1%}"
    if filtered := encode.get("filtered"):
        counts = (f"{count:,} {reason.replace('_', ' ')}" for reason, count in filtered.items())
        yield f"Articles filtered out: {', '.join(counts)}"
    yield f"Sample: {shortened(sample.text.strip())}"


def problems(evaluate: Metrics) -> list[str]:
    """Why this is not a good run. Counts can hide a network that has learnt nothing."""
    for name, key in ("model", "test_perplexity"), ("network alone", "test_network_perplexity"):
        if not evaluate.get(key, 0) < evaluate["test_unigram_perplexity"]:
            return [
                f"the {name} does not beat the unigram model, which ignores context; "
                "lower train.lr, train for longer, or check the last change to code or params"
            ]
    return []


def overlap_warning(encode: Metrics) -> str | None:
    if not encode.get("overlap_advice"):
        return None
    return (
        f"{encode['valid_overlap']:.0%} of valid's and {encode['test_overlap']:.0%} of test's runs of 13 "
        f"tokens are also in train, so the scores are too optimistic. {encode['overlap_advice']}"
    )


def warnings(evaluate: Metrics, encode: Metrics) -> list[str]:
    return [*problems(evaluate), *filter(None, [overlap_warning(encode)])]


def next_steps(sample: Sample) -> str:
    """The prompt is a sample's, so it is in the corpus's language."""
    plain = _PLAIN_WORDS.match(sample.prompt.strip("- "))
    prompt = " ".join(plain[0].split()[:3]) if plain else ""
    steps = {
        f'wikilm generate "{prompt}"': "write with the model; `wikilm chat` takes turns",
        "dvc exp run -S train.hidden=512": "try another model; only what changed is rerun",
        "wikilm compare": "see which run is better",
        "wikilm ui": "browse the runs' curves and files",
    }
    lines = (f"  {command:<33}  {purpose}" for command, purpose in steps.items())
    return "\n".join(["", "The report is reports/report.html. What to try next:", *lines])

import shlex

import pytest

from wikilm.evaluation.summary import next_steps, problems, summary_lines
from wikilm.inference.samples import Sample

METRICS = {
    "test_bits_per_byte": 1.5,
    "test_perplexity": 70,
    "test_network_perplexity": 94,
    "test_ngram_perplexity": 135,
    "test_unigram_perplexity": 900,
}


def test_bits_per_byte_come_first_and_each_part_of_the_model_follows():
    first, second, *_ = summary_lines(METRICS, {}, Sample("", ""))
    assert first.startswith("Test bits per byte: 1.500")
    assert second == "Test perplexity: 70.0 (network alone: 94.0, counts alone: 135.0, unigram model: 900.0)"


@pytest.mark.parametrize("name", ["test_perplexity", "test_network_perplexity"])
@pytest.mark.parametrize("value", [7e10, float("nan")])
def test_a_model_or_network_that_is_worse_than_the_unigram_model_is_a_problem(name, value):
    assert not problems(METRICS)
    assert "does not beat the unigram model" in problems(METRICS | {name: value})[0]


@pytest.mark.parametrize(
    ("prompt", "suggested"),
    [
        ("Київ — столиця України", "Київ — столиця"),
        ("l'eau $(date) `id`", "l'eau"),
        ('--a "b"', "a"),
        ("", ""),
    ],
)
def test_the_suggested_prompt_is_from_the_corpus_and_safe_to_paste(prompt, suggested):
    (line,) = (line for line in next_steps(Sample(prompt, "")).splitlines() if "generate" in line)
    assert shlex.split(line)[:4] == ["wikilm", "generate", suggested, "write"]

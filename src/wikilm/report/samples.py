"""The model's continuations of the prompts, stored for programs and for people."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wikilm.errors import printable
from wikilm.report.params import SampleParams
from wikilm.runtime.progress import say
from wikilm.storage.files import read_json, write_json, write_text

if TYPE_CHECKING:
    from wikilm.model.language_model import LanguageModel


@dataclass(frozen=True)
class Sample:
    prompt: str
    text: str  # the prompt and what the model added


def continue_prompts(model: "LanguageModel", prompts: Sequence[str], params: SampleParams) -> list[Sample]:
    return [
        Sample(prompt, model.generate(prompt, params.words, params.temperature, seed=params.seed + number))
        for number, prompt in enumerate(prompts)
    ]


def warn_of_unknown_words(model: "LanguageModel", prompts: Sequence[str]) -> None:
    if unknown := model.unknown_words("\n".join(prompts)):
        say(
            f"warning: sample.prompts has words that the model does not know: {' '.join(unknown[:20])}; "
            "write prompts in the corpus's language, or set it to null to take openings of its articles"
        )


def write_samples(samples: list[Sample], data: Path, page: Path) -> None:
    write_json(data, [asdict(sample) for sample in samples])
    sections = (f"## Sample {number}\n\n{_fenced(sample.text)}\n" for number, sample in enumerate(samples, 1))
    write_text(page, "\n".join(["# Samples\n", *sections]))


def read_samples(data: Path) -> list[Sample]:
    return [Sample(**fields) for fields in read_json(data)]


def _fenced(text: str) -> str:
    """A block that no prompt can break out of, to be read as Markdown or HTML."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text.rstrip())}\n{fence}"

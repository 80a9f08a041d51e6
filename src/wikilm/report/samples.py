"""The model's continuations of the prompts, stored for programs and for people."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from wikilm.storage.files import read_json, write_json, write_text


@dataclass(frozen=True)
class Sample:
    prompt: str
    text: str  # the prompt and what the model added


def write_samples(samples: list[Sample], data: Path, page: Path) -> None:
    write_json(data, [asdict(sample) for sample in samples])
    sections = (f"## Sample {number}\n\n{_fenced(sample.text)}\n" for number, sample in enumerate(samples, 1))
    write_text(page, "\n".join(["# Samples\n", *sections]))


def read_samples(data: Path) -> list[Sample]:
    return [Sample(**fields) for fields in read_json(data)]


def _fenced(text: str) -> str:
    """A block that no prompt can break out of, to be read as Markdown or HTML."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text.rstrip()}\n{fence}"

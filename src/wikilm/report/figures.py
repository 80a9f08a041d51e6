"""The sentences that go with a run's figures, in the report and in `wikilm summary` alike."""

from collections.abc import Mapping
from typing import Any

Figures = Mapping[str, Any]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def scored(split: str, evaluate: Figures, encode: Figures) -> str:
    """How much of a split its figures rest on."""
    tokens, whole = evaluate[f"{split}_tokens"], encode.get(f"{split}_tokens", 0)
    text = f"{counted(tokens, 'token')} in {counted(evaluate[f'{split}_articles'], 'article')}"
    return f"{text}, of {whole:,} tokens: evaluate.max_tokens leaves out the rest" if tokens < whole else text


def filtered(encode: Figures) -> str:
    return ", ".join(
        f"{count:,} {why.replace('_', ' ')}" for why, count in encode.get("filtered", {}).items()
    )

"""A text with each token shaded by its loss, and what the model expected in its place."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wikilm.errors import printable
from wikilm.formats.files import read_json, write_json

if TYPE_CHECKING:
    from wikilm.inference.explaining import Explained
    from wikilm.inference.language_model import LanguageModel

DARKEST_LOSS = 12  # nats: one chance in 160,000
COPIED_SHARE = 0.5  # a token counts as copied if this much of its probability was
CONTEXT = 3  # tokens shown on either side of a source


@dataclass(frozen=True)
class Shaded:
    text: str  # with any space before it
    shade: float  # from 0, for a certain token, to 1
    tip: str
    unknown: bool
    source: int | None  # the earlier token that it was mostly copied from


@dataclass(frozen=True)
class Passage:
    title: str
    tokens: list[Shaded]
    has_words: bool  # and not subwords
    copies: bool  # whether the model can


def shade(model: "LanguageModel", title: str, text: str, article: bool = True) -> Passage:
    explained = model.explain(text, article=article)[: -1 if article else None]  # the end is no text
    pieces = [token.text for token in explained]
    tokens = [
        Shaded(
            text=printable(token.text),
            shade=round(min(max(token.loss, 0) / DARKEST_LOSS, 1), 2),
            tip=printable(_tip(token, position, pieces)),
            unknown=token.unknown,
            source=token.source if token.copied >= COPIED_SHARE else None,
        )
        for position, token in enumerate(explained)
    ]
    return Passage(title, tokens, model.vocabulary.has_words, bool(model.network.config.copy_window))


def write_passage(path: Path, passage: Passage) -> None:
    write_json(path, asdict(passage))


def read_passage(path: Path) -> Passage:
    fields = read_json(path)
    return Passage(**fields | {"tokens": [Shaded(**token) for token in fields["tokens"]]})


def _tip(token: "Explained", position: int, pieces: list[str]) -> str:
    lines = [f"{_percent(math.exp(-token.loss))} likely, loss {token.loss:.1f}"]
    if token.unknown:
        spelling = f", and {token.spelling:.1f} for its letters" if token.spelling else ""
        lines.append(f"unknown, so scored as <unk>{spelling}")
    if token.source is not None and token.copied >= COPIED_SHARE:
        around = "".join(pieces[max(token.source - CONTEXT, 0) : min(token.source + CONTEXT + 1, position)])
        lines.append(f"{token.copied:.0%} copied, from {position - token.source:,} back:")
        lines.append(f"  … {' '.join(around.split())} …")
    lines.append("likeliest here:")
    lines += (f"  {_percent(probability):>6}  {word}" for word, probability in token.alternatives)
    return "\n".join(lines)


def _percent(probability: float) -> str:
    return f"{probability:.1%}" if probability >= 0.001 else "<0.1%"

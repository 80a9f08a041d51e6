"""The blocks of params.yaml that turn prose into ids."""

from dataclasses import dataclass
from typing import Literal

from wikilm.errors import WikilmError
from wikilm.limits import limited


@dataclass(frozen=True)
class TokenizeParams:
    mode: Literal["words", "whitespace", "subwords"] = "words"
    lowercase: bool = False
    language: str = limited("auto", pattern=r"^(auto|simple|[a-z]{2,3}([-_][A-Za-z0-9]+)*)$")

    def __post_init__(self) -> None:
        if self.mode == "subwords" and self.lowercase:
            raise WikilmError(
                "subwords keep the text as it is, capitals too; set tokenize.lowercase to false"
            )


@dataclass(frozen=True)
class SplitParams:
    valid: float = limited(0.05, ge=0, lt=1)
    test: float = limited(0.05, ge=0, lt=1)

    def __post_init__(self) -> None:
        if self.valid + self.test >= 1:
            raise WikilmError("split.valid and split.test leave nothing to train on; keep their sum under 1")


@dataclass(frozen=True)
class VocabParams:
    min_count: int = limited(3, ge=1)
    max_words: int | None = limited(50_000, ge=4)

"""The blocks of params.yaml that the corpus stages read."""

import re
from dataclasses import dataclass
from typing import Literal

from wikilm.errors import WikilmError
from wikilm.limits import limited

LONGEST_FIELD_NAME = 200


@dataclass(frozen=True)
class IngestParams:
    source: str = limited("examples/sample-wiki.xml", min_length=1)
    """a dump, or a file, folder or archive of text; its format is detected

    The path is absolute, or starts at the project's root.
    """
    max_articles: int | None = limited(None, ge=1, le=10**12)
    """stop after this many; null reads all"""
    allow_truncated: bool = False
    """true keeps the whole pages of a dump that was cut short"""
    encoding: str = "auto"
    """a name such as cp1250 or cp1251; auto tells Unicode from Windows-1252

    Use the name that Python gives it. It applies to every file of the source.
    """
    text_field: str | None = None
    """the column of a table that holds the text; null finds text, content or body"""
    unwrap: bool = False
    """true joins hard-wrapped lines into their paragraphs"""

    def __post_init__(self) -> None:
        check_encoding(self.encoding, "ingest.encoding")
        if self.text_field is not None and not 0 < len(self.text_field.strip()) <= LONGEST_FIELD_NAME:
            raise WikilmError(
                f"ingest.text_field must have 1 to {LONGEST_FIELD_NAME} characters; give a name, or null"
            )


def check_encoding(name: str, key: str) -> None:
    try:
        b"a".decode("utf-8" if name == "auto" else name, "replace")
    except (LookupError, ValueError):
        raise WikilmError(f"{key} {name!r} is no text encoding; give auto, or one such as cp1251") from None


@dataclass(frozen=True)
class FilterParams:
    duplicates: Literal["keep", "exact", "near"] = "near"
    """keep, exact or near: which copies of an article to drop

    `exact` drops an article with the same tokens as an earlier one, and `near` also lightly edited copies.
    """
    min_words: int = limited(0, ge=0)
    """drop articles of fewer words, such as stubs"""
    exclude_titles: str | None = None
    """drop articles whose title matches, such as '^Lists? of '

    It is a regular expression, which may match any part of the title.
    """

    def __post_init__(self) -> None:
        if self.exclude_titles == "":
            raise WikilmError(
                "filter.exclude_titles is empty, which every title matches; write null for none"
            )
        try:
            re.compile(self.exclude_titles or "")
        except (re.error, RecursionError, OverflowError) as error:
            raise WikilmError(
                f"filter.exclude_titles is not a regular expression ({error}); write one such as "
                "'^Lists? of ', with a backslash before a bracket or other sign that stands for itself"
            ) from error


NO_FILTERS = FilterParams(duplicates="keep")


@dataclass(frozen=True)
class TokenizeParams:
    mode: Literal["words", "whitespace", "subwords"] = "words"
    """words, subwords (lossless BPE), or whitespace for text already tokenized

    `words` splits off punctuation in any script. `subwords` needs `lowercase: false`.
    """
    lowercase: bool = False
    """true folds case"""
    language: str = limited("auto", pattern=r"^(auto|simple|[a-z]{2,3}([-_][A-Za-z0-9]+)*)$")
    """a code such as tr, for folding case; auto takes it from the dump"""

    def __post_init__(self) -> None:
        if self.mode == "subwords" and self.lowercase:
            raise WikilmError(
                "subwords keep the text as it is, capitals too; set tokenize.lowercase to false"
            )


@dataclass(frozen=True)
class SplitParams:
    valid: float = limited(0.05, ge=0, lt=1)
    """share of the articles held out to tune on, chosen by a hash of the title"""
    test: float = limited(0.05, ge=0, lt=1)
    """share held out for the final score"""

    def __post_init__(self) -> None:
        if self.valid + self.test >= 1:
            raise WikilmError("split.valid and split.test leave nothing to train on; keep their sum under 1")


@dataclass(frozen=True)
class VocabParams:
    min_count: int = limited(3, ge=1)
    """a word seen less often in the training split is unknown"""
    max_words: int | None = limited(50_000, ge=4)
    """limit on the vocabulary, special tokens included; null lifts it

    Subwords need 257 at least, and with `null` they merge while a pair occurs `min_count` times.
    A pinned tokenizer uses neither key.
    """

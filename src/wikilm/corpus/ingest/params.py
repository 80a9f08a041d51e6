"""The `ingest` block of params.yaml."""

from dataclasses import dataclass

from wikilm.errors import WikilmError
from wikilm.limits import limited

LONGEST_FIELD_NAME = 200


@dataclass(frozen=True)
class IngestParams:
    source: str = limited("examples/sample-wiki.xml", min_length=1)
    max_articles: int | None = limited(None, ge=1, le=10**12)
    allow_truncated: bool = False
    encoding: str = "auto"
    text_field: str | None = None
    unwrap: bool = False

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

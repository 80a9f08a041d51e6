"""The `ingest` block of params.yaml."""

from dataclasses import dataclass

from wikilm.limits import limited


@dataclass(frozen=True)
class IngestParams:
    source: str = limited("examples/sample-wiki.xml", min_length=1)
    max_articles: int | None = limited(None, ge=1)
    allow_truncated: bool = False

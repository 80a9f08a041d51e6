"""The block of params.yaml that says which articles to leave out."""

import re
from dataclasses import dataclass
from typing import Literal

from wikilm.errors import WikilmError
from wikilm.limits import limited


@dataclass(frozen=True)
class FilterParams:
    duplicates: Literal["keep", "exact", "near"] = "keep"
    min_words: int = limited(0, ge=0)
    exclude_titles: str | None = None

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

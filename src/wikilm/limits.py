"""How a block of params states its defaults and limits. `wikilm.pipeline.config` enforces them."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def limited(default: T, **limits: float | str) -> T:
    """A dataclass field with limits: `ge`, `gt`, `le`, `lt`, `min_length` or `pattern`."""
    return field(default=default, metadata=limits)

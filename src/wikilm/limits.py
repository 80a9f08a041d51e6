"""How a block of params states its defaults and limits. `wikilm.pipeline.params` enforces them."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T")

LARGEST = 2**63 - 1  # what NumPy and torch hold; the limit of a number that names no lower one


def limited(default: T, **limits: float | str) -> T:
    """A dataclass field with limits: `ge`, `gt`, `le`, `lt`, `min_length` or `pattern`."""
    if limits.keys() & {"ge", "gt"} and not limits.keys() & {"le", "lt"}:
        limits["le"] = LARGEST
    return field(default=default, metadata=limits)

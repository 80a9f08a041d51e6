"""The block of params.yaml that says how a model is evaluated."""

from dataclasses import dataclass

from wikilm.limits import limited


@dataclass(frozen=True)
class EvaluateParams:
    max_tokens: int | None = limited(250_000, ge=1, le=10**12)
    """a larger split is scored on a fixed sample of its articles; null scores all"""
    cache_states: int = limited(3000, ge=1, le=100_000)
    """earlier tokens of the article that the neural cache recalls"""

"""The block of params.yaml that says which n-grams to count."""

from dataclasses import dataclass

from wikilm.limits import limited


@dataclass(frozen=True)
class CountParams:
    order: int = limited(4, ge=0, le=6)
    """the longest run of tokens that is counted; 0 is off"""
    max_megabytes: float = limited(200, gt=0, le=8000)
    """limit on the stored table; the n-grams that help least are dropped"""

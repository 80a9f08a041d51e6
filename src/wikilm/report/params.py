"""The block of params.yaml that says which samples to write."""

from dataclasses import dataclass

from wikilm.limits import limited

MOST_WORDS = 10**6
HOTTEST = 1e6
LARGEST_SEED = 2**64 - 1


@dataclass(frozen=True)
class SampleParams:
    prompts: tuple[str, ...] | None = limited(
        ("The river", "It is the largest", "In the"), min_length=1, max_length=1000
    )
    words: int = limited(50, ge=1, le=MOST_WORDS)
    temperature: float = limited(0.8, ge=0, le=HOTTEST)
    seed: int = limited(0, ge=0, le=LARGEST_SEED)

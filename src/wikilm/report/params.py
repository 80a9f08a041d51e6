"""The block of params.yaml that says which samples to write."""

from dataclasses import dataclass

from wikilm.limits import limited


@dataclass(frozen=True)
class SampleParams:
    prompts: tuple[str, ...] = limited(("The river", "It is the largest", "In the"), min_length=1)
    words: int = limited(50, ge=1)
    temperature: float = limited(0.8, ge=0)
    seed: int = limited(0, ge=0)

"""The block of params.yaml that says which samples to write."""

from dataclasses import dataclass

from wikilm.limits import limited

TEMPERATURE, TOP_P = 0.8, 0.9  # of all sampling, unless the user says otherwise
MOST_WORDS = 10**6
HOTTEST = 1e6
LARGEST_SEED = 2**64 - 1


@dataclass(frozen=True)
class SampleParams:
    prompts: tuple[str, ...] | None = limited(None, min_length=1, max_length=1000)
    """a list of texts to continue; null takes openings of validation articles"""
    words: int = limited(50, ge=1, le=MOST_WORDS)
    """tokens added to each"""
    temperature: float = limited(TEMPERATURE, ge=0, le=HOTTEST)
    """lower is tamer; 0 always takes the likeliest word"""
    seed: int = limited(0, ge=0, le=LARGEST_SEED)
    """another seed gives other samples

    It is the first prompt's seed, and each further prompt takes the next.
    """

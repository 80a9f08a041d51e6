"""The rule of `wikilm plan`: from the size of the corpus, and the tokens that the time allows, to params.

Nothing here reads a clock or a file. `benchmarks/plan.py` has the runs that the numbers come from.
"""

import math
from dataclasses import dataclass
from typing import Any

MOST_UNKNOWN = 0.02  # of the words; above this share, subwords model the text better
MOST_EPOCHS = 12
TOKENS_PER_WEIGHT = 20  # read in training, for each weight of the LSTM
WIDTHS = (64, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024, 1280, 1536, 2048)
SEQ_LEN = 32


@dataclass(frozen=True)
class Choice:
    value: Any
    reason: str


Choices = dict[str, Choice]  # by dotted key


def subword_vocabulary(stored_bytes: int) -> Choices:
    """By the compressed size of the articles, which means about the same in any script.

    It grows slowly, since exact scoring costs in proportion to it.
    """
    size = min(max(round(8500 * (stored_bytes / 1e6) ** 0.125, -3), 1000), 32_000)
    reason = f"to suit {stored_bytes / 1e6:,.1f} MB of compressed text"
    return {"vocab.max_words": Choice(int(size), reason)}


def best_width(tokens: float, timed_width: int) -> int:
    """The width that suits the time in which a network of `timed_width` would read so many tokens."""
    # With an embedding of 0.4 times its width, an LSTM has 5.6 * width**2 weights.
    ideal = math.sqrt(tokens / TOKENS_PER_WEIGHT / 5.6)
    ideal = ideal**0.6 * timed_width**0.4  # a wider network is slower, and so reads fewer
    return min(WIDTHS, key=lambda width: abs(math.log(width / ideal)))


def training(width: int, tokens: float, corpus_tokens: int) -> Choices:
    """For a network of this width that reads so many tokens, repeats included."""
    epochs = tokens / corpus_tokens
    batch = 32 if tokens < 2e6 else 64 << min(max(int(math.log(tokens / 16e6, 4)), 0), 3)
    # 0 up to 1.2 epochs, and 1 for 192 units at six. A wider network learns its text by heart sooner.
    strength = min(max(math.log(epochs / 1.2, 5), 0) * width / 192, 2.5)
    size = f"to suit the {tokens / 1e6:,.1f} million tokens that it will read"
    repeats = f"it reads the text {epochs:.2g} times" if strength else "it hardly reads any text twice"
    regularisers = {
        "train.dropout": 0.06 * strength,
        "train.input_dropout": 0.1 * strength,
        "train.word_dropout": 0.04 * strength,
        "train.weight_dropout": 0.25 * max(strength - 1, 0),
        "train.weight_decay": 0.1 + 0.2 * min(strength, 1),
        "train.embedding_decay": 0.1 + 0.06 * min(strength, 1),
    }
    return {
        "train.hidden": Choice(width, size),
        "train.embedding": Choice(32 * math.ceil(0.4 * width / 32), size),
        "train.negatives": Choice(1024 if width < 512 else 4 * width, size),
        "train.batch": Choice(batch, size),
        "train.seq_len": Choice(SEQ_LEN, size),
        "train.accumulate": Choice(1, size),
        "train.lr": Choice(round(0.012 * min(math.sqrt(320 / width), 1), 4), "to suit the network's width"),
        "train.pair_bits": Choice(18 if epochs < 3 else 0, repeats),
    } | {key: Choice(round(value, 2), repeats) for key, value in regularisers.items()}

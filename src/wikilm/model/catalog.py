"""The networks that `train.model` can name, and the shape of one. This imports no torch."""

from dataclasses import dataclass

NETWORKS = {
    "lstm": "wikilm.model.lstm:LSTM",
    "transformer": "wikilm.model.transformer:Transformer",
}

DEFAULT_LAYERS = {"transformer": 2}  # where train.layers is null; any other network has one
# The largest value of each size, in params.yaml and in a stored model alike.
LARGEST = {
    "words": 1 << 26,
    "hidden": 1 << 16,
    "embedding": 1 << 16,
    "layers": 128,
    "copy_window": 1 << 16,
    "pairs": 1 << 28,
    "topic": 1 << 20,
}
PAIR_WIDTH = 32  # a pair's vector is added to this many entries of its second word's


@dataclass(frozen=True)
class NetworkConfig:
    words: int
    hidden: int = 256
    embedding: int = 256
    layers: int = 1
    model: str = "lstm"
    copy_window: int = 0
    pairs: int = 0  # rows of the table of hashed word pairs
    topic: int = 0  # tokens that the topic's moving average spans
    end_id: int = 2  # the token between two articles

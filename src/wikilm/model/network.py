"""What all networks share: the tied word vectors, dropout on the input, and the head."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from wikilm.model.head import Head

State = dict[str, Tensor]  # what a network remembers; the first axis of each tensor is the batch
Masks = Mapping[str, Tensor]  # dropout, as factors that a training step draws; empty outside training

# One table serves as input and output. Small rows suit the output, so the input is scaled up to match.
EMBEDDING_DEVIATION = 0.02
INPUT_GAIN = 4.0
OUTPUT_GAIN = 0.35


@dataclass(frozen=True)
class NetworkConfig:
    words: int
    hidden: int = 256
    embedding: int = 256
    layers: int = 1


@dataclass(frozen=True)
class Dropout:
    """A mask that a network asks for."""

    rate: str  # the key of the `train` block that gives the share to drop
    shape: tuple[int, ...]  # its last axis but one is the batch
    shared: bool = False  # unless it masks weights, which all streams share


class Network(nn.Module, ABC):
    """Turns tokens into features, from which its head predicts. A subclass supplies the layers between."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        table = torch.empty(config.words, config.embedding).normal_(std=EMBEDDING_DEVIATION)
        self.embedding = nn.Embedding.from_pretrained(table, freeze=False)
        self.bias = nn.Parameter(torch.zeros(config.words))

    @property
    def head(self) -> Head:
        return Head(self.embedding.weight.detach(), self.bias.detach())

    @property
    def device(self) -> torch.device:
        return self.bias.device

    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        """Read tokens [time, batch] into features [time, batch, embedding]."""
        return self.read(self.embedding(tokens), state, {}, self.bias.dtype)

    def read(self, vectors: Tensor, state: State, masks: Masks, dtype: torch.dtype) -> tuple[Tensor, State]:
        """Go on from the words' vectors, so that training needs no gradient the size of the whole table."""
        x = drop(drop(vectors * INPUT_GAIN, masks.get("words")), masks.get("inputs"))
        features, state = self.run_layers(x, state, masks, dtype)
        return drop(features * OUTPUT_GAIN, masks.get("features")), state

    @abstractmethod
    def initial_state(self, batch: int) -> State:
        """The state before an article."""

    @abstractmethod
    def run_layers(self, x: Tensor, state: State, masks: Masks, dtype: torch.dtype) -> tuple[Tensor, State]:
        """From [time, batch, embedding] to the same shape, normalised, with the large products in `dtype`."""

    def dropouts(self, time: int, batch: int) -> dict[str, Dropout]:
        """The masks that training draws, by name. But for the first, each is the same at every time."""
        return {
            "words": Dropout("word_dropout", (time, batch, 1)),
            "inputs": Dropout("input_dropout", (batch, self.config.embedding)),
            "features": Dropout("dropout", (batch, self.config.embedding)),
        }


def drop(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask

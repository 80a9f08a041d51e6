"""What all networks share: the word vectors before their layers, and the head's inputs after them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad

from wikilm.model.catalog import NETWORKS, PAIR_WIDTH, NetworkConfig
from wikilm.model.copying import PointerProjection
from wikilm.model.head import Head

State = dict[str, Tensor]  # what a network remembers; the first axis of each tensor is the batch
Masks = Mapping[str, Tensor]  # dropout, as factors that a training step draws; empty outside training

# One table serves as input and output. Small rows suit the output, so the input is scaled up to match.
EMBEDDING_DEVIATION = 0.02
INPUT_GAIN = 4.0
OUTPUT_GAIN = 0.35
PAIR_HASH = 2_654_435_761  # odd, since the table's size is a power of two

RARE_BIAS = -8.0  # a word whose bias, about the log of its frequency, is this low counts by half in the topic
INITIAL_TOPIC_GAIN = 0.2
TOPIC_MIX_SCALE = 0.1  # the topic changes slowly and so repeats its gradient; this slows its matrix down


@dataclass(frozen=True)
class Dropout:
    """A mask that a network asks for."""

    rate: str  # the key of the `train` block that gives the share to drop
    shape: tuple[int, ...]  # its last axis but one is the batch
    shared: bool = False  # unless it masks weights, which all streams share


class Network(nn.Module, ABC):
    """Turns tokens into the outputs from which its head predicts. A subclass supplies the layers between."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        table = torch.empty(config.words, config.embedding).normal_(std=EMBEDDING_DEVIATION)
        self.embedding = nn.Embedding.from_pretrained(table, freeze=False)
        self.bias = nn.Parameter(torch.zeros(config.words))
        self.layers, width = self.new_layers()
        same = width == config.embedding
        self.projection = nn.Identity() if same else nn.Linear(width, config.embedding, bias=False)
        self.norm = nn.LayerNorm(config.embedding)
        # Stored models and checkpoints know the pointer's weights by this name.
        self.cues = PointerProjection(width) if config.copy_window else None
        pairs = config.pairs, min(PAIR_WIDTH, config.embedding)
        self.pairs = nn.Parameter(torch.zeros(pairs)) if config.pairs else None
        self.topic = Topic(width, config.embedding, config.topic) if config.topic else None

    @abstractmethod
    def new_layers(self) -> tuple[nn.ModuleList, int]:
        """The layers, and the width of their output."""

    @abstractmethod
    def new_state(self, batch: int) -> State:
        """What the layers remember before any text."""

    @abstractmethod
    def run_layers(
        self, x: Tensor, starts: Tensor, state: State, masks: Masks, dtype: torch.dtype
    ) -> tuple[Tensor, State]:
        """Read x [time, batch, embedding], with the large products in `dtype`; give the output and the state.

        `starts` [time, batch] is true where an article begins.
        """

    def dropouts(self, time: int, batch: int) -> dict[str, Dropout]:
        """The masks that training draws, by name. But for the first, each is the same at every time."""
        return {
            "words": Dropout("word_dropout", (time, batch, 1)),
            "inputs": Dropout("input_dropout", (batch, self.config.embedding)),
            "features": Dropout("dropout", (batch, self.config.embedding)),
        }

    @property
    def head(self) -> Head:
        config = self.config
        return Head(self.embedding.weight.detach(), self.bias.detach(), config.copy_window, config.end_id)

    @property
    def device(self) -> torch.device:
        return self.bias.device

    def initial_state(self, batch: int) -> State:
        state = self.new_state(batch)
        if self.pairs is not None:
            state["previous"] = torch.full([batch], self.config.end_id, device=self.device)
        if self.topic is not None:
            state["topic"] = self.bias.new_zeros(batch, self.config.embedding)
        return state

    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        """Read tokens [time, batch] into outputs [time, batch, width]: features, then the pointer's part."""
        pairs = None if self.pairs is None else self.pairs[self.pair_ids(tokens, state["previous"])]
        return self.read(tokens, self.embedding(tokens), pairs, state, {}, self.bias.dtype)

    def pair_ids(self, tokens: Tensor, previous: Tensor) -> Tensor:
        """The row of `pairs` for each token and the one before it, by the hashing trick."""
        before = torch.cat([previous[None], tokens[:-1]]).where(tokens != self.config.end_id, 0)
        return (before * PAIR_HASH + tokens) % self.config.pairs

    def read(
        self,
        tokens: Tensor,
        words: Tensor,
        pairs: Tensor | None,
        state: State,
        masks: Masks,
        dtype: torch.dtype,
    ) -> tuple[Tensor, State]:
        """Like `forward`, but from the tables' rows, so that no gradient is the size of a whole table."""
        starts = tokens == self.config.end_id
        x = words if pairs is None else words + pad(pairs, (0, words.shape[-1] - pairs.shape[-1]))
        x = drop(drop(x * INPUT_GAIN, masks.get("words")), masks.get("inputs"))
        y, after = self.run_layers(x, starts, state, masks, dtype)
        features = self._normalised(self.projection(y))
        if pairs is not None:
            after["previous"] = tokens[-1]
        if self.topic is not None:
            shift, after["topic"] = self.topic(
                y, words.detach(), self.bias.detach()[tokens], starts, state["topic"]
            )
            features = features + shift
        features = drop(features * OUTPUT_GAIN, masks.get("features"))
        return features if self.cues is None else torch.cat([features, self.cues(y)], dim=-1), after

    def _normalised(self, x: Tensor) -> Tensor:
        """LayerNorm sums its own gradient by thread. In two parts it gives the same bits on any number."""
        return torch.addcmul(self.norm.bias, layer_norm(x, x.shape[-1:]), self.norm.weight)


class Topic(nn.Module):
    """What the article is about: a moving average of its rarer words' vectors.

    Added to the features, it raises the probability of similar words, which copying cannot offer.
    """

    def __init__(self, width: int, embedding: int, span: int) -> None:
        super().__init__()
        self._keep = 1 - 1 / span
        self.gain = nn.Parameter(torch.full([embedding], INITIAL_TOPIC_GAIN))
        self.mix = nn.Parameter(torch.zeros(embedding, embedding))
        self.gate = nn.Parameter(torch.zeros(width))

    def forward(
        self, outputs: Tensor, words: Tensor, biases: Tensor, starts: Tensor, before: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the features [time, batch, embedding], and the average at the last time."""
        rarity = (RARE_BIAS - biases).sigmoid()
        added = torch.cat([before[None], words * (rarity * (1 - self._keep))[..., None]])
        articles = torch.cat([torch.zeros_like(starts[:1]), starts]).cumsum(dim=0).T  # [batch, 1 + time]
        times = torch.arange(len(added), dtype=added.dtype, device=added.device)
        fading = (self._keep ** (times[:, None] - times).clamp_(min=0)).tril_()[1:]
        weights = fading * (articles[:, 1:, None] == articles[:, None])
        averages = (weights @ added.transpose(0, 1)).transpose(0, 1)

        topics = layer_norm(averages, averages.shape[-1:], eps=1e-4)
        shift = topics @ (self.mix.T * TOPIC_MIX_SCALE + self.gain.diag())
        return shift * (2 * (outputs @ (self.gate / 3)).sigmoid())[..., None], averages[-1]


def build_network(config: NetworkConfig) -> Network:
    return resolve_name(NETWORKS[config.model])(config)


def drop(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask

"""A trained model, as it is stored and scored."""

from dataclasses import dataclass

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.model.network import Network


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    vocabulary: Vocabulary

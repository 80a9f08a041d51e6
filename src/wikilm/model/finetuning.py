"""Start a network from a trained one, so that before its first step it predicts what its parent does."""

import torch
from torch import Tensor

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.model.copying import KEY, QUIET_SCALARS
from wikilm.model.mixture import Model
from wikilm.model.network import Network


@torch.no_grad()
def inherit(network: Network, vocabulary: Vocabulary, parent: Model) -> None:
    """Write the parent's weights into a new network, which may have more words and more parts."""
    old = len(parent.vocabulary)
    if vocabulary.tokens[:old] != parent.vocabulary.tokens:
        raise WikilmError("the vocabulary was not made from the parent model's; run `dvc repro` to make it")
    given = {name: weight.cpu() for name, weight in parent.network.state_dict().items()}
    if len(vocabulary) > old:
        given |= _with_new_words(given["embedding.weight"], given["bias"], vocabulary)
    if "pairs" in given:  # a pair's row is its hash modulo the size, so a larger table is this one repeated
        given["pairs"] = given["pairs"].repeat(network.config.pairs // len(given["pairs"]), 1)
    if network.topic and not parent.network.topic:
        network.topic.gain.zero_()  # new pairs start at zero too
    if network.cues and not parent.network.cues:
        network.cues.bias[KEY:] = torch.tensor(QUIET_SCALARS)

    weights = network.state_dict()
    for name, weight in given.items():
        if name not in weights or weights[name].shape != weight.shape:
            raise WikilmError(
                f"the parent model's weight {name} does not fit the network that the train params describe; "
                "`wikilm check` names the param"
            )
        weights[name].copy_(weight)


def _with_new_words(vectors: Tensor, biases: Tensor, vocabulary: Vocabulary) -> dict[str, Tensor]:
    """To the parent each new word was <unk>. So it takes that vector, and its share of that probability."""
    unknown, old = vocabulary.unknown_id, len(biases)
    if unknown is None:
        raise WikilmError("subwords cannot be added to the parent model's; run `dvc repro` to use its own")
    counts = torch.tensor(vocabulary.counts[[unknown, *range(old, len(vocabulary))]]) + 0.5
    split = biases[unknown] + (counts / counts.sum()).log()
    biases = torch.cat([biases, split[1:]])
    biases[unknown] = split[0]
    new_vectors = vectors[unknown].expand(len(vocabulary) - old, -1)
    return {"embedding.weight": torch.cat([vectors, new_vectors]), "bias": biases}

"""Small models for tests, and the slow, obvious way to score with one."""

import numpy as np
import torch

from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, UNKNOWN
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID, Vocabulary
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import NetworkConfig
from wikilm.model.mixture import Model
from wikilm.model.network import build_network
from wikilm.model.origin import Origin
from wikilm.model.scoring import Reader

WORDS = ["the", "river", "flows", "into", "sea", ".", ",", "The", "is", "long", "café", "north"]
ORIGIN = Origin("0123456789abcdef", "data", "code", {"hidden": 16})


# Each kind of network, bare and with everything switched on.
EVERYTHING = {"copy_window": 20, "pairs": 64, "topic": 10}
SHAPES = {
    "lstm": {},
    "copying lstm": EVERYTHING,
    "transformer": {"model": "transformer"},
    "copying transformer": {"model": "transformer", **EVERYTHING},
}


def toy_network(words, layers=1, **shape):
    """Random weights, large enough that the context matters."""
    torch.manual_seed(0)
    network = build_network(NetworkConfig(words, hidden=16, embedding=8, layers=layers, **shape))
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.7)
    return network.eval()


def toy_model(**shape):
    tokens = [UNKNOWN, END_PARAGRAPH, END_ARTICLE, *WORDS]
    counts = np.array([5, 10, 3, *range(40, 40 - len(WORDS), -1)])
    return LanguageModel(
        toy_network(len(tokens), **shape), Vocabulary(tokens, counts, Tokenizer("words", False, "en"))
    )


def parrot(**shape):
    """A model that all but always copies, and from the position where the same tokens came before."""
    model = toy_model(**{"copy_window": 50} | shape)
    model.network.cues.weight.data[-6:] = 0
    model.network.cues.bias.data[-6:] = torch.tensor([0, 20, 20, 20, 0, -10])
    return model


def alone(network):
    """Scoring ids needs no vocabulary."""
    return Model(network, None)


def predict(network, ids):
    """What may follow each token, read as training reads them: in one stream."""
    return Reader(alone(network)).read(torch.tensor(ids)[:, None]).predict(torch.arange(len(ids)))


@torch.no_grad()
def obvious_scores(network, ids):
    """Each token's loss and features, with one call of the network and one whole softmax a token."""
    state, read, outputs, losses = network.initial_state(1), [END_ARTICLE_ID], [], []
    for token in map(int, ids):
        output, state = network(torch.tensor([read[-1:]]), state)
        outputs.append(output[0, 0].double())
        losses.append(-obvious_distribution(network, outputs, read)[token].log().item())
        read.append(token)
    return np.array(losses), torch.stack(outputs)[:, : network.config.embedding].numpy()


def obvious_distribution(network, outputs, read, window=None):
    """The probability of each word after the tokens `read`, position by position."""
    width, now = network.config.embedding, len(read) - 1
    softmax = (outputs[now][:width] @ network.embedding.weight.double().T + network.bias).softmax(0)
    if not network.config.copy_window:
        return softmax
    *_, sharpness, one, two, three, slope, sentinel = outputs[now]
    start = max([0, *(position for position, token in enumerate(read) if token == END_ARTICLE_ID)])
    positions = range(max(start, now - (window or network.config.copy_window)), now)
    scores = []
    for position in positions:
        query, key = outputs[now][width:-6], outputs[position][width:-6].detach()
        score = sharpness * torch.cosine_similarity(query, key, dim=0) + slope * np.log(now - position)
        for back, bonus in enumerate([one, two, three]):
            if read[position - back] != read[now - back]:
                break
            score = score + bonus
        scores.append(score)
    *shares, asked = torch.stack([*scores, sentinel]).softmax(0)
    offered = torch.eye(len(softmax))[[read[position + 1] for position in positions]]
    return asked * softmax + sum(share * word for share, word in zip(shares, offered, strict=True))

"""Small models for tests, and the slow, obvious way to score with one."""

import numpy as np
import torch

from wikilm.corpus.dataset.vocabulary import END_ARTICLE_ID, Vocabulary
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, UNKNOWN
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.model.catalog import NetworkConfig
from wikilm.model.language_model import LanguageModel
from wikilm.model.lstm import LSTM
from wikilm.model.origin import Origin

WORDS = ["the", "river", "flows", "into", "sea", ".", ",", "The", "is", "long", "café", "north"]
ORIGIN = Origin("0123456789abcdef", "data", "code", {"hidden": 16})


def toy_network(words, layers=1):
    """Random weights, large enough that the context matters."""
    torch.manual_seed(0)
    network = LSTM(NetworkConfig(words, hidden=16, embedding=8, layers=layers))
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.7)
    return network.eval()


def toy_model():
    tokens = [UNKNOWN, END_PARAGRAPH, END_ARTICLE, *WORDS]
    counts = np.array([5, 10, 3, *range(40, 40 - len(WORDS), -1)])
    return LanguageModel(
        toy_network(len(tokens)), Vocabulary(tokens, counts, Tokenizer("words", False, "en"))
    )


@torch.no_grad()
def obvious_scores(network, ids):
    """Each token's loss and features, with one call of the network and one whole softmax a token."""
    state, last, losses, features = network.initial_state(1), END_ARTICLE_ID, [], []
    for token in map(int, ids):
        output, state = network(torch.tensor([[last]]), state)
        logits = output[0, 0].double() @ network.embedding.weight.double().T + network.bias
        losses.append(-logits.log_softmax(0)[token].item())
        features.append(output[0, 0].double().numpy())
        last = token
    return np.array(losses), np.array(features)

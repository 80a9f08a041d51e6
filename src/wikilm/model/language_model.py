"""A trained model as its users see it: text in, text or a perplexity out."""

import math
from dataclasses import dataclass

import numpy as np

from wikilm.corpus.dataset.vocabulary import END_ARTICLE_ID, UNKNOWN_ID, Vocabulary
from wikilm.errors import WikilmError
from wikilm.model.generation import Sampling, Writer
from wikilm.model.network import Network
from wikilm.model.scoring import total_loss


@dataclass(frozen=True)
class Score:
    perplexity: float
    tokens: int  # the end of each paragraph and of the text included
    oov_rate: float  # the share of tokens that the model does not know

    def __float__(self) -> float:
        return self.perplexity


@dataclass(frozen=True, eq=False)
class LanguageModel:
    network: Network
    vocabulary: Vocabulary

    def generate(
        self,
        prompt: str = "",
        words: int = 50,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int = 0,
        allow_unknown: bool = False,
    ) -> str:
        """The prompt, followed by `words` more tokens. An empty prompt starts an article."""
        writer = self.writer(Sampling(temperature, top_k, top_p, seed, allow_unknown))
        writer.read(prompt)
        return prompt.rstrip(" ") + "".join(writer.write(words))

    def writer(self, sampling: Sampling) -> Writer:
        """Start a text that is written in turns, word by word."""
        return Writer(self.network, self.vocabulary, sampling)

    def score(self, text: str) -> Score:
        """The exact perplexity of `text`, read as one article."""
        tokens = self.vocabulary.tokenizer.split(text.removesuffix("\n"))
        if not text.strip() or not tokens:
            raise WikilmError("the text to score is empty; give at least one word")
        ids = np.array([*self.vocabulary.encode(tokens), END_ARTICLE_ID])
        loss, count = total_loss(self.network, [ids])
        return Score(math.exp(loss / count), count, float(np.mean(ids == UNKNOWN_ID)))

    def unknown_words(self, text: str) -> list[str]:
        """The words of `text` that are not in the vocabulary, each once."""
        tokens = dict.fromkeys(self.vocabulary.tokenizer.split(text))
        return [token for token in tokens if token not in self.vocabulary]

    def __repr__(self) -> str:
        return f"LanguageModel({self.network.config})"

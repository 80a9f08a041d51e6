"""A trained model as its users see it: text in, text or a perplexity out."""

import math
from dataclasses import dataclass

import numpy as np
import torch

from wikilm.errors import WikilmError
from wikilm.inference.generation import Sampling, Writer
from wikilm.model.mixture import Model
from wikilm.model.scoring import Reader, total_loss

EXPLAINED_AT_ONCE = 64  # tokens, each with the whole vocabulary's probabilities


@dataclass(frozen=True)
class Score:
    perplexity: float
    tokens: int  # the end of each paragraph and of the text included
    oov_rate: float  # the share of tokens that the model does not know

    def __float__(self) -> float:
        return self.perplexity


@dataclass(frozen=True)
class Explained:
    """One token of a scored text."""

    text: str  # as it adds to the text, with any space before it
    loss: float  # in nats
    alternatives: list[tuple[str, float]]  # the likeliest tokens in its place, with their probabilities
    copied: float  # the share of its probability that came from copying
    source: int | None  # the number of the earlier token that most of that came from


@dataclass(frozen=True, eq=False)
class LanguageModel(Model):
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
        prompt = prompt.rstrip(" ")  # a subword brings its own space
        writer.read(prompt)
        return prompt + "".join(writer.write(words))

    def writer(self, sampling: Sampling) -> Writer:
        """Start a text that is written in turns, word by word."""
        return Writer(self, sampling)

    def score(self, text: str) -> Score:
        """The exact perplexity of `text`, read as one article."""
        ids = self._article(text)
        loss, count = total_loss(self, [ids])
        return Score(math.exp(loss / count), count, float(np.mean(ids == self.vocabulary.unknown_id)))

    def explain(self, text: str, alternatives: int = 5) -> list[Explained]:
        """What `score` sums up, token by token."""
        vocabulary = self.vocabulary
        ids = torch.tensor([vocabulary.end_id, *self._article(text)], device=self.network.device)
        reader, detokenizer = Reader(self), vocabulary.detokenizer()
        explained: list[Explained] = []
        for inputs, targets in zip(
            ids[:-1].split(EXPLAINED_AT_ONCE), ids[1:].split(EXPLAINED_AT_ONCE), strict=True
        ):
            reading, at = reader.read(inputs[:, None]), torch.arange(len(inputs))
            prediction = reading.predict(at)
            stop = len(explained) + len(inputs)
            first = stop - prediction.pointers.shape[1]  # in `ids`, of the earliest token on offer
            parts = (
                reading.log_probabilities(at, prediction),
                prediction.log_probabilities,
                prediction.pointers,
            )
            for target, logs, network_logs, places in zip(targets.tolist(), *parts, strict=True):
                copies = places * (ids[first:stop] == target)
                loss, copied = -logs[target].item(), copies.sum().item()
                best = logs.topk(min(alternatives, len(logs)))
                words = [vocabulary.text_of(n) for n in best.indices.tolist()]
                explained.append(
                    Explained(
                        text=detokenizer.add(target),
                        loss=loss,
                        alternatives=list(zip(words, best.values.exp().tolist(), strict=True)),
                        copied=min(copied * math.exp(-network_logs[target]), 1) if copied else 0,
                        source=first + int(copies.argmax()) - 1 if copied else None,
                    )
                )
        return explained

    def _article(self, text: str) -> np.ndarray:
        ids = self.vocabulary.ids_of(text.removesuffix("\n"))
        if not text.strip() or not ids:
            raise WikilmError("the text to score is empty; give at least one word")
        return np.array([*ids, self.vocabulary.end_id])

    def unknown_words(self, text: str) -> list[str]:
        """The words of `text` that are not in the vocabulary, each once."""
        return self.vocabulary.unknown_words(text)

    def __repr__(self) -> str:
        return f"LanguageModel({self.network.config})"

"""A trained model as its users see it: text in, and text or scores out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import overload

import pyarrow as pa

from wikilm.errors import WikilmError
from wikilm.inference.completion import next_words
from wikilm.inference.explaining import Explained, explain
from wikilm.inference.generation import Sampling, Writer
from wikilm.inference.items import (
    Item,
    encode_article,
    encode_item,
    normalize,
    require_count,
    require_text,
    require_texts,
)
from wikilm.inference.params import TEMPERATURE, TOP_P
from wikilm.inference.surprisal import BIT, WORD_COLUMNS, score_items, word_rows
from wikilm.model.mixture import Model

LARGEST_LOSS = 700  # nats a token; a float cannot hold the perplexity of more


@dataclass(frozen=True)
class Score:
    perplexity: float
    tokens: int
    oov_rate: float  # the share of tokens that the model does not know
    surprisal: float  # of the whole text, in bits, with the spelling of unknown words
    bits_per_byte: float

    def __float__(self) -> float:
        return self.perplexity


@dataclass(frozen=True, eq=False)
class LanguageModel(Model):
    def generate(
        self,
        prompt: str = "",
        words: int = 50,
        temperature: float = TEMPERATURE,
        top_k: int | None = None,
        top_p: float | None = TOP_P,
        seed: int = 0,
        allow_unknown: bool = False,
    ) -> str:
        """The prompt, followed by `words` more tokens. An empty prompt starts an article."""
        require_count(words, "words")
        writer = self.writer(Sampling(temperature, top_k, top_p, seed, allow_unknown))
        prompt = require_text(prompt, "the prompt").rstrip(" ")  # a subword brings its own space
        writer.read(prompt)
        return prompt + "".join(writer.write(words))

    def writer(self, sampling: Sampling) -> Writer:
        """Start a text that is written in turns, word by word."""
        return Writer(self, sampling)

    @overload
    def score(self, text: str, article: bool = False) -> Score: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, text: Iterable[str], article: bool = False) -> list[Score]: ...
    def score(self, text: str | Iterable[str], article: bool = False) -> Score | list[Score]:
        """Score a text, or each of several. Each line is read alone, and unknown words pay for spelling.

        With `article`, a text is read as `evaluate` reads an article, so its perplexity compares with that.
        """
        texts = [self._items(each, article) for each in require_texts(text)]
        results, scores = score_items(self, [item for items in texts for item in items]), []
        for items in texts:
            scored = [next(results) for _ in items]
            loss = math.fsum(each.losses.sum() for each in scored)
            spelling = math.fsum(each.spelling.sum() for each in scored)
            tokens, bits = sum(len(item.ids) for item in items), (loss + spelling) / BIT
            scores.append(
                Score(
                    perplexity=math.exp(min((loss if article else loss + spelling) / tokens, LARGEST_LOSS)),
                    tokens=tokens,
                    oov_rate=sum(len(item.unknown) for item in items) / tokens,
                    surprisal=bits,
                    bits_per_byte=bits / sum(item.bytes for item in items),
                )
            )
        return scores[0] if isinstance(text, str) else scores

    def explain(self, text: str, alternatives: int = 5, article: bool = False) -> list[Explained]:
        """What the perplexity of `score` sums up, token by token."""
        require_count(alternatives, "alternatives")
        return explain(self, text, self._items(require_text(text), article), alternatives, spelt=not article)

    def surprisal(self, texts: str | Iterable[str]) -> pa.Table:
        """A row for each word of each text, with its surprisal and entropy in bits. `item` is its text."""
        items = [encode_item(self.vocabulary, text) for text in require_texts(texts)]
        rows = [
            {"item": number} | row for number, words in enumerate(word_rows(self, items)) for row in words
        ]
        return pa.Table.from_pylist(rows, WORD_COLUMNS.insert(0, pa.field("item", pa.int64())))

    def next_words(self, text: str, top: int | None = 10, prefix: str = "") -> list[tuple[str, float]]:
        """The likeliest tokens after `text`, or words that start with `prefix`, with their probabilities."""
        require_count(0 if top is None else top, "top")
        return next_words(self, require_text(text), top, require_text(prefix, "the prefix").strip())

    def unknown_words(self, text: str) -> list[str]:
        """The words of `text` that are not in the vocabulary, each once."""
        text = normalize(self.vocabulary, require_text(text))
        return self.vocabulary.unknown_words(self.vocabulary.restyle(text))

    def _items(self, text: str, article: bool) -> list[Item]:
        parts, encode = ([text], encode_article) if article else (text.split("\n"), encode_item)
        if items := [item for part in parts if (item := encode(self.vocabulary, part)).ids]:
            return items
        raise WikilmError("the text to score is empty; give at least one word")

    def __repr__(self) -> str:
        return f"LanguageModel({self.network.config})"

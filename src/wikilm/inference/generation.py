"""Writing text one token at a time, with the model's state carried along."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
import regex
import torch

from wikilm.corpus.words.vocabulary import UNKNOWN_ID
from wikilm.errors import WikilmError
from wikilm.inference.items import normalize, require_count, require_text
from wikilm.inference.params import TEMPERATURE, TOP_P
from wikilm.model.mixture import Model
from wikilm.model.scoring import WINDOW, Reader

# Left alone, a small model drifts from its subject, takes up its own inventions and falls into loops. These
# steer it, in nats, and never touch a score. `benchmarks/samples.py` measures what they do.
TYPED_BONUS = 1.0  # for a rare token that a person gave, until the model has used it
REPEAT_COSTS = 1.5, 1.5, 1.0, 1.0  # each time that it has written a rare token, or a run of 2, 3 or 4
STUTTER_COST = 3.0  # for the same word twice in a row
COMMON, RARE = 1e-3, 2e-5  # shares of the training text, between which a token counts as partly rare
REMEMBERED = 200  # tokens
# A subword that joins its own copy without a space, in a script that has spaces.
REST_OF_A_WORD = regex.compile(r"(?V1)(##)?[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]*")


@dataclass(frozen=True)
class Sampling:
    """How the next word is drawn."""

    temperature: float = TEMPERATURE  # 0 always takes the likeliest word
    top_k: int | None = None  # draw among this many of the likeliest words
    top_p: float | None = TOP_P  # draw among the fewest words that hold this share of the probability
    seed: int = 0
    allow_unknown: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.temperature, Real) and 0 <= self.temperature < math.inf):
            raise WikilmError(f"temperature is {self.temperature!r}; give a finite number from 0 up")
        if self.top_k is not None and not (isinstance(self.top_k, Integral) and self.top_k >= 1):
            raise WikilmError(f"top_k is {self.top_k!r}; give a whole number from 1 up")
        if self.top_p is not None and not (isinstance(self.top_p, Real) and 0 < self.top_p <= 1):
            raise WikilmError(f"top_p is {self.top_p!r}; give a number above 0 and at most 1")
        require_count(self.seed, "seed")

    def probabilities(self, logits: np.ndarray, unknown: Sequence[int] = (UNKNOWN_ID,)) -> np.ndarray:
        logits = logits.astype(np.float64)
        if not self.allow_unknown:
            logits[list(unknown)] = -np.inf
        if self.temperature == 0:
            return (np.arange(len(logits)) == logits.argmax()).astype(np.float64)
        weights = np.exp((logits - logits.max()) / self.temperature)
        if self.top_k or self.top_p:
            ranked = np.sort(weights)[::-1][: self.top_k]  # many times faster than sorting their indices
            mass = ranked.cumsum()
            kept = np.searchsorted(mass, (self.top_p or 1) * mass[-1]) + 1
            ties = np.flatnonzero(weights == ranked[kept - 1])
            weights[weights < ranked[kept - 1]] = 0
            weights[ties[np.count_nonzero(ranked[:kept] == ranked[kept - 1]) :]] = 0
        return weights / weights.sum()


class Token(NamedTuple):
    id: int
    typed: bool
    rarity: float  # from 0 to 1
    starts_word: bool


class Writer:
    """One growing text, which a person and the model may add to in turn."""

    def __init__(self, model: Model, sampling: Sampling) -> None:
        self._model, self._vocabulary, self._sampling = model, model.vocabulary, sampling
        self._random = np.random.default_rng(sampling.seed)
        self._total_count = max(int(model.vocabulary.counts.sum()), 1)
        self.start_article()

    def start_article(self) -> None:
        """Forget the text so far."""
        self._reader, self._detokenizer = Reader(self._model), self._vocabulary.detokenizer()
        self._unread = [self._vocabulary.end_id]
        self._recent: deque[Token] = deque(maxlen=REMEMBERED)  # of this article

    def read(self, text: str) -> None:
        text = self._vocabulary.restyle(normalize(self._vocabulary, require_text(text)))
        ids = self._vocabulary.ids_of(text, continued=bool(self._recent))
        self._unread += ids
        self._recent.extend(self._token(token, typed=True) for token in ids[-REMEMBERED:])
        self._detokenizer.typed(text)

    def write(self, words: int) -> Iterator[str]:
        """Yield the text that each of the next `words` tokens adds, spaces included."""
        require_count(words, "words")
        for _ in range(words):
            probabilities = self._sampling.probabilities(self._next_logits(), self._vocabulary.unwritable_ids)
            token = int(self._random.choice(len(probabilities), p=probabilities))
            self._unread = [token]
            self._recent.append(self._token(token, typed=False))
            if token == self._vocabulary.end_id:
                self._recent.clear()
            yield self._detokenizer.add(token)

    def _token(self, token: int, typed: bool) -> Token:
        vocabulary = self._vocabulary
        share = max(vocabulary.counts[token] / self._total_count, RARE)
        rarity = 0 if token in vocabulary.special_ids else max(math.log(share / COMMON, RARE / COMMON), 0)
        inside = not vocabulary.has_words and REST_OF_A_WORD.fullmatch(vocabulary.detokenize([token, token]))
        return Token(token, typed, rarity, starts_word=not inside)

    def _next_logits(self) -> np.ndarray:
        for tokens in torch.tensor(self._unread).split(WINDOW):
            reading = self._reader.read(tokens[:, None])
        logits = reading.log_probabilities(torch.tensor([len(tokens) - 1]))[0].numpy()
        for token, nats in steering(list(self._recent)).items():
            logits[token] += nats
        return logits


def steering(text: Sequence[Token]) -> dict[int, float]:
    """What to add to the log probabilities of the next token. The rest of a word is left to the model."""
    nats: dict[int, float] = defaultdict(float)
    unused = {token.id: token for token in text if token.typed and token.starts_word}
    for position, token in enumerate(text):
        if not token.starts_word:
            continue
        if not token.typed:
            unused.pop(token.id, None)
            nats[token.id] -= REPEAT_COSTS[0] * token.rarity
        for back, cost in enumerate(REPEAT_COSTS[1 : position + 1], 1):
            if text[position - back].id != text[-back].id:
                break
            if back > 1 or not token.typed:  # a name of two words is there to be taken up
                nats[token.id] -= cost
    for token in unused.values():
        nats[token.id] += TYPED_BONUS * token.rarity
    if text and text[-1].starts_word:
        nats[text[-1].id] -= STUTTER_COST
    return nats

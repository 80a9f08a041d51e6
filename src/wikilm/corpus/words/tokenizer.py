"""Text to tokens and back. This is the definition; `scan` is its fast twin for whole shards."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import regex

from wikilm.corpus.words.characters import APOSTROPHE, LAYOUT_CHARACTERS, QUOTE, SYMBOL, kinds
from wikilm.corpus.words.joining import Joiner
from wikilm.corpus.words.specials import END_PARAGRAPH

# Matches the kinds of a line's characters, by the signs that `characters` gives them.
_TOKEN = regex.compile(
    r"""
      (?P<word>                                         # a word or a number
        (?: (?<![^ _($]) [.=] (?=[ah0]) )?              #   .312 and -ish
        [ah0m]
        (?: [ah0mij]
          | [-.='] (?=[ah0])                            #   don't, well-known and FN:s
          | (?<=0) , (?=0)                              #   1,000
          | (?<=[hm]) " (?=h)                           #   a Hebrew abbreviation
        )*
        (?: = (?![=c]) | (?<=a) \$ )?                   #   Kunst- and US$
      )
    | c [mij]*                                          # one character of Chinese, Thai and the like
    | [ ] (?<=c[mij]*[ ]) (?=c)                         # between two of those, a space is punctuation
    | (?: ff | [-.=',"$(fs] ) (?: js | [mij] )*         # punctuation, a symbol or an emoji
    """,
    regex.VERBOSE,
)
_BEGINS_A_WORD = regex.compile("[ah0c]")
_BETWEEN_SYMBOLS = regex.compile(f"[^{SYMBOL}]+")
_LAYOUT = regex.compile(f"[{LAYOUT_CHARACTERS}]")
_DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag"}


@dataclass(frozen=True)
class Tokenizer:
    mode: Literal["words", "whitespace"] = "words"
    lowercase: bool = False
    language: str | None = None
    # Of the rules. A stored vocabulary keeps the one that made it. `==` compares the params alone.
    version: int = field(default=2, compare=False)

    def split(self, text: str) -> list[str]:
        """The tokens of a text, with END_PARAGRAPH between its lines and no end token after the last."""
        cut = (text[start:stop] for start, stop in self.locate(text))
        return self.fold([END_PARAGRAPH if token == "\n" else token for token in cut])

    def locate(self, text: str) -> list[tuple[int, int]]:
        """Where each token starts and stops in the text. That of a paragraph's end is its line break."""
        spans, first = [], 0
        for line in text.split("\n"):
            if (own := _spans(line.translate(self.kinds))) or self.mode == "whitespace":
                spans += [(first + start, first + stop) for start, stop in [*own, (len(line), len(line) + 1)]]
            first += len(line) + 1
        return spans[:-1]

    def fold(self, words: list[str]) -> list[str]:
        """Spell words as the vocabulary does: composed (NFC), without layout hints, perhaps in lower case."""
        if not words or (self.mode == "whitespace" and not self.lowercase):
            return words
        text = "\n".join(words)
        if self.mode == "words":
            text = _LAYOUT.sub("", text)
        # Letters newer than our tables count as symbols. They stay as they are, whatever this Python knows.
        parts, done = [], 0
        for match in _BETWEEN_SYMBOLS.finditer(text.translate(kinds("words"))):
            parts += [text[done : match.start()], self._respell(text[match.start() : match.end()])]
            done = match.end()
        return "".join([*parts, text[done:]]).split("\n")

    def join(self, tokens: Iterable[str]) -> str:
        """Normal text from tokens."""
        return "".join(map(self.joiner().add, tokens))

    def joiner(self) -> Joiner:
        """Join tokens one at a time, as they are generated."""
        return Joiner(self._base_language, loose_apostrophes=self.mode != "words" or self.version < 2)

    @property
    def kinds(self) -> str:
        """The kind of every code point, under these rules."""
        return kinds(self.mode, self.version, self._base_language)

    @property
    def _base_language(self) -> str | None:
        if not self.language:
            return None
        base = self.language.lower().replace("_", "-").partition("-")[0]
        return "en" if base == "simple" else base

    def _respell(self, text: str) -> str:
        if self.lowercase:
            text = text.replace("İ", "i").replace("I\N{COMBINING DOT ABOVE}", "i")
            if self._base_language in _DOTLESS_I_LANGUAGES:
                text = unicodedata.normalize("NFC", text).replace("I", "ı")  # composed, Î is not an I
            text = text.lower()
        return unicodedata.normalize("NFC", text) if self.mode == "words" else text


def _spans(signs: str) -> list[tuple[int, int]]:
    """Where a line's tokens start and stop. A quotation mark that closes nothing ends its word: 7", po'."""
    spans: list[tuple[int, int]] = []
    open_quotes: set[str] = set()
    after_word = -1
    for match in _TOKEN.finditer(signs):
        start, stop = match.span()
        if match.lastgroup == "word":
            after_word = stop
        elif (sign := match[0]) in (APOSTROPHE, QUOTE):
            if start == after_word and sign not in open_quotes and not _BEGINS_A_WORD.match(signs, stop):
                start, _ = spans.pop()
            else:
                open_quotes ^= {sign}
        spans.append((start, stop))
    return spans

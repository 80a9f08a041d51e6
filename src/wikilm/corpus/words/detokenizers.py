"""Ids to text, one at a time, as a model writes them."""

import codecs
from typing import Protocol

from wikilm.corpus.words.subwords import Subwords
from wikilm.corpus.words.tokenizer import Tokenizer

BETWEEN_ARTICLES = "\n\n"
# A byte-level token spells a visible byte as that character of Latin-1, and the others from U+0100 on.
_VISIBLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_HIDDEN = [byte for byte in range(0x100) if byte not in _VISIBLE]
_BYTES = {chr(byte): byte for byte in _VISIBLE} | {chr(0x100 + n): byte for n, byte in enumerate(_HIDDEN)}
_BROKEN = "\N{REPLACEMENT CHARACTER}"
_LONGEST_CHARACTER = 4  # in bytes, and so in tokens


def bytes_of(tokens: list[str], added_ids: set[int]) -> list[bytes]:
    """What each token of a byte-level tokenizer stands for."""
    return [
        token.encode()
        if number in added_ids or not _BYTES.keys() >= set(token)
        else bytes(map(_BYTES.__getitem__, token))
        for number, token in enumerate(tokens)
    ]


class Detokenizer(Protocol):
    def add(self, token: int) -> str:
        """The text that one more token adds, in whole characters."""

    def typed(self, text: str) -> None:
        """Take note of text that a person added."""


class WordDetokenizer:
    def __init__(self, tokens: list[str], tokenizer: Tokenizer) -> None:
        self._tokens, self._tokenizer, self._joiner = tokens, tokenizer, tokenizer.joiner()

    def add(self, token: int) -> str:
        return self._joiner.add(self._tokens[token])

    def typed(self, text: str) -> None:
        for token in self._tokenizer.split(text):
            self._joiner.add(token)


class ByteDetokenizer:
    """Holds the bytes of a character until it is whole, and drops those that can never make one."""

    def __init__(self, spellings: list[bytes], end_id: int) -> None:
        self._spellings, self._end_id = spellings, end_id
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")

    def add(self, token: int) -> str:
        return self._decoder.decode(
            BETWEEN_ARTICLES.encode() if token == self._end_id else self._spellings[token]
        )

    def typed(self, text: str) -> None:
        if text:
            self._decoder.reset()


class LibraryDetokenizer:
    """For any tokenizer: decodes a token behind those before it, since its spaces may depend on them."""

    def __init__(self, subwords: Subwords) -> None:
        self._subwords = subwords
        self._shown: list[int] = []
        self._held: list[int] = []

    def add(self, token: int) -> str:
        if token == self._subwords.end_id:
            self._shown, self._held = [], []
            return BETWEEN_ARTICLES
        decode = self._subwords.decode
        self._held.append(token)
        before, after = decode(self._shown), decode(self._shown + self._held)
        if after.endswith(_BROKEN) and len(self._held) < _LONGEST_CHARACTER:
            return ""
        added = after[len(before) :] if after.startswith(before) else decode(self._held)
        self._shown, self._held = self._held, []
        return added.replace(_BROKEN, "")

    def typed(self, text: str) -> None:
        if text:
            self._shown, self._held = self._subwords.encode([text])[0], []

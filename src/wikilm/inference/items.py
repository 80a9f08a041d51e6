"""A user's text as tokens, each tied to the characters and the word that it came from."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from numbers import Integral
from typing import Literal, NamedTuple

import regex

from wikilm.corpus.words.characters import LAYOUT_CHARACTERS
from wikilm.corpus.words.specials import END_PARAGRAPH
from wikilm.corpus.words.vocabulary import DOMINANT, Vocabulary
from wikilm.errors import WikilmError
from wikilm.model.spelling import Spelling

Span = tuple[int, int]

_WITHOUT_LAYOUT = str.maketrans("", "", LAYOUT_CHARACTERS)
_ASCII_OR_GRAPHEME = regex.compile(r"\p{ASCII}+(?!\p{M})|\X")
_LOOSE_MARK = re.compile("[\u0300-\u036f\u1160-\u11ff\u3099\u309a]")  # an accent, jamo or voicing mark


@dataclass(frozen=True)
class Item:
    """A text that is scored from a fresh state. All spans are in the characters of `text`."""

    text: str
    words: list[Span]  # what stands between spaces
    context: list[int]  # the tokens that the model reads first
    ids: list[int]
    spans: list[Span]  # of each token
    word_numbers: list[int]  # of each token
    unknown: dict[int, str]  # the spelling of each unknown token, by its index
    bytes: int  # in UTF-8, without the spaces that the model does not read


def encode_item(vocabulary: Vocabulary, text: str) -> Item:
    """Read a text as the start of a paragraph. How many spaces stand between its words does not matter."""
    words = [match.span() for match in re.finditer(r"\S+", text)]
    return _encode(vocabulary, text, words, paragraph_start(vocabulary))


def encode_article(vocabulary: Vocabulary, text: str) -> Item:
    """Read a text as the corpus has an article: as it stands but for blank lines around it, with its end."""
    start, end = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1, len(text.rstrip())
    item = _encode(vocabulary, text, [(start, end)] if end else [], [vocabulary.end_id])
    if item.ids:
        item.ids.append(vocabulary.end_id)
        item.spans.append((end, end))
        item.word_numbers.append(0)
    return item


def normalize(vocabulary: Vocabulary, text: str) -> str:
    """Remove differences that nobody sees: soft hyphens, direction marks, and how accents are encoded."""
    if text.isascii():
        return text
    return unicodedata.normalize(_normal_form(vocabulary), text.translate(_WITHOUT_LAYOUT))


@lru_cache(maxsize=16)
def _normal_form(vocabulary: Vocabulary) -> Literal["NFC", "NFD"]:
    """That of the training text. Nearly all text is composed."""
    texts = list(map(vocabulary.text_of, range(len(vocabulary))))
    composed = vocabulary.counts[[not unicodedata.is_normalized("NFD", text) for text in texts]].sum()
    decomposed = vocabulary.counts[[bool(_LOOSE_MARK.search(text)) for text in texts]].sum()
    return "NFD" if decomposed > DOMINANT * composed else "NFC"


@lru_cache(maxsize=16)
def paragraph_start(vocabulary: Vocabulary) -> list[int]:
    """An article opens with its subject's name, so a sentence comes after a paragraph's end instead.

    That needs a corpus whose articles have several paragraphs.
    """
    end = vocabulary.end_id
    line_end = vocabulary.encode([END_PARAGRAPH]) if vocabulary.has_words else vocabulary.ids_of("\n")[-1:]
    usual = [
        n for n in line_end if n != vocabulary.unknown_id and vocabulary.counts[n] >= vocabulary.counts[end]
    ]
    return [end, *usual]


@lru_cache(maxsize=4)
def spelling_model(vocabulary: Vocabulary) -> Spelling:
    """It is learnt from the vocabulary's own tokens, which every stored model has."""
    ordinary = set(range(len(vocabulary))) - set(vocabulary.special_ids)
    return Spelling([[vocabulary.text_of(token).strip() for token in ordinary]])


@lru_cache(maxsize=4)
def added_texts(vocabulary: Vocabulary) -> list[str]:
    """The text that each token adds after a word, with its space if it brings one."""
    word = vocabulary.ids_of("a")
    length = len(vocabulary.detokenize(word))
    return [vocabulary.detokenize([*word, token])[length:] for token in range(len(vocabulary))]


def require_text(text: object, name: str = "the text") -> str:
    if not isinstance(text, str):
        raise WikilmError(f"{name} is of type {type(text).__name__}; give a string")
    if match := re.search("[\ud800-\udfff]", text):
        raise WikilmError(f"{name} holds {match[0]!a}, which is not a character; give valid Unicode")
    return text


def require_count(count: object, name: str) -> None:
    if not isinstance(count, Integral) or int(count) < 0:
        raise WikilmError(f"{name} is {count!r}; give a whole number from 0 up")


def require_texts(texts: object) -> list[str]:
    """Any collection of texts as a list. One text stands for a list of one."""
    if isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable):
        return [require_text(texts)]
    if len(getattr(texts, "shape", ())) > 1:
        raise WikilmError("the texts are a whole table; give one of its columns")
    return [require_text(text) for text in (texts.to_pylist() if hasattr(texts, "to_pylist") else texts)]


class _Piece(NamedTuple):
    read: str  # what the model gets for text[start:end]
    word_number: int
    start: int
    end: int


def _pieces(vocabulary: Vocabulary, text: str, words: list[Span]) -> list[_Piece]:
    """Each word after one space or line end. One that `normalize` changes comes in parts, to keep offsets."""
    pieces: list[_Piece] = []
    for number, (start, end) in enumerate(words):
        if not (word := normalize(vocabulary, text[start:end])):
            continue
        if pieces:
            pieces.append(_Piece("\n" if "\n" in text[pieces[-1].end : start] else " ", number, start, start))
        if word == text[start:end]:
            pieces.append(_Piece(word, number, start, end))
        else:
            parts = _ASCII_OR_GRAPHEME.finditer(text, start, end)
            pieces += (_Piece(normalize(vocabulary, part[0]), number, *part.span()) for part in parts)
    return pieces


def _encode(vocabulary: Vocabulary, text: str, words: list[Span], context: list[int]) -> Item:
    pieces = _pieces(vocabulary, text, words)
    joined, ends = "".join(each.read for each in pieces), list(accumulate(len(each.read) for each in pieces))
    styled = vocabulary.restyle(joined)
    ids, located = vocabulary.locate(styled) if pieces else ([], [])

    item = Item(text, words, context, ids, [], [], {}, len(joined.encode()))
    for index, (token, (start, end)) in enumerate(zip(ids, located, strict=True)):
        first, last = min(bisect_right(ends, start), len(pieces) - 1), bisect_left(ends, end)
        piece = pieces[first]
        begin = min(piece.start + start - (ends[first] - len(piece.read)), piece.end)
        item.spans.append((begin, max(pieces[last].end - (ends[last] - end), begin)))
        item.word_numbers.append(piece.word_number)
        if token == vocabulary.unknown_id:
            word = styled[start:end].strip()
            item.unknown[index] = vocabulary.tokenizer.fold([word])[0] if vocabulary.has_words else word
    return item

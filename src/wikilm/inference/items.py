"""A user's text as tokens, each tied to the characters and the word that it came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from numbers import Integral

from wikilm.corpus.words.specials import END_PARAGRAPH
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.model.spelling import Spelling

Span = tuple[int, int]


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


def _encode(vocabulary: Vocabulary, text: str, words: list[Span], context: list[int]) -> Item:
    pieces = [text[start:end] for start, end in words]
    for number in range(1, len(words)):
        gap = text[words[number - 1][1] : words[number][0]]
        pieces[number] = ("\n" if "\n" in gap else " ") + pieces[number]
    joined, ends = "".join(pieces), list(accumulate(map(len, pieces)))
    styled = vocabulary.restyle(joined)
    ids, located = vocabulary.locate(styled) if words else ([], [])

    item = Item(text, words, context, ids, [], [], {}, len(joined.encode()))
    for index, (token, (start, end)) in enumerate(zip(ids, located, strict=True)):
        # A space belongs to the word after it.
        first, last = min(bisect_right(ends, start), len(words) - 1), bisect_left(ends, end)
        begin = max(start + words[first][1] - ends[first], words[first][0])
        item.spans.append((begin, max(end + words[last][1] - ends[last], begin)))
        item.word_numbers.append(first)
        if token == vocabulary.unknown_id:
            word = styled[start:end].strip()
            item.unknown[index] = vocabulary.tokenizer.fold([word])[0] if vocabulary.has_words else word
    return item

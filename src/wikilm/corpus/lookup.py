"""Finding the article that a line of text names."""

import hashlib
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import regex

from wikilm.formats.articles import read_shard, shard_paths
from wikilm.formats.files import MANIFEST, atomic, damaged, digest_file, remove
from wikilm.progress import progress

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
WORD = regex.compile(rf"(?V1){UNSPACED}|[\w--_--{UNSPACED}]+[+#]*")
QUESTION = regex.compile(r"(?i)[?？؟]\W*$|^\W*(what|who|where|tell me about)\b")
QUALIFIER = regex.compile(r" \(|, ")  # as in "Mercury (planet)" and "Albuquerque, New Mexico"
# Up to the last end of a sentence, which the point after an initial is not.
SENTENCES = regex.compile(r".*(\p{Ll}\p{Ll}|\P{Cased})\p{Sentence_Terminal}(?=\s|\p{Lo})")
LONGEST_LINE, LONGEST_OPENING = 200, 400  # characters


class Quotation(NamedTuple):
    title: str
    opening: str


class Titles:
    """A folder of articles, with a sorted index of their titles' hashes that is kept in `cache`."""

    def __init__(self, articles: Path, cache: Path) -> None:
        self._shards = shard_paths(articles)
        path = cache / f"{digest_file(articles / MANIFEST)[:16]}.npy"
        try:
            self._hashes, self._positions = np.load(path, mmap_mode="r")
        except (OSError, ValueError, EOFError):
            self._hashes, self._positions = index = self._index()
            with suppress(OSError):  # the project may be read-only
                remove(cache)
                with atomic(path) as temporary, temporary.open("wb") as file:
                    np.save(file, index)

    def named_in(self, line: str) -> Quotation | None:
        """The article with the longest of the line's names, where a title is better than a part of one."""
        for name in sorted(_names_in(line), key=len, reverse=True) if len(line) <= LONGEST_LINE else ():
            for key in (name, f"{name} (...)"):
                at = self._hashes.searchsorted(_hash(key))  # of namesakes, the corpus's first
                if at < len(self._hashes) and self._hashes[at] == _hash(key):
                    return self._quotation(int(self._positions[at]))
        return None

    def _quotation(self, position: int) -> Quotation:
        (article,) = read_shard(self._shards[position >> 32]).slice(position & 0xFFFFFFFF, 1).to_pylist()
        text = article["text"].removeprefix(f"{article['title']}\n").strip().partition("\n")[0]
        if len(text) > LONGEST_OPENING:
            sentences = SENTENCES.match(text[:LONGEST_OPENING])
            text = sentences[0] if sentences else text[:LONGEST_OPENING].rsplit(" ", 1)[0]
        return Quotation(article["title"], text)

    def _index(self) -> np.ndarray:
        """[2, keys]: the hashes, and where each one's article is."""
        parts = [np.empty((0, 2), np.int64)]
        with progress("indexing titles", len(self._shards), "shards") as advance:
            for shard, path in enumerate(self._shards):
                try:
                    titles = pq.ParquetFile(path).read(["title"])["title"].to_pylist()
                except pa.ArrowException as error:
                    raise damaged(path, error) from error
                pairs = [
                    (_hash(key), shard << 32 | row)
                    for row, title in enumerate(titles)
                    for key in _keys(title)
                ]
                parts.append(np.array(pairs, np.int64).reshape(-1, 2))
                advance(1)
        index = np.concatenate(parts)
        return index[index[:, 0].argsort(kind="stable")].T.copy()


def _names_in(line: str) -> Iterator[str]:
    """The runs of words that may name an article.

    A large wiki has an article for nearly any word, and most lines are only the start of a sentence. So a
    name is the whole line, or capitalised at its end, or in a question either capitalised or at its end.
    """
    words, is_question = _words(line), QUESTION.search(line)
    for start in range(len(words)):
        for stop in range(start + 1, len(words) + 1):
            at_end, first, last = stop == len(words), words[start][0], words[stop - 1][0]
            if is_question:
                is_question_word = stop == 1 and len(words) > 2
                is_name = at_end or not (first.islower() or last.islower() or is_question_word)
            else:
                is_name = at_end and (start == 0 or first.isupper())
            if is_name:
                yield " ".join(words[start:stop]).casefold()


def _keys(title: str) -> list[str]:
    name, *qualifier = QUALIFIER.split(title, 1)
    whole = " ".join(_words(title)).casefold()
    return [whole, f"{' '.join(_words(name)).casefold()} (...)"] if qualifier else [whole]


def _words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text))


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), "little", signed=True)

"""The tokens that a model knows, and their ids: all that the model's side knows of tokens."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import regex

from wikilm.corpus.words.detokenizers import (
    ByteDetokenizer,
    Detokenizer,
    LibraryDetokenizer,
    WordDetokenizer,
    bytes_of,
)
from wikilm.corpus.words.rules import Rules, describe, read_rules, write_rules
from wikilm.corpus.words.subwords import Subwords
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.errors import WikilmError
from wikilm.formats.checksums import check, manifest_fields, read_table, write_table
from wikilm.formats.files import MANIFEST, damaged, read_manifest, write_manifest
from wikilm.formats.fingerprints import TrainedOn
from wikilm.formats.id_shards import Split, vocabulary_key

FORMAT, VERSION = "vocab", 2
VOCAB_FILE, COUNTS_FILE = "vocab.parquet", "counts.parquet"
TRAINED_ON, PARENT_TRAINED_ON = "trained_on", "parent_trained_on"  # folders; a model keeps the first
SCHEMA = pa.schema({"token": pa.string(), "count": pa.int64()})
UNKNOWN_ID, END_PARAGRAPH_ID, END_ARTICLE_ID = range(3)

STRAIGHT = {"‘": "'", "’": "'", "“": '"', "”": '"'}
DOMINANT = 10  # a style of quotation mark replaces another that is this many times rarer
_WITH_APOSTROPHE = regex.compile(r"\w+(?:['’]\w+)+")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The special tokens, then the words by falling count."""

    tokens: list[str] = field(repr=False)
    counts: np.ndarray  # in the training split; that of <unk> takes in every word that was cut off
    tokenizer: Tokenizer
    trained_on: TrainedOn = field(default_factory=TrainedOn)  # the training split, and those of ancestors

    has_words: ClassVar[bool] = True  # and not subwords

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: str) -> bool:
        return token in self._ids

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN_ID) for token in tokens]

    @property
    def end_id(self) -> int:
        """The token that ends an article and primes the next."""
        return END_ARTICLE_ID

    @property
    def unknown_id(self) -> int | None:
        return UNKNOWN_ID

    @property
    def special_ids(self) -> list[int]:
        """The tokens that are no word and no part of one."""
        return [UNKNOWN_ID, END_PARAGRAPH_ID, END_ARTICLE_ID]

    @property
    def unwritable_ids(self) -> list[int]:
        """The tokens that stand for no text, so that a model should not write them."""
        return [UNKNOWN_ID]

    def text_of(self, token: int) -> str:
        """One token by itself, for people to read."""
        return self.tokens[token]

    def ids_of(self, text: str, continued: bool = False) -> list[int]:
        """The ids of a text, with no end token after it. A `continued` text follows an earlier one."""
        return self.encode(self.tokenizer.split(text))

    def locate(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids of a text, and where each starts and stops in it."""
        return self.ids_of(text), self.tokenizer.locate(text)

    def restyle(self, text: str) -> str:
        """Give typed text the apostrophes and quotation marks of the training text. Its length stays."""

        def best_known(word: regex.Match[str]) -> str:
            straight, curly = word[0].replace("’", "'"), word[0].replace("'", "’")
            return min(word[0], straight, curly, key=lambda style: len(self.unknown_words(style)))

        if not any(mark in text for mark in "'‘’“”"):
            return text
        return _WITH_APOSTROPHE.sub(best_known, text.translate(self._usual_marks))

    @cached_property
    def _usual_marks(self) -> dict[int, str]:
        texts = self._texts()
        seen = {mark: self.counts[[mark in text for text in texts]].sum() for mark in "'\"‘’“”"}
        pairs = [*STRAIGHT.items(), ("'", "’")]
        return {ord(rare): usual for rare, usual in pairs if seen[usual] > DOMINANT * seen[rare]}

    def _texts(self) -> list[str]:
        return self.tokens

    def unknown_words(self, text: str) -> list[str]:
        """The words of a text that have no id of their own, each once."""
        return [token for token in dict.fromkeys(self.tokenizer.split(text)) if token not in self]

    def detokenizer(self) -> Detokenizer:
        """Turn ids into text one at a time, as a model writes them."""
        return WordDetokenizer(self.tokens, self.tokenizer)

    def detokenize(self, ids: Iterable[int]) -> str:
        return "".join(map(self.detokenizer().add, ids))

    @cached_property
    def key(self) -> str:
        """Equal for two vocabularies that give every text the same ids."""
        return key_of(pa.chunked_array([self.tokens], pa.string()), self.tokenizer)

    def require_match(self, encoded: Path, whose: str) -> None:
        """Refuse shards of another vocabulary's ids. `whose` is where this one is from, such as "model/"."""
        key = vocabulary_key(encoded)
        if not (key == self.key if key else self._counted(Split.open(encoded, "train"))):
            raise WikilmError(
                f"{encoded} was encoded with another vocabulary than that of {whose}; "
                "run `dvc repro` to update both"
            )

    def _counted(self, train: Split) -> bool:
        """Whether these are the ids that were counted, which tells for shards that name no vocabulary."""
        left = self.counts.copy()
        for shard in train.shards:
            counts = np.bincount(shard.load(), minlength=len(self))
            if len(counts) > len(self):
                return False
            left -= counts
        return not left.any()

    def save(self, folder: Path) -> None:
        self.trained_on.save(folder / TRAINED_ON)
        write_vocabulary(folder, pa.table([self.tokens, self.counts], schema=SCHEMA), self.tokenizer)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        table, tokenizer = read_vocabulary(folder)
        kind = SubwordVocabulary if isinstance(tokenizer, Subwords) else Vocabulary
        tokens, counts = table["token"].to_pylist(), table["count"].to_numpy().copy()
        return kind(tokens, counts, tokenizer, TrainedOn.load(folder / TRAINED_ON))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class SubwordVocabulary(Vocabulary):
    """The tokens of a `tokenizer.json`, with its own ids."""

    tokenizer: Subwords  # type: ignore[assignment]

    has_words: ClassVar[bool] = False

    @property
    def end_id(self) -> int:
        return self.tokenizer.end_id

    @cached_property
    def unknown_id(self) -> int | None:
        unknown = self.tokenizer.unknown_id
        return None if unknown == self.end_id else unknown

    @cached_property
    def special_ids(self) -> list[int]:
        return self.tokenizer.textless_ids()

    @cached_property
    def unwritable_ids(self) -> list[int]:
        return [token for token in self.special_ids if token != self.end_id]

    def text_of(self, token: int) -> str:
        if self.tokenizer.is_byte_level:
            return self._bytes[token].decode(errors="replace")
        return self.tokenizer.decode([token])

    def ids_of(self, text: str, continued: bool = False) -> list[int]:
        return self.tokenizer.encode_continuation(text) if continued else self.tokenizer.encode([text])[0]

    def locate(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        return self.tokenizer.locate(text)

    def unknown_words(self, text: str) -> list[str]:
        words = list(dict.fromkeys(text.split()))
        encoded = zip(words, self.tokenizer.encode(words), strict=True)
        return [word for word, ids in encoded if self.unknown_id in ids]

    def detokenizer(self) -> Detokenizer:
        if self.tokenizer.is_byte_level:
            return ByteDetokenizer(self._bytes, self.end_id)
        return LibraryDetokenizer(self.tokenizer)

    @cached_property
    def _bytes(self) -> list[bytes]:
        return bytes_of(self.tokens, self.tokenizer.added_ids)

    def _texts(self) -> list[str]:
        return (
            [each.decode(errors="ignore") for each in self._bytes]
            if self.tokenizer.is_byte_level
            else self.tokens
        )


def key_of(tokens: pa.ChunkedArray, tokenizer: Rules) -> str:
    digest = hashlib.sha256(json.dumps(describe(tokenizer)).encode())
    digest.update(pc.binary_length(tokens).to_numpy().astype("<i4").data)
    for start in range(0, len(tokens), 1 << 16):
        digest.update("".join(tokens.slice(start, 1 << 16).to_pylist()).encode())
    return digest.hexdigest()[:16]


def write_vocabulary(folder: Path, table: pa.Table, tokenizer: Rules, counts: int | None = None) -> None:
    """Write the table and the manifest; `counts` is the checksum of a counts file beside them."""
    checksums = {VOCAB_FILE: write_table(folder / VOCAB_FILE, table)}
    if counts is not None:
        checksums[COUNTS_FILE] = counts
    rules = write_rules(folder, tokenizer)
    write_manifest(folder, FORMAT, VERSION, tokenizer=rules, checksums=checksums)


def read_vocabulary(folder: Path) -> tuple[pa.Table, Tokenizer | Subwords]:
    manifest = read_manifest(folder, FORMAT, VERSION)
    if not isinstance(tokenizer := read_rules(folder, manifest), Tokenizer | Subwords):
        raise damaged(folder / MANIFEST, "it names no tokenizer")
    with manifest_fields(folder):
        checksum = manifest["checksums"][VOCAB_FILE]
    return read_table(folder / VOCAB_FILE, checksum), tokenizer


def word_counts(folder: Path) -> Iterator[pa.RecordBatch]:
    """Stream `token` and `count` of every distinct training token, whatever the cutoffs, unsorted."""
    manifest = read_manifest(folder, FORMAT, VERSION)
    with manifest_fields(folder):
        checksum = manifest["checksums"][COUNTS_FILE]
    check(folder / COUNTS_FILE, checksum)
    yield from read_counts(folder / COUNTS_FILE)


def read_counts(path: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield from file.read_row_group(group, use_threads=False).to_batches(1 << 16)

"""The tokenized corpus on disk. Each shard has ids of its own, into its own list of words.

So the text is read once: a vocabulary is a merge of the lists' counts, and encoding is a look-up. For
subwords that are yet to be learnt the list holds pieces of text, and for a ready tokenizer its tokens by id.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wikilm.formats import files
from wikilm.formats.checksums import (
    manifest_fields,
    narrowest,
    read_array,
    read_table,
    write_array,
    write_table,
)
from wikilm.formats.fingerprints import fingerprints_of

FORMAT, VERSION = "tokens", 3
IDS, WORDS, ARTICLES = "ids.npy", "words.parquet", "articles.parquet"
SIGNATURES = "signatures.npy"  # from version 3 on


class Tokens(NamedTuple):
    """Some articles, tokenized."""

    words: pa.Array  # two entries are equal where the text spelt one word in two ways
    counts: np.ndarray  # of each entry in `words`
    ids: np.ndarray  # indices into `words`
    ends: np.ndarray  # for each article, the position in `ids` after its last token


@dataclass(frozen=True)
class TokenShard:
    folder: Path
    name: str
    tokens: int
    words: int
    checksums: dict[str, int]

    def read_ids(self) -> np.ndarray:
        return np.asarray(read_array(self.folder / file_name(self.name, IDS), self.checksums[IDS]))

    def read_words(self, *columns: str) -> pa.Table:
        """Some of `token` and `count`."""
        return read_table(self.folder / file_name(self.name, WORDS), self.checksums[WORDS], columns)

    def read_articles(self, *columns: str) -> pa.Table:
        """Some of `title`, `hash`, `split`, `bytes`, `words` and `end`."""
        return read_table(self.folder / file_name(self.name, ARTICLES), self.checksums[ARTICLES], columns)

    def read_signatures(self) -> np.ndarray:
        """The MinHash signature of each article."""
        return np.asarray(
            read_array(self.folder / file_name(self.name, SIGNATURES), self.checksums[SIGNATURES])
        )

    def read_fingerprints(self) -> np.ndarray:
        if SIGNATURES not in self.checksums:
            return np.empty((len(self.read_articles("end")), 0), np.uint64)
        return fingerprints_of(self.read_signatures())


def ids_of(ids: np.ndarray, ends: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The ids of the articles for which `chosen` is true."""
    return ids if chosen.all() else ids[np.repeat(chosen, np.diff(ends, prepend=0))]


def string_buffers(strings: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """Give `offsets` and `data` without a copy: string i is `data[offsets[i] : offsets[i + 1]]` in UTF-8."""
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[strings.offset : strings.offset + len(strings) + 1]
    return offsets, np.frombuffer(data_buffer, np.uint8)[: offsets[-1]]


def file_name(shard: str, part: str) -> str:
    return f"{shard}.{part}"


def write_shard(
    folder: Path, name: str, tokens: Tokens, articles: pa.Table, signatures: np.ndarray
) -> dict[str, Any]:
    """Write the shard's files, and return what the manifest says of them."""
    ids = tokens.ids.astype(narrowest(len(tokens.words)), copy=False)
    words = pa.table({"token": tokens.words, "count": tokens.counts})
    articles = articles.append_column("end", pa.array(tokens.ends))
    checksums = {
        IDS: write_array(folder / file_name(name, IDS), ids),
        WORDS: write_table(folder / file_name(name, WORDS), words, compression="none"),
        ARTICLES: write_table(folder / file_name(name, ARTICLES), articles),
        SIGNATURES: write_array(folder / file_name(name, SIGNATURES), signatures),
    }
    return {"name": name, "tokens": len(ids), "words": len(words), "checksums": checksums}


def finish(folder: Path, tokenizer: dict[str, Any], shards: Sequence[dict[str, Any]]) -> None:
    """Mark the folder as whole. `tokenizer` describes the rules that made the tokens."""
    files.write_manifest(folder, FORMAT, VERSION, tokenizer=tokenizer, shards=shards)


def read_manifest(folder: Path) -> dict[str, Any]:
    return files.read_manifest(folder, FORMAT, VERSION)


def open_tokens(folder: Path) -> list[TokenShard]:
    with manifest_fields(folder):
        return [TokenShard(folder.absolute(), **shard) for shard in read_manifest(folder)["shards"]]

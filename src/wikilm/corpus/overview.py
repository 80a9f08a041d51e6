"""Looking into a finished corpus: its sizes, its unknown words, and its articles as the model sees them."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.splits import SPLITS
from wikilm.corpus.words.vocabulary import SCHEMA, Vocabulary, word_counts
from wikilm.formats.dropped import Dropped
from wikilm.formats.id_shards import Split
from wikilm.formats.token_shards import open_tokens

QUANTILES = {"shortest": 0, "10%": 0.1, "median": 0.5, "90%": 0.9, "longest": 1}
PASSAGE = 40  # tokens


def describe_split(split: Split) -> dict[str, Any]:
    """Its articles, its tokens, and the spread of its articles' lengths in tokens."""
    tally: Counter[int] = Counter()
    for shard in split.shards:
        tally.update(np.diff(shard.column("end").to_numpy(), prepend=0).tolist())
    lengths, counts = zip(*sorted(tally.items()), strict=True)
    spread = np.quantile(lengths, list(QUANTILES.values()), weights=counts, method="inverted_cdf")
    return {
        "articles": tally.total(),
        "tokens": split.tokens,
        "lengths": dict(zip(QUANTILES, map(int, spread), strict=True)),
    }


def commonest_unknown(vocab: Path, vocabulary: Vocabulary, most: int) -> dict[str, int]:
    """The training words that the cutoffs left out, with their counts. Subwords leave none out."""
    if not vocabulary.has_words:
        return {}
    known, best = pa.array(vocabulary.tokens, pa.string()), SCHEMA.empty_table()
    for batch in word_counts(vocab):
        unknown = pa.table(batch.filter(pc.invert(pc.is_in(batch["token"], known)))).cast(SCHEMA)
        best = pa.concat_tables([best, unknown])
        best = best.sort_by([("count", "descending"), ("token", "ascending")])[:most]
    return {row["token"]: row["count"] for row in best.to_pylist()}


def random_passages(
    split: Split, vocabulary: Vocabulary, count: int, seed: int | None
) -> list[dict[str, str]]:
    """Each token is as likely to be shown as any other, as in training."""
    rng, passages = random.Random(seed), []
    for shard in rng.choices(split.shards, [shard.tokens for shard in split.shards], k=count):
        edges, at = np.append(0, shard.column("end")), rng.randrange(shard.tokens)
        row = int(edges.searchsorted(at, "right")) - 1
        end = edges[row + 1] - 1  # before the token that ends the article
        start = max(min(at, end - PASSAGE), edges[row])
        text = vocabulary.detokenize(shard.load()[start : min(start + PASSAGE, end)].tolist())
        passages.append({"title": shard.column("title")[row].as_py(), "text": " ".join(text.split())})
    return passages


def titled(title: str, encoded: Path, tokens: Path, vocabulary: Vocabulary) -> Iterator[dict[str, Any]]:
    """Each article of this title: its split and what the model reads, or else why it was dropped."""
    for name in SPLITS:
        for shard in Split.open(encoded, name).shards:
            if not len(rows := np.flatnonzero(pc.equal(shard.column("title"), title))):
                continue
            edges, all_ids = np.append(0, shard.column("end")), shard.load()
            for row in rows:
                ids = all_ids[edges[row] : edges[row + 1]].tolist()
                sizes = {"tokens": len(ids), "unknown": ids.count(vocabulary.unknown_id)}
                yield {"title": title, "split": name, **sizes, "text": vocabulary.detokenize(ids[:-1])}
    dropped = Dropped.open(tokens)
    for name in dropped.checksums:
        for lost in dropped.read(name).filter(pc.field("title") == title).to_pylist():
            original = None if lost["copy_of"] is None else _title_of(lost["copy_of"], tokens)
            yield {"title": title, "split": None, "filtered": lost["reason"], "copy_of": original}


def titles_like(part: str, tokens: Path, most: int) -> list[str]:
    """Some titles that hold this text, in any case."""
    columns = (shard.read_articles("title")["title"] for shard in open_tokens(tokens))
    matches = (titles.filter(pc.match_substring(titles, part, ignore_case=True)) for titles in columns)
    return list(islice((title for titles in matches for title in titles.unique().to_pylist()), most))


def _title_of(number: int, tokens: Path) -> str | None:
    for shard in open_tokens(tokens):
        if number < len(titles := shard.read_articles("title")["title"]):
            return titles[number].as_py()
        number -= len(titles)
    return None

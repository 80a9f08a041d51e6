"""Run tokenize, vocab and encode on given articles, and read back what they wrote."""

import random
from dataclasses import dataclass
from pathlib import Path

from wikilm.corpus.encode import encode
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.params import NO_FILTERS, FilterParams, SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.articles import write_articles
from wikilm.formats.id_shards import Split

NAMES = ("train", "valid", "test")
WORDS, SHARES, NO_CUTOFFS = TokenizeParams(), SplitParams(0.2, 0.2), VocabParams(1, None)


@dataclass(frozen=True)
class Corpus:
    folder: Path
    metrics: dict

    @property
    def vocabulary(self):
        return Vocabulary.load(self.folder / "vocab")

    def articles(self, split):
        return list(Split.open(self.folder / "encoded", split).articles())

    def titles(self, split):
        return [article.title for article in self.articles(split)]

    def tokens(self, split):
        tokens = self.vocabulary.tokens
        return [tokens[index] for article in self.articles(split) for index in article.ids]


def build(folder, rows, tokenizing=WORDS, split=SHARES, cutoffs=NO_CUTOFFS, per_shard=1000, **more):
    write_articles(folder / "articles", rows, per_shard)
    return build_from_articles(folder / "articles", folder, tokenizing, split, cutoffs, **more)


def build_from_articles(
    articles,
    folder,
    tokenizing=WORDS,
    split=SHARES,
    cutoffs=NO_CUTOFFS,
    parent=None,
    ready=None,
    filters=NO_FILTERS,
):
    tokenize(articles, tokenizing, folder / "tokens", folder / "scratch", parent, ready)
    filter_articles(folder / "tokens", filters, folder / "scratch")
    metrics = build_vocabulary(folder / "tokens", split, cutoffs, folder / "vocab", parent)
    return Corpus(folder, metrics | encode(folder / "tokens", folder / "vocab", split, folder / "encoded"))


def random_rows(count, words=40):
    """Articles of two lines each, whose words are about as unevenly used as real ones."""
    rng = random.Random(count)

    def line():
        return " ".join(f"wörd{int(1000 ** rng.random())}" for _ in range(words // 2))

    return [{"title": f"Article {number}", "text": f"{line()}\n{line()}"} for number in range(count)]


def with_own_splits(train, valid="held", test="out"):
    return [{"text": text, "split": name} for name, text in zip(NAMES, (train, valid, test), strict=True)]


def stored_bytes(folder, *parts):
    files = (path for part in parts for path in (folder / part).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) * 9 // 10] ^= 1
    path.write_bytes(content)


def build_filtered(folder, rows, per_shard=1000, options=None, **filters):
    return build(folder, rows, per_shard=per_shard, filters=FilterParams(**filters), **options or {})


def kept(corpus):
    return {title for name in NAMES for title in corpus.titles(name)}


def with_copies(rows):
    """After the rows come an exact copy of every second one, and a copy with each fiftieth word changed."""
    exact = [{"title": f"Copy of {row['title']}", "text": row["text"]} for row in rows[::2]]
    edited = [{"title": f"Edit of {row['title']}", "text": edit(row["text"])} for row in rows[::2]]
    return [*rows, *exact, *edited]


def edit(text):
    words = text.split(" ")
    words[25::50] = ["changed"] * len(words[25::50])
    return " ".join(words)

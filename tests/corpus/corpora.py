"""Corpora with copies in them, taken through the filters."""

from tests.corpus.word_stages import NAMES, build_from_articles
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.params import FilterParams
from wikilm.formats.articles import write_articles


def build_filtered(folder, rows, per_shard=1000, options=None, **filters):
    write_articles(folder / "articles", rows, per_shard)
    filter_articles(folder / "articles", FilterParams(**filters), folder / "tokens", folder / "scratch")
    return build_from_articles(folder / "articles", folder, **options or {})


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

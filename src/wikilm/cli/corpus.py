"""The command that looks into the corpus."""

import json
import os
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import click

from wikilm.errors import WikilmError, printable
from wikilm.parallel.imports import spare_arrow_pandas
from wikilm.pipeline.paths import ARTICLES, ENCODED, TOKENS, VOCAB, metrics_of, project
from wikilm.progress import say

MOST_LISTED, PASSAGES, MOST_ARTICLES = 8, 3, 5
LABEL = 11  # columns


@click.command()
@click.argument("title", required=False)
@click.option("--seed", type=int, help="Show the same passages each time.  [default: new ones]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")
def corpus(title: str | None, seed: int | None, as_json: bool) -> None:
    """Show what the corpus holds, or the article TITLE as the model sees it.

    \b
    Example:
      wikilm corpus
      wikilm corpus "Albert Einstein"
    """
    enter_project()
    found = _overview(seed) if title is None else _articles(title)
    if as_json:
        click.echo(json.dumps(found, indent=2))
        return
    for text in _overview_lines(found) if isinstance(found, dict) else map(_article_text, found):
        click.echo(printable(text))


def enter_project() -> None:
    spare_arrow_pandas()
    os.chdir(project())
    if not ENCODED.exists():
        raise WikilmError("there is no corpus yet; run `dvc repro encode`, or `dvc pull` to get a teammate's")


def _overview(seed: int | None) -> dict[str, Any]:
    from wikilm.corpus import overview
    from wikilm.corpus.words.vocabulary import Vocabulary
    from wikilm.formats import articles
    from wikilm.formats.files import read_json
    from wikilm.formats.id_shards import Split

    vocabulary = Vocabulary.load(VOCAB)
    vocabulary.require_match(ENCODED, str(VOCAB))
    splits = {name: Split.open(ENCODED, name) for name in ("train", "valid", "test")}
    ingested, counted, encoded = (read_json(metrics_of(stage)) for stage in ("ingest", "vocab", "encode"))
    return {
        "splits": {name: overview.describe_split(split) for name, split in splits.items()},
        "skipped": ingested["skipped"],
        "filtered": encoded.get("filtered", {}),
        "dropped_templates": articles.read_manifest(ARTICLES).get("dropped_templates", {}),
        "words": len(vocabulary),
        "coverage": counted["coverage"],
        "unknown_words": overview.commonest_unknown(VOCAB, vocabulary, MOST_LISTED),
        **{name: encoded.get(name) for name in ("valid_overlap", "test_overlap", "overlap_advice")},
        "passages": overview.random_passages(splits["train"], vocabulary, PASSAGES, seed),
    }


def _overview_lines(found: Mapping[str, Any]) -> Iterator[str]:
    from wikilm.evaluation.summary import overlap_warning

    spread = "".join(f"{name:>9}" for name in found["splits"]["train"]["lengths"])
    yield f"{'':32}{'tokens in an article':^45}".rstrip()
    yield f"{'':6}{'articles':>11}{'tokens':>15}{spread}"
    for name, split in found["splits"].items():
        lengths = "".join(f" {length:>8,}" for length in split["lengths"].values())
        yield f"{name:6}{split['articles']:>11,}{split['tokens']:>15,}{lengths}"
    yield ""
    yield _labelled("Skipped", _counts(found["skipped"], most=None) or "nothing")
    yield _labelled("Filtered", _counts(found["filtered"]) or "nothing")
    if found["dropped_templates"]:
        yield _labelled("Templates", f"dropped from sentences: {_counts(found['dropped_templates'])}")
    yield _labelled("Vocabulary", f"{found['words']:,} tokens, which cover {found['coverage']:.1%} of train")
    if found["unknown_words"]:
        yield _labelled("Unknown", _counts(found["unknown_words"]))
    if found["valid_overlap"] is None:
        yield _labelled("Overlap", "not measured; run `dvc repro encode`")
    else:
        shares = f"{found['valid_overlap']:.1%} of valid's and {found['test_overlap']:.1%} of test's"
        plain = f"{shares} runs of 13 tokens are in train"
        yield _labelled("Overlap", overlap_warning(found) or plain)
    yield ""
    for passage in found["passages"]:
        yield _labelled("Passage", f"[{_short(passage['title'], 40)}] {_short(passage['text'], 160)}")


def _labelled(label: str, text: str) -> str:
    width = max(shutil.get_terminal_size().columns, 40)
    return textwrap.fill(text, width, initial_indent=label.ljust(LABEL), subsequent_indent=" " * LABEL)


def _counts(counts: Mapping[str, int], most: int | None = MOST_LISTED) -> str:
    return ", ".join(f"{_short(name, 30)} ({count:,})" for name, count in Counter(counts).most_common(most))


def _short(text: str, most: int) -> str:
    """Cut at a space, in scripts that have one nearby."""
    space = text.rfind(" ", most // 2, most - 3)
    return text if len(text) <= most else f"{text[: space if space > 0 else most - 3]}..."


def _articles(title: str) -> list[dict[str, Any]]:
    from wikilm.corpus import overview
    from wikilm.corpus.words.vocabulary import Vocabulary

    title = title.encode(errors="replace").decode()  # a terminal can pass on bytes that are not text
    vocabulary = Vocabulary.load(VOCAB)
    vocabulary.require_match(ENCODED, str(VOCAB))
    found = list(islice(overview.titled(title, ENCODED, TOKENS, vocabulary), MOST_ARTICLES + 1))
    if not found:
        alike = " or ".join(map(repr, overview.titles_like(title.replace("_", " ").strip(), TOKENS, 3)))
        hint = (
            f"did you mean {alike}?" if alike else "`wikilm corpus` shows some titles, and what was skipped"
        )
        raise WikilmError(f"no article has the title {title!r}; {hint}")
    if len(found) > MOST_ARTICLES:
        say(f"More than {MOST_ARTICLES} articles have this title; `wikilm export` writes them all.")
    return found[:MOST_ARTICLES]


def _article_text(article: Mapping[str, Any]) -> str:
    from wikilm.formats.dropped import KEYS

    if article["split"]:
        sizes = f"{article['split']}, {article['tokens']:,} tokens, {article['unknown']:,} unknown"
        return f"{article['title']} ({sizes})\n\n{article['text']}\n"
    original = "" if article["copy_of"] is None else f", as a copy of {article['copy_of']!r}"
    return f"{article['title']} was dropped by {KEYS[article['filtered']]}{original}."

"""The ingest stage: from a dump, records or text files to Parquet shards of clean prose."""

import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from wikilm.corpus import articles
from wikilm.corpus.ingest.extraction import SHARD, Tally, extract
from wikilm.corpus.ingest.params import IngestParams
from wikilm.corpus.ingest.passes import extract_all
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.listing import list_source, path_of
from wikilm.errors import WikilmError
from wikilm.runtime.ledger import Ledger
from wikilm.runtime.progress import progress, say

TEMPLATES_STORED, TEMPLATES_SAID = 50, 8
# What can become of a template's call.
EXPANDED = ("by_rule", "by_definition", "guessed")
NOT_EXPANDED = ("without_words", "dropped", "refused")


def ingest(params: IngestParams, out: Path, scratch: Path) -> dict[str, Any]:
    """Write the articles to `out` and give their count. Finished shards in `scratch` are not made again."""
    source, ledger = Path(params.source), Ledger(scratch)
    listing = list_source(source, params.encoding, params.text_field, params.unwrap, params.allow_truncated)
    files, total = listing.files, Tally(skipped=listing.skipped.copy())
    for note in listing.notes:
        say(f"ingest: {note}")
    out.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out).close()  # a read-only folder should fail before the work, not after
    if finished := ledger.count():
        say(f"ingest: going on from {finished:,} finished shards")
    try:
        shards = _make_shards(files, params, ledger, total)
    except OSError:
        listing.check_unchanged()
        raise
    listing.check_unchanged()
    if not total.articles:
        raise WikilmError(_why_no_articles(source, total))

    for number, entry in enumerate(shards):
        ledger.publish(entry, SHARD, out / articles.shard_name(number))
    articles.write_manifest(
        out,
        shards.values(),
        total.languages,
        truncated=list(total.damage),
        dropped_templates=dict(total.dropped_templates.most_common(TEMPLATES_STORED)),
    )
    _report(source, total)
    metrics = {"articles": total.articles, "skipped": dict(sorted(total.skipped.items()))}
    if total.templates:
        metrics["templates"] = {
            "expanded": sum(total.templates[outcome] for outcome in EXPANDED),
            **{outcome: total.templates[outcome] for outcome in (*EXPANDED, *NOT_EXPANDED)},
        }
    return metrics


def _make_shards(
    files: list[SourceFile], params: IngestParams, ledger: Ledger, total: Tally
) -> dict[str, int]:
    """Add each piece to `total`, in order, and give the ledger's entries that hold articles."""
    shards: dict[str, int] = {}
    pages_before: Counter[str] = Counter()  # in the earlier pieces of a large file
    limit = params.max_articles
    with (
        progress("ingest", None if limit else sum(file.size for file in files), "bytes") as advance,
        closing(extract_all(files, ledger, limit, advance)) as extracted,
    ):
        for job, tally in extracted:
            name = job.piece.files[0].name
            if name in total.damage:  # as with any compression, nothing after the damage counts
                advance(job.piece.size)
                continue
            if limit and total.articles and total.articles + tally.articles >= limit:
                job = replace(job, entry=f"{job.entry}-last", limit=limit - total.articles)
                tally = extract(job)
            for file, (pages, cause, cure) in tally.damage.items():
                pages += pages_before[file]
                total.damage[file] = pages, cause, cure
                if not params.allow_truncated:
                    raise WikilmError(
                        f"{path_of(Path(params.source), file)} {cause} after {_pages(pages)}; "
                        f"{cure}, or set ingest.allow_truncated to true to keep what was read"
                    )
            pages_before[name] += tally.articles + tally.skipped.total()
            _add(total, tally)
            if tally.articles:
                shards[job.entry] = tally.articles
            advance(job.piece.size, f"{total.articles:,} articles")
            if total.articles == limit:
                break
    return shards


def _add(total: Tally, tally: Tally) -> None:
    total.articles += tally.articles
    total.skipped.update(tally.skipped)
    total.languages.update(tally.languages)
    total.templates.update(tally.templates)
    total.dropped_templates.update(tally.dropped_templates)
    total.advice = tally.advice | total.advice


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count} pages"


def _counts(counts: Counter[str], most: int | None = None) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.most_common(most))


def _advice(source: Path, total: Tally) -> list[str]:
    return [
        *(
            f"{path_of(source, file)} {cause} after {_pages(pages)}, and no more of it was read"
            for file, (pages, cause, _) in total.damage.items()
        ),
        *(f"{path_of(source, file)} {advice}" for file, advice in total.advice.values()),
    ]


def _why_no_articles(source: Path, total: Tally) -> str:
    found = f"skipped: {_counts(total.skipped)}" if total.skipped else "nothing in it to read"
    cures = [*_advice(source, total), "point ingest.source at a pages-articles dump, or at text files"]
    return f"{source} holds no articles ({found}); {cures[0]}"


def _report(source: Path, total: Tally) -> None:
    say(f"ingest: kept {total.articles:,} articles; skipped: {_counts(total.skipped) or 'nothing'}")
    for advice in _advice(source, total):
        say(f"ingest: {advice}")
    if len(total.languages) > 1:
        say(f"ingest: the source mixes languages ({_counts(total.languages, 5)}); `auto` takes the commonest")
    if total.dropped_templates:
        say(f"ingest: templates dropped from sentences: {_counts(total.dropped_templates, TEMPLATES_SAID)}")

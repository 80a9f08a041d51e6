"""The ingest stage: from a dump, records or text files to Parquet shards of clean prose."""

import hashlib
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from wikilm.corpus.extraction import (
    COUNTERS,
    DATABASE,
    SHARD,
    Job,
    Spool,
    Tally,
    extract,
    spool,
    write_database,
)
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources.chunks import DumpRange, cut_into_chunks
from wikilm.corpus.sources.listing import list_source, path_of
from wikilm.corpus.sources.pages import SourceFile
from wikilm.errors import WikilmError
from wikilm.formats import articles
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_tasks
from wikilm.progress import progress, say

FEWEST_CHUNKS = 2  # that are searched for templates, however few articles are asked for
TEMPLATES_STORED, TEMPLATES_SAID = 50, 8
# What can become of a template's call.
EXPANDED = ("by_rule", "by_definition", "guessed")
NOT_EXPANDED = ("without_words", "dropped", "refused")


def ingest(params: IngestParams, out: Path, scratch: Path) -> dict[str, Any]:
    """Write the articles to `out` and give their count. Finished shards in `scratch` are not made again."""
    source, listing = Path(params.source), list_source(params)
    names = "\0".join(file.name for file in listing.files)  # an edit of .dvcignore shifts the chunks
    ledger = Ledger(scratch / hashlib.sha256(names.encode()).hexdigest()[:8])
    files, total = listing.files, Tally(skipped=listing.skipped.copy())
    for note in listing.notes:
        say(f"ingest: {note}")
    out.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out).close()  # a read-only folder should fail before the work, not after
    if finished := ledger.count():
        say(f"ingest: resuming after {finished:,} finished shards")
    shards = _make_shards(files, params, ledger, total)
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
    """Add each chunk to `total`, in order, and give the ledger's entries that hold articles."""
    shards: dict[str, int] = {}
    pages_before: Counter[str] = Counter()  # in the earlier chunks of a large file
    limit = params.max_articles
    with (
        progress("ingest", None if limit else sum(file.size for file in files), "bytes") as advance,
        closing(_extract_all(files, ledger, limit, advance)) as extracted,
    ):
        for job, tally in extracted:
            name = job.chunk.files[0].name
            if name in total.damage:  # as with any compression, nothing after the damage counts
                advance(job.chunk.size)
                continue
            if limit and total.articles and total.articles + tally.articles >= limit:
                job = replace(job, entry=f"{job.entry}-last", limit=limit - total.articles)
                tally = extract(job)
            for file, (pages, cause, fix) in tally.damage.items():
                pages += pages_before[file]
                total.damage[file] = pages, cause, fix
                if not params.allow_truncated:
                    raise WikilmError(
                        f"{path_of(Path(params.source), file)} {cause} after {_pages(pages)}; "
                        f"{fix}, or set ingest.allow_truncated to true to keep what was read"
                    )
            pages_before[name] += tally.articles + tally.skipped.total()
            _add(total, tally)
            if tally.articles:
                shards[job.entry] = tally.articles
            advance(job.chunk.size, f"{total.articles:,} articles")
            if total.articles == limit:
                break
    return shards


class _Queue:
    """Jobs in order. Unfinished jobs, which have not been popped from `started`, are yielded again."""

    def __init__(self, jobs: Iterator[Job]) -> None:
        self._new, self.started = jobs, deque[Job]()

    def __iter__(self) -> Iterator[Job]:
        yield from list(self.started)
        for job in self._new:
            self.started.append(job)
            yield job

    def peek(self) -> Job | None:
        return next(iter(self), None)


def _extract_all(
    files: list[SourceFile], ledger: Ledger, limit: int | None, advance: Callable[[int], None]
) -> Generator[tuple[Job, Tally], None, None]:
    """Yield each chunk's job and tally, in order. From the first wikitext on, that takes two passes."""
    queue = _Queue(Job(f"{n:05}", chunk, ledger, limit) for n, chunk in enumerate(cut_into_chunks(files)))
    if (first := queue.peek()) and not isinstance(first.chunk, DumpRange):
        with closing(run_tasks(extract, queue)) as tallies:
            for tally in takewhile(lambda tally: not tally.needs_templates, tallies):
                yield queue.started.popleft(), tally
    if not queue.peek():
        return
    database = _find_templates(queue, Ledger(ledger.scratch / "first-pass"), limit, advance)

    def with_templates(job: Job) -> Job:
        return replace(job, entry=f"{job.entry}-wikitext", database=database)

    with closing(run_tasks(extract, map(with_templates, queue))) as tallies:
        for tally in tallies:
            yield with_templates(queue.started.popleft()), tally


def _find_templates(queue: _Queue, ledger: Ledger, limit: int | None, advance: Callable[[int], None]) -> Path:
    """Put a spool in the place of each chunk that is read, and give the database of their templates."""
    if finished := ledger.count():
        say(f"ingest: resuming the search for templates after {finished:,} finished steps")
    jobs, spools, pages = list[Job](), list[Spool](), 0
    with closing(run_tasks(spool, (replace(job, ledger=ledger) for job in queue))) as results:
        for done in results:
            jobs.append(replace(queue.started.popleft(), chunk=done))
            spools.append(done)
            advance(done.size)
            if limit and (pages := pages + done.pages) >= limit and len(spools) >= FEWEST_CHUNKS:
                break
    if queue.peek():
        say("ingest: with max_articles, only the templates in the part of the dump that is read are known")
    queue.started.extendleft(reversed(jobs))
    if found := ledger.once("templates", partial(write_database, spools)):
        say(f"ingest: found {found:,} templates")
    return ledger.scratch / "templates" / DATABASE


def _add(total: Tally, tally: Tally) -> None:
    total.articles += tally.articles
    total.advice = tally.advice | total.advice
    for name in COUNTERS:
        getattr(total, name).update(getattr(tally, name))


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
    fixes = [*_advice(source, total), "point ingest.source at a pages-articles dump, or at text files"]
    return f"{source} holds no articles ({found}); {fixes[0]}"


def _report(source: Path, total: Tally) -> None:
    say(f"ingest: kept {total.articles:,} articles; skipped: {_counts(total.skipped) or 'nothing'}")
    for advice in _advice(source, total):
        say(f"ingest: {advice}")
    if len(total.languages) > 1:
        say(f"ingest: the source mixes languages ({_counts(total.languages, 5)}); `auto` takes the commonest")
    if total.dropped_templates:
        say(f"ingest: templates dropped from sentences: {_counts(total.dropped_templates, TEMPLATES_SAID)}")

"""The ingest stage: from a dump, records or text files to Parquet shards of clean prose."""

import tempfile
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from wikilm.corpus.extraction import SHARD, TEMPLATES, Job, NeedsTemplates, Spool, Tally, extract, spool
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources.chunks import DumpRange, Piece, cut_into_pieces
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.listing import list_source, path_of
from wikilm.corpus.sources.template_store import LIBRARY, Library, write_library
from wikilm.errors import WikilmError
from wikilm.formats import articles
from wikilm.parallel.ledger import Ledger
from wikilm.parallel.workers import run_tasks
from wikilm.progress import progress, say

FEWEST_PIECES = 2  # that are searched for templates, however few articles are asked for

Extracted = Generator[tuple[Job, Tally], None, None]


class _Pieces:
    """The pieces with their entries in the ledger. Those that are drawn and not done come again."""

    def __init__(self, files: list[SourceFile]) -> None:
        self._uncut = ((f"{number:05}", piece) for number, piece in enumerate(cut_into_pieces(files)))
        self.drawn: deque[tuple[str, Piece]] = deque()  # and not yet done

    def __iter__(self) -> Iterator[tuple[str, Piece]]:
        yield from list(self.drawn)
        for numbered in self._uncut:
            self.drawn.append(numbered)
            yield numbered

    def remaining(self) -> Iterator[tuple[str, Piece]]:
        """The rest, for the last time."""
        return chain(self.drawn, self._uncut)

    def next(self) -> Piece | None:
        return next((piece for _, piece in self), None)


def extract_all(
    files: list[SourceFile], ledger: Ledger, limit: int | None, advance: Callable[[int], None]
) -> Extracted:
    """Yield each piece's job and tally, in order. `advance` is told of the bytes of a first pass."""
    pieces = _Pieces(files)
    if not isinstance(pieces.next(), DumpRange):
        with suppress(NeedsTemplates):
            jobs = (Job(ledger, entry, piece, limit, None) for entry, piece in pieces)
            with closing(_extract(jobs)) as extracted:
                for done in extracted:
                    pieces.drawn.popleft()
                    yield done
            return
    first_pass = Ledger(ledger.scratch / "first-pass")
    spools = _spool_all(pieces, first_pass, limit, advance)
    library = _library(list(spools.values()), first_pass)
    if pieces.next():
        say("ingest: with max_articles, only the templates in the part of the dump that is read are known")
    rest: Iterator[tuple[str, Piece | Spool]] = chain(spools.items(), pieces.remaining())
    yield from _extract((Job(ledger, entry, piece, limit, library) for entry, piece in rest))


def _spool_all(
    pieces: _Pieces, ledger: Ledger, limit: int | None, advance: Callable[[int], None]
) -> dict[str, Spool]:
    if finished := ledger.count():
        say(f"ingest: going on from {finished:,} finished steps of the search for templates")
    spools: dict[str, Spool] = {}
    pages = 0
    with closing(run_tasks(spool, ((ledger, entry, piece) for entry, piece in pieces))) as spooled:
        for done in spooled:
            spools[pieces.drawn.popleft()[0]] = done
            advance(done.size)
            pages += done.pages
            if limit and pages >= limit and len(spools) >= FEWEST_PIECES:
                break
    return spools


def _library(spools: list[Spool], ledger: Ledger) -> Library:
    lists = [each.folder / TEMPLATES for each in spools if each.templates]
    if not lists:
        return Library()
    say(f"ingest: found {ledger.once('library', partial(write_library, lists)):,} templates")
    return Library(ledger.scratch / "library" / LIBRARY)


def _extract(jobs: Iterator[Job]) -> Extracted:
    started: deque[Job] = deque()

    def noted() -> Iterator[Job]:
        for job in jobs:
            started.append(job)
            yield job

    with closing(run_tasks(extract, noted())) as tallies:
        for tally in tallies:
            yield started.popleft(), tally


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

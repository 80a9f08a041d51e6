"""The order of the work: one pass over plain text, and two over wikitext, which needs its templates first."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain

from wikilm.corpus.ingest.extraction import Job, NeedsTemplates, Tally, extract
from wikilm.corpus.ingest.library import LIBRARY, Library, write_library
from wikilm.corpus.ingest.spooling import TEMPLATES, Spool, spool
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.pieces import DumpRange, Piece, cut_into_pieces
from wikilm.runtime.ledger import Ledger
from wikilm.runtime.parallel.workers import Idle, run_tasks
from wikilm.runtime.progress import say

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
    with closing(Idle()) as idle:
        spools = _spool_all(pieces, first_pass, limit, advance, idle)
        library = _library(list(spools.values()), first_pass)
        if pieces.next():
            say(
                "ingest: with max_articles, only the templates in the part of the dump that is read are known"
            )
        rest: Iterator[tuple[str, Piece | Spool]] = chain(spools.items(), pieces.remaining())
        yield from _extract((Job(ledger, entry, piece, limit, library) for entry, piece in rest), idle)


def _spool_all(
    pieces: _Pieces, ledger: Ledger, limit: int | None, advance: Callable[[int], None], idle: Idle
) -> dict[str, Spool]:
    if finished := ledger.count():
        say(f"ingest: going on from {finished:,} finished steps of the search for templates")
    spools: dict[str, Spool] = {}
    pages = 0
    with closing(run_tasks(spool, ((ledger, entry, piece) for entry, piece in pieces), idle)) as spooled:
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


def _extract(jobs: Iterator[Job], idle: Idle | None = None) -> Extracted:
    started: deque[Job] = deque()

    def noted() -> Iterator[Job]:
        for job in jobs:
            started.append(job)
            yield job

    with closing(run_tasks(extract, noted(), idle)) as tallies:
        for tally in tallies:
            yield started.popleft(), tally

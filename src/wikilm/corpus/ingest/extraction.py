"""A worker's part of ingest: turn one piece of the source into one shard of articles."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from wikilm.corpus import articles
from wikilm.corpus.ingest.library import Library, Reader, wiki_of
from wikilm.corpus.ingest.spooling import Spool
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.pages import LONGEST_PAGE, Damaged, Page, Site, Skipped
from wikilm.corpus.sources.pieces import Piece
from wikilm.corpus.wikitext import Cleaner, PageRefused
from wikilm.runtime.ledger import Ledger

SHARD = "articles.parquet"
TEMPLATES_KEPT = 200  # of each piece's commonest, so that the parent's count stays small


@dataclass(frozen=True)
class Job:
    ledger: Ledger
    entry: str
    piece: Piece | Spool
    limit: int | None  # of articles
    library: Library | None  # None until the source has been searched for templates


class NeedsTemplates(Exception):
    """A job without a library has met wikitext."""


@dataclass
class Tally:
    """What was found in a piece. Files go by their names within the source."""

    articles: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    templates: Counter[str] = field(default_factory=Counter)  # calls, by what became of them
    dropped_templates: Counter[str] = field(default_factory=Counter)
    advice: dict[str, tuple[str, str]] = field(default_factory=dict)  # reason: its first file, what to do
    damage: dict[str, tuple[int, str, str]] = field(default_factory=dict)  # file: pages read, cause, cure


def extract(job: Job) -> Tally:
    stored = job.ledger.once(job.entry, partial(_write, job))
    counters: dict[str, Any] = {
        name: Counter(stored[name]) for name in ("skipped", "languages", "templates", "dropped_templates")
    }
    return Tally(**stored | counters)


def _write(job: Job, folder: Path) -> dict[str, Any]:
    tally, cleaners = Tally(), _Cleaners(job.library)
    try:
        rows = (row for file in job.piece.files for row in _rows(job.piece, file, cleaners, tally))
        tally.articles = articles.write_shard(folder / SHARD, islice(rows, job.limit))
    finally:  # a change explains any other fault, and keeps the shard out of the ledger
        cleaners.close()
        for file in job.piece.files:
            file.check_unchanged()
    tally.templates = sum((cleaner.calls for cleaner in cleaners.values()), Counter[str]())
    dropped = sum((cleaner.dropped for cleaner in cleaners.values()), Counter[str]())
    tally.dropped_templates = Counter(dict(dropped.most_common(TEMPLATES_KEPT)))
    return vars(tally)


class _Cleaners(dict[Site, Cleaner]):
    def __init__(self, library: Library | None) -> None:
        self._reader = Reader(library) if library else None

    def __missing__(self, site: Site) -> Cleaner:
        if self._reader is None:
            raise NeedsTemplates
        template_page = partial(self._reader.page, wiki_of(site))
        return self.setdefault(site, Cleaner(site.language, dict(site.namespaces), template_page))

    def close(self) -> None:
        if self._reader:
            self._reader.close()


def _rows(
    piece: Piece | Spool, file: SourceFile, cleaners: _Cleaners, tally: Tally
) -> Iterator[articles.Row]:
    pages = 0
    try:
        for found in piece.read(file):
            pages += 1
            page = _as_article(found, cleaners) if isinstance(found, Page) else found
            if isinstance(page, Skipped):
                tally.skipped[page.reason] += 1
                if page.advice:
                    tally.advice.setdefault(page.reason, (file.name, page.advice))
                continue
            if page.advice:
                tally.advice.setdefault("text", (file.name, page.advice))
            if page.language:
                tally.languages[page.language] += 1
            yield {
                "id": page.id,
                "title": page.title,
                "text": page.text,
                "lang": page.language,
                "split": file.split,
            }
    except Damaged as damage:
        tally.damage[file.name] = pages, damage.cause, damage.cure
    except OSError as error:
        error.filename = error.filename or file.path  # or the shard would get the blame
        raise


def _as_article(page: Page, cleaners: _Cleaners) -> Page | Skipped:
    if len(page.text) > LONGEST_PAGE:
        return Skipped("too_long")
    if page.site:
        cleaner = cleaners[page.site]
        if page.namespace or (page.namespace is None and cleaner.namespace_of(page.title)):
            return Skipped("namespace")
        if cleaner.is_redirect(page.text):
            return Skipped("redirect")
        try:
            page = replace(page, text=cleaner.clean(page.text, page.title))
        except PageRefused as refusal:
            return Skipped(refusal.reason)
    return page if page.text.strip() else Skipped("empty")

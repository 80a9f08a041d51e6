"""A worker's part of ingest: turn one chunk of the source into one shard of articles.

Wikitext takes two passes, since a template may be defined after its use. `spool` lists a chunk's templates
and sets its pages aside. `extract` cleans them once all templates are in one SQLite file.
"""

import json
import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from wikilm.corpus.sources.chunks import Chunk, size_in_memory
from wikilm.corpus.sources.compression import until_damage
from wikilm.corpus.sources.pages import LONGEST_PAGE, Damaged, Page, Site, Skipped, SourceFile
from wikilm.corpus.wikitext import Cleaner, PageRefused
from wikilm.corpus.wikitext.cleaner import CANONICAL, TEMPLATE
from wikilm.corpus.wikitext.rulebook import included_part
from wikilm.errors import WikilmError
from wikilm.formats import articles
from wikilm.formats.files import atomic
from wikilm.parallel.ledger import Ledger

SHARD, PAGES, TEMPLATES, DATABASE = "articles.parquet", "pages.lz4", "templates.jsonl", "templates.sqlite"
FRAME = 1 << 20  # characters that are compressed together
TEMPLATES_KEPT = 200  # of each chunk's commonest, so that the parent's count stays small

Found = Page | Skipped | Damaged


@dataclass(frozen=True)
class Spool:
    """A chunk that has been read and set aside. It reads like the chunk itself."""

    files: tuple[SourceFile, ...]
    size: int  # half of the chunk's, for each of the two passes
    folder: Path
    offsets: dict[str, int]  # where each file's pages start
    pages: int  # that may be articles

    def read(self, file: SourceFile) -> Iterator[Found]:
        import pyarrow

        with (self.folder / PAGES).open("rb") as frames:
            frames.seek(self.offsets[file.name])
            while frame := pickle.load(frames):
                yield from pickle.loads(pyarrow.decompress(*frame, codec="lz4"))


@dataclass(frozen=True)
class Job:
    entry: str  # in the ledger
    chunk: Chunk | Spool
    ledger: Ledger
    limit: int | None  # of articles
    database: Path | None = None  # None until the source has been searched for templates


@dataclass
class Tally:
    """What was found in a chunk. Files go by their names within the source."""

    articles: int = 0
    needs_templates: bool = False  # the job had no database, and stopped at wikitext
    skipped: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    templates: Counter[str] = field(default_factory=Counter)  # calls, by what became of them
    dropped_templates: Counter[str] = field(default_factory=Counter)
    advice: dict[str, tuple[str, str]] = field(default_factory=dict)  # reason: its first file, what to do
    damage: dict[str, tuple[int, str, str]] = field(default_factory=dict)  # file: pages read, cause, fix


COUNTERS = [each.name for each in fields(Tally) if each.default_factory is Counter]


def spool(job: Job) -> Spool:
    written = job.ledger.once(job.entry, partial(_write_spool, job.chunk))
    return Spool(job.chunk.files, job.chunk.size // 2, job.ledger.scratch / job.entry, **written)


def write_database(spools: Iterable[Spool], folder: Path) -> int:
    """Gather the spools' templates, and count them. Of two with one name, the later counts."""
    try:
        with atomic(folder / DATABASE) as temporary, closing(sqlite3.connect(temporary)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                "CREATE TABLE templates (wiki, name, text, PRIMARY KEY (wiki, name))"
            )
            for each in spools:
                with (each.folder / TEMPLATES).open("rb") as lines, database:
                    database.executemany("REPLACE INTO templates VALUES (?, ?, ?)", map(json.loads, lines))
            return database.execute("SELECT count(*) FROM templates").fetchone()[0]
    except sqlite3.OperationalError as error:
        raise WikilmError(f"{folder / DATABASE}: {error}; make room on that disk, then run again") from error


def extract(job: Job) -> Tally:
    stored = job.ledger.once(job.entry, partial(_write_shard, job))
    stored.update({name: Counter(stored[name]) for name in COUNTERS})
    return Tally(**stored)


def _read(chunk: Chunk | Spool, file: SourceFile) -> Iterator[Found]:
    try:
        yield from until_damage(chunk.read(file))
    except OSError as error:
        error.filename = error.filename or file.path  # or the file that is written would get the blame
        raise


@contextmanager
def _unchanged(chunk: Chunk | Spool) -> Iterator[None]:
    """A change of the source explains any other error, and keeps the result out of the ledger."""
    try:
        yield
    finally:
        for file in chunk.files:
            file.check_unchanged()


def _write_spool(chunk: Chunk | Spool, folder: Path) -> dict[str, Any]:
    offsets, pages = {}, 0
    with (
        _unchanged(chunk),
        atomic(folder / TEMPLATES) as list_path,
        list_path.open("w", encoding="utf-8") as listed,
        atomic(folder / PAGES) as frames_path,
        frames_path.open("wb") as frames,
    ):
        for file in chunk.files:
            offsets[file.name], frame, size = frames.tell(), [], 0
            for found in _read(chunk, file):
                if isinstance(found, Page) and (row := _as_template(found)):
                    print(json.dumps(row, ensure_ascii=False), file=listed)
                    found = Skipped("namespace")
                pages += isinstance(found, Page)
                frame.append(found)
                if (size := size + size_in_memory(found)) >= FRAME:
                    _write_frame(frame, frames)
                    frame, size = [], 0
            _write_frame(frame, frames)
            pickle.dump(None, frames)
    return {"offsets": offsets, "pages": pages}


def _write_frame(frame: list[Found], frames: BinaryIO) -> None:
    import pyarrow

    data = pickle.dumps(frame)
    pickle.dump((pyarrow.compress(data, "lz4", asbytes=True), len(data)), frames)


def _as_template(page: Page) -> tuple[str, str, str] | None:
    if page.site is None or page.namespace == 0:
        return None
    if (page.namespace or _cleaner_without_templates(page.site).namespace_of(page.title)) != TEMPLATE:
        return None
    name = " ".join(page.title.split(":", 1)[-1].replace("_", " ").split())
    return _wiki_of(page.site), name, included_part(page.text)


@cache
def _cleaner_without_templates(site: Site) -> Cleaner:
    return Cleaner(site.language, dict(site.namespaces))


def _wiki_of(site: Site) -> str:
    """What the parts of one dump have in common. The project's namespace tells Wikipedia from Wiktionary."""
    return f"{site.language} {dict(site.namespaces).get(CANONICAL['project'], '')}"


class _Cleaners(dict[Site, Cleaner]):
    def __init__(self, database: Path | None) -> None:
        # Nothing writes to it any more, so it needs no locks, which a shared file system may lack.
        self._database = sqlite3.connect(f"{database.as_uri()}?immutable=1" if database else "", uri=True)
        self.close = self._database.close

    def __missing__(self, site: Site) -> Cleaner:
        template_page = partial(self._template_page, _wiki_of(site))
        return self.setdefault(site, Cleaner(site.language, dict(site.namespaces), template_page))

    def _template_page(self, wiki: str, name: str) -> str | None:
        rows = self._database.execute("SELECT text FROM templates WHERE wiki = ? AND name = ?", (wiki, name))
        return next((text for (text,) in rows), None)


def _write_shard(job: Job, folder: Path) -> dict[str, Any]:
    tally = Tally()
    with _unchanged(job.chunk), closing(_Cleaners(job.database)) as cleaners:
        tally.articles = articles.write_shard(folder / SHARD, islice(_rows(job, cleaners, tally), job.limit))
    tally.templates = sum((cleaner.calls for cleaner in cleaners.values()), Counter[str]())
    dropped = sum((cleaner.dropped for cleaner in cleaners.values()), Counter[str]())
    tally.dropped_templates = Counter(dict(dropped.most_common(TEMPLATES_KEPT)))
    return vars(tally)


def _rows(job: Job, cleaners: _Cleaners, tally: Tally) -> Iterator[articles.Row]:
    for file in job.chunk.files:
        for number, found in enumerate(_read(job.chunk, file)):
            if isinstance(found, Page) and found.site and not job.database:
                tally.needs_templates = True
                return
            page = _as_article(found, cleaners) if isinstance(found, Page) else found
            if isinstance(page, Damaged):
                tally.damage[file.name] = number, page.cause, page.fix
            elif isinstance(page, Skipped):
                tally.skipped[page.reason] += 1
                if page.advice:
                    tally.advice.setdefault(page.reason, (file.name, page.advice))
            else:
                if page.advice:
                    tally.advice.setdefault("text", (file.name, page.advice))
                if page.language:
                    tally.languages[page.language] += 1
                row = {"id": page.id, "title": page.title, "text": page.text}
                yield row | {"lang": page.language, "split": file.split}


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

"""A worker's part of ingest: turn one piece of the source into one shard of articles."""

import json
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from wikilm.corpus.sources.chunks import Piece
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.pages import LONGEST_PAGE, Damaged, Page, Site, Skipped
from wikilm.corpus.sources.template_store import Library, Reader, wiki_of
from wikilm.corpus.wikitext import Cleaner, PageRefused
from wikilm.corpus.wikitext.cleaner import TEMPLATE
from wikilm.corpus.wikitext.rulebook import included_part
from wikilm.formats import articles
from wikilm.formats.files import atomic
from wikilm.parallel.ledger import Ledger

PAGES, TEMPLATES = "pages.lz4", "templates.jsonl"
FRAME = 1 << 20  # characters that are compressed together

Found = Page | Skipped | Damaged


@dataclass(frozen=True)
class Spool:
    """A piece of the source that has been read. It reads like the piece itself."""

    files: tuple[SourceFile, ...]
    size: int  # half of the piece's, for each of the two passes
    folder: Path
    offsets: dict[str, int]  # where each file's pages start
    pages: int  # that may be articles
    templates: int

    def read(self, file: SourceFile) -> Iterator[Page | Skipped]:
        import pyarrow

        with (self.folder / PAGES).open("rb") as frames:
            frames.seek(self.offsets[file.name])
            while frame := pickle.load(frames):
                for found in pickle.loads(pyarrow.decompress(*frame, codec="lz4")):
                    if isinstance(found, Damaged):
                        raise found
                    yield found


def spool(job: tuple[Ledger, str, Piece]) -> Spool:
    ledger, entry, piece = job
    written = ledger.once(entry, partial(_spool, piece))
    return Spool(piece.files, piece.size // 2, ledger.scratch / entry, **written)


def _spool(piece: Piece, folder: Path) -> dict[str, Any]:
    offsets, pages, templates = {}, 0, 0
    try:
        with (
            atomic(folder / TEMPLATES) as list_path,
            list_path.open("w", encoding="utf-8") as listed,
            atomic(folder / PAGES) as frames_path,
            frames_path.open("wb") as frames,
        ):
            for file in piece.files:
                offsets[file.name] = frames.tell()
                frame: list[Found] = []
                size = 0
                for found in _found_in(piece, file):
                    if isinstance(found, Page) and (row := _as_template(found)):
                        print(json.dumps(row, ensure_ascii=False), file=listed)
                        templates, found = templates + 1, Skipped("namespace")
                    pages += isinstance(found, Page)
                    size += 100 + (len(found.text) if isinstance(found, Page) else 0)
                    frame.append(found)
                    if size >= FRAME:
                        _write_frame(frame, frames)
                        frame, size = [], 0
                _write_frame(frame, frames)
                pickle.dump(None, frames)
    finally:  # a change explains any other fault, and keeps the pages out of the ledger
        for file in piece.files:
            file.check_unchanged()
    return {"offsets": offsets, "pages": pages, "templates": templates}


def _found_in(piece: Piece, file: SourceFile) -> Iterator[Found]:
    try:
        yield from piece.read(file)
    except Damaged as damage:
        yield damage
    except OSError as error:
        error.filename = error.filename or file.path  # or the spool would get the blame
        raise


def _as_template(page: Page) -> tuple[str, str, str] | None:
    if page.site is None or page.namespace == 0:
        return None
    if (page.namespace or _cleaner(page.site).namespace_of(page.title)) != TEMPLATE:
        return None
    name = " ".join(page.title.split(":", 1)[-1].replace("_", " ").split())
    return wiki_of(page.site), name, included_part(page.text)


@cache
def _cleaner(site: Site) -> Cleaner:
    return Cleaner(site.language, dict(site.namespaces))


def _write_frame(frame: list[Found], frames: BinaryIO) -> None:
    import pyarrow

    data = pickle.dumps(frame)
    pickle.dump((pyarrow.compress(data, "lz4", asbytes=True), len(data)), frames)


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

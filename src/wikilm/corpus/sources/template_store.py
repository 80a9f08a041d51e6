"""The template pages of a source, in one SQLite file, so that no process has to hold them."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wikilm.corpus.sources.pages import Site
from wikilm.errors import WikilmError
from wikilm.formats.files import atomic

LIBRARY = "templates.sqlite"
PROJECT = 4  # the namespace that is named after the wiki, and tells Wikipedia from Wiktionary


@dataclass(frozen=True)
class Library:
    path: Path | None = None  # None if the source has no template pages


class Reader:
    """An open library."""

    def __init__(self, library: Library) -> None:
        # Nothing writes to it any more, so it needs no locks, which a shared file system may lack.
        self._database = library.path and sqlite3.connect(f"{library.path.as_uri()}?immutable=1", uri=True)

    def page(self, wiki: str, name: str) -> str | None:
        query = "SELECT text FROM templates WHERE wiki = ? AND name = ?"
        row = self._database.execute(query, (wiki, name)).fetchone() if self._database else None
        return row[0] if row else None

    def close(self) -> None:
        if self._database:
            self._database.close()


def wiki_of(site: Site) -> str:
    """What the parts of one wiki's dump have in common."""
    return f"{site.language} {dict(site.namespaces).get(PROJECT, '')}"


def write_library(lists: Iterable[Path], folder: Path) -> int:
    """Gather files that hold a wiki, a name and a text on each line. Of two equal names the later counts."""
    try:
        with atomic(folder / LIBRARY) as temporary, closing(sqlite3.connect(temporary)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                "CREATE TABLE templates (wiki, name, text, PRIMARY KEY (wiki, name))"
            )
            for path in lists:
                with path.open("rb") as lines, database:
                    database.executemany("REPLACE INTO templates VALUES (?, ?, ?)", map(json.loads, lines))
            return database.execute("SELECT count(*) FROM templates").fetchone()[0]
    except sqlite3.OperationalError as error:
        raise WikilmError(f"{folder / LIBRARY}: {error}; make room on that disk, then run again") from error

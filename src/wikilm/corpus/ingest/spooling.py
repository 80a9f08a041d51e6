"""The first of two passes over a dump: set its articles aside, and collect its templates.

A template may be defined after its use, so no article can be cleaned before all are known. To decompress the
dump again would take as long as all the rest, while pages that are set aside with LZ4 cost next to nothing.
"""

import json
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from wikilm.corpus.ingest.library import wiki_of
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.pages import Damaged, Page, Site, Skipped
from wikilm.corpus.sources.pieces import Piece
from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.wikitext.definitions import included_part
from wikilm.corpus.wikitext.namespaces import TEMPLATE
from wikilm.runtime.ledger import Ledger
from wikilm.storage.files import atomic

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
    written = ledger.once(entry, partial(_write, piece))
    return Spool(piece.files, piece.size // 2, ledger.scratch / entry, **written)


def _write(piece: Piece, folder: Path) -> dict[str, Any]:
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

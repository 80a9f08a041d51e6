"""A file of the source, and how it is to be read."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from wikilm.corpus.sources import archives
from wikilm.errors import WikilmError


@dataclass(frozen=True, slots=True)
class Member:
    """A file's place in the archive that holds it."""

    number: int
    archive_size: int


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # absolute, of the file or its archive; a Path costs more memory, and there may be millions
    name: str  # the path within the source
    size: int
    split: str | None = None
    encoding: str = "auto"
    text_field: str | None = None
    unwrap: bool = False
    shared_out: bool = True  # whether a split is drawn from its articles
    member: Member | None = None
    later_parts: tuple["SourceFile", ...] = ()  # files that go on where this one stops, perhaps midway

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """For a member this may read the archive up to it, so `pieces` takes them all in one pass."""
        if not self.member:
            with Path(self.path).open("rb") as file:
                yield file
            return
        with closing(archives.entries(self.path)) as entries:
            entry = next(islice(entries, self.member.number, None), None)
            yield archives.as_file(entry.chunks()) if entry else io.BytesIO()

    def check_unchanged(self) -> None:
        try:
            now = Path(self.path).stat()
        except (FileNotFoundError, NotADirectoryError) as error:
            raise WikilmError(
                f"{self.path} vanished while it was read, or a worker cannot see it; put it back"
            ) from error
        # A new date is no change, and the stage watches the content.
        if now.st_size != (self.member.archive_size if self.member else self.size):
            raise WikilmError(f"{self.path} changed while it was read; let it settle, then run again")

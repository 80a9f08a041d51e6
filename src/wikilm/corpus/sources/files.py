"""A file of the source, and how it is to be read."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from wikilm.errors import WikilmError


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # absolute; a Path costs several times the memory, and there may be millions
    name: str  # the path within the source
    size: int
    split: str | None = None
    encoding: str = "auto"
    text_field: str | None = None
    unwrap: bool = False

    def open(self) -> BinaryIO:
        return Path(self.path).open("rb")

    def check_unchanged(self) -> None:
        try:
            now = Path(self.path).stat()
        except (FileNotFoundError, NotADirectoryError) as error:
            raise WikilmError(
                f"{self.path} vanished while it was read, or a worker cannot see it; put it back"
            ) from error
        if now.st_size != self.size:  # a new date is no change, and the stage watches the content
            raise WikilmError(f"{self.path} changed while it was read; let it settle, then run again")

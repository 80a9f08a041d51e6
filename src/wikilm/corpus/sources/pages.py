"""What every reader takes and gives: a file of the source in, pages out, and perhaps damage after them."""

import re
from dataclasses import dataclass
from pathlib import Path

from wikilm.corpus.params import IngestParams
from wikilm.errors import WikilmError

LONGEST_PAGE = 16 << 20  # characters; MediaWiki itself stops at 2 MB
LONGEST_RECORD = 4 * LONGEST_PAGE  # characters of JSON or CSV that may be held at once


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # absolute, of the file or its archive; a Path costs more memory, and there may be millions
    name: str  # the path within the source
    size: int
    params: IngestParams
    split: str | None = None
    feeds_splits: bool = True  # whether a split is drawn from its articles
    member: int | None = None  # its position in the archive that holds it
    archive_size: int | None = None
    later_parts: tuple["SourceFile", ...] = ()  # files that continue this one, perhaps within an article

    def check_unchanged(self) -> None:
        """Only the size is compared: a new date is no change, and the stage compares the content."""
        if not Path(self.path).exists():
            raise WikilmError(
                f"{self.path} vanished while it was read, or a worker cannot see it; put it back"
            )
        if Path(self.path).stat().st_size != (self.archive_size or self.size):
            raise WikilmError(f"{self.path} changed while it was read; run again once it is complete")


@dataclass(frozen=True)
class Site:
    """What the cleaner needs to know of a wiki."""

    language: str | None = None
    namespaces: tuple[tuple[int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Page:
    id: str
    title: str
    text: str
    language: str | None = None
    site: Site | None = None  # set where the text is still wikitext
    namespace: int | None = 0  # None where only the title tells
    advice: str = ""  # follows the file's name, if a param would read the text better


@dataclass(frozen=True, slots=True)
class Skipped:
    """A page, or a whole file, that holds no article."""

    reason: str
    advice: str = ""  # follows the file's name, if the user may have meant it to be read


class Damaged(Exception):
    """The file cannot be read past this point. The caller knows its name and how far it got."""

    def __init__(self, cause: str, fix: str = "download or copy it again") -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix


CUT_SHORT = "is cut short"
RESAVE = "save it as UTF-8, or name its encoding (such as cp1252 or cp1250) with ingest.encoding"


_CODE = r"(simple|[a-z]{2,3}(?:[-_][a-z]+)*?)"
_PROJECT = r"wi(?:ki(?:pedia|books|news|quote|source|versity|voyage)?|ktionary)"
_ADDRESS = re.compile(rf"https?://(?!www\.){_CODE}\.(?:m\.)?{_PROJECT}\.org")
_DATABASE = re.compile(rf"{_CODE}{_PROJECT}$")
_FILE_NAME = re.compile(rf"{_CODE}{_PROJECT}-(?:latest|\d{{4}})")


def language_of_address(address: str) -> str | None:
    return _code(_ADDRESS.match(address))


def language_of_dump(database: str, address: str, file_name: str) -> str | None:
    """The file's name is the last resort: some exports have no header at all."""
    return language_of_address(address) or _code(_DATABASE.match(database) or _FILE_NAME.match(file_name))


def _code(match: re.Match[str] | None) -> str | None:
    if not match:
        return None
    return "en" if match[1] == "simple" else match[1].replace("_", "-")

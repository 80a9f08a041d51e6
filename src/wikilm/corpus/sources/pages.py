"""What every reader of a source gives: pages, and perhaps damage after them."""

from dataclasses import dataclass

LONGEST_PAGE = 16 << 20  # characters; MediaWiki itself stops at 2 MB
LONGEST_RECORD = 4 * LONGEST_PAGE  # characters of JSON or CSV that may be held at once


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

    def __init__(self, cause: str, cure: str = "download or copy it again") -> None:
        super().__init__(cause, cure)
        self.cause, self.cure = cause, cure


CUT_SHORT = "is cut short"
RESAVE = "save it as UTF-8, or name its encoding (such as cp1250) with ingest.encoding"

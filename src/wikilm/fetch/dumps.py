"""Find a wiki's finished dump, the newest or that of a given date, in both layouts of the dump server."""

import datetime
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from wikilm.errors import WikilmError
from wikilm.fetch.client import Client, Unusable
from wikilm.fetch.download import Release, RemoteFile
from wikilm.progress import say

# Each of these jobs holds the same pages. Best first: multistream files are the easiest to share among cores,
# and a large wiki's parts let --parts choose, which the files recombined from them do not.
JOBS = (
    "articlesmultistreamdump",
    "articlesdump",
    "articlesmultistreamdumprecombine",
    "articlesdumprecombine",
)

_PAGES = re.compile(r"\.xml(-p\d+p\d+)?\.(bz2|gz)\Z")  # not an index, a feed or a marker
_PART = re.compile(r"-p\d+[pr]|[a-z]\d+\.xml")
_PLAIN_NAME = re.compile(r"\w[\w.-]{,200}", re.ASCII)
_SUM_LINE = re.compile(r"(?P<checksum>[0-9a-fA-F]{40,64})\s+\*?(?:\./)?(?P<name>.+)")
_FIX = "run again later, or choose another --date or --mirror"

Files = tuple[RemoteFile, ...]


@dataclass(frozen=True)
class Layout:
    folder: str  # of a wiki's dated folders, below the server's root
    date_format: str
    read: Callable[[Client, str, str], list[Files]]

    def dates(self, client: Client, server: str, wiki: str) -> set[datetime.date]:
        """Give the dates in the wiki's listing, finished or not."""
        listing = client.text(f"{server}/{self.folder}{wiki}/") or ""
        dates = set()
        for name in re.findall(r"""(?i)href=["']?(?:[^"'\s>]*/)?(\d{4}-?\d\d-?\d\d)/?["'\s>]""", listing):
            with suppress(ValueError):
                dates.add(datetime.date.fromisoformat(name))
        return dates

    def finished(self, client: Client, server: str, wiki: str, date: datetime.date) -> list[Files]:
        """Give every finished set of files that holds all the articles of that date, best first."""
        day = date.strftime(self.date_format)
        return self.read(client, f"{server}/{self.folder}{wiki}/{day}", f"{wiki}-{day}")


def _read_legacy(client: Client, folder: str, prefix: str) -> list[Files]:
    url = f"{folder}/dumpstatus.json"
    sets = []
    for listed in _finished_jobs(url, client.text(url)):
        names = _page_files(listed, url)
        sums: dict[str, str] = {}
        if not all(listed[name].get("sha1") or listed[name].get("md5") for name in names):
            sums = _read_sums(client, f"{folder}/{prefix}-sha1sums.txt")
        files = tuple(_legacy_file(folder, name, {"sha1": sums.get(name)} | listed[name]) for name in names)
        if files and all(file.checksum for file in files):  # the sums are written last
            sets.append(files)
    return sets


def _finished_jobs(url: str, status: str | None) -> list[dict[str, dict[str, Any]]]:
    """Give the files of each job that is done, with the facts that are known of them."""
    if status is None:
        return []
    try:
        jobs = json.loads(status)["jobs"]
        done = [jobs[job].get("files", {}) for job in JOBS if jobs.get(job, {}).get("status") == "done"]
        return [
            {name: {key: fact for key, fact in facts.items() if fact} for name, facts in files.items()}
            for files in done
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unusable(f"{url} is not a dump's status file; {_FIX}") from None


def _legacy_file(folder: str, name: str, facts: dict[str, Any]) -> RemoteFile:
    # The listed "url" is not used: on a mirror it still starts from the root of Wikimedia's server.
    algorithm = "sha1" if facts["sha1"] else "md5"
    size = facts["size"] if isinstance(facts.get("size"), int) else None
    return RemoteFile(name, f"{folder}/{name}", algorithm, str(facts.get(algorithm, "")), size)


def _read_export(client: Client, folder: str, prefix: str) -> list[Files]:
    folder += "/xml/bzip2"
    url = f"{folder}/SHA256SUMS"  # it appears when the run is complete
    sums = _read_sums(client, url)
    names = _page_files(sums, url)
    files = tuple(RemoteFile(name, f"{folder}/{name}", "sha256", sums[name]) for name in names)
    return [files] if files else []


def _read_sums(client: Client, url: str) -> dict[str, str]:
    sums = {}
    for line in filter(None, map(str.strip, (client.text(url) or "").splitlines())):
        if not (match := _SUM_LINE.fullmatch(line)):  # to pass over it would lose a part in silence
            raise Unusable(f"{url} is not a list of checksums; {_FIX}")
        sums[match["name"]] = match["checksum"]
    return sums


def _page_files(listed: Iterable[str], url: str) -> list[str]:
    """Choose the names that hold each page once, in the order of their pages."""
    names = [name for name in listed if _PAGES.search(name)]
    for name in names:
        if not _PLAIN_NAME.fullmatch(name):
            raise Unusable(f"{url} lists {name!r}, which is not a plain file name; use another --mirror")
    parts = [name for name in names if _PART.search(name)]
    return sorted(parts or names, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])


# On the same date the legacy dump is the better one: it leaves out talk and user pages.
LAYOUTS = (
    Layout("", "%Y%m%d", _read_legacy),
    Layout("other/mediawiki_content_current/", "%Y-%m-%d", _read_export),
)


T = TypeVar("T")

HOME = "https://dumps.wikimedia.org"
DATES_TO_OFFER = 8


@dataclass
class Catalogue:
    """What a server has of one wiki, in both layouts."""

    client: Client
    server: str
    wiki: str
    # One bad status file, or a mirror that forbids what it lacks, matters only if nothing else is found.
    problems: list[Unusable] = field(default_factory=list)

    def find(self, date: datetime.date | None) -> list[Release]:
        """Give the forms in which the newest dump, or that of `date`, is offered, best first."""
        forms = self._dated(date) if date else self._newest()
        for problem in self.problems:
            say(f"passed over: {problem}")
        return forms

    def _newest(self) -> list[Release]:
        dates = self._dates()
        for index, date in enumerate(dates):
            if forms := self._forms(date):
                for newer in dates[:index]:
                    say(f"{self.wiki}: the dump of {newer:%Y%m%d} is not finished")
                return forms
        raise self._failure(f"{self.server} has no finished dump of {self.wiki}; run again later")

    def _dated(self, date: datetime.date) -> list[Release]:
        if forms := self._forms(date):  # before any listing, which not every mirror has
            return forms
        if self.problems:
            raise self.problems[0]
        dates = self._dates()
        cause = "is not finished" if date in dates else "does not exist"
        finished = [f"{other:%Y%m%d}" for other in dates[:DATES_TO_OFFER] if self._forms(other)]
        fix = f"give --date one of {', '.join(finished)}" if finished else "run again later"
        raise WikilmError(f"the dump of {self.wiki} dated {date:%Y%m%d} {cause} on {self.server}; {fix}")

    def _dates(self) -> list[datetime.date]:
        """Give the listed dates, newest first."""
        dates = self._in_each_layout(lambda layout: layout.dates(self.client, self.server, self.wiki))
        if not dates:
            raise self._failure(
                f"{self.server} lists no dumps of {self.wiki}; check the name (such as simplewiki, "
                "enwiktionary or wikitext-2), and for a mirror without listings give a --date that it has"
            )
        return sorted(set(dates), reverse=True)

    def _forms(self, date: datetime.date) -> list[Release]:
        sets = self._in_each_layout(lambda layout: layout.finished(self.client, self.server, self.wiki, date))
        return [Release(f"{self.wiki}-{date:%Y%m%d}", files) for files in sets]

    def _in_each_layout(self, look: Callable[[Layout], Iterable[T]]) -> list[T]:
        found: list[T] = []
        for layout in LAYOUTS:
            try:
                found += look(layout)
            except Unusable as problem:
                self.problems.append(problem)
        return found

    def _failure(self, message: str) -> WikilmError:
        return self.problems[0] if self.problems else WikilmError(message)

"""Find a wiki's finished dump: the newest, or that of a given date."""

import datetime
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from wikilm.errors import WikilmError
from wikilm.fetch.client import Client, Unusable
from wikilm.fetch.download import Release
from wikilm.fetch.layouts import LAYOUTS, Layout
from wikilm.progress import say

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
        for place, date in enumerate(dates):
            if forms := self._forms(date):
                for newer in dates[:place]:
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
        cure = f"give --date one of {', '.join(finished)}" if finished else "run again later"
        raise WikilmError(f"the dump of {self.wiki} dated {date:%Y%m%d} {cause} on {self.server}; {cure}")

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

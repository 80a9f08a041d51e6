"""Progress on stderr: a bar on a terminal, plain lines in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

from wikilm.errors import printable

SECONDS_BETWEEN_LINES = 15
SECONDS_WORTH_A_LINE = 3


class Advance(Protocol):
    def __call__(self, amount: float, note: str = "") -> None: ...


def say(message: str) -> None:
    """Tell the user something, above the bar if there is one."""
    print(f"{printable(message)}\n", end="", file=sys.stderr, flush=True)


def brief(number: float) -> str:
    """Shorten 1234567 to 1.2M."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:.1f}{prefix}"
    return f"{number:.0f}"


@contextmanager
def progress(name: str, total: float | None, unit: str, done: float = 0) -> Iterator[Advance]:
    """Give a function to call with each amount of work done; `done` is what an earlier run did.

    Work that takes a moment leaves no line behind.
    """
    started, done_before, last_note = time.monotonic(), done, ""

    def status(finished: bool = False) -> str:
        seconds = time.monotonic() - started
        rate = (done - done_before) / max(seconds, 1e-9)
        amount = f"{brief(done)}{f' of {brief(total)}' if total and not finished else ''} {unit}"
        parts = [f"{amount} in {timedelta(seconds=round(seconds))}" if finished else amount]
        if rate >= 100:
            parts.append(f"{brief(rate)} {unit}/s")
        if total and rate and done < total and not finished:
            parts.append(f"{timedelta(seconds=round((total - done) / rate))} left")
        return ", ".join([*parts, last_note] if last_note else parts)

    with _bar(name, total) if sys.stderr.isatty() else _lines(name, status) as show:

        def advance(amount: float, note: str = "") -> None:
            nonlocal done, last_note
            done, last_note = done + amount, note or last_note
            show(done, status())

        yield advance
    if time.monotonic() - started >= SECONDS_WORTH_A_LINE:
        say(f"{name}: {status(finished=True)}")


@contextmanager
def _bar(name: str, total: float | None) -> Iterator[Callable[[float, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    label, note = (TextColumn(field, markup=False) for field in ("{task.fields[name]}", "{task.description}"))
    columns = label, BarColumn(20), note
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=total, name=printable(name))
        yield lambda done, status: bar.update(task, completed=done, description=printable(status))


@contextmanager
def _lines(name: str, status: Callable[[], str]) -> Iterator[Callable[[float, str], None]]:
    """Lines come by the clock, so that a slow step is not taken for a hang."""
    finished = threading.Event()

    def report() -> None:
        while not finished.wait(SECONDS_BETWEEN_LINES):
            say(f"{name}: {status()}")

    threading.Thread(target=report, daemon=True).start()
    try:
        yield lambda done, status: None
    finally:
        finished.set()

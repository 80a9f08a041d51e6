"""Finding what to compare. MLflow adds the training times, and the runs that DVC did not keep."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikilm.comparison.entries import DEFAULTS, DONE, NO_RESULTS, Entry
from wikilm.comparison.revisions import WORKSPACE, Revisions
from wikilm.errors import WikilmError
from wikilm.progress import say
from wikilm.tracking.address import is_empty, tracking_uri

if TYPE_CHECKING:
    from wikilm.tracking.records import Record, Records


class Finder:
    def __init__(self, root: Path) -> None:
        self._revisions = Revisions(root)

    def named(self, name: str) -> Entry:
        revisions = self._revisions
        if name == WORKSPACE:
            return self._completed(revisions.workspace())
        namesakes = [
            (base == revisions.head, commit) for known, commit, base in revisions.experiments if known == name
        ]
        if namesakes:  # this commit's, or else the newest
            return self._completed(
                revisions.commit(name, max(reversed(namesakes), key=lambda each: each[0])[1])
            )
        if waiting := [entry for entry in revisions.queue if entry.name == name]:
            return waiting[-1]
        if commit := revisions.resolve(name):
            return self._completed(revisions.commit(name, commit))
        if self._records and (record := self._records.named(name)):
            return self._of_record(name, record)
        raise WikilmError(f"{name} is no experiment, commit or MLflow run; `wikilm compare --all` lists them")

    def recent(self, everything: bool) -> list[Entry]:
        """The last commit and what was tried since, each model once."""
        revisions, head = self._revisions, self._revisions.head
        entries = [revisions.commit(revisions.head_name(), head)] if head else []
        tried = (each for each in revisions.experiments if everything or each[2] == head)
        entries += (revisions.commit(name, commit) for name, commit, _ in tried)
        workspace = revisions.workspace()
        if not any(_same(workspace, entry) for entry in entries):
            entries.append(workspace)
        entries = [self._completed(entry) for entry in entries if entry.state != NO_RESULTS] + revisions.queue
        keys, waiting = {entry.key for entry in entries}, {entry.name for entry in revisions.queue}
        for record in self._records.all() if self._records else []:
            if (
                (everything or record.commit == head)
                and record.key not in keys
                and record.name not in waiting
            ):
                entries.append(self._of_record(record.name, record))
        return entries

    @cached_property
    def _records(self) -> "Records | None":
        if is_empty(tracking_uri()):
            return None
        from wikilm.tracking.records import Records

        try:
            return Records.open()
        except WikilmError as error:
            say(f"warning: training times and MLflow's runs are left out: {error}")
            return None

    def _completed(self, entry: Entry) -> Entry:
        if entry.key and self._records and (record := self._records.of_model(entry.key)):
            entry.run, entry.seconds = record.id, record.seconds
            if (
                not entry.scores
                and record.metrics.get("valid_perplexity") == entry.metrics["valid_perplexity"]
            ):
                entry.scores = self._records.scores(record)
        return entry

    def _of_record(self, name: str, record: "Record") -> Entry:
        assert self._records
        params = {key: _parsed(record.params.get(key), default) for key, default in DEFAULTS.items()}
        entry = Entry(name, record.status.lower(), params, run=record.id, seconds=record.seconds)
        entry.key, entry.data, entry.code, entry.parent = record.key, record.data, record.code, record.parent
        if "valid_perplexity" in record.metrics:
            entry.state, entry.metrics, entry.scores = DONE, record.metrics, self._records.scores(record)
        elif record.status == "FINISHED":
            entry.state = "not scored"
        return entry


def _same(one: Entry, other: Entry) -> bool:
    return (one.state, one.params, one.metrics) == (other.state, other.params, other.metrics)


def _parsed(text: str | None, default: Any) -> Any:
    """MLflow keeps a param as text."""
    if text is not None and not isinstance(default, str):
        with suppress(ValueError):
            return json.loads(text)
    return default if text is None else text

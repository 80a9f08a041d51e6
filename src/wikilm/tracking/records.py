"""The runs in MLflow as plain data, for comparing them. This only reads."""

import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlflow.entities import Run

from wikilm.errors import WikilmError
from wikilm.evaluation.scores import Scores, read_scores
from wikilm.pipeline.paths import VALID_SCORES
from wikilm.tracking.processes import status_of
from wikilm.tracking.store import KEY_TAG, SECONDS, Store, existing_store, explained


@dataclass(frozen=True)
class Record:
    id: str
    name: str
    status: str
    params: dict[str, str]
    metrics: dict[str, float]
    seconds: float | None  # of training
    commit: str | None
    key: str | None
    data: str | None
    code: str | None
    parent: str | None


class Records:
    def __init__(self, store: Store) -> None:
        self._store = store
        with explained("cannot list the runs"):
            self._runs = store.client.search_runs([store.experiment])  # the newest thousand

    @classmethod
    def open(cls) -> "Records | None":
        return cls(store) if (store := existing_store()) else None

    def all(self) -> list[Record]:
        """Oldest first."""
        return [_record(run) for run in reversed(self._runs) if KEY_TAG in run.data.tags]

    def of_model(self, key: str) -> Record | None:
        with explained("cannot list the runs"):
            return _record(run) if (run := self._store.find(key)) else None

    def named(self, name: str) -> Record | None:
        """By its id, `runs:/ID`, or its name."""
        if by_id := re.fullmatch("(?:runs:/)?([0-9a-f]{32})(?:/|/model)?", name):
            with explained(f"cannot fetch {name}", "look the run up in `wikilm ui`"):
                return _record(self._store.client.get_run(by_id[1]))
        return next((_record(run) for run in self._runs if run.info.run_name == name), None)

    def scores(self, record: Record) -> Scores | None:
        with suppress(WikilmError), explained("no scores"), tempfile.TemporaryDirectory() as folder:
            files = self._store.files(self._store.client.get_run(record.id).info.artifact_uri)
            return read_scores(Path(files.download_artifacts(VALID_SCORES.name, folder)))
        return None


def _record(run: Run) -> Record:
    info, tags, status = run.info, run.data.tags, status_of(run)
    seconds = run.data.metrics.get(SECONDS)
    if seconds is None and status == "FINISHED" and "wikilm.rebuilt" not in tags:
        seconds = (info.end_time - info.start_time) / 1000
    return Record(
        id=info.run_id,
        name=info.run_name,
        status=status,
        params=tags | run.data.params,  # those of evaluate are tags
        metrics=run.data.metrics,
        seconds=seconds,
        commit=tags.get("mlflow.source.git.commit"),
        key=tags.get(KEY_TAG),
        data=tags.get("wikilm.data_key"),
        code=tags.get("wikilm.code_key"),
        parent=tags.get("wikilm.parent"),
    )

"""Finding what to compare, in git and DVC. MLflow adds the training times, and runs that DVC did not keep."""

import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikilm.errors import WikilmError
from wikilm.evaluation.scores import Scores, read_scores
from wikilm.formats.files import MANIFEST, read_json
from wikilm.formats.missing_params import WHEN_MISSING
from wikilm.model.origin import Origin
from wikilm.pipeline.freshness import Blocks, Snapshot, in_brief, workspace_changes
from wikilm.pipeline.params import FIELDS
from wikilm.pipeline.paths import MODEL, VALID_SCORES, metrics_of
from wikilm.progress import say
from wikilm.tracking.revisions import Experiment, Revisions
from wikilm.tracking.store import KEY_TAG, TRAIN_SECONDS, Store, existing_store, explained, status_of

if TYPE_CHECKING:
    from mlflow.entities import Run

WORKSPACE = "workspace"
DONE, NO_RESULTS, OUTDATED = "done", "no results", "outdated"


DEFAULTS = {key: field.default for key, field in FIELDS.items() if not key.startswith("sample.")}


@dataclass
class Candidate:
    """What is known of one experiment, commit or run."""

    name: str
    state: str  # only one that is DONE has metrics
    params: dict[str, Any]  # by dotted key
    why: str = ""  # more about the state
    metrics: dict[str, float] = field(default_factory=dict)
    scores: Scores | None = None  # of the validation articles
    origin: Origin | None = None
    run: str | None = None  # MLflow's id
    seconds: float | None = None  # of training

    @property
    def key(self) -> str | None:
        return self.origin.key if self.origin else self.scores.model if self.scores else None

    @property
    def data(self) -> str | None:
        return self.origin.data if self.origin else None

    @property
    def settings(self) -> dict[str, Any]:
        """The params, and what else can set two models apart."""
        origin = self.origin
        return self.params | ({"parent": origin.parent, "code": origin.code[:7]} if origin else {})


class Finder:
    def __init__(self, root: Path) -> None:
        self._root, self._revisions = root, Revisions(root)

    def named(self, name: str) -> Candidate:
        if name == WORKSPACE:
            return self._with_run(self._workspace())
        if commit := self._revisions.find(name):
            return self._with_run(self._commit(name, commit))
        if queued := [each for each in self._revisions.queue if each.name == name]:
            return self._queued(queued[-1])
        with explained(f"cannot fetch {name}", "look the run up in `wikilm ui`"):
            if self._store and (run := self._store.named(name)):
                return self._of_run(name, run)
        raise WikilmError(f"{name} is no experiment, commit or MLflow run; `wikilm compare --all` lists them")

    def recent(self, everything: bool) -> list[Candidate]:
        """The last commit and what was tried since, each model once."""
        revisions, head = self._revisions, self._revisions.head
        found = [self._commit(revisions.head_name(), head)] if head else []
        tried = (each for each in revisions.experiments if everything or each.baseline == head)
        found += (self._commit(each.name, each.commit) for each in tried)
        workspace = self._workspace()
        if not any(_same(workspace, each) for each in found):
            found.append(workspace)
        found = [self._with_run(each) for each in found if each.state != NO_RESULTS]
        found += map(self._queued, revisions.queue)

        known_keys, queued = {None, *(each.key for each in found)}, {each.name for each in revisions.queue}
        with explained("cannot list the runs"):
            for run in reversed(self._store.runs()) if self._store else []:
                recent = everything or run.data.tags.get("mlflow.source.git.commit") == head
                if (
                    recent
                    and run.data.tags.get(KEY_TAG) not in known_keys
                    and run.info.run_name not in queued
                ):
                    found.append(self._of_run(run.info.run_name, run))
        return found

    @cached_property
    def _store(self) -> Store | None:
        try:
            return existing_store()
        except WikilmError as error:
            say(f"warning: training times and MLflow's runs are left out: {error}")
            return None

    def _workspace(self) -> Candidate:
        root, file = self._root, self._root / metrics_of("evaluate")
        metrics = read_json(file) if file.exists() else None
        changes = workspace_changes(root, "evaluate") if metrics else []
        files = root / MODEL / MANIFEST, root / VALID_SCORES
        return _of_results(WORKSPACE, Snapshot.of(root), metrics, changes, *files)

    def _commit(self, name: str, commit: str) -> Candidate:
        revisions, metrics = self._revisions, None
        snapshot, changes = revisions.snapshot(commit), revisions.changes(commit, "evaluate")
        with suppress(ValueError):
            metrics = json.loads(revisions.show(commit, metrics_of("evaluate")))
        files = revisions.model_files(snapshot).get(MANIFEST), revisions.cached(snapshot.output(VALID_SCORES))
        return _of_results(name, snapshot, metrics, changes, *files)

    def _queued(self, experiment: Experiment) -> Candidate:
        params = _dotted(self._revisions.snapshot(experiment.commit).params)
        return Candidate(experiment.name, experiment.status, params)

    def _with_run(self, found: Candidate) -> Candidate:
        with explained("cannot list the runs"):
            run = self._store.find(found.key) if found.key and self._store else None
        if run:
            found.run, found.seconds = run.info.run_id, _train_seconds(run)
            if (
                not found.scores
                and run.data.metrics.get("valid_perplexity") == found.metrics["valid_perplexity"]
            ):
                found.scores = self._scores(run)
        return found

    def _of_run(self, name: str, run: "Run") -> Candidate:
        tags, status = run.data.tags, status_of(run)
        logged = tags | run.data.params  # those of evaluate are tags
        params = _dotted(WHEN_MISSING) | {key: _parsed(key, logged[key]) for key in DEFAULTS if key in logged}
        state = "not scored" if status == "FINISHED" else status.lower()
        found = Candidate(name, state, params, run=run.info.run_id, seconds=_train_seconds(run))
        if KEY_TAG in tags:
            keys = (tags[tag] for tag in (KEY_TAG, "wikilm.data_key", "wikilm.code_key"))
            found.origin = Origin(*keys, params={}, parent=tags.get("wikilm.parent"))
        if "valid_perplexity" in run.data.metrics:
            found.state, found.metrics, found.scores = DONE, run.data.metrics, self._scores(run)
        return found

    def _scores(self, run: "Run") -> Scores | None:
        assert self._store
        with suppress(WikilmError), explained("no scores"), tempfile.TemporaryDirectory() as folder:
            files = self._store.files(run.info.artifact_uri)
            return read_scores(Path(files.download_artifacts(VALID_SCORES.name, folder)))
        return None


def _of_results(
    name: str,
    snapshot: Snapshot,
    metrics: dict[str, float] | None,
    changes: list[str],
    manifest: Path | None,
    scores: Path | None,
) -> Candidate:
    if not metrics:
        return Candidate(name, NO_RESULTS, _dotted(snapshot.params))
    found = Candidate(name, DONE, _dotted(snapshot.params | snapshot.params_as_run()), metrics=metrics)
    with suppress(WikilmError, KeyError, TypeError, OSError):
        found.origin = Origin(**read_json(manifest)["origin"]) if manifest else None
    if scores and scores.exists():
        found.scores = read_scores(scores)
        if not changes and found.key != found.scores.model:
            changes = ["train has run again since evaluate did"]
    if changes:
        why = f"its metrics are an earlier run's: {in_brief(changes)}"
        return Candidate(name, OUTDATED, _dotted(snapshot.params), why)
    return found


def _dotted(blocks: Blocks) -> dict[str, Any]:
    """What was not written down stays out, since the defaults have changed between versions."""
    given = {name: block for name, block in blocks.items() if isinstance(block, dict)}
    params = {f"{name}.{key}": value for name, block in given.items() for key, value in block.items()}
    return {key: value for key, value in params.items() if key in DEFAULTS}


def _same(one: Candidate, other: Candidate) -> bool:
    return (one.state, one.params, one.metrics) == (other.state, other.params, other.metrics)


def _parsed(key: str, text: str) -> Any:
    """MLflow keeps a param as text."""
    if not isinstance(DEFAULTS[key], str):
        with suppress(ValueError):
            return json.loads(text)
    return text


def _train_seconds(run: "Run") -> float | None:
    """The first release logged no time, so there the run's own length stands for it."""
    timed = run.info.status == "FINISHED" and "wikilm.rebuilt" not in run.data.tags
    return run.data.metrics.get(
        TRAIN_SECONDS, (run.info.end_time - run.info.start_time) / 1000 if timed else None
    )

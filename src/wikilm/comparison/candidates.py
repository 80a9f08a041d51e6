"""Finding what to compare, in git and DVC. MLflow adds the training times, and runs that DVC did not keep."""

import json
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikilm.errors import WikilmError
from wikilm.evaluation.scores import Scores, read_scores
from wikilm.formats.files import MANIFEST, read_json
from wikilm.formats.missing_params import WHEN_MISSING
from wikilm.loading import WORKSPACE, is_model_folder, model_folder
from wikilm.model.origin import Origin, read_origin
from wikilm.pipeline.freshness import Blocks, Snapshot, workspace_changes
from wikilm.pipeline.params import FIELDS
from wikilm.pipeline.paths import MODEL, REPORT, VALID_SCORES, metrics_of
from wikilm.progress import say
from wikilm.tracking.revisions import Experiment, Revisions
from wikilm.tracking.store import (
    COMMIT_TAG,
    KEY_TAG,
    TRAIN_SECONDS,
    Store,
    existing_store,
    explained,
    status_of,
    without_home,
)

if TYPE_CHECKING:
    from mlflow.entities import Run

DONE, NO_RESULTS, OUTDATED = "done", "no results", "outdated"
DEFAULTS = {key: field.default for key, field in FIELDS.items() if not key.startswith("sample.")}


@dataclass
class Candidate:
    """What is known of one experiment, commit, run or model."""

    name: str
    state: str  # only one that is DONE can be compared
    params: dict[str, Any]  # by dotted key
    folder: Callable[[], Path] = Path  # fetches its model
    notes: list[str] = field(default_factory=list)
    metrics: dict[str, float] = field(default_factory=dict)
    scores: Scores | None = None  # of the validation articles
    origin: Origin | None = None
    recorded: bool = True  # whether it knows all the articles that it trained on
    commit: str | None = None
    report: Path | None = None
    run: "Run | None" = None

    @property
    def key(self) -> str | None:
        return self.origin.key if self.origin else self.scores.model if self.scores else None

    @property
    def settings(self) -> dict[str, Any]:
        """The params, and what else can set two models apart."""
        origin = self.origin
        return self.params | ({"parent": origin.parent, "code": origin.code[:7]} if origin else {})


class Finder(ExitStack):
    """The models that it fetches last until it is closed."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root, self._revisions = root, Revisions(root)

    def named(self, name: str) -> Candidate:
        if name == WORKSPACE:
            return self._with_run(self._workspace())
        if name.startswith("models:/") or is_model_folder(name):
            return self._model(name)
        if commit := self._revisions.find(name):
            return self._with_run(self._commit(name, commit))
        if queued := [each for each in self._revisions.queue if each.name == name]:
            return self._queued(queued[-1])
        with explained(f"cannot fetch {name}", "look the run up in `wikilm ui`"):
            if self._store and (run := self._store.named(name)):
                return self._of_run(name, run)
        raise WikilmError(
            f"{name} is no experiment, commit, MLflow run or model folder; `wikilm compare --all` lists them"
        )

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

        # An edit or an upgrade outdates a commit, and its model's run then stands for it.
        outdated = {each.key for each in found if each.state == OUTDATED}
        listed = {None, *(each.key for each in found if each.state == DONE)}
        queued = {each.name for each in revisions.queue}
        with explained("cannot list the runs"):
            for run in reversed(self._store.runs()) if self._store else []:
                key, name = run.data.tags.get(KEY_TAG), run.info.run_name
                wanted = everything or key in outdated or run.data.tags.get(COMMIT_TAG) == head
                if wanted and key not in listed and name not in queued:
                    found.append(self._of_run(name, run))
        return found

    def artifact(self, run: "Run", name: str) -> Path | None:
        assert self._store
        with suppress(WikilmError), explained("the run lacks it"):
            folder = self.enter_context(tempfile.TemporaryDirectory())
            return Path(self._store.files(run.info.artifact_uri).download_artifacts(name, folder))
        return None

    @cached_property
    def _store(self) -> Store | None:
        try:
            return existing_store()
        except WikilmError as error:
            say(f"warning: training times and MLflow's runs are left out: {error}")
            return None

    def _fetcher(self, name: str) -> Callable[[], Path]:
        return cache(lambda: self.enter_context(model_folder(name)))

    def _workspace(self) -> Candidate:
        root, snapshot = self._root, Snapshot.of(self._root)
        found = Candidate(WORKSPACE, NO_RESULTS, _dotted(snapshot.params), lambda: root / MODEL)
        found.commit = self._revisions.head
        if (root / metrics_of("evaluate")).exists():
            found.metrics = read_json(root / metrics_of("evaluate"))
            files = {path: root / path for path in (MODEL / MANIFEST, VALID_SCORES, REPORT)}
            _add_results(found, snapshot, workspace_changes(root, "evaluate"), files)
        return found

    def _commit(self, name: str, commit: str) -> Candidate:
        revisions, snapshot = self._revisions, self._revisions.snapshot(commit)
        found = Candidate(name, NO_RESULTS, _dotted(snapshot.params), self._fetcher(commit), commit=commit)
        with suppress(ValueError):
            found.metrics = json.loads(revisions.show(commit, metrics_of("evaluate")))
        if found.metrics:
            files = {path: revisions.cached(snapshot.output(path)) for path in (VALID_SCORES, REPORT)}
            files[MODEL / MANIFEST] = revisions.model_files(snapshot).get(MANIFEST)
            _add_results(found, snapshot, revisions.changes(commit, "evaluate"), files)
        return found

    def _queued(self, experiment: Experiment) -> Candidate:
        params = _dotted(self._revisions.snapshot(experiment.commit).params)
        return Candidate(experiment.name, experiment.status, params)

    def _model(self, name: str) -> Candidate:
        """A folder or a registered version. Its run, if there is one, tells the rest."""
        origin = read_origin((folder := self._fetcher(name))())
        run = self._run_of(origin.key)
        found = self._of_run(name, run) if run else Candidate(name, DONE, _dotted({"train": origin.params}))
        return replace(found, name=without_home(name), state=DONE, folder=folder, origin=origin)

    def _run_of(self, key: str | None) -> "Run | None":
        with explained("cannot list the runs"):
            return self._store.find(key) if key and self._store else None

    def _with_run(self, found: Candidate) -> Candidate:
        found.run = run = self._run_of(found.key)
        evaluated_alike = run and run.data.metrics.get("valid_perplexity") == found.metrics.get(
            "valid_perplexity"
        )
        if run and evaluated_alike and not found.scores:
            found.scores = self._scores(run)
        if run and found.state == OUTDATED:
            found.notes[0] += f"; that run is {run.info.run_name}"
        return found

    def _of_run(self, name: str, run: "Run") -> Candidate:
        tags, status = run.data.tags, status_of(run)
        logged = tags | run.data.params  # those of evaluate are tags
        params = _dotted(WHEN_MISSING) | {key: _parsed(key, logged[key]) for key in DEFAULTS if key in logged}
        found = Candidate(name, status.lower(), params, self._fetcher(f"runs:/{run.info.run_id}"), run=run)
        found.commit = tags.get(COMMIT_TAG)
        if KEY_TAG in tags:
            key, data, code = (tags[tag] for tag in (KEY_TAG, "wikilm.data_key", "wikilm.code_key"))
            found.origin = Origin(key, data, code, {}, tags.get("wikilm.parent"))
        if "valid_perplexity" in run.data.metrics:
            found.state, found.metrics, found.scores = DONE, run.data.metrics, self._scores(run)
        elif status == "FINISHED":
            found.state = DONE  # it is scored when it is compared
        return found

    def _scores(self, run: "Run") -> Scores | None:
        return read_scores(path) if (path := self.artifact(run, VALID_SCORES.name)) else None


def _add_results(
    found: Candidate, snapshot: Snapshot, changes: list[str], files: Mapping[Path, Path | None]
) -> None:
    """`files` says where each output lies, and `changes` how the project has changed since."""
    at_hand = {output: path for output, path in files.items() if path and path.exists()}
    with suppress(WikilmError, KeyError, TypeError):
        found.origin = Origin(**read_json(at_hand[MODEL / MANIFEST])["origin"])
    if VALID_SCORES in at_hand:
        found.scores = read_scores(at_hand[VALID_SCORES])
        if not changes and found.key != found.scores.model:
            changes = ["train has run again since evaluate did"]
    if changes:
        found.state = OUTDATED
        found.notes.append(f"its metrics are an earlier run's: {changes[0]}")
    else:
        found.state, found.params = DONE, _dotted(snapshot.params | snapshot.params_as_run())
        found.report = None if snapshot.changes("report") else at_hand.get(REPORT)


def _dotted(blocks: Blocks) -> dict[str, Any]:
    """What was not written down stays out, since the defaults have changed between versions."""
    given = {name: block for name, block in blocks.items() if isinstance(block, dict)}
    params = {f"{name}.{key}": value for name, block in given.items() for key, value in block.items()}
    if isinstance(source := params.get("ingest.source"), str):
        params["ingest.source"] = without_home(source)  # as MLflow has it
    return {key: value for key, value in params.items() if key in DEFAULTS}


def _same(one: Candidate, other: Candidate) -> bool:
    return (one.state, one.params, one.metrics) == (other.state, other.params, other.metrics)


def _parsed(key: str, text: str) -> Any:
    """MLflow keeps a param as text."""
    if not isinstance(DEFAULTS[key], str):
        with suppress(ValueError):
            return json.loads(text)
    return text


def train_seconds(run: "Run") -> float | None:
    """The first release logged no time, so there the run's own length stands for it."""
    timed = run.info.status == "FINISHED" and "wikilm.rebuilt" not in run.data.tags
    return run.data.metrics.get(
        TRAIN_SECONDS, (run.info.end_time - run.info.start_time) / 1000 if timed else None
    )

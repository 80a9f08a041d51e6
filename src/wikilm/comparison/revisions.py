"""Entries from git and DVC: the workspace, commits, experiments and the queue."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wikilm.comparison.entries import DONE, NO_RESULTS, Entry, dotted
from wikilm.errors import WikilmError
from wikilm.evaluation.scores import read_scores
from wikilm.formats.files import MANIFEST, read_json
from wikilm.pipeline.freshness import LOCK, Snapshot, in_brief, workspace_changes
from wikilm.pipeline.git import git
from wikilm.pipeline.paths import MODEL, PARAMS, PIPELINE, VALID_SCORES, metrics_of

WORKSPACE, OUTDATED = "workspace", "outdated"


class Revisions:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.head = self.resolve("HEAD")

    def resolve(self, name: str) -> str | None:
        return (
            self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()
            or None
        )

    def head_name(self) -> str:
        return self._git("branch", "--show-current").strip() or "HEAD"

    @cached_property
    def experiments(self) -> list[tuple[str, str, str]]:
        """The name, the commit and the baseline of each that succeeded, oldest first."""
        listed = self._git(
            "for-each-ref", "--sort=committerdate", "--format=%(objectname) %(refname)", "refs/exps"
        )
        refs = ((commit, ref.split("/")) for commit, ref in map(str.split, listed.splitlines()))
        return [
            (ref[4], commit, ref[2] + ref[3]) for commit, ref in refs if len(ref) == 5 and len(ref[2]) == 2
        ]

    @cached_property
    def queue(self) -> list[Entry]:
        """The experiments that are queued, running or failed."""
        if not (self._root / ".dvc/tmp/exps/celery").exists():
            return []
        from dvc.repo import Repo

        with Repo(str(self._root)) as repo:
            tasks = sorted(repo.experiments.celery_queue.status(), key=lambda task: task["timestamp"])
        return [
            Entry(
                task["name"] or task["rev"][:7],
                task["status"].lower(),
                dotted(self._snapshot(task["rev"]).params),
            )
            for task in tasks
            if task["status"] != "Success"
        ]

    def workspace(self) -> Entry:
        root, figures = self._root, self._root / metrics_of("evaluate")
        metrics = read_json(figures) if figures.exists() else None
        changes = workspace_changes(root, "evaluate") if metrics else []
        files = {name: root / name for name in (MODEL / MANIFEST, VALID_SCORES)}
        return _entry(WORKSPACE, Snapshot.of(root), metrics, changes, *files.values())

    def commit(self, name: str, commit: str) -> Entry:
        snapshot = self._snapshot(commit)
        changes = snapshot.changes("evaluate")
        # Hashing a commit's code as DVC does would be slow. Git knows what changed after the lock did.
        if inputs := [
            path
            for path in snapshot.inputs("evaluate")
            if (self._root / path).resolve().is_relative_to(self._root.resolve())
        ]:
            ran = self._git("log", "-1", "--format=%H", commit, "--", LOCK.name).strip()
            edited = self._git("diff", "--name-only", "--relative", ran, commit, "--", *inputs).splitlines()
            changes += (f"{path} has changed since {ran[:7]}" for path in edited)
        metrics = manifest = None
        with suppress(ValueError):
            metrics = json.loads(self._show(commit, metrics_of("evaluate")))
        if listing := self._cached(snapshot.output(MODEL)):
            hashes = {file["relpath"]: file["md5"] for file in read_json(listing)}
            manifest = self._cached(hashes.get(MANIFEST))
        return _entry(name, snapshot, metrics, changes, manifest, self._cached(snapshot.output(VALID_SCORES)))

    def _snapshot(self, commit: str) -> Snapshot:
        return Snapshot.parse(*(self._show(commit, path) for path in (LOCK, PARAMS, PIPELINE)))

    def _show(self, commit: str, path: Path) -> str:
        return self._git("show", f"{commit}:./{path.as_posix()}")

    def _git(self, *arguments: str) -> str:
        return git(self._root, *arguments).stdout

    def _cached(self, md5: str | None) -> Path | None:
        return path if md5 and (path := self._cache / md5[:2] / md5[2:]).exists() else None

    @cached_property
    def _cache(self) -> Path:
        from dvc.repo import Repo

        with Repo(str(self._root)) as repo:
            return Path(repo.cache.local.path)


def _entry(
    name: str,
    snapshot: Snapshot,
    metrics: dict[str, float] | None,
    changes: list[str],
    manifest: Path | None,
    scores: Path | None,
) -> Entry:
    if not metrics:
        return Entry(name, NO_RESULTS, dotted(snapshot.params))
    entry = Entry(name, DONE, dotted(snapshot.params | snapshot.params_as_run()), metrics=metrics)
    with suppress(WikilmError, KeyError, OSError):
        origin = read_json(manifest)["origin"] if manifest else {}
        entry.key, entry.data, entry.code, entry.parent = (
            *map(origin.__getitem__, ("key", "data", "code")),
            origin.get("parent"),
        )
    if scores and scores.exists():
        entry.scores = read_scores(scores)
        if not changes and entry.key not in (None, entry.scores.model):
            changes = ["train has run again since evaluate did"]
        entry.key = entry.scores.model
    if changes:
        return Entry(
            name, OUTDATED, dotted(snapshot.params), f"its figures are an earlier run's: {in_brief(changes)}"
        )
    return entry

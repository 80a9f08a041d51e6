"""What git and DVC keep of a project's past: commits, experiments, the queue, and their outputs."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wikilm.errors import WikilmError
from wikilm.formats.files import link, read_json
from wikilm.pipeline.freshness import Snapshot
from wikilm.pipeline.git import git, open_dvc
from wikilm.pipeline.paths import DVC_LOCK, MODEL


class Experiment(NamedTuple):
    name: str
    commit: str
    baseline: str = ""  # the commit that it started from
    status: str = "success"


class Revisions:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.head = self._resolve("HEAD")

    def head_name(self) -> str:
        return self._git("branch", "--show-current").strip() or "HEAD"

    def find(self, name: str) -> str | None:
        """The commit of an experiment, a branch, a tag or a hash. Of namesakes, HEAD's experiment wins."""
        if namesakes := [each for each in reversed(self.experiments) if each.name == name]:
            return max(namesakes, key=lambda each: each.baseline == self.head).commit
        return self._resolve(name)

    @cached_property
    def experiments(self) -> list[Experiment]:
        """Those that succeeded, oldest first. Their refs are refs/exps/BA/SELINE/NAME."""
        listed = self._git(
            "for-each-ref", "--sort=committerdate", "--format=%(objectname) %(refname)", "refs/exps"
        )
        refs = ((commit, ref.split("/")) for commit, ref in map(str.split, listed.splitlines()))
        return [
            Experiment(ref[4], commit, ref[2] + ref[3])
            for commit, ref in refs
            if len(ref) == 5 and len(ref[2]) == 2
        ]

    @cached_property
    def queue(self) -> list[Experiment]:
        """The experiments that are queued, running or failed."""
        if not (self.root / ".dvc/tmp/exps/celery").exists():
            return []
        with open_dvc(self.root) as repo:
            tasks = sorted(repo.experiments.celery_queue.status(), key=lambda task: task["timestamp"])
        return [
            Experiment(task["name"] or task["rev"][:7], task["rev"], status=task["status"].lower())
            for task in tasks
            if task["status"] != "Success"
        ]

    def snapshot(self, commit: str) -> Snapshot:
        return Snapshot.read(lambda path: self.show(commit, path))

    def show(self, commit: str, path: Path) -> str:
        return self._git("show", f"{commit}:./{path.as_posix()}")

    def changes(self, commit: str, stage: str) -> list[str]:
        """Why a stage's results at this commit are not those of its params, data and code."""
        snapshot, root = self.snapshot(commit), self.root.resolve()
        changes = snapshot.changes(stage)
        # Hashing a commit's files as DVC does would be slow. Git knows what changed after the lock did.
        if inputs := [
            path for path in snapshot.inputs(stage) if (root / path).resolve().is_relative_to(root)
        ]:
            ran = self._git("log", "-1", "--format=%H", commit, "--", DVC_LOCK.name).strip()
            edited = self._git("diff", "--name-only", "--relative", ran, commit, "--", *inputs).splitlines()
            changes += (f"{path} has changed since {ran[:7]}" for path in edited)
        return changes

    def model_files(self, snapshot: Snapshot) -> dict[str, Path | None]:
        """Where DVC's cache holds each file of a commit's model."""
        listing = self.cached(snapshot.output(MODEL))
        return {file["relpath"]: self.cached(file["md5"]) for file in read_json(listing)} if listing else {}

    def restore_model(self, name: str, folder: Path) -> Path:
        """Lay the model of an experiment or a commit out in `folder`."""
        snapshot = self.snapshot(self.find(name) or name)
        if not snapshot.output(MODEL):
            raise WikilmError(f"{name} has no model; name a commit that was made after `dvc repro`")
        for path, cached in self.model_files(snapshot).items() or [("", None)]:
            if not cached or not (folder / path).resolve().is_relative_to(folder.resolve()):
                raise WikilmError(
                    f"the model of {name} is not in DVC's cache; run `dvc fetch --all-commits`, "
                    "or `dvc exp pull` for an experiment"
                )
            link(cached, folder / path)
        return folder

    def cached(self, md5: str | None) -> Path | None:
        return path if md5 and (path := self._cache / md5[:2] / md5[2:]).exists() else None

    @cached_property
    def _cache(self) -> Path:
        with open_dvc(self.root) as repo:
            return Path(repo.cache.local.path)

    def _resolve(self, name: str) -> str | None:
        found = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        return found.strip() or None

    def _git(self, *arguments: str) -> str:
        return git(self.root, *arguments).stdout

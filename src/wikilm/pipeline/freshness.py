"""Whether stored results still belong to the params, data and code beside them, as dvc.lock tells."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wikilm.errors import WikilmError
from wikilm.model.origin import read_origin
from wikilm.pipeline.git import open_dvc
from wikilm.pipeline.paths import CODE_LOCK, DVC_LOCK, MODEL, PARAMS, PIPELINE

Blocks = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Snapshot:
    """A project as its folder or a commit holds it."""

    locked: dict[str, Any]  # what each stage last ran with
    params: Blocks
    frozen: set[str]  # the stages that DVC takes for current, whatever changes
    code: dict[str, str]  # each stage's digest in wikilm.lock

    @classmethod
    def read(cls, text_of: Callable[[Path], str]) -> "Snapshot":
        """`text_of` gives a file's text, or nothing if there is no such file."""
        params, *others = (_parsed(text_of(path), path) for path in (PARAMS, DVC_LOCK, PIPELINE, CODE_LOCK))
        locked, stages, code = (document.get("stages") or {} for document in others)
        return cls(locked, params, {name for name, stage in stages.items() if stage.get("frozen")}, code)

    @classmethod
    def of(cls, root: Path = Path()) -> "Snapshot":
        return cls.read(
            lambda path: (root / path).read_text("utf-8-sig", "replace") if (root / path).exists() else ""
        )

    def params_as_run(self) -> Blocks:
        """The params that made the outputs at hand; params.yaml may have moved on since."""
        return {block: values for name in self.locked for block, values in self._blocks(name).items()}

    def as_run(self) -> "Snapshot":
        """The project as if its params and code had not changed since the stages ran."""
        return replace(self, params=self.params_as_run(), code={})

    def output(self, path: Path) -> str | None:
        """DVC's hash of an output."""
        return self._outputs().get(path.as_posix(), ("", None))[1]

    def behind(self, *targets: str) -> list[str]:
        """These stages and all that they were made from, in their order, but for what is frozen."""
        found: set[str] = set()
        outputs, waiting = self._outputs(), list(targets)
        while waiting:
            if (name := waiting.pop()) in self.locked and name not in found | self.frozen:
                found.add(name)
                waiting += (outputs[dep["path"]][0] for dep in self._deps(name) if dep["path"] in outputs)
        return [name for name in self.locked if name in found]

    def inputs(self, *targets: str) -> list[str]:
        """The code and the data that the targets were made from, and that no stage makes."""
        paths = (dep["path"] for name in self.behind(*targets) for dep in self._deps(name))
        return [path for path in dict.fromkeys(paths) if path not in self._outputs()]

    def changes(self, *targets: str) -> list[str]:
        """How the params, the locked code and earlier stages' outputs have changed since the targets ran."""
        stages = self.behind(*targets)
        changes = list(dict.fromkeys(change for stage in stages for change in self._changes(stage)))
        if upgraded := list(filter(self._is_upgraded, stages)):
            changes.insert(0, f"the code of {', '.join(upgraded)} has been upgraded")
        return changes

    def _is_upgraded(self, stage: str) -> bool:
        ran_with = self.locked[stage].get("params", {}).get(CODE_LOCK.name, {}).get(f"stages.{stage}")
        return self.code.get(stage, ran_with) != ran_with

    def _changes(self, stage: str) -> Iterator[str]:
        for block, then in self._blocks(stage).items():
            now = self.params.get(block)
            for key in (then | now) if isinstance(now, dict) and isinstance(then, dict) else ():
                if now.get(key, ...) != then.get(key, ...):  # type: ignore[union-attr]
                    yield f"{block}.{key} is {_shown(now, key)} and was {_shown(then, key)}"
        outputs = self._outputs()
        for dep in self._deps(stage):
            if dep["path"] in outputs and outputs[dep["path"]][1] != dep.get("md5"):
                yield f"{outputs[dep['path']][0]} has run again since {stage} did"

    def _blocks(self, stage: str) -> Blocks:
        return self.locked[stage].get("params", {}).get(PARAMS.name, {})

    def _deps(self, stage: str) -> list[dict[str, Any]]:
        return self.locked[stage].get("deps", [])

    def _outputs(self) -> dict[str, tuple[str, str]]:
        """The stage and the hash of each."""
        stages = self.locked.items()
        return {
            out["path"]: (name, out.get("md5")) for name, stage in stages for out in stage.get("outs", [])
        }


def workspace_changes(root: Path, *targets: str, thorough: bool = True) -> list[str]:
    """Why the targets' results are not what `dvc repro` would give. Hashing code and data takes a second."""
    snapshot = Snapshot.of(root)
    changes = snapshot.changes(*targets)
    if not (root / MODEL).exists():
        changes.append(f"{MODEL}/ is gone")
    elif "train" not in snapshot.locked:  # the stages were run by hand
        then, now = read_origin(root / MODEL).params, snapshot.params.get("train") or {}
        changed = (key for key in now if now[key] != then.get(key, now[key]))
        changes += (f"train.{key} is {_shown(now, key)} and was {_shown(then, key)}" for key in changed)
    if thorough and not changes and snapshot.locked:
        changes += (f"{path} has changed" for path in _edited(root, snapshot.behind(*targets), snapshot))
    return changes


def in_brief(changes: list[str], most: int = 3) -> str:
    return "; ".join(changes[:most]) + (f"; and {len(changes) - most} more" if len(changes) > most else "")


def _edited(root: Path, stages: list[str], snapshot: Snapshot) -> list[str]:
    """A source that is merely absent, as in a teammate's clone, is no change."""
    watched = {*snapshot.inputs(*stages), MODEL.name}
    with open_dvc(root) as repo:
        deps = [dep for stage in repo.index.stages if stage.addressing in stages for dep in stage.deps]
        edited = (dep for dep in deps if dep.def_path in watched and "modified" in dep.status().values())
        return list(dict.fromkeys(dep.def_path for dep in edited))


def _parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        document = YAML(typ="safe").load(text)
    except (YAMLError, ValueError) as error:
        raise WikilmError(f"{path} is not valid YAML; run `wikilm check`") from error
    return document if isinstance(document, dict) else {}


def _shown(block: Any, key: str) -> str:
    return json.dumps(block[key], ensure_ascii=False, default=str) if key in block else "unset"

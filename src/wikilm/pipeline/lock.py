"""wikilm.lock: the digest of the installed code behind each stage of a project.

A clone's dvc.yaml lists each stage's source files. A project has no source, so its dvc.yaml lists the
stage's digest as a param instead, and a stage refuses to run unless the installed code has those digests.
"""

import ast
import hashlib
import json
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from wikilm.errors import WikilmError
from wikilm.pipeline.fingerprint import content_key, files_in
from wikilm.pipeline.paths import CODE_LOCK, PIPELINE

PACKAGE = Path(__file__).parents[1]
# The files that a project starts from. A wheel packs them, and an editable install finds them in its clone.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
LIBRARY, SCRIPTS = "src/wikilm/", "stages/"  # how the code in a stage's deps begins


@dataclass(frozen=True)
class Lock:
    version: str = ""
    stages: dict[str, str] = field(default_factory=dict)
    checksum: str = ""
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_installed_code(cls, files: dict[str, str]) -> "Lock":
        stages = _stage_digests()
        return cls(version("wikilm"), stages, _checksum(stages), files)

    @classmethod
    def read(cls, root: Path) -> "Lock | None":
        """Gives None if the file is missing or damaged, as by a merge conflict."""
        try:
            lock = cls(**_load_yaml(root / CODE_LOCK))
            return cls(str(lock.version), _texts(lock.stages), str(lock.checksum), _texts(lock.files))
        except (FileNotFoundError, yaml.YAMLError, TypeError, AttributeError):
            return None

    def text(self) -> str:
        """Every value is quoted, since a digest such as 12e45 would pass for a number."""
        stages, files = (
            "".join(f"  {name}: {json.dumps(digest)}\n" for name, digest in digests.items())
            for digests in (self.stages, self.files)
        )
        return (
            "# The wikilm that this project runs with. `wikilm upgrade` writes this file; commit it.\n"
            f"version: {json.dumps(self.version)}\n\n"
            "# Each stage's code, without comments. DVC reruns a stage when its digest changes.\n"
            f"stages:\n{stages}\n"
            "# The same code as it was installed, which is quicker to check.\n"
            f"checksum: {json.dumps(self.checksum)}\n\n"
            f"# The files as wikilm wrote them, by which an upgrade finds your edits.\nfiles:\n{files}"
        )


def is_clone(root: Path) -> bool:
    """Whether this project is a clone of wikilm, whose stages run the source beside them."""
    return (root / LIBRARY / "pipeline/lock.py").is_file() and not (root / CODE_LOCK).exists()


def require_locked_code(root: Path) -> Lock:
    """The project's lock, unless the installed code differs from it."""
    if not (lock := Lock.read(root)):
        raise WikilmError(
            f"{CODE_LOCK} is missing or damaged, or wikilm 0.1 made this project; run `wikilm upgrade`"
        )
    if lock.checksum == _checksum(lock.stages):
        return lock
    if changed := [name for name, digest in _stage_digests().items() if digest != lock.stages.get(name)]:
        raise WikilmError(
            f"the installed code (wikilm {version('wikilm')}) differs from that in {CODE_LOCK} "
            f"({lock.version}) for {', '.join(changed)}; run `wikilm upgrade` to move the project to it, "
            "or install the wikilm that the project was made with"
        )
    return lock


def read_stages(root: Path) -> dict[str, dict[str, Any]]:
    """The entries of a dvc.yaml."""
    try:
        return dict(_load_yaml(root / PIPELINE)["stages"])
    except (yaml.YAMLError, LookupError, TypeError, ValueError) as error:
        raise WikilmError(f"{PIPELINE} is damaged; fix it, or run `git restore {PIPELINE}`") from error


def outputs_of(entry: dict[str, Any]) -> list[Path]:
    listed = (out for kind in ("outs", "metrics", "plots") for out in entry.get(kind, []))
    return [Path(out if isinstance(out, str) else next(iter(out))) for out in listed]


def installed_code() -> dict[str, dict[str, Path]]:
    """For each stage, the installed files that can change its bytes, by their names in a clone."""
    return {
        stage: {
            Path(dep, file.relative_to(path)).as_posix(): file
            for dep in entry["deps"]
            if dep.startswith((LIBRARY, SCRIPTS))
            for path in [PACKAGE / dep.removeprefix(LIBRARY) if dep.startswith(LIBRARY) else TEMPLATE / dep]
            for file in files_in(path)
        }
        for stage, entry in read_stages(TEMPLATE).items()
    }


def text_digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def code_digest(name: str, content: bytes) -> str:
    """For Python, this ignores comments, docstrings and layout, and is the same in every version."""
    return content_key(_syntax(ast.parse(content))) if name.endswith(".py") else text_digest(content)


def _stage_digests() -> dict[str, str]:
    code = installed_code()
    digests = {name: code_digest(name, content) for name, content in _contents(code).items()}
    return {stage: content_key({name: digests[name] for name in files}) for stage, files in code.items()}


def _checksum(stages: dict[str, str]) -> str:
    """If this is as the lock has it, so are the stages' digests, which take half a second to compute."""
    code = installed_code()
    digests = {name: text_digest(content) for name, content in _contents(code).items()}
    return content_key([stages, {stage: sorted(files) for stage, files in code.items()}, digests])


def _contents(code: dict[str, dict[str, Path]]) -> dict[str, bytes]:
    files = {name: file for files in code.values() for name, file in files.items()}
    return {name: file.read_bytes() for name, file in files.items()}


def _syntax(node: Any) -> Any:
    """A syntax tree as plain lists. Empty fields are left out, since later Pythons add such fields."""
    match node:
        case ast.JoinedStr(parts):  # some Pythons put empty strings among the parts
            return ["f", *(_syntax(part) for part in parts if getattr(part, "value", None) != "")]
        case ast.AST():
            fields = ((name, _syntax(value)) for name, value in ast.iter_fields(node) if value is not None)
            return [type(node).__name__, {name: value for name, value in fields if value}]
        case list():
            return [_syntax(item) for item in node if not _is_docstring(item)]
    return ascii(node)


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _texts(mapping: Any) -> dict[str, str]:
    return {str(name): str(value) for name, value in mapping.items()}


def _load_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))

"""`wikilm init`: a new project, copied from the repository's own files."""

import shutil
import tomllib
from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.pipeline.git import SET_IDENTITY, git, has_identity
from wikilm.progress import say

PACKAGE = Path(__file__).parent.parent
PACKED = PACKAGE / "house"  # where a wheel keeps the files that lie outside the package


def create_project(folder: Path) -> None:
    if folder.exists() and any(entry.name not in (".git", ".venv") for entry in folder.iterdir()):
        raise WikilmError(f"{folder} is not empty; give the name of a new folder")
    git(Path.cwd(), "--version")
    house = PACKED if PACKED.is_dir() else PACKAGE.parent.parent
    build = tomllib.loads((house / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]["build"]
    for name in build["targets"]["wheel"]["force-include"]:
        _copy(house / name, folder / name)
    _copy(PACKAGE, folder / "src" / "wikilm")

    steps = [("init",), ("add", "--all")]
    if has_identity(folder):
        steps.append(("commit", "--message", "Start a wikilm project"))
    else:
        say(f"warning: git does not know who you are; run {SET_IDENTITY}, then `git commit` in {folder}")
    for step in steps:
        if (result := git(folder, *step)).returncode:
            cause = " ".join(result.stderr.split())
            raise WikilmError(
                f"{folder} has its files, but `git {step[0]}` failed ({cause}); run it there yourself"
            )


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        for entry in source.iterdir():
            if entry != PACKED and entry.name != "__pycache__":
                _copy(entry, target / entry.name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)  # not its mode: an installed file may be read-only

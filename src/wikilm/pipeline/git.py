"""Git and DVC, called so that no setting in a stranger's project can make them run a program."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import PARAMS, PIPELINE

SET_IDENTITY = (
    '`git config --global user.name "Your Name"` and `git config --global user.email you@example.org`'
)
NO_PROGRAMS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "log.showSignature": "false"}


def git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Run git without hooks, filters or a connection to another repository."""
    filters = _git(folder, {}, "config", "--null", "--name-only", "--get-regexp", r"^filter\.").stdout
    return _git(folder, NO_PROGRAMS | dict.fromkeys(filter(None, filters.split("\0")), ""), *arguments)


def git_add(root: Path, *paths: Path) -> None:
    """DVC copies only what git knows of into a temporary or queued experiment."""
    if (added := git(root, "--literal-pathspecs", "add", "--all", "--", *map(str, paths))).returncode:
        raise WikilmError(f"`git add` failed ({one_line(added.stderr)}); fix that and try again")


def require_git(root: Path) -> None:
    if (found := git(root, "rev-parse", "--git-dir")).returncode and (root / ".git").exists():
        raise WikilmError(f"git cannot use this project: {one_line(found.stderr)}")
    if found.returncode:
        raise WikilmError(
            "this folder has no .git, as after a ZIP download, and DVC needs one; "
            "run `git init`, `git add -A` and `git commit -m Start`"
        )


def has_identity(folder: Path) -> bool:
    """Whether a name and an address are set; git would guess them, but DVC does not."""
    return git(folder, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT").returncode == 0


@contextmanager
def open_dvc(root: Path) -> Iterator[Any]:
    """DVC's `Repo`. Whatever DVC raises in the block becomes a WikilmError."""
    from dvc.config import Config
    from dvc.dirs import site_cache_dir
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        core: dict[str, Any] = {"autostage": False}  # staging runs git's filters
        cache = Path(Config(Repo.find_dvc_dir(str(root)))["core"].get("site_cache_dir") or root.anchor)
        if not cache.is_absolute() or cache.resolve().is_relative_to(root.resolve()):
            core["site_cache_dir"] = site_cache_dir()  # DVC unpickles what it finds there
        with Repo(str(root), config={"core": core}) as repo:
            repo.scm_context.quiet = True
            yield repo
    except DvcException as error:
        raise WikilmError(
            f"DVC cannot use this project ({one_line(str(error))}); "
            f"fix that, or undo your change to {PIPELINE}, {PARAMS} or .dvc/config with `git restore`"
        ) from error


def one_line(text: str) -> str:
    return " ".join(text.split())


def _git(folder: Path, settings: dict[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
    # Settings in the environment override the repository's, and unlike `-c` they take any key.
    environment = os.environ | {"GIT_ALLOW_PROTOCOL": ""}
    for number, (key, value) in enumerate(settings.items(), int(os.environ.get("GIT_CONFIG_COUNT") or 0)):
        environment[f"GIT_CONFIG_KEY_{number}"], environment[f"GIT_CONFIG_VALUE_{number}"] = key, value
        environment["GIT_CONFIG_COUNT"] = str(number + 1)
    try:
        return subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except FileNotFoundError as error:
        raise WikilmError(
            "git is not installed, and DVC needs it; get it from https://git-scm.com"
        ) from error

"""The little that a project asks of git."""

import subprocess
from pathlib import Path

from wikilm.errors import WikilmError

SET_IDENTITY = (
    '`git config --global user.name "Your Name"` and `git config --global user.email you@example.org`'
)


def git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError as error:
        raise WikilmError(
            "git is not installed, and DVC needs it; get it from https://git-scm.com"
        ) from error


def require_git(root: Path) -> None:
    if (found := git(root, "rev-parse", "--git-dir")).returncode and (root / ".git").exists():
        raise WikilmError(f"git cannot use this project: {' '.join(found.stderr.split())}")
    if found.returncode:
        raise WikilmError(
            "this folder has no .git, as after a ZIP download, and DVC needs one; "
            "run `git init`, `git add -A` and `git commit -m Start`"
        )


def has_identity(folder: Path) -> bool:
    """Whether a name and an address are set; git would guess them, but DVC does not."""
    return git(folder, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT").returncode == 0

"""What a killed DVC leaves behind. It writes these files in place, and refuses to read half of one."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from wikilm.errors import WikilmError
from wikilm.formats.files import remove
from wikilm.progress import say

RESULTS = Path("dvc.lock")
CLAIMS = Path(".dvc/tmp/rwlock")  # which process reads or writes which path


def check_leftovers(root: Path, mend: bool) -> None:
    """Deleting either file loses nothing: DVC takes the finished stages from its cache."""
    found = dict(_leftovers(root))
    if not found:
        return
    if not mend:
        cure = "delete it, or run `wikilm check --mend`; the finished stages are kept"
        raise WikilmError("\n".join(f"{path.as_posix()} {fault}; {cure}" for path, fault in found.items()))
    from dvc.lock import LockError
    from dvc.repo import Repo

    try:
        with Repo(str(root)) as repo, repo.lock:  # a DVC that lives holds this while it writes them
            for path, fault in _leftovers(root):
                remove(root / path)
                say(f"deleted {path.as_posix()}, which {fault}")
    except LockError as error:
        raise WikilmError("another DVC command is at work in this project; wait for it to end") from error


def _leftovers(root: Path) -> Iterator[tuple[Path, str]]:
    for path, fault_of in ((RESULTS, _fault_of_results), (CLAIMS, _fault_of_claims)):
        if (root / path).is_file() and (fault := fault_of(root / path)):
            yield path, f"{fault}, as after a DVC that was killed"


def _fault_of_results(path: Path) -> str | None:
    from dvc.exceptions import DvcException
    from dvc.schema import COMPILED_LOCKFILE_SCHEMA
    from dvc.utils import strictyaml

    if b"\n<<<<<<< " in b"\n" + path.read_bytes():
        raise WikilmError(f"{RESULTS} holds a merge conflict; run `git checkout --ours {RESULTS}`")
    try:
        strictyaml.load(str(path), COMPILED_LOCKFILE_SCHEMA)
    except DvcException:
        return "is cut short" if path.stat().st_size else "is empty"
    return None


def _fault_of_claims(path: Path) -> str | None:
    try:
        claims = json.loads(path.read_bytes())
        readers = [reader for readers in claims.get("read", {}).values() for reader in readers]
        processes = {claim["pid"] for claim in [*readers, *claims.get("write", {}).values()]}
    except (ValueError, AttributeError, LookupError, TypeError):
        return "is cut short"
    for process in processes:
        # DVC forgets a process that is gone, but not if it is a zombie, or another has got its number.
        with suppress(psutil.AccessDenied):
            if psutil.pid_exists(process) and "dvc" not in _command_of(process):
                return f"names the process {process}, which is no DVC"
    return None


def _command_of(process: int) -> str:
    try:
        return " ".join(psutil.Process(process).cmdline())
    except psutil.NoSuchProcess:
        return ""

"""`wikilm check`: the mistakes that newcomers make, found before DVC reports them in its own words."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil
from packaging.requirements import Requirement

from wikilm.errors import WikilmError, describe
from wikilm.formats.files import remove, write_text
from wikilm.parallel.workers import worker_count
from wikilm.pipeline.git import SET_IDENTITY, git, has_identity, open_dvc, require_git
from wikilm.pipeline.lock import is_clone, require_locked_code
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import DVC_LOCK, PARAMS, unused_path
from wikilm.pipeline.pins import check_pins, pinned_parent
from wikilm.pipeline.source import COPIES, require_source, source_warnings
from wikilm.progress import say
from wikilm.training.sizes import check_memory

FEW_WORDS = 100  # the vocabulary is not known yet, and a model that would fit must not be refused
CLAIMS = Path(".dvc/tmp/rwlock")  # where DVC notes which process reads or writes which path
PROBE = "import sys, pathlib, wikilm.pipeline.checks as c; c.check_installed(pathlib.Path(sys.argv[1]))"


@dataclass
class Findings:
    errors: list[str] = field(default_factory=list)  # these would stop `dvc repro`
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except (WikilmError, OSError) as error:
            lines = (describe(error) if isinstance(error, OSError) else str(error)).splitlines()
            self.errors += [line for line in lines if line not in self.errors]


def find_mistakes(root: Path, mend: bool = False) -> Findings:
    found, params = Findings(), {}
    with found.noting():
        params = read_params(root / PARAMS)
        require_source(root, params["ingest"].source)
    with found.noting():
        _check_python(root)
    with found.noting():
        if not os.access(root, os.W_OK):
            raise WikilmError(f"{root} is read-only; copy the project to a folder that you can write to")
        require_git(root)
        found.warnings += _git_warnings(root)
        _check_leftovers(root, mend)
        if params:
            found.warnings += _param_warnings(params)
            found.warnings += source_warnings(root, Path(params["ingest"].source))
            with open_dvc(root) as repo:
                repo.index.check_graph()  # DVC reads its settings and the stages, as for `dvc repro`
    with found.noting():
        worker_count()
    if params:
        with found.noting():
            pinned_parent(root)
            check_pins(params, root)
        with found.noting():
            _check_hardware(params)
    if Path.cwd() != root:
        found.warnings.append(f'`dvc repro` works in the project\'s root; run `cd "{root}"` first')
    found.errors = [line.replace(str(root / PARAMS), str(PARAMS)) for line in found.errors]
    return found


def _check_hardware(params: Mapping[str, Any]) -> None:
    asked, memory = os.environ.get("WIKILM_DEVICE"), None
    if asked != "cpu" and (asked or shutil.which("nvidia-smi")):  # else spare the wait for torch
        from wikilm.model.device import choose_device
        from wikilm.training.hardware import gpu_bytes

        memory = gpu_bytes(choose_device())
    if not os.environ.get("WIKILM_LAUNCHER"):  # which trains on other machines
        check_memory(params["train"], FEW_WORDS, memory)


# The Python that runs the stages


def check_installed(root: Path) -> None:
    """Raise unless this Python has the project's code, and the packages that it needs."""
    if not is_clone(root):
        require_locked_code(root)
    for need in map(Requirement, metadata.requires("wikilm") or ()):
        if need.marker:  # the stages run without a package that only some machines get
            continue
        try:
            installed = metadata.version(need.name)
        except metadata.PackageNotFoundError:
            raise WikilmError(f'{need.name} is not installed; run `pip install "{need}"`') from None
        if not all(limit.contains(installed, True) for limit in need.specifier if limit.operator == ">="):
            raise WikilmError(f'{need.name} {installed} is too old; run `pip install "{need}"`')


def _check_python(root: Path) -> None:
    """DVC runs the stages with the first `python` on PATH, which need not be ours."""
    check_installed(root)
    python, ours = shutil.which("python"), Path(sys.executable).parent
    if python and Path(python).parent == ours:
        return
    if not python:
        problem = "there is none"
    elif Path(python).parent.resolve().is_relative_to(root.resolve()):  # we run no program of the project's
        problem = f"{python} is not the one that runs this wikilm"
    else:
        command = [python, "-c", PROBE, str(root)]
        probe = subprocess.run(command, cwd=ours, capture_output=True, text=True, errors="replace")
        if not probe.returncode:
            return
        problem = f"{python} fails with: {(probe.stderr.strip().splitlines() or ['no answer'])[-1]}"
    activate = f'& "{ours / "Activate.ps1"}"' if os.name == "nt" else f'source "{ours / "activate"}"'
    fix = f"run `{activate}`" if (ours / "activate").exists() else f"put {ours} first on PATH"
    raise WikilmError(
        f"the environment is not activated, so DVC would run the wrong Python ({problem}); {fix}"
    )


# What would stop `dvc exp run`, though not `dvc repro`


def _git_warnings(root: Path) -> Iterator[str]:
    # DVC writes both of these into the copy as ASCII.
    letters = f"{COPIES} fail on letters outside ASCII"
    if not str(root).isascii():
        yield f"{letters} in the project's path; to use them, clone it to a plain path"
    if not git(root, "config", "--local", "--list").stdout.isascii():
        yield f"{letters} in .git/config; move such a setting to `git config --global`"
    if not has_identity(root):
        yield f"git does not know who you are, which `dvc exp run` needs; run {SET_IDENTITY}"
    if git(root, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        yield "in a shallow clone `dvc exp run` saves nothing; run `git fetch --unshallow`"
    if git(root, "rev-parse", "--verify", "--quiet", "HEAD").returncode == 1:
        yield "`dvc exp run` needs a first commit; run `git add -A` and `git commit -m Start`"


def _param_warnings(params: Mapping[str, Any]) -> Iterator[str]:
    """With -S, DVC passes all of params.yaml through OmegaConf, to which these two spellings are syntax."""
    for block, values in params.items():
        for name, value in asdict(values).items():
            for text in value if isinstance(value, tuple) else [value]:
                if isinstance(text, str) and ("${" in text or text == "???"):
                    yield (
                        f"{PARAMS}: {block}.{name} holds `{text}`, which `dvc exp run -S` takes for a "
                        "placeholder, and fails on; write it without `${`, and not as `???` alone"
                    )


# What a killed DVC leaves behind: it writes two files in place, and refuses to read half of one


def _check_leftovers(root: Path, mend: bool) -> None:
    if not (found := dict(_leftovers(root))):
        return
    if not mend:
        fix = "run `wikilm check --mend`, which keeps the finished stages"
        raise WikilmError("\n".join(f"{path.as_posix()} {damage}; {fix}" for path, damage in found.items()))
    from dvc.lock import LockError

    with open_dvc(root) as repo:
        try:
            with repo.lock:  # a DVC that lives holds this while it writes them
                for path, damage in _leftovers(root):
                    say(f"{path.as_posix()} {damage}; {_repair(root, path)}")
        except LockError as error:
            raise WikilmError("another DVC command is at work in this project; wait for it to end") from error


def _repair(root: Path, path: Path) -> str:
    """Stages that ran since the last commit come back from DVC's cache."""
    if path == CLAIMS:
        remove(root / path)
        return "deleted it"
    aside = (root / path).rename(unused_path(root / f"{path}.damaged"))
    if (committed := git(root, "show", f"HEAD:./{path}")).returncode == 0:
        write_text(root / path, committed.stdout)
        if not _damage_of_lock(root / path):
            return f"moved it to {aside.name}, and restored the committed one"
        remove(root / path)
    return f"moved it to {aside.name}"


def _leftovers(root: Path) -> Iterator[tuple[Path, str]]:
    for path, find_damage in ((DVC_LOCK, _damage_of_lock), (CLAIMS, _damage_of_claims)):
        if (root / path).is_file() and (damage := find_damage(root / path)):
            yield path, damage


def _damage_of_lock(path: Path) -> str | None:
    from dvc.exceptions import DvcException
    from dvc.schema import COMPILED_LOCKFILE_SCHEMA
    from dvc.utils import strictyaml

    if b"\n<<<<<<< " in b"\n" + path.read_bytes():
        raise WikilmError(f"{DVC_LOCK} holds a merge conflict; run `git checkout --ours {DVC_LOCK}`")
    try:
        strictyaml.load(str(path), COMPILED_LOCKFILE_SCHEMA)
    except DvcException:
        return "is not what DVC writes" if path.stat().st_size else "is empty"
    return None


def _damage_of_claims(path: Path) -> str | None:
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

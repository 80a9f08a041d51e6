"""`wikilm check`: the mistakes that newcomers make, found before DVC reports them in its own words."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.pipeline.config import read_params
from wikilm.pipeline.paths import PARAMS
from wikilm.project.git import SET_IDENTITY, git, has_identity
from wikilm.project.leftovers import check_leftovers
from wikilm.runtime.progress import say
from wikilm.tracking.address import require_answer, tracking_uri

STAGES_NEED = ("dvc", "mlflow", "torch", "numba", "safetensors")


def find_mistakes(root: Path, mend: bool = False) -> list[str]:
    """What would stop `dvc repro`. What stops only experiments is said as a warning."""
    mistakes = []
    leftovers = partial(check_leftovers, mend=mend)
    for check in (_params, _python, require_git, leftovers, _experiments, _folder, _workers, _device, _server):
        try:
            check(root)
        except WikilmError as error:
            mistakes += str(error).replace(f"{root / PARAMS}", str(PARAMS)).splitlines()
    return list(dict.fromkeys(mistakes))


def require_git(root: Path) -> None:
    if (found := git(root, "rev-parse", "--git-dir")).returncode and (root / ".git").exists():
        raise WikilmError(f"git cannot use this project: {' '.join(found.stderr.split())}")
    if found.returncode:
        raise WikilmError(
            "this folder has no .git, as after a ZIP download, and DVC needs one; "
            "run `git init`, `git add -A` and `git commit -m Start`"
        )


def _params(root: Path) -> None:
    source = read_params(root / PARAMS)["ingest"].source
    if (root / source).exists():
        return
    if (root / f"{source}.dvc").exists():
        cure = "run `dvc pull`, or fetch it again"
    elif source.startswith("~"):
        cure = "DVC does not expand ~, so write the whole path"
    else:
        cure = "give its path from the project's root, or run `wikilm fetch simplewiki`"
    raise WikilmError(f"{PARAMS}: ingest.source is {source}, which does not exist; {cure}")


def _python(root: Path) -> None:
    """DVC runs the stages with whichever `python` comes first on PATH."""
    python, ours = shutil.which("python"), Path(sys.executable).parent
    probe = f"from importlib.util import find_spec; raise SystemExit(not all(map(find_spec, {STAGES_NEED})))"
    if python and subprocess.run([python, "-c", probe], capture_output=True).returncode == 0:
        return
    if python and Path(python).parent == ours:
        raise WikilmError("this environment lacks packages that the stages need; run `make setup`")
    activate = f'& "{ours / "Activate.ps1"}"' if os.name == "nt" else f'source "{ours / "activate"}"'
    cure = f"run `{activate}`" if (ours / "activate").exists() else f"put {ours} first on PATH"
    raise WikilmError(f"the environment is not activated, so DVC would run the wrong Python; {cure}")


def _experiments(root: Path) -> None:
    # DVC writes both of these as ASCII into the copy that such an experiment runs in.
    copies = "warning: `dvc exp run --temp` and `--queue` (not `dvc repro`) fail on letters outside ASCII"
    if not str(root).isascii():
        say(f"{copies} in the project's path; to use them, clone it to a plain path")
    if not git(root, "config", "--local", "--list").stdout.isascii():
        say(f"{copies} in .git/config; move such a setting to `git config --global`")
    if not has_identity(root):
        say(f"warning: git does not know who you are, which `dvc exp run` needs; run {SET_IDENTITY}")
    if git(root, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        say("warning: in a shallow clone `dvc exp run` saves nothing; run `git fetch --unshallow`")
    if git(root, "rev-parse", "--verify", "--quiet", "HEAD").returncode == 1:
        say("warning: `dvc exp run` needs a first commit; run `git add -A` and `git commit -m Start`")


def _folder(root: Path) -> None:
    if Path.cwd() != root:
        say(f'warning: `dvc repro` and `make` work in the project\'s root; run `cd "{root}"` first')
    if not os.access(root, os.W_OK):
        raise WikilmError(f"{root} is read-only; copy the project to a folder that you can write to")


def _workers(root: Path) -> None:
    from wikilm.runtime.parallel.workers import worker_count

    worker_count()


def _device(root: Path) -> None:
    asked = os.environ.get("WIKILM_DEVICE")
    if asked != "cpu" and (asked or shutil.which("nvidia-smi")):  # else spare the wait for torch
        from wikilm.model.device import choose_device

        choose_device()


def _server(root: Path) -> None:
    require_answer(tracking_uri())

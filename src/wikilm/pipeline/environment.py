"""Whether the `python` that comes first on PATH, with which DVC runs the stages, has what they need."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from wikilm.errors import WikilmError

# Importing takes seconds, so it is tried only in an environment other than the one that we run in.
PROBE = """
import json, platform, sys
from importlib import metadata
versions = {"Python": platform.python_version()}
for name in sys.argv[2:]:
    try:
        versions[name] = metadata.version(name)
    except metadata.PackageNotFoundError:
        pass
print(json.dumps(versions), flush=True)
if sys.prefix != sys.argv[1] and len(versions) == len(sys.argv[1:]):
    import torch.nn, numba.core, mlflow.tracking, pyarrow.parquet, safetensors.torch
"""


def check_python(root: Path) -> None:
    python, ours = shutil.which("python"), Path(sys.executable).parent
    if not (fault := _fault(python, _needs(root)) if python else "there is none"):
        return
    if python and Path(python).parent == ours:
        raise WikilmError(f"this environment does not fit the stages ({fault}); run `make setup`")
    activate = f'& "{ours / "Activate.ps1"}"' if os.name == "nt" else f'source "{ours / "activate"}"'
    cure = f"run `{activate}`" if (ours / "activate").exists() else f"put {ours} first on PATH"
    raise WikilmError(
        f"the environment is not activated, so DVC would run the wrong Python ({fault}); {cure}"
    )


def _needs(root: Path) -> dict[str, SpecifierSet]:
    """The oldest versions that will do. The stages run without a package that only some machines get."""
    try:
        project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8-sig"))["project"]
        packages = map(Requirement, project["dependencies"])
        needs = {"Python": SpecifierSet(project["requires-python"])}
        needs |= {package.name: package.specifier for package in packages if not package.marker}
    except (ValueError, KeyError) as error:
        raise WikilmError(f"pyproject.toml is damaged ({error}); run `git restore pyproject.toml`") from error
    return {
        name: SpecifierSet(",".join(str(limit) for limit in limits if limit.operator == ">="))
        for name, limits in needs.items()
    }


def _fault(python: str, needs: dict[str, SpecifierSet]) -> str | None:
    command = [python, "-c", PROBE, sys.prefix, *(name for name in needs if name != "Python")]
    probe = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if probe.returncode or not probe.stdout.startswith("{"):
        return f"{python} fails with: {(probe.stderr.strip().splitlines() or ['no answer'])[-1]}"
    versions = json.loads(probe.stdout.partition("\n")[0])
    if missing := [name for name in needs if name not in versions]:
        return f"{python} lacks {', '.join(missing[:4])}{' and more' if missing[4:] else ''}"
    for name, limits in needs.items():
        if not limits.contains(versions[name], prereleases=True):
            return f"{python} has {name} {versions[name]}, not {limits}"
    return None

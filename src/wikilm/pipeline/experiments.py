"""What would stop `dvc exp run`, though not `dvc repro`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from typing import Any

from wikilm.pipeline.git import SET_IDENTITY, git, has_identity
from wikilm.pipeline.paths import PARAMS

COPIES = "`dvc exp run --temp` and `--queue` (not `dvc repro`)"  # these run in a copy of what git tracks


def obstacles(root: Path, params: Mapping[str, Any]) -> Iterator[str]:
    yield from _in_git(root)
    if params:
        yield from _in_params(params)
        yield from _in_source(root, Path(params["ingest"].source))


def _in_git(root: Path) -> Iterator[str]:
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


def _in_params(params: Mapping[str, Any]) -> Iterator[str]:
    """With -S, DVC passes all of params.yaml through OmegaConf, to which these two spellings are syntax."""
    for block, values in params.items():
        for name, value in asdict(values).items():
            for text in value if isinstance(value, tuple) else [value]:
                if isinstance(text, str) and ("${" in text or text == "???"):
                    yield (
                        f"{PARAMS}: {block}.{name} holds `{text}`, which `dvc exp run -S` takes for a "
                        "placeholder, and fails on; write it without `${`, and not as `???` alone"
                    )


def _in_source(root: Path, source: Path) -> Iterator[str]:
    if source.is_absolute() or not (root / source).exists():
        return
    name, whole = source.as_posix(), f"write its whole path, {(root / source).resolve().as_posix()}"
    unseen = f"{COPIES} would not see the source {name}"
    if ".." in source.parts:
        yield f"{unseen}, which lies outside the project; {whole}"
        return
    pointers = [f"{path.as_posix()}.dvc" for path in (source, *source.parents[:-1])]
    pointer = next((pointer for pointer in pointers if (root / pointer).exists()), None)
    if pointer and _untracked(root, pointer):
        yield f"{unseen} until git knows of it; run `git add {quote(pointer)}`"
    elif not pointer and _untracked(root, name):
        yield (
            f"{unseen}, or not all of it, since neither git nor DVC tracks it; "
            f"run `dvc add {quote(name)}` and the `git add` that it prints, or {whole}"
        )


def _untracked(root: Path, name: str) -> bool:
    others = ("ls-files", "--others", "--directory", "--no-empty-directory", "--exclude-from=.dvcignore")
    return bool(git(root, "--literal-pathspecs", *others, "--", name).stdout)

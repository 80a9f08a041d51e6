"""Whether `ingest.source` is there, safe from the stages, and whole in an experiment's copy."""

import os
from collections.abc import Iterator
from pathlib import Path
from shlex import quote

from wikilm.errors import WikilmError
from wikilm.pipeline.fingerprint import files_in
from wikilm.pipeline.git import git
from wikilm.pipeline.lock import outputs_of, read_stages
from wikilm.pipeline.paths import PARAMS, RAW, STATE, home

COPIES = "`dvc exp run --temp` and `--queue` (not `dvc repro`)"  # these run in a copy of what git tracks


def require_source(root: Path, source: str) -> None:
    require_apart_from_outputs(root, source)
    if (root / source).exists():
        return
    if (root / f"{source}.dvc").exists():
        fix = "run `dvc pull`, or fetch it again"
    elif source.startswith("~"):
        fix = "DVC does not expand ~, so write the whole path"
    else:
        fix = "give its path from the project's root, or run `wikilm fetch simplewiki`"
    raise WikilmError(f"{PARAMS}: ingest.source is {source}, which does not exist; {fix}")


def require_apart_from_outputs(root: Path, source: str) -> None:
    """Refuse a source that a stage would delete, or that holds what the stages write."""
    outputs = [output for entry in read_stages(root).values() for output in outputs_of(entry)]
    for output in [*outputs, STATE]:
        for absolute in (os.path.abspath, os.path.realpath):  # a link inside an output is deleted too
            ours, theirs = Path(absolute(root / output)), Path(absolute(root / source))
            if theirs.is_relative_to(ours) or ours.is_relative_to(theirs):
                raise WikilmError(
                    f"the source {source} overlaps {output.as_posix()}, which the pipeline deletes and "
                    f"writes again; move the corpus to a folder of its own, such as {RAW.as_posix()}, "
                    "and run `wikilm source` with that"
                )


def require_whole_in_copy(source: str) -> None:
    """Refuse to run an experiment on the part of a folder that git happens to track."""
    root = home()
    if root.samefile(".") or Path(source).is_absolute():
        return
    is_partial = any(not file.relative_to(root).exists() for file in files_in(root / source))
    if is_partial and (warning := next(source_warnings(root, Path(source)), None)):
        raise WikilmError(warning)


def source_warnings(root: Path, source: Path) -> Iterator[str]:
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

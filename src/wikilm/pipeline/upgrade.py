"""`wikilm upgrade`: move a project to the installed version, and lose nothing that its user wrote."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError
from wikilm.formats.files import atomic, remove, write_text
from wikilm.formats.missing_params import WHEN_MISSING
from wikilm.pipeline.defaults import param_line
from wikilm.pipeline.fingerprint import files_in
from wikilm.pipeline.freshness import in_brief
from wikilm.pipeline.git import git_add, require_git
from wikilm.pipeline.init import template_files
from wikilm.pipeline.lock import (
    LIBRARY,
    SCRIPTS,
    TEMPLATE,
    Lock,
    code_digest,
    is_clone,
    read_stages,
    text_digest,
)
from wikilm.pipeline.params import BLOCKS, FIELDS, read_params, read_yaml, set_params
from wikilm.pipeline.paths import CODE_LOCK, PARAMS, PIPELINE, unused_path

OLD_LIBRARY = f"{LIBRARY}__init__.py"  # version 0.1 copied itself into each project
OLD_FILES = Path(__file__).with_name("files-of-0.1.txt")  # each path, with its digest in either release
SET_ASIDE = "before-upgrade"


def upgrade_project(root: Path, set_aside: bool = False) -> Iterator[str]:
    """Upgrade the project, and tell what was done, a sentence at a time."""
    require_git(root)
    if is_clone(root):
        yield from _add_params(root, BLOCKS, {})
        yield "This is a clone of wikilm, which runs its own code; `git pull` upgrades that."
        return

    before, is_old = Lock.read(root) or Lock(), (root / OLD_LIBRARY).exists()
    originals = _original_digests(before, is_old)
    found = {name: text_digest((root / name).read_bytes()) for name in originals if (root / name).is_file()}
    unedited = [name for name, digest in found.items() if digest in originals[name]]
    template = _template_for(root, unedited)
    lock = Lock.of_installed_code({name: text_digest(text.encode()) for name, text in template.items()})
    writes, conflicts = _merge(root, template, before, unedited)
    if is_old:
        library = (file.relative_to(root).as_posix() for file in files_in(root / LIBRARY))
        conflicts += sorted(name for name in library if name not in unedited)
    if conflicts and not set_aside:
        raise WikilmError(
            f"nothing was changed, since an upgrade would replace your edits of {in_brief(conflicts, 20)}. "
            f"Run `wikilm upgrade --set-aside`, which moves these files to {SET_ASIDE}/. {_advice(conflicts)}"
        )

    stale = [
        stage
        for stage, digest in lock.stages.items()
        if digest != before.stages.get(stage) or f"{SCRIPTS}{stage}.py" in writes
    ]
    # A key that the user left out stays out where writing it down would make DVC rerun a stage.
    stages = read_stages(TEMPLATE)
    blocks = [block for block in BLOCKS if any(block in stages[stage]["params"] for stage in stale)]
    yield from _add_params(root, blocks, WHEN_MISSING if is_old else {})
    if conflicts:
        folder = _set_aside(root, conflicts)
        yield f"Moved your versions of {in_brief(conflicts, 20)} to {folder.name}/. {_advice(conflicts)}"
    for name, text in (writes | {CODE_LOCK.name: lock.text()}).items():
        write_text(root / name, text)
    if is_old:
        yield _delete_old_files(root, [name for name in unedited if name not in template])
    git_add(root, CODE_LOCK, *map(Path, writes))

    if lock == before and not writes:
        yield f"The project already runs with the installed wikilm {lock.version}."
        return
    yield f"The project now runs with wikilm {lock.version}. Its data, model, cache and runs are kept."
    if stale:
        yield f"The code of these stages has changed, so `dvc repro` will rerun them: {', '.join(stale)}."
    else:
        yield "No stage's code has changed, so nothing will rerun."
    yield 'Next: `git commit -am "Upgrade wikilm"`.'


def _original_digests(lock: Lock, is_old: bool) -> dict[str, list[str]]:
    """The digests that a file has if it is as some wikilm wrote it."""
    lines = map(str.split, OLD_FILES.read_text(encoding="utf-8").splitlines()) if is_old else ()
    originals = {name: digests for name, *digests in lines}
    for name, digest in lock.files.items():
        originals.setdefault(name, []).append(digest)
    return {name: digests for name, digests in originals.items() if ".." not in name and name[:1] != "/"}


def _template_for(root: Path, unedited: list[str]) -> dict[str, str]:
    """A script of which only the comments are new stays as it is, since DVC would rerun its stage."""
    template = template_files()
    for name in template.keys() & unedited:
        content = (root / name).read_bytes()
        if code_digest(name, content) == code_digest(name, template[name].encode()):
            template[name] = content.decode()
    return template


def _merge(
    root: Path, template: dict[str, str], before: Lock, unedited: list[str]
) -> tuple[dict[str, str], list[str]]:
    """The files to write, and those among them that would replace the user's edits."""
    writes, conflicts = {}, []
    for name, text in template.items():
        path, digest = root / name, text_digest(text.encode())
        if path.is_file() and text_digest(path.read_bytes()) == digest:
            continue
        if name in unedited or not path.exists():
            writes[name] = text
        elif digest == before.files.get(name):
            continue  # only the user has changed it
        elif name.endswith("ignore"):
            theirs = path.read_text(encoding="utf-8").splitlines()
            if new := [line for line in text.splitlines() if line and line not in theirs]:
                writes[name] = "\n".join([*theirs, *new, ""])
        elif name == PIPELINE.name or name.startswith(SCRIPTS):
            writes[name] = text
            conflicts.append(name)
    return writes, conflicts


def _advice(conflicts: list[str]) -> str:
    if any(name.startswith(LIBRARY) for name in conflicts):
        return (
            "A project no longer holds the library, so make the same edits in a clone of wikilm, "
            "install that with `pip install -e`, and run `wikilm upgrade` again."
        )
    return "Then make the same edits in the new files."


def _set_aside(root: Path, names: list[str]) -> Path:
    folder = unused_path(root / SET_ASIDE)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).rename(folder / name)
    return folder


def _delete_old_files(root: Path, names: list[str]) -> str:
    """Delete unedited copies of wikilm's own files, and the folders that this leaves empty."""
    source = root / read_params(root / PARAMS)["ingest"].source
    paths = [root / name for name in sorted(names, key=lambda name: name == OLD_LIBRARY)]  # that one last
    paths = [path for path in paths if not path.is_relative_to(source)]
    remove(*paths)
    for folder in {path.parent for path in paths}:
        remove(folder / "__pycache__")
        with suppress(OSError):
            os.removedirs(folder)
    return f"Deleted the project's copy of wikilm 0.1, with its docs and tests ({len(paths)} unedited files)."


def _add_params(root: Path, blocks: Collection[str], meant: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Write down each key that these blocks lack, with what it `meant` so far, or else its default."""
    path, missing = root / PARAMS, {}
    document = read_yaml(path)
    for key, field in FIELDS.items():
        block, name = key.split(".")
        given = document.get(block) or {}
        if block in blocks and isinstance(given, dict) and name not in given:
            missing[key] = meant.get(block, {}).get(name, field.default)
    if not missing:
        read_params(path)
        return
    with atomic(path) as draft:
        text = _with_lines(path.read_text("utf-8-sig"), document, missing)
        draft.write_text(text, encoding="utf-8", newline="\n")
        set_params(draft, missing, blame=path)  # this checks the file, and fills blocks that are on one line
    yield f"Added to {PARAMS}: {', '.join(missing)}."


def _with_lines(text: str, document: Any, params: dict[str, Any]) -> str:
    """Add a line with its comment for each param. `document` is the text as ruamel has parsed it."""
    if document.fa.flow_style():
        return text
    lines, insertions = text.removesuffix("\n").split("\n"), []
    starts = {block: document.lc.key(block)[0] for block in document}
    for number, block in enumerate(BLOCKS):
        new = [param_line(key, value) for key, value in params.items() if key.startswith(f"{block}.")]
        if new and block not in document:
            later = [starts[name] for name in list(BLOCKS)[number:] if name in starts]
            insertions.append((_end_before(lines, later), number, ["", f"{block}:", *new]))
        elif new and (given := document[block]) and not given.fa.flow_style():
            later = [start for start in starts.values() if start > starts[block]]
            insertions.append(
                (_end_before(lines, later), -1, [" " * given.lc.col + line.lstrip() for line in new])
            )
    for position, _, new in sorted(insertions, reverse=True):
        lines[position:position] = new
    return "\n".join([*lines, ""])


def _end_before(lines: list[str], later: list[int]) -> int:
    """The end of what precedes the blocks that start at these lines, without the gap and its comments."""
    position = min(later, default=len(lines))
    while position and (not lines[position - 1].strip() or lines[position - 1].startswith("#")):
        position -= 1
    return position

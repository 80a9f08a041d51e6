"""The content of a stage's inputs, without the files that DVC ignores."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from stat import S_ISREG
from typing import Any

from pathspec import GitIgnoreSpec

from wikilm.progress import Advance, brief, progress, say

QUIET_BYTES = 500_000_000  # hashed in about a second


class Fingerprint:
    """The digest of each file under some paths. Given a stage's name, a long wait shows its progress."""

    def __init__(self, paths: Iterable[Path], stage: str = "") -> None:
        self._paths = list(paths)
        self._stamps = self._stamp()
        with ExitStack() as stack:
            advance = None
            if (size := sum(stamp[0] for stamp in self._stamps.values())) > QUIET_BYTES:
                say(f"{stage}: taking the fingerprint of {brief(size)} bytes of input")
                advance = stack.enter_context(progress(f"{stage}, fingerprint", size, "bytes"))
            self._digests = {file: _digest(file, advance) for file in self._stamps}
        self.key = content_key(self._digests)

    def changed(self) -> str | None:
        """A file that has come, gone or got other content. Only those with a new stamp are read."""
        now = self._stamp()
        for file in self._stamps | now:
            if now.get(file) != self._stamps.get(file):
                with suppress(OSError):
                    if file in now and _digest(file) == self._digests.get(file):
                        continue
                return file
        self._stamps = now
        return None

    def _stamp(self) -> dict[str, tuple[int, int, int]]:
        return stamps(file for path in self._paths for file in files_in(path))


def stamps(files: Iterable[Path]) -> dict[str, tuple[int, int, int]]:
    """Each file's size, time of change and inode, by which DVC too decides whether to read it again."""
    found = {}
    with suppress(FileNotFoundError):  # a folder may be deleted under us
        for file in files:
            with suppress(FileNotFoundError):
                if S_ISREG((stat := file.stat()).st_mode):
                    found[file.as_posix()] = stat.st_size, stat.st_mtime_ns, stat.st_ino
    return found


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or those under the folder that no .dvcignore names. DVC's rules end at the project."""
    if path.is_file():
        yield path
    root = Path.cwd()
    for folder, subfolders, names in os.walk(path):
        here = root / folder
        rules = [
            (spec, "".join(f"{part}/" for part in here.relative_to(above).parts))
            for above in (here, *here.parents)
            if above.is_relative_to(root) and ".." not in here.parts and (spec := _rules_of(above))
        ]
        subfolders[:] = [name for name in subfolders if not _ignored(f"{name}/", rules)]
        yield from filter(Path.is_file, (Path(folder, name) for name in names if not _ignored(name, rules)))


def content_key(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@cache
def _rules_of(folder: Path) -> GitIgnoreSpec | None:
    file = folder / ".dvcignore"
    return GitIgnoreSpec.from_lines(file.read_text("utf-8").splitlines()) if file.is_file() else None


def _ignored(name: str, rules: list[tuple[GitIgnoreSpec, str]]) -> bool:
    verdicts = (spec.check_file(prefix + name).include for spec, prefix in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)  # the nearest list wins


def _digest(file: str, advance: Advance | None = None) -> str:
    digest = hashlib.sha256()
    with Path(file).open("rb", buffering=0) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
            if advance:
                advance(len(block))
    return digest.hexdigest()

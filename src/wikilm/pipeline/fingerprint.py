"""The content of a stage's inputs, and whether they have changed since it started."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from wikilm.progress import Advance, brief, progress, say

QUIET_BYTES = 500_000_000  # hashed in about a second
# What Python, editors and file managers leave in a folder. No stage reads such a file.
STRAY = re.compile(r"\..*|.*~|#.*\.py#|.*\.py\.(bak|orig)|__pycache__|Thumbs\.db|desktop\.ini")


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

    def changed(self) -> list[str]:
        """The files that have come, gone or got other content. Only those with a new stamp are read."""
        now = self._stamp()
        touched = (file for file in self._stamps | now if now.get(file) != self._stamps.get(file))
        return [file for file in touched if not self._is_intact(file)]

    def _is_intact(self, file: str) -> bool:
        with suppress(OSError):
            return file in self._digests and _digest(file) == self._digests[file]
        return False

    def _stamp(self) -> dict[str, tuple[int, int, int]]:
        """Each file's size, time of change and inode, by which DVC too decides whether to read it again."""
        stamps = {}
        with suppress(FileNotFoundError):  # the working directory may be deleted under us
            for file in (file for path in self._paths for file in files_in(path)):
                stat = file.stat()
                stamps[file.as_posix()] = stat.st_size, stat.st_mtime_ns, stat.st_ino
        return stamps


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or the files under the folder, without strays."""
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not STRAY.fullmatch(name)]
        yield from filter(Path.is_file, (Path(folder, name) for name in names if not STRAY.fullmatch(name)))


def content_key(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _digest(file: str, advance: Advance | None = None) -> str:
    digest = hashlib.sha256()
    with Path(file).open("rb", buffering=0) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
            if advance:
                advance(len(block))
    return digest.hexdigest()

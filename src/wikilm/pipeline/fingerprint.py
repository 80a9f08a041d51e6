"""Keys that name files and values by their content."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wikilm.storage.files import digest_file


def files_in(path: Path) -> list[Path]:
    """The file itself, or those under the folder, in a fixed order."""
    found = [path]
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        found += (Path(folder, name) for name in names)
    return sorted(filter(Path.is_file, found), key=Path.as_posix)


def digests(paths: Iterable[Path]) -> dict[str, str]:
    return {file.as_posix(): digest_file(file) for path in paths for file in files_in(path)}


def stamps(paths: Iterable[Path]) -> dict[str, tuple[int, int]]:
    """Each file's size and time of change: a quick way to notice an edit of large data."""
    stats = ((file, file.stat()) for path in paths for file in files_in(path))
    return {file.as_posix(): (stat.st_size, stat.st_mtime_ns) for file, stat in stats}


def content_key(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]

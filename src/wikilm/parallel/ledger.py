"""Finished shards, kept in a scratch folder so that a killed stage resumes from them."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from wikilm.errors import WikilmError
from wikilm.formats import files

R = TypeVar("R")


@dataclass(frozen=True)
class Ledger:
    """Each entry is a folder of files and a small result. Workers write their own entries.

    The caller sees to it that `scratch` belongs to one set of inputs, params and code.
    """

    scratch: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "scratch", self.scratch.absolute())  # workers may run in other folders

    def once(self, name: str, work: Callable[[Path], R]) -> R:
        """Give the result of `work(folder)`, which must be JSON, unless an earlier run left it whole."""
        folder, record = self.scratch / name, self.scratch / f"{name}.json"
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):  # damage is work to do again
            entry = json.loads(record.read_bytes())
            if entry["checksum"] == _checksum(folder, entry["result"]):
                return entry["result"]
        folder.mkdir(parents=True, exist_ok=True)
        result = json.loads(json.dumps(work(folder)))  # the same types as after a resume
        files.write_text(record, json.dumps({"result": result, "checksum": _checksum(folder, result)}))
        return result

    def count(self) -> int:
        return sum(1 for _ in self.scratch.glob("*.json"))

    def publish(self, name: str, file: str, destination: Path) -> None:
        """Put an entry's file in its final place. The entry stays, in case the stage is killed now."""
        source = self.scratch / name / file
        if not source.is_file():
            raise WikilmError(
                f"{source} is gone; run again, and see that all workers share this folder's file system"
            )
        files.link(source, destination)


def _checksum(folder: Path, result: object) -> int:
    checksum = zlib.crc32(json.dumps(result).encode())
    for path in sorted(folder.glob("[!.]*")):  # a killed writer leaves hidden parts
        checksum = zlib.crc32(path.name.encode(), checksum)
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                checksum = zlib.crc32(chunk, checksum)
    return checksum

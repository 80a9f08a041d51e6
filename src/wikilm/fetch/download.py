"""What a server offers, and how to download one file of it, going on from whatever an earlier try left."""

import hashlib
import re
import shutil
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests

from wikilm.errors import WikilmError
from wikilm.fetch.client import BROKE_OFF, Client, TryAgain, chunks, refusal
from wikilm.progress import brief, progress, say


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    algorithm: str  # as hashlib names it
    checksum: str
    size: int | None = None  # content exports state none

    def is_at(self, path: Path) -> bool:
        """Tell whether `path` holds this very file, whole."""
        if not path.is_file() or self.size not in (None, path.stat().st_size):
            return False
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.new(self.algorithm, usedforsecurity=False))
        return digest.hexdigest() == self.checksum.lower()


@dataclass(frozen=True)
class Release:
    """The files of one corpus, in reading order."""

    name: str  # such as simplewiki-20261201
    files: tuple[RemoteFile, ...]


def download(client: Client, file: RemoteFile, path: Path) -> None:
    """Leave the whole, checked file at `path`. After a fault `path` keeps what came, unless that is wrong."""
    if file.is_at(path):
        return
    resumed = bytes_at(path) > 0
    client.persist(file.url, lambda: _append(client, file, path), lambda: bytes_at(path))
    if file.is_at(path):
        return
    path.unlink()
    if not resumed:
        raise WikilmError(
            f"{file.url} does not match its {file.algorithm} checksum, so the download was deleted; "
            "run again, or use another server with --mirror"
        )
    say(f"{file.name}: the piece from an earlier run was damaged; starting again")
    download(client, file, path)


def bytes_at(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def check_room(name: str, needed: int, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise WikilmError(
            f"{name} needs {brief(needed)}B more, and the disk of {folder} has {brief(free)}B free; "
            "free some space, or take less of a large wiki with --parts"
        )


def _append(client: Client, file: RemoteFile, path: Path) -> None:
    """Ask once for the rest of the file."""
    have = bytes_at(path)
    with client.get(file.url, have) as response:
        unsatisfiable = have and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        if unsatisfiable and file.is_at(path):
            return
        if not response.ok and not unsatisfiable:
            raise refusal(file.url, response)
        start, total = _extent(response)
        if unsatisfiable or start not in (0, have):
            path.unlink(missing_ok=True)
            raise TryAgain("the server cannot resume this file")
        if file.size is None and total:  # the listing did not tell
            check_room(file.name, total - have, path.parent)
        _write(response, file, path, start, file.size if total is None else total)


def _extent(response: requests.Response) -> tuple[int | None, int | None]:
    """Give the place in the file where this body starts, and the file's size, as far as the server tells."""
    if response.status_code == HTTPStatus.PARTIAL_CONTENT:
        match = re.match(r"bytes (\d+)-\d+/(\d+)?", response.headers.get("Content-Range", ""))
        return (int(match[1]), int(match[2] or 0) or None) if match else (None, None)
    # Any other success is the whole file, whatever range was asked for.
    return 0, None if "Content-Encoding" in response.headers else response.raw.length_remaining


def _write(response: requests.Response, file: RemoteFile, path: Path, start: int, total: int | None) -> None:
    try:
        with path.open("ab" if start else "wb") as out, progress(file.name, total, "B", start) as advance:
            for chunk in chunks(response):
                out.write(chunk)
                advance(len(chunk))
                if file.size is not None and out.tell() > file.size:
                    return  # it is another file, and might never end
            if total is not None and out.tell() < total:
                raise TryAgain(BROKE_OFF)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # a failed write names no file

"""Download files, resuming earlier tries, into a folder that appears only when all of them are whole."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests

from wikilm.errors import WikilmError
from wikilm.fetch.client import BROKE_OFF, Client, TryAgain, chunks, http_error
from wikilm.formats.files import link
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
    """Leave the whole, checked file at `path`. After an error it keeps what came, unless that is wrong."""
    if file.is_at(path):
        return
    resumed = bytes_at(path) > 0
    client.retry(file.url, lambda: _append(client, file, path), lambda: bytes_at(path))
    if file.is_at(path):
        return
    path.unlink()
    if not resumed:
        raise WikilmError(
            f"{file.url} does not match its {file.algorithm} checksum, so the download was deleted; "
            "run again, or use another server with --mirror"
        )
    say(f"{file.name}: the part from an earlier run was damaged; starting again")
    download(client, file, path)


def bytes_at(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def check_disk_space(name: str, needed: int, folder: Path) -> None:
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
            raise http_error(file.url, response)
        start, total = _extent(response)
        if unsatisfiable or start not in (0, have):
            path.unlink(missing_ok=True)
            raise TryAgain("the server cannot resume this file")
        if file.size is None and total:  # the listing did not tell
            check_disk_space(file.name, total - have, path.parent)
        _write(response, file, path, start, file.size if total is None else total)


def _extent(response: requests.Response) -> tuple[int | None, int | None]:
    """Give the offset in the file where this body starts, and the file's size, as far as the server tells."""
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


def is_started(release: Release, raw: Path, partial: Path) -> bool:
    """Tell whether an earlier call chose this form of a dump."""
    first = release.files[0]
    return bool(_copies(release, first, raw)) or (partial / release.name / first.name).exists()


def fetch_release(client: Client, release: Release, parts: int | None, raw: Path, partial: Path) -> Path:
    """Fill and return the folder of the release, or of its first `parts` files."""
    files = release.files[:parts]
    # Each choice of parts has its own folder, so that earlier runs keep their data.
    folder = raw / (release.name if files == release.files else f"{release.name}-first-{len(files)}")
    target = folder if folder.exists() else raw / f".{folder.name}.part"
    _refuse_other_files(target, files)

    missing = [file for file in files if not file.is_at(target / file.name)]
    copies = {file: copy for file in missing for copy in _copies(release, file, raw) if file.is_at(copy)}
    wanted = [file for file in missing if file not in copies]
    unfinished = partial / release.name
    if wanted:
        _download_all(client, release.name, wanted, unfinished)
    else:
        say(f"{folder.name}: nothing to download")

    for file in missing:
        _link_or_copy(copies.get(file, unfinished / file.name), target / file.name)
        (unfinished / file.name).unlink(missing_ok=True)
    if target != folder:
        target.rename(folder)
    if unfinished.is_dir() and not any(unfinished.iterdir()):
        unfinished.rmdir()
    return folder


def _copies(release: Release, file: RemoteFile, raw: Path) -> list[Path]:
    """Find the file in the folders of other choices of parts."""
    return sorted(raw.glob(f"{release.name}*/{file.name}"))


def _refuse_other_files(folder: Path, files: Sequence[RemoteFile]) -> None:
    """Ingest would read them with the dump, and they are not ours to delete."""
    names = {file.name for file in files}
    for path in sorted(folder.iterdir()) if folder.exists() else []:
        if path.name not in names and not path.name.startswith("."):
            raise WikilmError(f"{path} is no part of this download; move it out of that folder and run again")


def _download_all(client: Client, name: str, files: Sequence[RemoteFile], unfinished: Path) -> None:
    unfinished.mkdir(parents=True, exist_ok=True)
    needed = sum(max((file.size or 0) - bytes_at(unfinished / file.name), 0) for file in files)
    check_disk_space(name, needed, unfinished)
    count = f"{len(files)} files" if len(files) > 1 else "1 file"
    say(f"{name}: downloading {count}" + (f", {brief(needed)}B" if needed else ""))
    for file in files:
        download(client, file, unfinished / file.name)


def _link_or_copy(source: Path, destination: Path) -> None:
    for leftover in destination.parent.glob(f".{destination.name}.*.part"):  # of a copy that was killed
        leftover.unlink()
    link(source.resolve(), destination)

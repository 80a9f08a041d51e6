"""Gather a release's files into a folder that appears only when all of them are whole."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.fetch.client import Client
from wikilm.fetch.download import Release, RemoteFile, bytes_at, check_room, download
from wikilm.formats.files import atomic
from wikilm.progress import brief, say


def begun(release: Release, raw: Path, partial: Path) -> bool:
    """Tell whether an earlier call chose this form of a dump."""
    first = release.files[0]
    return bool(_copies(release, first, raw)) or (partial / release.name / first.name).exists()


def gather(client: Client, release: Release, parts: int | None, raw: Path, partial: Path) -> Path:
    """Fill and return the folder of the release, or of its first `parts` files."""
    files = release.files[:parts]
    # Each choice of parts has its own folder, so that earlier runs keep their data.
    folder = raw / (release.name if files == release.files else f"{release.name}-first-{len(files)}")
    target = folder if folder.exists() else raw / f".{folder.name}.part"
    _refuse_strangers(target, files)

    missing = [file for file in files if not file.is_at(target / file.name)]
    copies = {file: copy for file in missing for copy in _copies(release, file, raw) if file.is_at(copy)}
    wanted = [file for file in missing if file not in copies]
    pieces = partial / release.name
    if wanted:
        _download_all(client, release.name, wanted, pieces)
    else:
        say(f"{folder.name}: nothing to download")

    for file in missing:
        _link_or_copy(copies.get(file, pieces / file.name), target / file.name)
        (pieces / file.name).unlink(missing_ok=True)
    if target != folder:
        target.rename(folder)
    if pieces.is_dir() and not any(pieces.iterdir()):
        pieces.rmdir()
    return folder


def _copies(release: Release, file: RemoteFile, raw: Path) -> list[Path]:
    """Find the file in the folders of other choices of parts."""
    return sorted(raw.glob(f"{release.name}*/{file.name}"))


def _refuse_strangers(folder: Path, files: Sequence[RemoteFile]) -> None:
    """Ingest would read them with the dump, and they are not ours to delete."""
    names = {file.name for file in files}
    for path in sorted(folder.iterdir()) if folder.exists() else []:
        if path.name not in names and not path.name.startswith("."):
            raise WikilmError(f"{path} is no part of this download; move it out of that folder and run again")


def _download_all(client: Client, name: str, files: Sequence[RemoteFile], pieces: Path) -> None:
    pieces.mkdir(parents=True, exist_ok=True)
    needed = sum(max((file.size or 0) - bytes_at(pieces / file.name), 0) for file in files)
    check_room(name, needed, pieces)
    count = f"{len(files)} files" if len(files) > 1 else "1 file"
    say(f"{name}: downloading {count}" + (f", {brief(needed)}B" if needed else ""))
    for file in files:
        download(client, file, pieces / file.name)


def _link_or_copy(source: Path, destination: Path) -> None:
    for leftover in destination.parent.glob(f".{destination.name}.*.part"):  # of a copy that was killed
        leftover.unlink()
    with atomic(destination) as temporary:
        try:
            temporary.hardlink_to(source.resolve())
        except OSError:  # another file system, or one without links
            shutil.copyfile(source, temporary)

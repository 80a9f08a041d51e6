"""Files that are whole or absent, and the manifest that names a stored folder's format."""

import csv
import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError

MANIFEST = "_manifest.json"  # Parquet readers pass over names that start with an underscore
LARGEST_JSON, DEEPEST_JSON = 32 << 20, 32  # bytes, and levels
LARGEST_CSV, MOST_CSV_ROWS = 256 << 20, 4_000_000


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a temporary path to write, which takes the place of `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        yield temporary
        replace(temporary, path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()


def replace(source: Path, target: Path) -> None:
    """Move a file into the place of another, even of a read-only one."""
    try:
        source.replace(target)
    except PermissionError:
        if not make_writable(target):
            raise
        source.replace(target)


def remove(*paths: Path) -> None:
    """Delete these files and folders if they exist, even read-only ones. Close and unmap them first."""
    for path in paths:
        delete = shutil.rmtree if path.is_dir() and not path.is_symlink() else lambda file: file.unlink(True)
        try:
            delete(path)
        except PermissionError:
            if not make_writable(path):
                raise
            delete(path)


def link(source: Path, target: Path) -> None:
    """Make a hard link, or a copy where the file system has no links."""
    with atomic(target) as temporary:
        try:
            temporary.hardlink_to(source)
        except OSError:
            shutil.copyfile(source, temporary)


def make_writable(path: Path) -> bool:
    """Lift the read-only mark of a file, or of all in a folder, and say whether there was one.

    DVC marks its outputs so and copies keep the mark, but Windows neither deletes nor replaces such a file.
    """
    found = [each for each in (path, *path.rglob("*")) if each.exists() and not each.is_symlink()]
    marked = [each for each in found if not each.stat().st_mode & stat.S_IWUSR]
    for each in marked:
        each.chmod(each.stat().st_mode | stat.S_IWUSR)
    return bool(marked)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    too_deep = damaged(path, f"it is nested deeper than the limit of {DEEPEST_JSON}")
    try:
        value = json.loads(read_at_most(path, LARGEST_JSON))
    except ValueError as error:
        raise damaged(path, error) from error
    except RecursionError as error:
        raise too_deep from error
    level: list[Any] = [[value]]
    for _ in range(DEEPEST_JSON + 1):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return value


def read_at_most(path: Path, limit: int) -> bytes:
    """The bytes of a stored file, which we never write as large as `limit`."""
    if (size := path.stat().st_size) > limit:
        raise damaged(path, f"it is larger than the limit of {limit >> 20} MiB")
    if not path.is_file():  # a pipe or a device has no size, and perhaps no end
        raise damaged(path, "it is not a file")
    with path.open("rb") as file:
        return file.read(size)


def write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path: Path) -> list[dict[str, float]]:
    """Read a table of numbers; a row lacks the keys of its empty cells."""
    content = read_at_most(path, LARGEST_CSV)
    if max(content.count(b"\n"), content.count(b"\r"), content.count(b",") // 8) > MOST_CSV_ROWS:
        raise damaged(path, f"it is longer than the limit of {MOST_CSV_ROWS:,} rows")
    try:
        rows = csv.DictReader(content.decode("utf-8-sig").splitlines())
        return [{key: float(cell) for key, cell in row.items() if cell} for row in rows]
    except (TypeError, ValueError, csv.Error) as error:
        raise damaged(path, error) from error


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(path: Path, cause: object) -> WikilmError:
    return WikilmError(f"{path} is damaged ({cause}); delete it and run `dvc repro`, or copy it again")


def write_manifest(folder: Path, kind: str, version: int, **fields: Any) -> None:
    """Mark a folder as whole, so write this last."""
    write_json(folder / MANIFEST, {"format": kind, "version": version, **fields})


def read_manifest(folder: Path, kind: str, version: int) -> dict[str, Any]:
    """Read the manifest of a whole folder of this kind, in this version or an older one."""
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"holds no finished {kind} (it lacks {MANIFEST})" if folder.exists() else "does not exist"
        raise WikilmError(f"{folder} {cause}; run `dvc repro` to make it")
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("version"), int):
        raise damaged(path, "it names no format version")
    if manifest.get("format") != kind:
        raise WikilmError(f"{folder} holds {manifest.get('format')}, not {kind}; check the path")
    if manifest["version"] > version:
        raise WikilmError(
            f"{folder} has format version {manifest['version']}, and this wikilm reads up to {version}; "
            "upgrade wikilm"
        )
    return manifest

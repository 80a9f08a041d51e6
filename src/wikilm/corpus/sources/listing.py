"""The files of a source, in order, and the splits that their names give."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from wikilm.errors import WikilmError

SKIPPED_NAMES = {
    "hidden_file": re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.I),
    "checksum_file": re.compile(
        r"(.*[-_.])?(md5|sha\d+)sums(\..*)?|checksums(\.txt)?|.*\.(md5|sha\d+|dvc)", re.I
    ),
}
SPLIT_NAMES = {
    "train": "train",
    "training": "train",
    "valid": "valid",
    "validation": "valid",
    "val": "valid",
    "dev": "valid",
    "test": "test",
    "testing": "test",
}
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|copying)(\.\w+)?|dataset_(infos?|dict)\.json", re.I)


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str  # absolute; a Path costs several times the memory, and there may be millions
    name: str  # the path within the source
    size: int
    split: str | None = None
    encoding: str = "auto"

    def check_unchanged(self) -> None:
        try:
            now = Path(self.path).stat()
        except (FileNotFoundError, NotADirectoryError) as error:
            raise WikilmError(
                f"{self.path} vanished while it was read, or a worker cannot see it; put it back"
            ) from error
        if now.st_size != self.size:  # a new date is no change, and the stage watches the content
            raise WikilmError(f"{self.path} changed while it was read; let it settle, then run again")


@dataclass(frozen=True)
class Listing:
    files: list[SourceFile]
    skipped: Counter[str]


def list_source(source: Path) -> Listing:
    if not source.exists():
        raise WikilmError(f"{source} does not exist; point ingest.source at a dump or a folder of text")
    if source.is_file():
        file = SourceFile(str(source.absolute()), _portable(source.name), source.stat().st_size)
        return Listing([file], Counter())
    if not source.is_dir():
        raise WikilmError(
            f"{source} is not a file or a folder; save its content, and point ingest.source there"
        )
    skipped: Counter[str] = Counter()
    files = list(_walk(source.absolute(), "", set(), skipped))
    return Listing(_with_splits(files, skipped), skipped)


def is_about_the_data(file: SourceFile) -> bool:
    """Tell a README or the like, which is not an article where it lies beside dumps or splits."""
    return bool(_ABOUT_THE_DATA.fullmatch(file.name.rpartition("/")[2]))


def _walk(folder: Path, prefix: str, seen: set[Path], skipped: Counter[str]) -> Iterator[SourceFile]:
    if folder.resolve() in seen:  # a link back to a folder that is read anyway
        return
    seen.add(folder.resolve())
    for entry in sorted(os.scandir(folder), key=lambda entry: _natural_order(entry.name)):
        reason = next((why for why, names in SKIPPED_NAMES.items() if names.fullmatch(entry.name)), None)
        if reason:
            skipped[reason] += 1
        elif entry.is_dir():
            yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", seen, skipped)
        elif entry.is_file():
            yield SourceFile(entry.path, _portable(prefix + entry.name), entry.stat().st_size)
        else:
            skipped["broken_link" if entry.is_symlink() else "special_file"] += 1


def _natural_order(name: str) -> tuple[list[str | int], str]:
    """Part 2 comes before part 10."""
    parts = re.split(r"([0-9]+)", _portable(name))
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def _portable(name: str) -> str:
    """The same name on every system: macOS stores accents apart, and Linux allows any bytes."""
    return (
        name if name.isascii() else unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    )


def _with_splits(files: list[SourceFile], skipped: Counter[str]) -> list[SourceFile]:
    """Mark the splits if they are what the folder is made of: an article on trains is no split."""
    data = [file for file in files if not is_about_the_data(file)]
    splits = [_split_of(file.name) for file in data]
    found, others = set(splits) - {None}, splits.count(None)
    if "train" not in found or len(found) < (3 if others else 2) or 2 * others > len(data):
        return files
    skipped += Counter(readme_file=len(files) - len(data), outside_splits=others)
    marked = [replace(file, split=split) for file, split in zip(data, splits, strict=True) if split]
    return sorted(marked, key=lambda file: file.split != "train")  # so that `max_articles` finds some


def _split_of(name: str) -> str | None:
    """The outermost folder or file name that names just one split decides."""
    for part in name.lower().split("/"):
        named = {SPLIT_NAMES[word] for word in re.findall(r"[^\W\d_]+", part) if word in SPLIT_NAMES}
        if len(named) == 1:
            return named.pop()
    return None

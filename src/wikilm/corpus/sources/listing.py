"""The files of a source, in order, and the splits that their names give."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wikilm.corpus.sources.decoding import Content
from wikilm.corpus.sources.files import SourceFile
from wikilm.corpus.sources.formats import is_structured
from wikilm.corpus.sources.pages import Damaged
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


@dataclass(frozen=True)
class Listing:
    source: Path
    found: list[SourceFile]  # all that lies on the disk
    files: list[SourceFile]  # what is to be read
    skipped: Counter[str]
    notes: list[str]  # for the user, such as which files became which split

    def check_unchanged(self) -> None:
        for file in self.found:
            file.check_unchanged()
        if len(_find(self.source, Counter())) != len(self.found):
            raise WikilmError(
                f"{self.source} changed while it was read (it has new files); let it settle, then run again"
            )


def list_source(
    source: Path, encoding: str = "auto", text_field: str | None = None, unwrap: bool = False
) -> Listing:
    skipped: Counter[str] = Counter()
    found = [
        replace(file, encoding=encoding, text_field=text_field, unwrap=unwrap)
        for file in _find(source, skipped)
    ]
    return Listing(source, found, _without_readmes(_with_splits(found, skipped), skipped), skipped, [])


def path_of(source: Path, name: str) -> Path:
    """Where the user finds the file of that name."""
    return source if source.is_file() and name == _portable(source.name) else source / name


def _find(source: Path, skipped: Counter[str]) -> list[SourceFile]:
    if not source.exists():
        raise WikilmError(f"{source} does not exist; point ingest.source at a dump or a folder of text")
    if source.is_file():
        return [SourceFile(str(source.absolute()), _portable(source.name), source.stat().st_size)]
    if not source.is_dir():
        raise WikilmError(
            f"{source} is not a file or a folder; save its content, and point ingest.source there"
        )
    return list(_walk(source.absolute(), "", set(), skipped))


def is_about_the_data(file: SourceFile) -> bool:
    """Tell a README or the like, which is not an article where it lies beside dumps or splits."""
    return bool(_ABOUT_THE_DATA.fullmatch(file.name.rpartition("/")[2]))


def _without_readmes(files: list[SourceFile], skipped: Counter[str]) -> list[SourceFile]:
    """Among text files a README is text like any other; beside dumps and data sets it is not."""
    data = [file for file in files if not is_about_the_data(file)]
    if not 0 < len(data) < len(files):
        return files
    with max(data, key=lambda file: file.size).open() as largest, suppress(Damaged):
        if is_structured(Content(largest, data[0].encoding)):
            skipped["readme_file"] += len(files) - len(data)
            return data
    return files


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

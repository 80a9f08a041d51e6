"""The files of a source, in order, with those inside its archives."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources import readers
from wikilm.corpus.sources.compression import ARCHIVE_NAME, archive_members, is_archive, nested_archive
from wikilm.corpus.sources.own_splits import README, mark_splits, some_of
from wikilm.corpus.sources.pages import Damaged, SourceFile
from wikilm.errors import WikilmError

SKIPPED_NAMES = {
    "hidden_file": re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.I),
    "checksum_file": re.compile(
        r"(.*[-_.])?(md5|sha\d+)sums(\..*)?|checksums(\.txt)?|.*\.(md5|sha\d+|dvc)", re.I
    ),
}
DEEPEST_FOLDER = 100
LONGEST_NAME = 4096

_DATA_SET_PART = re.compile(r"(train|validation|test)[-_/.][0-9][^/]*\.(parquet|json)")
_PART_NUMBER = re.compile(r"\b[0-9a-f]{8,}\b|[0-9]+")


@dataclass(frozen=True)
class Listing:
    files: list[SourceFile]  # what is to be read
    skipped: Counter[str]
    notes: list[str]  # for the user, such as which files became which split


def list_source(params: IngestParams) -> Listing:
    source, skipped = Path(params.source), Counter[str]()
    ignored: list[str] = []
    if not source.exists():
        raise WikilmError(f"{source} does not exist; point ingest.source at a dump or a folder of text")
    if source.is_file():
        found = [(str(source.absolute()), source.name, source.stat().st_size)]
    elif source.is_dir():
        found = list(_walk(source.absolute(), _dvc_ignores(source), skipped, ignored))
    else:
        raise WikilmError(f"{source} is no file or folder; save its content, and point ingest.source there")
    files = [SourceFile(path, _portable(name), size, params) for path, name, size in found]
    notes = [f"left out, since .dvcignore hides them from DVC: {some_of(ignored)}"] if ignored else []
    files, archive_notes = _with_members(files, source.is_file(), skipped)
    files, split_notes = mark_splits(source, files, skipped)
    return Listing(
        _with_parts_joined(_without_readmes(files, skipped)), skipped, notes + archive_notes + split_notes
    )


def path_of(source: Path, name: str) -> Path:
    """Where the user finds the file of that name."""
    return source if source.is_file() and name == _portable(source.name) else source / name


def _dvc_ignores(source: Path) -> Callable[[str], bool]:
    """Tells the paths that DVC does not hash. None is read, since an edit would go unnoticed."""
    if not Path(".dvc").is_dir() or not Path(os.path.normpath(source.absolute())).is_relative_to(Path.cwd()):
        return lambda path: False
    from dvc.fs import localfs
    from dvc.ignore import DvcIgnoreFilter

    return partial(DvcIgnoreFilter(localfs, str(Path.cwd())).is_ignored, localfs)


def _walk(
    source: Path,
    is_ignored: Callable[[str], bool],
    skipped: Counter[str],
    ignored: list[str],
    prefix: str = "",
) -> Iterator[tuple[str, str, int]]:
    """Yield each file's path, name and size."""
    if prefix.count("/") > DEEPEST_FOLDER:
        raise WikilmError(
            f"{source / prefix} lies more than {DEEPEST_FOLDER} folders deep; move its files up"
        )
    for entry in sorted(os.scandir(source / prefix), key=lambda entry: _natural_order(entry.name)):
        if reason := _why_skipped(entry.name):
            skipped[reason] += 1
        elif is_ignored(entry.path):
            skipped["ignored_by_dvc"] += 1
            ignored.append(_portable(prefix + entry.name))
        elif entry.is_file():
            yield entry.path, prefix + entry.name, entry.stat().st_size
        elif not entry.is_dir():
            skipped["broken_link" if entry.is_symlink() else "special_file"] += 1
        elif not entry.is_symlink():
            yield from _walk(source, is_ignored, skipped, ignored, f"{prefix}{entry.name}/")
        elif not Path(entry.path).resolve().is_relative_to(source.resolve()):  # or it is read anyway
            raise WikilmError(
                f"{entry.path} is a link to a folder, and DVC would not notice changes behind it; "
                "put the folder itself there, or a folder of links to its files (`cp -rs`)"
            )


def _with_members(
    found: list[SourceFile], alone: bool, skipped: Counter[str]
) -> tuple[list[SourceFile], list[str]]:
    """Put each archive's files in its index. In a folder, only a file that is named like one is opened."""
    files, notes, loose = [], [], set[tuple[str, int]]()
    for file in found:
        if not ((alone or ARCHIVE_NAME.fullmatch(file.name)) and is_archive(file)):
            files.append(file)
            continue
        passed_over: Counter[str] = Counter()
        members, damage = _members(file, "" if alone else f"{file.name}/", passed_over)
        if damage and not file.params.allow_truncated:
            keep = ", or set ingest.allow_truncated to true to keep what was read" if members else ""
            raise WikilmError(f"{file.path} {damage.cause}; {damage.fix}{keep}")
        if damage:
            notes.append(f"{file.path} {damage.cause}; only the files before that are read")
        loose = loose or set(map(_name_and_size, found))
        if members and not alone and loose.issuperset(map(_name_and_size, members)):
            skipped["archive_file"] += 1
            notes.append(f"{file.name} is left out, since its files lie unpacked beside it")
        else:
            skipped.update(passed_over)
            files += members
    return files, notes


def _name_and_size(file: SourceFile) -> tuple[str, int]:
    return file.name.rpartition("/")[2], file.size


def _members(
    archive: SourceFile, prefix: str, skipped: Counter[str]
) -> tuple[list[SourceFile], Damaged | None]:
    """The files that unpacking would give, in a folder's order, and the damage that ends them, if any."""
    members: dict[tuple[str, ...], SourceFile] = {}  # of two with one name, the later is left
    passed_over, damage = {}, None
    try:
        for number, member in enumerate(archive_members(archive.path)):
            if len(member.name) > LONGEST_NAME:
                raise Damaged(f"is corrupt (a name in it is longer than {LONGEST_NAME:,} characters)")
            parts = tuple(part for part in member.name.split("/") if part not in ("", ".", ".."))
            if unwanted := next((at for at, part in enumerate(parts, 1) if _why_skipped(part)), 0):
                passed_over[parts[:unwanted]] = _why_skipped(parts[unwanted - 1])
            elif member.kind == "special":
                passed_over[parts] = "special_file"
            elif member.kind == "file":
                name = _portable(prefix + "/".join(parts))
                if ARCHIVE_NAME.fullmatch(name):
                    raise nested_archive(archive.path, member.name)
                members[parts] = replace(
                    archive, name=name, size=member.size, member=number, archive_size=archive.size
                )
    except Damaged as found:
        damage = found
    skipped.update(passed_over.values())
    order = sorted(members, key=lambda parts: list(map(_natural_order, parts)))
    return [members[parts] for parts in order], damage


def _without_readmes(files: list[SourceFile], skipped: Counter[str]) -> list[SourceFile]:
    """Among text files a README is text like any other; beside dumps and data sets it is not."""
    data = [file for file in files if not README.fullmatch(file.name)]
    if 0 < len(data) < len(files) and readers.is_structured(max(data, key=lambda file: file.size)):
        skipped["readme_file"] += len(files) - len(data)
        return data
    return files


def _with_parts_joined(files: list[SourceFile]) -> list[SourceFile]:
    """Numbered files with a record for each line of WikiText are one text, cut anywhere."""
    joined: list[SourceFile] = []
    for _, series in groupby(files, lambda file: _PART_NUMBER.sub("", file.name)):
        first, *later = series
        # Reading a member may take a pass over its archive, so only those named as a data set's are read.
        may_continue = later and (first.member is None or _DATA_SET_PART.search(first.name))
        if may_continue and readers.holds_wikitext_lines(first):
            joined.append(replace(first, later_parts=tuple(later)))
        else:
            joined += [first, *later]
    return joined


def _why_skipped(name: str) -> str:
    return next((why for why, names in SKIPPED_NAMES.items() if names.fullmatch(name)), "")


def _natural_order(name: str) -> tuple[list[str | int], str]:
    """Part 2 comes before part 10."""
    parts = re.split(r"([0-9]+)", _portable(name))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _portable(name: str) -> str:
    """The same name on every system: macOS stores accents apart, and Linux allows any bytes."""
    return (
        name if name.isascii() else unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    )

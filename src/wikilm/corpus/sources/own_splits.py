"""Tell by their names whether a source's files are its own splits, or articles that happen to be named so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from wikilm.corpus.sources.pages import SourceFile
from wikilm.errors import WikilmError

SPLIT_WORDS = {
    "train": "train",
    "training": "train",
    "valid": "valid",
    "validation": "valid",
    "val": "valid",
    "dev": "valid",
    "test": "test",
    "testing": "test",
}
SPLITS = ("train", "valid", "test")
MOST_NOTES = 8  # more files of Markdown and the like are a corpus
README = re.compile(r"(?i)(.*/)?((readme|licen[cs]e|copying)(\.\w+)?|dataset_(infos?|dict)\.json)")

_NOTES = re.compile(r"(?i)(.*/)?(notes|changelog|todo|metadata|(?-i:note|info|meta|stats))(\.\w+)?")
_NOT_DATA = re.compile(r"(?i)\.(md|rst|py|ipynb|sh|r|ya?ml|toml|cfg|ini|log|bib|pdf|png|jpe?g)")
_ANY_SPLIT_WORD = re.compile(f"(?i){'|'.join(SPLIT_WORDS)}")
_WORD = re.compile(r"[^\W\d_]+")
# What may differ between the names of one data set: extensions, numbers, hashes and a few words.
_INCIDENTAL = re.compile(
    r"(\.\w{1,7}){0,2}$|\b[0-9a-f]{8,}\b|(?<![^\W\d_])(data|set|dataset|split|part|of)(?![^\W\d_])"
)


@dataclass(frozen=True)
class _Named:
    split: str
    pattern: tuple[str, ...]  # the name's other words, such as `wiki` in wiki.train.tokens
    capitalized: bool  # as a title is


def mark_splits(
    source: Path, files: list[SourceFile], skipped: Counter[str]
) -> tuple[list[SourceFile], list[str]]:
    """Give the files to read, train first so that `max_articles` finds some, and what to tell the user."""
    data = [file for file in files if not README.fullmatch(file.name)]
    named = _named(data)
    if len({name.split for name in named.values()}) < 2:
        return files, []
    kinds = {Path(file.name).suffix for file in named}
    note_files = {file for file in data if _is_note(file, file in named, kinds)}
    data = [file for file in data if file not in note_files] if len(note_files) <= MOST_NOTES else data
    named = {file: named[file] for file in data if file in named}
    chosen = _choose(source, named, data)
    if not chosen:
        return files, [f"{_some(named)} are read as articles, not as splits, like the other files"]

    by_split = {split: [file for file in chosen if chosen[file].split == split] for split in SPLITS}
    notes = [
        f"the {split} split is {_some(own) if own else f'drawn from train, by split.{split}'}"
        for split, own in by_split.items()
    ]
    if left_out := [file for file in files if file not in chosen]:
        skipped.update(
            "readme_file" if README.fullmatch(file.name) else "outside_splits" for file in left_out
        )
        notes.append(f"left out, being in no split: {_some(left_out)}")
    drawn = not all(by_split.values())
    marked = [
        replace(file, split=name.split, feeds_splits=drawn and name.split == "train")
        for file, name in chosen.items()
    ]
    return sorted(marked, key=lambda file: file.split != "train"), notes


def _choose(
    source: Path, named: dict[SourceFile, _Named], data: list[SourceFile]
) -> dict[SourceFile, _Named]:
    """The files that are splits; none if the names are a coincidence; an error if they could be either."""
    splits_of = defaultdict(set)
    for name in named.values():
        splits_of[name.pattern].add(name.split)
    shared = {pattern for pattern, splits in splits_of.items() if len(splits) > 1}
    if not shared and len(named) < len(data):  # Train.txt, Test cricket.txt, Cat.txt
        return {}
    chosen = {file: name for file, name in named.items() if name.pattern in shared or not name.capitalized}
    others = [file for file in data if file not in chosen]
    found = {name.split for name in chosen.values()}
    titles = all(name.capitalized for name in named.values() if name.pattern in shared) and bool(others)
    weight = sum(file.size for file in chosen) / max(sum(file.size for file in data), 1)

    if "train" in found and len(found) > 1:
        few_others = 2 * len(others) <= len(data)
        if not others or (weight >= 0.9 and few_others) or (len(found) == 3 and few_others and not titles):
            return chosen
    if shared and titles:
        among_titles = not any(Path(file.name).name[:1].islower() for file in others)
        if among_titles and (len(found) < 3 or 2 * len(chosen) < len(data)):
            return {}
    if shared and 4 * len(chosen) < len(data) and weight < 0.5:
        return {}
    if "train" not in {name.split for name in named.values()} and len(named) == len(data):
        return {}  # a data set's valid and test parts alone are a corpus like any other
    unclear = f"but not {_some(others)}" if others and shared else "but not in one pattern"
    raise WikilmError(
        f"{source}: it is unclear whether these are its splits: {_some(chosen if shared else named)} "
        f"are named like splits, {unclear}. If they are splits, put each file in a folder named train, valid "
        "or test, or move it out; if they are articles, rename them"
    )


def _named(files: list[SourceFile]) -> dict[SourceFile, _Named]:
    """The outermost folder or file name that names just one split decides, unless all files are in it."""
    if len(files) < 2:
        return {}
    first, last = (pick(file.name for file in files).split("/")[:-1] for pick in (min, max))
    common = next((at for at, part in enumerate(first) if last[at : at + 1] != [part]), len(first))
    named = {}
    for file in files:
        for part in file.name.split("/")[common:] if _ANY_SPLIT_WORD.search(file.name) else ():
            words = [word for word in _WORD.findall(part) if word.lower() in SPLIT_WORDS]
            if len({SPLIT_WORDS[word.lower()] for word in words}) == 1:
                rest = _WORD.findall(_INCIDENTAL.sub(" ", part.lower()))
                pattern = tuple(word for word in rest if word not in SPLIT_WORDS)
                capitalized = words[0].istitle() or (" " in part and part[0].isupper())
                named[file] = _Named(SPLIT_WORDS[words[0].lower()], pattern, capitalized)
                break
    return named


def _is_note(file: SourceFile, is_named: bool, kinds: set[str]) -> bool:
    """Tell notes and scripts from data. `kinds` are the extensions of the files named like splits."""
    suffix = Path(file.name).suffix
    if is_named:  # train.py
        return suffix.lower() in (".py", ".ipynb", ".sh", ".log") and "/" not in file.name and len(kinds) > 1
    return bool(_NOTES.fullmatch(file.name) or (_NOT_DATA.fullmatch(suffix) and suffix not in kinds))


def some_of(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:4]) + (f" and {len(listed) - 4:,} more" if len(listed) > 4 else "")


def _some(files: Iterable[SourceFile]) -> str:
    return some_of(file.name for file in files)

"""Records from CSV and TSV. A table is told from prose by a header, and by rows as wide as that header."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, zip_longest

from wikilm.corpus.sources.compression import replay, until_damage
from wikilm.corpus.sources.decoding import whole_lines
from wikilm.corpus.sources.pages import LONGEST_RECORD, Damaged, Skipped
from wikilm.corpus.sources.records import NAMES, Fields, Record, plain_name

SEPARATORS = ",\t;|"
ABOVE_THE_HEADER = 10  # the most rows of titles and notes
ROWS_SAMPLED = 50

_NAME = re.compile(r"(?i)\.(csv|tsv|tab|psv)(\.\w{2,4})?$")
_LABEL = re.compile(r"(?:[\w#%()/:.'-]{1,40}+ ?){0,4}(?<![.])")
_CELL_END = re.compile(f'[{SEPARATORS}"\\n]')
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_DOUBLED_QUOTE = re.compile(r'"[^"]*+""')
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*+')
_QUOTE = "put each text in double quotes, and double the quotes within it"


@dataclass(frozen=True)
class Layout:
    separator: str
    above: int  # rows before the header, not counting empty ones
    header: tuple[str, ...]
    spaced: bool = False  # a space follows each separator
    width: int = 0  # of the columns that have a name or content
    may_lack_quoting: bool = False


def find_layout(opening: str, is_whole: bool, name: str, fields: Fields) -> Layout | None:
    """None for prose. A file that is named as a table needs less evidence."""
    named, known = bool(_NAME.search(name)), fields.known | set(NAMES["text"])
    lines = [f"{line}\n" for line in opening.split("\n") if line.strip()]
    cells = _CELL_END.split("".join(lines[: ABOVE_THE_HEADER + 1]))
    if not named and known.isdisjoint(map(plain_name, cells)):
        return None  # as for nearly all prose, which is spared the parsing
    separators = "\t" + SEPARATORS if ".tsv" in name.lower() else SEPARATORS  # for a table of one column
    samples = {separator: _sample(lines, separator, is_whole) for separator in separators}
    candidates = [
        (above, separator, rows[above], rows[above + 1 :])
        for above in range(ABOVE_THE_HEADER + 1)
        for separator, rows in samples.items()
        if above < len(rows)
    ]
    with_text = [each for each in candidates if fields.text_among(each[2]) is not None]
    for above, separator, header, rows in with_text + candidates:
        layout = Layout(separator, above, tuple(header), spaced=f"{separator} " in lines[above])
        as_wide = _are_as_wide(rows, header) or not (rows or is_whole)
        if _is_header(layout, fields, named, as_wide) and not lines[above].startswith("|"):  # Markdown
            return _with_quirks(layout, rows, lines[above])
    return _without_known_columns(samples, lines) if named else None


def read_csv(texts: Iterable[str], layout: Layout, fields: Fields) -> Iterator[Record | Skipped]:
    header = layout.header
    if (text_column := fields.text_among(header)) is None:
        yield fields.no_text(header)
        return
    if list(map(plain_name, header)).count(plain_name(text_column)) > 1:
        raise Damaged(f"has two columns named {text_column!r}", "rename one")
    for line, row in _rows(texts, layout, len(header)):
        if len(row) == 1 and header[0] != text_column:
            yield Skipped("short_row", f"has a row of one cell at line {line}; unless it is a note, {_QUOTE}")
        else:  # some programs leave out empty cells at the end
            yield dict(zip_longest(header, row[: len(header)], fillvalue=""))


def read_all_columns(texts: Iterable[str], layout: Layout) -> Iterator[Record]:
    """Give every row every column. One without a name of its own gets one, as in pandas."""
    names: dict[str, None] = {}
    for number, written in enumerate(layout.header[: layout.width]):
        name = written.strip() or f"Unnamed: {number}"
        while name in names:
            name += f".{number}"
        names[name] = None
    for _, row in _rows(texts, layout, len(names), may_be_joined=len(names) > 1):
        yield dict(zip_longest(names, row[: len(names)], fillvalue=""))


def _rows(
    texts: Iterable[str], layout: Layout, width: int, may_be_joined: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row under the header that is not empty, with the line on which it starts."""
    source, start, read, held = whole_lines(texts), 1, 0, 0  # `held` counts the characters of a row

    def counted(lines: Iterator[str]) -> Iterator[str]:
        nonlocal read, held
        for line in lines:
            read, held = read + 1, held + len(line)
            if held > LONGEST_RECORD:
                raise csv.Error(f"a row has more than {LONGEST_RECORD >> 20} million characters")
            yield line

    reader = partial(csv.reader, delimiter=layout.separator, skipinitialspace=layout.spaced)
    try:
        with _long_fields():
            header = next(islice(filter(_has_content, reader(counted(source))), layout.above, None), None)
            start, lines = read + 1, _quoted_lines(source, layout) if layout.may_lack_quoting else source
            for row in reader(counted(lines), strict=True):
                if _has_content(row[width:]):
                    raise Damaged(f"has {len(row)} cells at line {start}, under a header of {width},", _QUOTE)
                if _has_content(row) and not (
                    may_be_joined and row == header
                ):  # joined files have a header each
                    yield start, row
                start, held = read + 1, 0
    except csv.Error as error:
        raise Damaged(f"is cut short or corrupt (CSV at line {start}: {error})", _QUOTE) from error


def _quoted_lines(lines: Iterator[str], layout: Layout) -> Iterator[str]:
    """Add the quoting that a TSV file may lack. From its first quote on, look ahead until that is clear."""
    items, is_quoted = until_damage(lines), None
    for line in replay(items):
        ahead: list[str | Damaged] = [line]
        if is_quoted is None and '"' in line:
            is_quoted = _shows_quoting(_look_ahead(items, ahead), layout)
        for each in replay(ahead):
            if is_quoted is False and '"' in each:
                cells = each.removesuffix("\n").replace('"', '""').split(layout.separator)
                yield layout.separator.join(f'"{cell}"' for cell in cells) + "\n"
            else:
                yield each


def _look_ahead(items: Iterator[str | Damaged], ahead: list[str | Damaged]) -> Iterator[str]:
    """Yield the line in `ahead` and those after it, up to a limit, and keep them there."""
    size = 0
    while isinstance(line := ahead[-1], str):
        yield line
        if (size := size + len(line) + 100) > LONGEST_RECORD or (following := next(items, None)) is None:
            return
        ahead.append(following)


def _shows_quoting(lines: Iterator[str], layout: Layout) -> bool | None:
    """True if a line is a row only with quoting, False if quotation marks stand as in prose, or else None."""
    has_stray_quote, width = False, len(layout.header)
    for line in lines:
        cells = line.rstrip("\n").split(layout.separator)
        quoted = [cell for cell in cells if '"' in cell]
        if any(map(_DOUBLED_QUOTE.match, quoted)) or (quoted and _has_content(cells[width:])):
            return True
        if any(map(_OPEN_QUOTE.fullmatch, quoted)):  # do rows follow, or the rest of this cell?
            votes = 0
            for following in filter(str.strip, lines):
                votes += 1 if following.lstrip().count(layout.separator) >= width - 1 else -1
                if '"' in following:
                    break
            return votes < 0 or width == 1
        has_stray_quote = has_stray_quote or not all(map(_QUOTED.fullmatch, quoted))
    return False if has_stray_quote else None


def _is_header(layout: Layout, fields: Fields, named: bool, rows_as_wide: bool) -> bool:
    header, has_text = layout.header, fields.text_among(layout.header) is not None
    if len(header) == 1:
        return has_text and (named or (bool(fields.text_field) and not layout.above))
    labels = all(_LABEL.fullmatch(cell.strip()) for cell in header)
    if named and has_text:
        return labels or not layout.spaced
    known = len(fields.known.union(NAMES["text"]).intersection(map(plain_name, header)))
    unmistakable = has_text and known > 1 and not layout.above and not layout.spaced
    return labels and (unmistakable or (rows_as_wide and known > layout.spaced))  # prose has spaces too


def _sample(lines: list[str], separator: str, is_whole: bool) -> list[list[str]]:
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        sample = list(islice(filter(_has_content, rows), ROWS_SAMPLED))
        return sample if is_whole else sample[:-1]
    return []


def _has_content(row: list[str]) -> bool:
    return any(map(str.strip, row))


def _are_as_wide(rows: list[list[str]], header: list[str]) -> bool:
    """All but a note or two below the table."""
    alike = sum(len(row) == len(header) for row in rows)
    return alike > 0 and alike >= 0.75 * len(rows)


def _with_quirks(layout: Layout, rows: list[list[str]], header_line: str) -> Layout:
    header = layout.header
    if rows and all(len(row) == len(header) + 1 and row[0].isdecimal() and row[-1] for row in rows):
        header = ("", *header)  # R starts each row with a label that the header has no name for
    filled = (at for row in (header, *rows) for at, cell in enumerate(row[: len(header)], 1) if cell.strip())
    bare = layout.separator in "\t|" and '"' not in header_line and not layout.spaced
    return replace(layout, header=header, width=max(filled), may_lack_quoting=bare)


def _without_known_columns(samples: dict[str, list[list[str]]], lines: list[str]) -> Layout | None:
    """Find a table all the same, so that the error can list its first row."""
    for above in range(ABOVE_THE_HEADER + 1):
        for separator, rows in samples.items():
            wide = above < len(rows) and len(rows[above]) > 1 and _are_as_wide(rows[above + 1 :], rows[above])
            if wide and re.search(rf"{re.escape(separator)}\S", lines[above]):
                layout = Layout(separator, above, tuple(rows[above]))
                return _with_quirks(layout, rows[above + 1 :], lines[above])
    name = re.fullmatch(r'"?(\w+)"?\s*', lines[0]) if len(lines) > 1 else None
    return Layout(",", 0, (name[1],), width=1) if name else None


@contextmanager
def _long_fields() -> Iterator[None]:
    """The csv module's limit is the whole program's, and by default shorter than many an article."""
    before = csv.field_size_limit(LONGEST_RECORD)
    try:
        yield
    finally:
        csv.field_size_limit(before)

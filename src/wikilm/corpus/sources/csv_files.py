"""Records from CSV and TSV. A table is told from prose by a header, and by rows as wide as that header."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice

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
_QUOTE = "put each text in double quotes, and double the quotes within it"


@dataclass(frozen=True)
class Layout:
    separator: str
    above: int  # rows before the header, not counting empty ones
    header: tuple[str, ...]
    spaced: bool = False  # a space follows each separator
    quoted: bool = True
    labelled: bool = False  # R starts each row with a label that the header has no name for


def find_layout(opening: str, is_whole: bool, name: str, fields: Fields) -> Layout | None:
    """None for prose. A file that is named as a table needs less evidence."""
    named, known = bool(_NAME.search(name)), fields.known | set(NAMES["text"])
    lines = [f"{line}\n" for line in opening.split("\n") if line.strip()]
    cells = _CELL_END.split("".join(lines[: ABOVE_THE_HEADER + 1]))
    if not named and known.isdisjoint(map(plain_name, cells)):
        return None  # as for nearly all prose, which is spared the parsing
    samples = {separator: _sample(lines, separator, is_whole) for separator in SEPARATORS}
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
            return _with_quirks(layout, rows, lines)
    return _without_known_columns(samples, lines) if named else None


def read_csv(texts: Iterable[str], layout: Layout, fields: Fields) -> Iterator[Record | Skipped]:
    header = [""] * layout.labelled + list(layout.header)
    if (text_column := fields.text_among(header)) is None:
        yield fields.no_text(header)
        return
    if list(map(plain_name, header)).count(plain_name(text_column)) > 1:
        raise Damaged(f"has two columns named {text_column!r}", "rename one")
    needed = header.index(text_column) + 1
    line, held = 1, 0  # where the present row starts, and its characters so far

    def lines() -> Iterator[str]:
        nonlocal held
        for each in whole_lines(texts):
            if (held := held + len(each)) > LONGEST_RECORD:
                raise csv.Error(f"a row has more than {LONGEST_RECORD >> 20} million characters")
            yield each

    reader = csv.reader(
        lines(),
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        skipinitialspace=layout.spaced,
        strict=True,
    )
    try:
        with _long_fields():
            for row in islice(filter(_has_content, reader), layout.above + 1, None):
                line = reader.line_num - sum(cell.count("\n") for cell in row)
                if _has_content(row[len(header) :]):
                    raise Damaged(
                        f"has {len(row)} cells at line {line}, under a header of {len(header)},", _QUOTE
                    )
                if len(row) < needed and len(row) > 1:  # some programs leave out empty cells at the end
                    yield {text_column: ""}
                elif len(row) < needed:
                    yield Skipped(
                        "short_row", f"has a row of one cell at line {line}; unless it is a note, {_QUOTE}"
                    )
                elif row[needed - 1] != text_column or row != header:  # joined files have a header each
                    yield dict(zip(header, row, strict=False))
                line, held = reader.line_num + 1, 0
    except csv.Error as error:
        raise Damaged(f"is cut short or corrupt (CSV at line {line}: {error})", _QUOTE) from error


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


def _with_quirks(layout: Layout, rows: list[list[str]], lines: list[str]) -> Layout:
    width = len(layout.header)
    if rows and all(len(row) == width + 1 and row[0].isdecimal() and row[-1] for row in rows):
        return replace(layout, labelled=True)
    if layout.separator == "\t":  # a TSV file may have no quoting, and texts that start with a quotation
        bare = [line.removesuffix("\n").split("\t") for line in lines[layout.above :]]
        if all(len(row) == width for row in bare[:-1]) and len(bare[-1]) <= width:
            cells = [cell for row in bare[: -1 if len(bare) > len(rows) + 1 else None] for cell in row]
            return replace(layout, quoted=all('"' not in cell or _QUOTED.fullmatch(cell) for cell in cells))
    return layout


def _without_known_columns(samples: dict[str, list[list[str]]], lines: list[str]) -> Layout | None:
    """Find a table all the same, so that the error can list its first row."""
    for above in range(ABOVE_THE_HEADER + 1):
        for separator, rows in samples.items():
            wide = above < len(rows) and len(rows[above]) > 1 and _are_as_wide(rows[above + 1 :], rows[above])
            if wide and any(
                re.search(rf"{re.escape(separator)}\S", line) for line in lines[above : above + 1]
            ):
                return Layout(separator, above, tuple(rows[above]))
    return (
        Layout(",", 0, (lines[0].strip(),))
        if len(lines) > 1 and re.fullmatch(r'"?\w+"?\s*', lines[0])
        else None
    )


@contextmanager
def _long_fields() -> Iterator[None]:
    """The csv module's limit is the whole program's, and by default shorter than many an article."""
    before = csv.field_size_limit(LONGEST_RECORD)
    try:
        yield
    finally:
        csv.field_size_limit(before)

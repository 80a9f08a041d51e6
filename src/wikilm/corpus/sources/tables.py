"""A user's table with all of its columns, for the commands that score its rows."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain, islice
from pathlib import Path

from wikilm.corpus.sources import csv_files, json_files, records
from wikilm.corpus.sources.compression import OFFICE, TAR, ZIP, archive_members
from wikilm.corpus.sources.decoding import HEAD, Content, open_input
from wikilm.corpus.sources.listing import SKIPPED_NAMES
from wikilm.corpus.sources.own_splits import README
from wikilm.corpus.sources.pages import Damaged, Skipped
from wikilm.corpus.sources.records import Fields, Record


def read_rows(path: Path, columns: Sequence[str] = (), encoding: str = "auto") -> Iterator[Record] | None:
    """Stream the rows of CSV, JSON or Parquet, or of each such file in an archive. None stands for prose.

    The `columns` must be there, in any case, and help to find the header; see `find_column`.
    """
    rows = _rows(path, columns, encoding)
    first = list(islice(rows, 1))
    return None if first == [None] else (row for row in chain(first, rows) if row is not None)


def find_column(row: Record, name: str) -> str | None:
    """The row's own spelling of a column's name."""
    return name if name in row else Fields(name).text_among(row)


def _rows(path: Path, columns: Sequence[str], encoding: str) -> Iterator[Record | None]:
    with open_input(path, encoding) as content:
        if OFFICE.match(content.head):
            raise Damaged("is a spreadsheet or a document", "save it as CSV")
        if not (TAR.match(content.head) or ZIP.match(content.head)):
            yield from _rows_of_file(content, path.name, columns, encoding)
            return
        for member in archive_members(str(path)):
            name = member.name.rpartition("/")[2]
            is_skipped = any(names.fullmatch(name) for names in (README, *SKIPPED_NAMES.values()))
            if member.kind != "file" or is_skipped:
                continue
            try:
                for row in _rows_of_file(Content(member.blocks, encoding), name, columns, encoding):
                    if row is None:
                        raise Damaged("is no table", "take it out, or unpack the archive")
                    yield row
            except Damaged as damage:
                raise Damaged(f"holds {member.name}, which {damage.cause}", damage.fix) from damage


def _rows_of_file(
    content: Content, name: str, columns: Sequence[str], encoding: str
) -> Iterator[Record | None]:
    fields = Fields(*columns)
    if records.is_parquet(content.head):
        data = b"".join(content.blocks)  # it is read from its end, and is small beside its rows
        rows = records.read_parquet(BytesIO(data), len(data), fields, encoding, all_columns=True)
    elif json_files.is_json(content.opening, name):
        rows = json_files.read_json(content.text(), fields, one_of_many=False)
    elif layout := csv_files.find_layout(content.opening, len(content.head) < HEAD, name, fields):
        rows = csv_files.read_all_columns(content.text(), layout)
    else:
        yield None
        return
    for number, row in enumerate(rows):
        if isinstance(row, Skipped):
            raise Damaged("has no rows with these columns", "save it as CSV, or as JSON with a record a line")
        if not number and (missing := [each for each in columns if find_column(row, each) is None]):
            listed = ", ".join(repr(each[:40]) for each in islice(row, records.FIELDS_LISTED))
            raise Damaged(f"has no column named {missing[0]!r}", f"name one of {listed}")
        yield row

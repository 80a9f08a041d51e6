"""Reading a user's table of texts, and writing it out again with more columns."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.corpus.sources.decoding import read_lines
from wikilm.corpus.sources.tables import find_column, read_rows
from wikilm.errors import WikilmError
from wikilm.formats.files import atomic
from wikilm.inference.items import require_text
from wikilm.progress import say

Row = dict[str, Any]

CHUNK_WORDS = 100_000  # scored together
ROWS_AT_ONCE = 4096
SUFFIXES = ".csv", ".tsv", ".jsonl", ".parquet"
# A spreadsheet runs a cell that starts with one of these signs, unless it is a number or a lone sign.
_FORMULA = re.compile(r"(?![-+]?[\d.,]+([eE][-+]?\d+)?\Z)\s*[-+=@]\s*\S")


class Entry(NamedTuple):
    row: Row
    texts: list[str]
    label: str


class Table:
    """A file that is read once to check it, and again to score it. A text file has a row for each line."""

    def __init__(
        self, path: Path, texts: Sequence[str | None], label: str | None = None, encoding: str = "auto"
    ) -> None:
        """`texts` names the columns to score, and `label` one whose values group the rows."""
        if not path.is_file():
            raise WikilmError(f"{path} is not a file; give the path of a table or a text file")
        self.path, self._encoding = path, encoding
        self._named = [name for name in (*texts, label) if name]
        if not (first := next(self.rows(), None)):
            raise WikilmError(f"{path} has no rows; give a table with a header and at least one row")
        self._texts = [find_column(first, name) or name if name else self._only_text(first) for name in texts]
        self._label = find_column(first, label) if label else None
        self.columns: dict[str, None] = {}
        self.length = self.words = 0
        self._last_rows: dict[str, int] = {}  # of each label
        for number, (row, cells, label) in enumerate(self.entries()):
            self.columns |= dict.fromkeys(row)
            self.length += 1
            self.words += sum(len(cell.split()) for cell in cells)
            if label:
                self._last_rows[label] = number
        if not self.words:
            raise WikilmError(f"{path} has no text to score; give a file with at least one word")

    def rows(self) -> Iterator[Row]:
        if (rows := read_rows(self.path, self._named, self._encoding)) is not None:
            return rows
        if missing := [name for name in self._named if name != "text"]:
            raise WikilmError(
                f"{self.path} is not a table with a column named {missing[0]!r}; save it as CSV with a header"
            )
        return ({"line": n, "text": line} for n, line in enumerate(read_lines(self.path, self._encoding), 1))

    def entries(self) -> Iterator[Entry]:
        for number, row in enumerate(self.rows(), 1):
            *cells, label = (self._cell(row, name, number) for name in (*self._texts, self._label))
            yield Entry(row, cells, label.strip())

    def chunks(self, whole_labels: bool) -> Iterator[list[Entry]]:
        """The entries in order, thousands at a time. `whole_labels` keeps a label's rows in one chunk."""
        chunk, words, earliest_end = [], 0, 0
        for number, entry in enumerate(self.entries()):
            chunk.append(entry)
            words += sum(len(text.split()) for text in entry.texts) or 1
            if whole_labels:
                earliest_end = max(earliest_end, self._last_rows.get(entry.label, 0))
            if words >= CHUNK_WORDS and number >= earliest_end:
                yield chunk
                chunk, words = [], 0
        if chunk:
            yield chunk

    def schema(self) -> pa.Schema:
        """The columns' types: those that a Parquet file stores, or else those of the values."""
        with self.path.open("rb") as file:
            if file.read(5) == b"PAR1\x15":
                return pq.read_schema(file)
        columns = (
            {name: [row.get(name) for row in rows] for name in self.columns} for rows in _batches(self.rows())
        )
        return pa.unify_schemas([pa.table(each).schema for each in columns], promote_options="permissive")

    def _only_text(self, row: Row) -> str:
        if name := (next(iter(row)) if len(row) == 1 else find_column(row, "text")):
            return name
        listed = ", ".join(repr(name[:40]) for name in islice(row, 30))
        raise WikilmError(f"{self.path} is a table; name the column to score with --column: {listed}")

    def _cell(self, row: Row, name: str | None, number: int) -> str:
        value = row.get(name) if name else None
        if value is None or value != value:  # NaN, as pandas has for an empty cell
            return ""
        if isinstance(value, str | bytes | list | dict):
            return require_text(value, f"{name!r} in row {number:,} of {self.path}")
        return str(value)


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise WikilmError(f"the format of {path} is not known; end its name in {', '.join(SUFFIXES)}")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise WikilmError(f"--out names {path}, which is being read; name another file")


def write_table(
    path: Path, tables: Sequence[Table], added: pa.Schema, rows: Iterable[tuple[Row, Row]]
) -> None:
    """Write the tables' own columns and then the `added` ones, in the format of the path's extension."""
    own = {name: name for table in tables for name in table.columns}
    for name in [name for name in own if name in added.names]:
        while own[name] in added.names or (own[name] != name and own[name] in own):
            own[name] = f"input_{own[name]}"
        say(f"The file's column {name!r} is written as {own[name]!r}, as the results have that name.")

    joined = ({new: row.get(name) for name, new in own.items()} | results for row, results in rows)
    with atomic(path) as temporary:
        try:
            if (suffix := path.suffix.lower()) == ".parquet":
                found = pa.unify_schemas([table.schema() for table in tables], promote_options="permissive")
                fields = [found.field(name).with_name(new) for name, new in own.items()]
                _write_parquet(temporary, pa.schema([*fields, *added]), joined)
            elif suffix == ".jsonl":
                _write_json_lines(temporary, joined)
            else:
                _write_csv(
                    temporary, [*own.values(), *added.names], joined, "\t" if suffix == ".tsv" else ","
                )
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise WikilmError(
                f"{path} cannot hold the table's values ({error}); write .jsonl, which holds any"
            ) from error


def _write_csv(path: Path, names: list[str], rows: Iterator[Row], delimiter: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_csv_cell, names))
        writer.writerows(map(_csv_cell, row.values()) for row in rows)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"  # which R, pandas and spreadsheets all take for truth values
    if isinstance(value, list | dict):
        return _json(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write_json_lines(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row in rows:
            file.write(_json({name: None if value != value else value for name, value in row.items()}) + "\n")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _write_parquet(path: Path, schema: pa.Schema, rows: Iterator[Row]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in _batches(rows):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(rows, ROWS_AT_ONCE)), [])

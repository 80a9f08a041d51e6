"""Records from JSON: a line each, an array of them or of strings, or a whole table as pandas saves one."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wikilm.corpus.sources.pages import LONGEST_RECORD, Damaged, Skipped
from wikilm.corpus.sources.records import Fields, Record, plain_name

_NAME = re.compile(r"(?i)\.(json|jsonl|ndjson)(\.\w{2,4})?$")
_OBJECT = re.compile(r'(?:\[\s*)?\x1e?\{\s*["}]')
_STRING = r'"(?:[^"\\\n]|\\.)*+'
# A string that is followed as in an array, or that outlasts the opening. Prose may start with [" too.
_STRINGS = re.compile(
    rf'(?:\[\s*){{1,2}}(?:(?:\d+|null)\s*,\s*)*+{_STRING}(?:"\s*(?:,\s*["\dn]|,?\s*\Z|\]\s*(?:[,\]]|\Z))|\\?\Z)'
)
_RECORD_LINE = re.compile(r'^\{\s*"[^"]+"\s*:', re.M)
_BETWEEN_VALUES = re.compile(r"[\s,\x1e\ufeff]*")
_NO_NAMES = Skipped(
    "no_text_field", 'has rows with no names for their columns; save them as {"text": …} records'
)


def is_json(opening: str, name: str) -> bool:
    start = opening.lstrip()
    if _OBJECT.match(start) or _STRINGS.match(start):
        return True
    if _NAME.search(name) and (start.startswith("[") or re.match(rf'{_STRING}(?:" *$|\\?\Z)', start, re.M)):
        return True
    # A broken first line must not make a file of records pass for prose.
    return 2 * len(_RECORD_LINE.findall(opening)) > sum(1 for line in opening.split("\n") if line.strip())


def read_json(texts: Iterable[str], fields: Fields, one_of_many: bool) -> Iterator[Record | Skipped]:
    values = json_values(texts)
    start = list(islice(values, 1))
    if start and not one_of_many and _has_list_of_texts(start[0], fields):
        start += islice(values, 1)
        if len(start) == 1:  # among other records, such a list is one article's paragraphs
            yield from _rows_of_columns(start[0], list)
            return
    for value in chain(start, values):
        if isinstance(value, dict):
            yield from _records(value, fields)
        elif isinstance(value, list):
            yield _NO_NAMES
        else:
            yield {fields.names["text"][0]: value} if value is None or isinstance(value, str) else {}


def json_values(texts: Iterable[str]) -> Iterator[Any]:
    """Stream JSON Lines, and also indented values or the items of one large array."""
    decode = json.JSONDecoder(strict=False).raw_decode
    texts, buffer, at, line, in_array, arrays = iter(texts), "", 0, 1, False, 0
    damage: Damaged | None = None  # held back until the values before it are out
    while True:
        at = _BETWEEN_VALUES.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer.startswith("]" if in_array else "[", at):
            at, in_array, arrays = at + 1, not in_array, arrays + (not in_array)
            continue
        try:
            value, at = decode(buffer, at)
        except RecursionError:
            line += buffer.count("\n", 0, at)
            raise Damaged(f"has JSON that is nested too deeply (at line {line})", "flatten it") from None
        except ValueError as error:
            line, buffer, at = line + buffer.count("\n", 0, at), buffer[at:], 0
            held = len(buffer)
            try:  # perhaps the value just goes on; doubling keeps the time linear
                while (
                    len(buffer) <= min(2 * held, LONGEST_RECORD) and (more := next(texts, None)) is not None
                ):
                    buffer += more
            except Damaged as found:
                damage = found
            if len(buffer) > held:
                continue
            if damage:
                raise damage from None
            if not buffer and not in_array:
                return
            raise _fault(error, line, held) from error
        if arrays > 1 and isinstance(value, str):  # a title and a text would each pass for an article
            raise Damaged(
                "has several arrays of strings, which may be rows or texts",
                'save one array, or {"text": …} records',
            )
        yield value


def _fault(error: ValueError, line: int, held: int) -> Damaged:
    if not isinstance(error, json.JSONDecodeError):
        return Damaged(f"has a number with too many digits (JSON at line {line})", "mend that line")
    start = len(error.doc) - held  # of the value, within what was decoded
    if held > LONGEST_RECORD and (error.msg.startswith("Unterminated") or len(error.doc) - error.pos < 20):
        return Damaged(
            f"has a JSON value of more than {LONGEST_RECORD >> 20} million characters (at line {line})",
            "save it as JSON Lines, an article a line, as pandas does with orient='records', lines=True",
        )
    within = line + error.doc.count("\n", start, error.pos)
    place = f"line {line}" if within <= line + 1 else f"line {within}"
    return Damaged(
        f"is cut short or corrupt (JSON at {place}: {error.msg.removesuffix(' at')})", "mend that line"
    )


def _records(value: Record, fields: Fields) -> Iterable[Record | Skipped]:
    """An object is one record, unless it is a table in one of pandas' forms or wraps a list of records."""
    if isinstance(value.get("text"), str) and not fields.text_field:
        return [value]
    if (column := fields.text_among(value)) is not None:
        texts = value[column]
        return _rows_of_columns(value, type(texts)) if _is_column(texts, value, fields) else [value]
    columns, data = value.get("columns"), value.get("data")
    if _all_are(columns, str) and _all_are(data, list):  # orient="split"
        return (dict(zip(columns, row, strict=False)) for row in data)  # type: ignore[arg-type, union-attr]
    for rows in (list(value.values()), *value.values()):  # orient="index"; "table", or {"articles": […]}
        if _all_are(rows, dict) and fields.text_among(rows[0]) is not None:
            return list(rows)
    if len(value) <= 3 and (lists := [rows for rows in value.values() if _all_are(rows, dict)]):
        return [fields.no_text(lists[0][0])]
    return [value]


def _is_column(texts: object, table: Record, fields: Fields) -> bool:
    """Tell a column of texts from one article's paragraphs, or from the parts of a nested record."""
    beside = {plain_name(name): cells for name, cells in table.items() if cells is not texts}
    if isinstance(texts, list):
        return any(isinstance(beside.get(name), list) for name in fields.names["title"] + fields.names["id"])
    return isinstance(texts, dict) and (
        all(map(str.isdecimal, texts))
        or any(isinstance(cells, dict) and cells.keys() == texts.keys() for cells in beside.values())
    )


def _has_list_of_texts(value: object, fields: Fields) -> bool:
    if not isinstance(value, dict) or (column := fields.text_among(value)) is None:
        return False
    return all(isinstance(cells, list) for cells in value.values()) and len(value[column]) > 1


def _rows_of_columns(table: Record, kind: type) -> Iterator[Record]:
    """Columns are lists, or objects whose keys are the rows' labels."""
    columns: Record = {name: cells for name, cells in table.items() if type(cells) is kind}
    if kind is dict:
        rows: dict[str, Record] = {}
        for name, cells in columns.items():
            for label, cell in cells.items():
                rows.setdefault(label, {})[name] = cell
        return iter(rows.values())
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{name[:40]!r} {len(cells):,}" for name, cells in islice(columns.items(), 8))
        raise Damaged(f"has columns of different lengths ({lengths})", "give each a value for every row")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _all_are(values: object, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)

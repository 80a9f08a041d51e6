"""Records from JSON: a line each, an array of them or of strings, or a whole table as pandas saves one."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wikilm.corpus.sources.pages import LONGEST_RECORD, Damaged, Skipped
from wikilm.corpus.sources.records import Fields, Record, plain_name

_NAME = re.compile(r"(?i)\.(json|jsonl|ndjson)(\.\w{2,4})?$")
_COMMENTS = re.compile(r"(?://.*\s*)++")
_REMARKS = re.compile(r"(?:(?://|#|```).*\s*)++")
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
    if above := (_REMARKS if _NAME.search(name) else _COMMENTS).match(start):  # an error, and not prose
        start = start[above.end() :]
    if _OBJECT.match(start) or _STRINGS.match(start):
        return True
    if _NAME.search(name) and (start.startswith("[") or re.match(rf'{_STRING}(?:" *$|\\?\Z)', start, re.M)):
        return True
    # A broken first line must not make a file of records pass for prose.
    return 2 * len(_RECORD_LINE.findall(opening)) > sum(1 for line in opening.split("\n") if line.strip())


def read_json(texts: Iterable[str], fields: Fields, one_of_many: bool) -> Iterator[Record | Skipped]:
    values = json_values(texts)
    start = list(islice(values, 1))
    if start and isinstance(start[0], dict) and (rows := _wrapped_rows(start[0], fields, one_of_many)):
        start += islice(values, 1)
        if len(start) == 1:  # among other records, its lists are the parts of one article
            yield from rows
            return
    for value in chain(start, values):
        if isinstance(value, dict):
            yield from _rows_of_columns(value, fields) if _is_columns(value, fields) else [value]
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
            raise _as_damage(error, line, held) from error
        if arrays > 1 and isinstance(value, str):  # a title and a text would each pass for an article
            raise Damaged(
                "has several arrays of strings, which may be rows or texts",
                'save one array, or {"text": …} records',
            )
        yield value


def _as_damage(error: ValueError, line: int, held: int) -> Damaged:
    if not isinstance(error, json.JSONDecodeError):
        return Damaged(f"has a number with too many digits (JSON at line {line})", "correct that line")
    start = len(error.doc) - held  # of the value, within what was decoded
    if held > LONGEST_RECORD and (error.msg.startswith("Unterminated") or len(error.doc) - error.pos < 20):
        return Damaged(
            f"has a JSON value of more than {LONGEST_RECORD >> 20} million characters (at line {line})",
            "save it as JSON Lines, an article a line, as pandas does with orient='records', lines=True",
        )
    within = line + error.doc.count("\n", start, error.pos)
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]  # such as a comment or a code fence
    cause = error.msg.removesuffix(" at") + (f" at {found!r}" if found else "")
    # A line that lacks its end is noticed only in the next.
    first = line if within <= line + 1 else within
    return Damaged(f"is cut short or corrupt (JSON at line {first}: {cause})", "correct that line")


def _wrapped_rows(value: Record, fields: Fields, one_of_many: bool) -> list[Record | Skipped]:
    """The records within an object, if it is all that its file holds."""
    if (column := fields.text_among(value)) is not None:
        lone_column = len(value) == 1 and isinstance(value[column], list) and not one_of_many
        return [{column: text} for text in value[column]] if lone_column else []
    columns, data = value.get("columns", []), value.get("data", [])
    if _all_are(columns, str) and _all_are(data, list):  # pandas' orient="split"
        return [dict(zip(columns, row, strict=False)) for row in data]
    if "article_body" in value:  # Wikimedia Enterprise
        return []
    for rows in (list(value.values()), *value.values()):  # orient="index"; "table", or {"articles": […]}
        if _all_are(rows, dict) and fields.text_among(rows[0]) is not None:
            return list(rows)
    return [fields.no_text(data[0])] if _all_are(data, dict) else []


def _is_columns(value: Record, fields: Fields) -> bool:
    """Tell a column of texts from one article's paragraphs, or from the parts of a nested record."""
    if isinstance(value.get(fields.names["text"][0]), str) or (column := fields.text_among(value)) is None:
        return False
    texts = value[column]
    beside = {plain_name(name): cells for name, cells in value.items() if name != column}
    if isinstance(texts, list):
        return any(isinstance(beside.get(name), list) for name in fields.names["title"] + fields.names["id"])
    return isinstance(texts, dict) and (
        any(map(str.isdecimal, texts))
        or any(isinstance(cells, dict) and cells.keys() == texts.keys() for cells in beside.values())
    )


def _rows_of_columns(table: Record, fields: Fields) -> Iterator[Record]:
    """Columns are lists, or objects whose keys are the rows' labels."""
    kind = type(table[fields.text_among(table) or ""])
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

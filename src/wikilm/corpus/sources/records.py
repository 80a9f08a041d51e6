"""Articles from records with a text field, however they were saved, and records from Parquet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, BinaryIO

from wikilm.corpus.sources import text as plain
from wikilm.corpus.sources.compression import most_unpacked
from wikilm.corpus.sources.pages import RESAVE, Damaged, Page, Site, Skipped, SourceFile, language_of_address

# The names that each field goes by, best first. Case, and spaces around a name, do not matter.
NAMES = {
    "text": ("text", "content", "body"),
    "title": ("title", "name"),
    "id": ("id", "identifier", "page_id", "_id"),
    "language": ("lang", "language", "in_language"),
    "url": ("url",),
    "namespace": ("namespace", "ns"),
    "verbatim": ("verbatim",),  # true in an export whose text must not be trimmed
}
FIELDS_LISTED = 30
FIRST_RECORDS = 100  # those that tell what kind of text a file holds

_SURROGATE = re.compile("[\ud800-\udfff]")

Record = dict[str, Any]


class Fields:
    """Finds a record's fields by their names, and its text by `ingest.text_field` if that is set."""

    def __init__(self, text_field: str | None = None, *others: str) -> None:
        self.text_field = text_field
        self.names = dict(NAMES)
        if text_field:
            own = plain_name(text_field)
            self.names = {
                field: tuple(name for name in names if name != own) for field, names in NAMES.items()
            }
            self.names["text"] = (own,)
        self.known = set(chain(*self.names.values(), map(plain_name, others)))

    def get(self, record: Record, field: str) -> str:
        for name in self.names[field]:
            if value := _string(record.get(name)):
                return value
        return ""

    def text_among(self, columns: Iterable[str]) -> str | None:
        """The best of these columns for the text, as it is spelt."""
        spelling = {plain_name(column): column for column in columns}
        return next((spelling[name] for name in self.names["text"] if name in spelling), None)

    def no_text(self, found: Iterable[str]) -> Skipped:
        listed = _string(", ".join(repr(name[:40]) for name in islice(found, FIELDS_LISTED))) or "none"
        return Skipped(
            "no_text_field",
            f"has records with no string named `{self.text_field or 'text'}` (fields: {listed}); "
            "set ingest.text_field to the one that holds the text",
        )


def plain_name(name: str) -> str:
    return name.strip().lower()


def read_records(records: Iterable[Record | Skipped], file: SourceFile) -> Iterator[Page | Skipped]:
    fields, named = Fields(file.params.text_field), map(_with_plain_names, records)
    start = _up_to_first_text(named, fields)
    if start and _is_wikitext_line(start[-1], fields):
        rows = (fields.get(row, "text") for row in chain(start, named) if isinstance(row, dict))
        lines = chain.from_iterable(row.removesuffix("\n").split("\n") for row in rows)
        yield from plain.read_wikitext_corpus(lines, file.name)
        return
    cirrus_id = None
    for number, record in enumerate(chain(start, named), 1):
        if isinstance(record, Skipped):
            yield record
        elif list(record) == ["index"] and isinstance(record["index"], dict):  # CirrusSearch: the id is first
            cirrus_id = fields.get(record["index"], "id")
        else:
            page = _page(record, fields, cirrus_id or f"{file.name}#{number}")
            if isinstance(page, Page) and not page.site and record.get("verbatim") is not True:
                page = _tidied(page, file.params.unwrap, advise=number == len(start))
            yield page


def are_wikitext_lines(records: Iterable[Record | Skipped], fields: Fields) -> bool:
    start = _up_to_first_text(map(_with_plain_names, records), fields)
    return bool(start) and _is_wikitext_line(start[-1], fields)


def _with_plain_names(record: Record | Skipped) -> Record | Skipped:
    return {plain_name(key): value for key, value in record.items()} if isinstance(record, dict) else record


def _up_to_first_text(records: Iterator[Record | Skipped], fields: Fields) -> list[Record | Skipped]:
    start = []
    for record in islice(records, FIRST_RECORDS):
        start.append(record)
        if isinstance(record, dict) and fields.get(record, "text").strip():
            break
    return start


def _is_wikitext_line(record: Record | Skipped, fields: Fields) -> bool:
    """Hugging Face's copy of WikiText has a row for each line."""
    if isinstance(record, Skipped) or fields.get(record, "title"):
        return False
    return plain.is_wikitext_corpus(fields.get(record, "text"))


def _page(record: Record, fields: Fields, default_id: str) -> Page | Skipped:
    id_, address = fields.get(record, "id") or default_id, fields.get(record, "url")
    title, text = fields.get(record, "title").strip() or id_, fields.get(record, "text")
    language = _language(fields.get(record, "language")) or language_of_address(address)
    if (namespace := fields.get(record, "namespace").strip()).isdecimal() and namespace != "0":
        return Skipped("namespace")
    body = None if fields.text_field else record.get("article_body")
    if isinstance(body, dict) and "wikitext" in body:  # Wikimedia Enterprise
        return Page(id_, title, _string(body["wikitext"]), language, Site(language))
    if not text and not any(key in record and _is_blank(record[key]) for key in fields.names["text"]):
        return fields.no_text(record)
    if "?curid=" in address:
        return plain.extracted_page(id_, title, text, address)
    return Page(id_, title, text, language)


def _tidied(page: Page, unwrap: bool, advise: bool) -> Page:
    text = plain.trim(page.text)
    if unwrap:
        text = "\n".join(plain.unwrap(text.split("\n")))
    elif advise and plain.looks_wrapped(text):
        return replace(page, text=text, advice=plain.UNWRAP_ADVICE)
    return page if text is page.text else replace(page, text=text)


def _is_blank(value: object) -> bool:
    return value in (None, "") or value != value  # NaN, as pandas has for a missing text


def _language(value: str) -> str | None:
    return value.strip().lower() if re.fullmatch(r"\s*[A-Za-z]{2,3}([-_][^\W_]+){0,8}\s*", value) else None


def _string(value: object) -> str:
    if isinstance(value, dict):  # as Wikimedia Enterprise gives languages and namespaces
        value = value.get("identifier")
    if isinstance(value, bytes):  # an id, say; Parquet's texts are decoded already
        value = value.decode(errors="backslashreplace")
    if isinstance(value, float) and value.is_integer():  # as pandas stores a column of ids with a gap
        value = int(value)
    if isinstance(value, int):
        return str(value)
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        return ""
    if not value.isascii():
        value = _SURROGATE.sub("\ufffd", value)  # JSON can spell half a character, but UTF-8 cannot
    return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value


ROW_COST = 100  # bytes, so that a great many empty rows pass the limit too
BATCH_BYTES = 512 << 20


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1") and head[4:5] < b" "  # and no text about PAR1


def read_parquet(
    file: BinaryIO, size: int, fields: Fields, encoding: str, all_columns: bool = False
) -> Iterator[Record | Skipped]:
    """Read a few rows at a time, however large the row groups are."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Without a buffer Arrow loads a whole row group, which may be the whole file.
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True)
        columns = table.schema_arrow.names
        if fields.text_among(columns) is None and not all_columns:
            yield fields.no_text(columns)
            return
        columns = [column for column in columns if all_columns or plain_name(column) in fields.known]
        texts = [name for name in columns if plain_name(name) in fields.names["text"] + fields.names["title"]]
        codec = "utf-8-sig" if encoding == "auto" else encoding  # for texts that are stored as bytes
        # One stored value may fill its row group and stand in every row.
        rows = min(max(BATCH_BYTES // _largest_group(table.metadata, size), 4), 128)
        for batch in table.iter_batches(rows, columns=columns, use_threads=False):
            for row in batch.to_pylist():
                yield row | {name: row[name].decode(codec) for name in texts if isinstance(row[name], bytes)}
    except UnicodeError as error:
        raise Damaged("has a column of bytes that are not text in its encoding", RESAVE) from error
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if getattr(error, "errno", None):  # an error of the disk, not of the content
            raise
        raise Damaged(f"is cut short or corrupt ({' '.join(str(error).split())})") from error


def _largest_group(metadata: Any, size: int) -> int:
    """The unpacked bytes of the largest row group, if the file is within its limit."""
    groups = [metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups)]
    if sum(groups) + ROW_COST * metadata.num_rows > (limit := most_unpacked(size)):
        raise Damaged(
            f"unpacks to more than {limit >> 20:,} MB, the limit for a Parquet file of its size,",
            "if you trust it, save it as JSON Lines",
        )
    return max([1, *groups])

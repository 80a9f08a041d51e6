"""Records from Parquet, a few rows at a time however large its row groups are."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from wikilm.corpus.sources.compression import most_unpacked
from wikilm.corpus.sources.pages import Damaged, Skipped
from wikilm.corpus.sources.records import Fields, Record, plain_name

ROW_COST = 100  # bytes, so that a great many empty rows pass the limit too
BATCH_BYTES = 512 << 20


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1") and head[4:5] < b" "  # and no text about PAR1


def read_parquet(file: BinaryIO, size: int, fields: Fields) -> Iterator[Record | Skipped]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Without a buffer Arrow loads a whole row group, which may be the whole file.
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True)
        present = table.schema_arrow.names
        if fields.text_among(present) is None:
            yield fields.no_text(present)
            return
        columns = [column for column in present if plain_name(column) in fields.known]
        # One stored value may fill its row group and stand in every row.
        rows = min(max(BATCH_BYTES // _largest_group(table.metadata, size), 4), 128)
        for batch in table.iter_batches(rows, columns=columns, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        if getattr(error, "errno", None):  # a fault of the disk, not of the content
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

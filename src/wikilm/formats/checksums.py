"""Arrays and tables on disk whose CRC-32 a manifest keeps, so that damage never passes for data."""

import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST, atomic, damaged

LARGEST_TABLE, MOST_TABLE_ROWS = 2 << 30, 200_000_000  # bytes once unpacked, and rows


def narrowest(values: int) -> np.dtype:
    """The narrowest unsigned type that tells this many values apart."""
    return np.min_scalar_type(max(values - 1, 0)).newbyteorder("<")


def write_array(path: Path, array: np.ndarray) -> int:
    """Write a .npy file and return its checksum."""
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    return _write(path, header.getbuffer(), np.ascontiguousarray(array).data)


def read_array(path: Path, checksum: int) -> np.memmap:
    """Check a .npy file, which reads it once, and map it read-only."""
    check(path, checksum)
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, OverflowError, EOFError) as error:
        raise damaged(path, error) from error


def write_table(path: Path, table: pa.Table, compression: str = "zstd") -> int:
    """Write a Parquet file and return its checksum."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression=compression, use_dictionary=False, write_statistics=False)
    return _write(path, memoryview(sink.getvalue()))


def read_table(path: Path, checksum: int, columns: Sequence[str] | None = None) -> pa.Table:
    check(path, checksum)
    try:
        with pq.ParquetFile(path) as file:
            size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
            if size > LARGEST_TABLE or file.metadata.num_rows > MOST_TABLE_ROWS:
                raise damaged(
                    path, f"it passes the limit of {LARGEST_TABLE >> 30} GiB or {MOST_TABLE_ROWS:,} rows"
                )
            return file.read(columns, use_threads=False)
    except pa.ArrowInvalid as error:
        raise damaged(path, error) from error


def checksum_of(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def check(path: Path, checksum: int) -> None:
    if not path.is_file():
        raise WikilmError(f"{path} is missing; run `dvc repro` to make it, or copy it again")
    if checksum_of(path) != checksum:
        raise damaged(path, "its checksum is not the one in the manifest")


@contextmanager
def manifest_fields(folder: Path) -> Iterator[None]:
    """Report a field that is missing or of the wrong shape as damage to the folder's manifest."""
    try:
        yield
    except (KeyError, TypeError) as error:
        raise damaged(folder / MANIFEST, f"bad field: {error}") from error


def _write(path: Path, *parts: memoryview) -> int:
    checksum = 0
    with atomic(path) as temporary, temporary.open("wb") as file:
        for part in parts:
            file.write(part)
            checksum = zlib.crc32(part, checksum)
    return checksum

"""Records and files, saved in the ways that people save them."""

import csv
import io
import json
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(records, **options):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(records), sink, **options)
    return sink.getvalue().to_pybytes()


def table(records, **options):
    saved = io.StringIO()
    csv.writer(saved, **options).writerows([records[0], *(record.values() for record in records)])
    return saved.getvalue()


def tar(files, compression=""):
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            data, info = content.encode() if isinstance(content, str) else content, tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return saved.getvalue()


def zipped(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()

import gzip
import tarfile

import pytest

from tests.corpus.dumps import dump_of, run_ingest, sentences, write
from tests.corpus.sources.saving import json_lines, parquet, tar, zipped
from wikilm.corpus.sources import chunks, compression
from wikilm.errors import WikilmError

PACKERS = {
    "tar": tar,
    "tar.gz": lambda files: tar(files, "gz"),
    "tar.bz2": lambda files: tar(files, "bz2"),
    "zip": zipped,
}
TEXTS = sentences(60)
FILES = {
    "data/10.txt": "Ten.",
    "data/9 é.txt": "Neuf, déjà.".encode("cp1252"),
    "data/.hidden/a.txt": "Hidden.",
    "data/.hidden/b.txt": "Hidden.",
    "data/large.jsonl.gz": gzip.compress(json_lines({"text": text} for text in TEXTS[:30]).encode()),
    "data/large.parquet": parquet([{"text": text} for text in TEXTS[30:50]]),
    "data/small.parquet": parquet([{"text": "Small."}]),
    "data/wiki.xml": dump_of(TEXTS[50:]),
    "data/report.docx": zipped({"[Content_Types].xml": "<Types/>"}),
    "README.md": "About these files.",
}
each_kind = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


def unpacked(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


@each_kind
def test_an_archive_gives_the_shards_of_its_unpacked_folder(tmp_path, ingested, small_chunks, pack):
    expected, result = run_ingest(unpacked(tmp_path / "folder", FILES)), ingested(pack(FILES))
    assert (result.rows, result.metrics) == (expected.rows, expected.metrics)
    assert result.metrics["articles"] == 63


@each_kind
def test_a_large_archive_is_read_as_it_was_packed(ingested, monkeypatch, small_chunks, pack):
    monkeypatch.setattr(chunks, "SORTED_ARCHIVE", 0)
    assert ingested(pack(FILES)).column("text") == ["Ten.", "Neuf, déjà.", *TEXTS[:50], "Small.", *TEXTS[50:]]


def test_the_bytes_do_not_depend_on_the_workers(ingested, monkeypatch, small_chunks):
    alone = ingested(tar(FILES, "gz"))
    monkeypatch.setenv("WIKILM_WORKERS", "2")
    assert ingested(tar(FILES, "gz")).files == alone.files


@each_kind
def test_an_archive_keeps_its_splits(ingested, pack):
    files = {f"./test-data/{split}.txt": f"Of {split}." for split in ("test", "valid", "train")}
    rows = ingested(pack(files)).rows
    assert [(row["split"], row["text"]) for row in rows] == [
        (s, f"Of {s}.") for s in ("train", "test", "valid")
    ]


def test_archives_in_a_folder_are_read_unless_they_lie_unpacked_there(tmp_path, capsys):
    unpacked(
        tmp_path, {"a.zip": zipped({"a.txt": "A."}), "b.tgz": tar({"b.txt": "B."}, "gz"), "b/b.txt": "B."}
    )
    assert run_ingest(tmp_path).column("title") == ["a.zip/a.txt", "b/b.txt"]
    assert "b.tgz is left out" in capsys.readouterr().err


@each_kind
@pytest.mark.parametrize("name", ["inner.zip", "inner"])
def test_a_nested_archive_is_refused(ingested, pack, name):
    with pytest.raises(WikilmError, match=f"data holds another archive, {name}.*unpack the outer one"):
        ingested(pack({"a.txt": "Text.", name: zipped({"b.txt": "Text."})}))


@pytest.mark.parametrize("pack", [PACKERS["tar.gz"], zipped], ids=["tar.gz", "zip"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(ingested, monkeypatch, pack):
    monkeypatch.setattr(compression, "ALWAYS_UNPACKED", 1 << 20)
    with pytest.raises(WikilmError, match="data unpacks to more than 1 MB"):
        ingested(pack({"a.txt": "a " * (1 << 20)}))


def test_too_many_files_and_endless_names_are_refused(ingested, monkeypatch):
    with pytest.raises(WikilmError, match="a name in it is longer than 4,096"):
        ingested(tar({"a" * (2 << 20): ""}, "gz"))
    monkeypatch.setattr(compression, "MOST_MEMBERS", 2)
    with pytest.raises(WikilmError, match="more than 2 files"):
        ingested(tar(dict.fromkeys("abc", "Text.")))


@pytest.mark.parametrize("end", [1024, 1100, 1540], ids=["between files", "in a header", "in a file"])
def test_a_cut_tar_is_an_error_and_the_files_before_the_cut_can_be_kept(ingested, end):
    cut = tar({"a.txt": "First.", "b.jsonl": json_lines([{"text": "Second."}])})[:end]
    with pytest.raises(WikilmError, match=r"data is cut short.*allow_truncated"):
        ingested(cut)
    assert ingested(cut, allow_truncated=True).column("text") == ["First."]


@each_kind
def test_a_cut_download_is_an_error(ingested, pack):
    whole = pack(FILES)
    with pytest.raises(WikilmError, match="data is cut short"):
        ingested(whole[: len(whole) // 2])


def test_an_error_in_a_member_names_it(ingested):
    with pytest.raises(WikilmError, match=r"data.b\.jsonl is cut short"):
        ingested(zipped({"a.txt": "Text.", "b.jsonl": '{"text": "cut'}))


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    link = tarfile.TarInfo("link.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(write(tmp_path / "secret", "Secret."))
    with tarfile.open(write(tmp_path / "a.tar", tar({"a.txt": "Text."})), "a") as archive:
        archive.addfile(link)
    assert run_ingest(tmp_path / "a.tar").metrics == {"articles": 1, "skipped": {"special_file": 1}}


def test_a_spreadsheet_is_met_with_what_to_do(ingested):
    with pytest.raises(WikilmError, match=r"is a spreadsheet.*save it as CSV"):
        ingested(zipped({"[Content_Types].xml": "<Types/>"}))


@pytest.mark.slow
def test_a_real_archive_gives_the_bytes_of_its_unpacked_folder(real_data, tmp_path):
    with tarfile.open(real_data / "articles-txt.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert run_ingest(real_data / "articles-txt.tar.xz").files == run_ingest(tmp_path).files

import bz2

import pytest

from tests.corpus.dumps import dump, page, run_ingest, write
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources.listing import list_source
from wikilm.errors import WikilmError


def listed(folder, *names):
    for name in names:
        write(folder / name, "Text.")
    return {file.name: file.split for file in list_source(IngestParams(str(folder))).files}


def test_parts_come_in_the_order_of_their_numbers(tmp_path):
    names = ["part2.xml-p9p10", "part2.xml-p11p100", "part10.xml-p101p200"]
    assert list(listed(tmp_path, *names)) == names


def test_what_lies_beside_a_dump_is_skipped_and_counted(tmp_path):
    write(tmp_path / "wiki.xml", dump(page("A", "Text. " * 100)))
    write(tmp_path / "wiki-index.txt.bz2", bz2.compress(b"600:1:A\n600:2:B: c\n900:5:D\n"))
    write(tmp_path / "wiki-sha1sums.txt", "")
    write(tmp_path / "sums", f"{'0a' * 32}  wiki.xml\n")
    write(tmp_path / ".git/config", "[core]")
    write(tmp_path / "photo.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    write(tmp_path / "README.md", "About these files.")
    write(tmp_path / "dumpstatus.json", '{"jobs": {}}')
    write(tmp_path / "feed.xml", '<?xml version="1.0"?><rss/>')
    skipped = {"binary_file": 1, "checksum_file": 2, "hidden_file": 1, "index_file": 1}
    skipped |= {"no_text_field": 1, "other_file": 1, "readme_file": 1}
    assert run_ingest(tmp_path).metrics == {"articles": 1, "skipped": skipped}


def test_text_that_only_resembles_those_is_kept(tmp_path):
    write(tmp_path / "Checksum.txt", "A checksum is a number.")
    write(tmp_path / "index.txt", "10:15:00 Hello\n10:15:07 Hi\n10:16:30 Bye\n")
    write(tmp_path / "PAR1.txt", "PAR1 is a gene.")
    write(tmp_path / "README", "Text like any other.")
    assert run_ingest(tmp_path).metrics == {"articles": 4, "skipped": {}}


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path / "elsewhere/a.txt", "Text.")
    source = tmp_path / "source"
    source.mkdir()
    for name, target in {"link": "elsewhere", "loop": "source", "broken": "nowhere"}.items():
        (source / name).symlink_to(tmp_path / target)
    assert list(listed(source)) == ["link/a.txt"]
    assert list_source(IngestParams(str(source))).skipped == {"broken_link": 1}


def test_accents_in_names_are_the_same_on_every_system(tmp_path):
    assert list(listed(tmp_path, "cafe\u0301.txt")) == ["caf\u00e9.txt"]


def test_a_source_that_is_not_there_names_the_key(tmp_path):
    with pytest.raises(WikilmError, match=r"nowhere does not exist; point ingest\.source"):
        list_source(IngestParams(str(tmp_path / "nowhere")))

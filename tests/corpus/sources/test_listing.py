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


def test_links_to_files_are_read_and_those_within_the_source_count_once(tmp_path):
    source = write(tmp_path / "source/a/a.txt", "Text.").parent.parent
    write(tmp_path / "b.txt", "Text.")
    for name, target in {"link": "b.txt", "loop": "source", "again": "source/a", "broken": "nowhere"}.items():
        (source / name).symlink_to(tmp_path / target)
    assert list(listed(source)) == ["a/a.txt", "link"]
    assert list_source(IngestParams(str(source))).skipped == {"broken_link": 1}


def test_a_link_to_a_folder_elsewhere_is_refused_since_dvc_does_not_follow_it(tmp_path):
    source = write(tmp_path / "source/a.txt", "Text.").parent
    (source / "more").symlink_to(write(tmp_path / "elsewhere/b.txt", "Text.").parent)
    with pytest.raises(WikilmError, match="more is a link to a folder, and DVC would not notice"):
        listed(source)


@pytest.mark.parametrize("absolute", [False, True])
def test_just_the_files_that_dvc_hashes_are_read(tmp_path, monkeypatch, capsys, absolute):
    from dvc.repo import Repo

    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "b.log", "old/c.txt", "new/d.txt", "project/.dvc/config", "project/e.txt"):
        write(tmp_path / "texts" / name, "Text.")
    source = str(tmp_path / "texts") if absolute else "texts"
    write(tmp_path / ".dvc/config", "[core]\nno_scm = true\nsite_cache_dir = .dvc/site\n")
    write(tmp_path / ".dvcignore", "*.log\n/texts/old\n")
    with Repo() as repo:
        (dependency,) = repo.stage.create(name="a", cmd="a", deps=[source]).deps
        dependency.save()
    hashed = sorted("/".join(parts) for parts, _, _ in dependency.obj)
    assert run_ingest(source).column("title") == hashed == ["a.txt", "new/d.txt"]
    assert "hides them from DVC: b.log, old, project" in capsys.readouterr().err


def test_accents_in_names_are_the_same_on_every_system(tmp_path):
    assert list(listed(tmp_path, "cafe\u0301.txt")) == ["caf\u00e9.txt"]


def test_a_source_that_is_not_there_names_the_key(tmp_path):
    with pytest.raises(WikilmError, match=r"nowhere does not exist; point ingest\.source"):
        list_source(IngestParams(str(tmp_path / "nowhere")))

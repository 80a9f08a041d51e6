import bz2
import errno
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.corpus.dumps import dump, dump_of, page, run_ingest, sentences, stored_bytes, write
from tests.parallel import tasks
from tests.waiting import wait_for
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources import chunks
from wikilm.errors import WikilmError
from wikilm.formats import articles

TEXTS = sentences(400)
CHUNK = 60_000
STAGE = """
import sys
from pathlib import Path
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources import chunks
from wikilm.errors import exit_on_error
chunks.CHUNK = int(sys.argv[2])
with exit_on_error():
    ingest(IngestParams(sys.argv[1]), Path("out"), Path("scratch"))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")


@pytest.fixture(autouse=True)
def one_worker_and_small_chunks(monkeypatch):
    monkeypatch.setenv("WIKILM_WORKERS", "1")
    monkeypatch.delenv("WIKILM_SCHEDULER", raising=False)
    monkeypatch.setattr(chunks, "CHUNK", CHUNK)


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "wiki.xml", dump_of(TEXTS))


def start_stage(source, **options):
    environment = tasks.ENVIRONMENT | {"WIKILM_WORKERS": "2", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", STAGE, source, str(chunks.CHUNK)]
    return subprocess.Popen(
        command, cwd=source.parent, env=environment, stderr=subprocess.PIPE, text=True, **options
    )


def before_shard(monkeypatch, number, action):
    """Do something just before that shard is written. Gives the list of shards written so far."""
    written, write_shard = [], articles.write_shard

    def watched(path, rows):
        written.append(path)
        if len(written) == number + 1:
            action()
        return write_shard(path, rows)

    monkeypatch.setattr(articles, "write_shard", watched)
    return written


def test_the_bytes_do_not_depend_on_workers_or_folder(tmp_path, monkeypatch):
    write(tmp_path / "a/1.xml.bz2", bz2.compress(dump_of(TEXTS).encode(), 1))
    write(tmp_path / "a/2.txt", "\n".join(TEXTS))
    write(tmp_path / "a/3.txt", "Small.")
    alone = run_ingest(tmp_path / "a")
    monkeypatch.setenv("WIKILM_WORKERS", "2")
    monkeypatch.chdir(shutil.copytree(tmp_path / "a", tmp_path / "b/è c").parent)
    assert run_ingest("è c").files == alone.files


@pytest.mark.parametrize("limit", [1, 100, 101, 200, 999])
def test_max_articles_stops_at_just_that_article(tmp_path, limit):
    pages = (page("A", text, ns=number % 2) for number, text in enumerate(TEXTS))
    result = run_ingest(write(tmp_path / "wiki.xml", dump(*pages)), max_articles=limit)
    assert result.column("text") == TEXTS[::2][:limit]
    assert result.metrics["skipped"].get("namespace", 0) == min(limit - 1, 200)


def test_damage_beyond_max_articles_does_not_matter(source):
    write(source, source.read_bytes()[:-3000])
    assert run_ingest(source, max_articles=390).column("text") == TEXTS[:390]


def test_one_cut_part_does_not_cost_the_parts_after_it(tmp_path, capsys):
    write(tmp_path / "1.xml", dump_of(["One.", "Two."])[:-50])
    write(tmp_path / "2.xml", dump_of(["Three."]))
    assert run_ingest(tmp_path, allow_truncated=True).column("text") == ["One.", "Three."]
    assert "1.xml is cut short after 1 page" in capsys.readouterr().err


def test_no_articles_is_an_error_that_says_what_was_skipped(tmp_path):
    source = write(tmp_path / "wiki.xml", dump(page("Talk:A", "Hi.", ns=1), page("B", ""), page("C", "")))
    with pytest.raises(WikilmError, match=r"wiki\.xml holds no articles \(skipped: empty 2, namespace 1\)"):
        run_ingest(source)


def test_a_folder_of_several_languages_keeps_each_rows_own_and_says_so(tmp_path, capsys):
    write(tmp_path / "a.xml", dump(page("A", "Text."), language="en"))
    write(tmp_path / "b.xml", dump(page("B", "Metin."), page("C", "Metin."), language="tr"))
    result = run_ingest(tmp_path)
    assert (result.column("lang"), result.manifest["language"]) == (["en", "tr", "tr"], "tr")
    assert "mixes languages (tr 2, en 1)" in capsys.readouterr().err


def test_templates_dropped_from_sentences_are_reported(tmp_path, capsys):
    result = run_ingest(write(tmp_path / "wiki.xml", dump_of([f"A {{{{zorble|1}}}} {t}" for t in TEXTS])))
    assert result.manifest["dropped_templates"] == {"zorble": 400}
    assert "zorble 400" in capsys.readouterr().err


def test_an_interrupted_run_resumes_from_its_finished_shards(source, tmp_path, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    clean = run_ingest(source)
    written = before_shard(monkeypatch, 3, interrupt)
    with pytest.raises(KeyboardInterrupt):
        run_ingest(source, tmp_path / "scratch")
    damaged = write(written[1], b"PAR1")
    written[:] = [None] * 4
    assert run_ingest(source, tmp_path / "scratch") == clean
    assert written[4] == damaged
    assert len(written[4:]) == len(clean.manifest["shards"]) - 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: write(path, path.read_bytes().replace(b"Text", b"Texts")), "changed while it was read"),
        (lambda path: path.unlink(), "vanished while it was read"),
    ],
)
@pytest.mark.parametrize("content", [dump_of(TEXTS), "\n".join(TEXTS)], ids=["by workers", "by the parent"])
def test_a_source_that_changes_midway_fails_and_leaves_no_trace(
    tmp_path, monkeypatch, content, change, message
):
    source = write(tmp_path / "source", content)
    clean = run_ingest(source)
    before_shard(monkeypatch, 2, lambda: change(source))
    with pytest.raises(WikilmError, match=f"source {message}"):
        ingest(IngestParams(str(source)), tmp_path / "out", tmp_path / "scratch")
    assert stored_bytes(tmp_path / "out") == {}
    assert run_ingest(write(source, content), tmp_path / "scratch") == clean


@posix_only
def test_a_full_disk_is_one_line_and_the_next_run_is_clean(source, tmp_path):
    import resource

    stage = start_stage(source, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    (line,) = stage.communicate(timeout=90)[1].splitlines()
    assert line.startswith("error: ")
    assert f"pages.lz4: {os.strerror(errno.EFBIG)}; " in line
    assert stored_bytes(tmp_path / "out") == {}
    assert run_ingest(source, tmp_path / "scratch") == run_ingest(source)


@posix_only
def test_a_read_only_folder_fails_before_any_work(monkeypatch):
    written, user = before_shard(monkeypatch, 0, list), os.geteuid()
    with tempfile.TemporaryDirectory() as name:  # unlike tmp_path, within reach of another user
        folder = Path(name)
        source = write(folder / "wiki.xml", dump_of(TEXTS))
        (folder / "out").mkdir(0o555)
        folder.chmod(0o777)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with pytest.raises(PermissionError, match="out"):
                ingest(IngestParams(str(source)), folder / "out", folder / "scratch")
        finally:
            os.seteuid(user)
    assert written == []


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["a worker", "the stage"])
def test_a_kill_midway_ends_in_the_clean_runs_bytes(tmp_path, victim):
    source = write(tmp_path / "wiki.xml", dump_of(TEXTS * 12))
    stage = start_stage(source)
    wait_for(lambda: any(tmp_path.glob("scratch/*/00003-wikitext.json")))
    children = psutil.Process(stage.pid).children()
    if victim == "a worker":
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        assert "a worker died" in stage.communicate(timeout=90)[1]
    else:
        stage.kill()
        stage.communicate(timeout=90)
        assert stored_bytes(tmp_path / "out") == {}
        (shard,) = tmp_path.glob("scratch/*/00003-wikitext/articles.parquet")
        finished = shard.stat().st_mtime_ns
        start_stage(source).communicate(timeout=90)
        assert shard.stat().st_mtime_ns == finished
    wait_for(lambda: all(map(tasks.has_ended, children)))
    assert stored_bytes(tmp_path / "out") == run_ingest(source).files


@pytest.mark.slow
def test_thousands_of_small_files_become_a_few_shards(tmp_path, monkeypatch):
    monkeypatch.undo()
    names = [f"{number}.txt" for number in range(12_000)]
    for number, name in enumerate(names):
        if number < 7:
            write(tmp_path / name, f"Text {number}.")
        else:  # some disks take minutes to delete so many files of their own
            os.link(tmp_path / names[number % 7], tmp_path / name)
    result = run_ingest(tmp_path)
    assert result.column("title") == names
    assert result.column("text") == [f"Text {number % 7}." for number in range(12_000)]
    assert len(result.manifest["shards"]) == 3

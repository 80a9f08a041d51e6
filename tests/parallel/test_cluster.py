"""Real Dask schedulers and workers, as processes on loopback."""

import bz2
import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.corpus.dumps import dump_of, run_ingest, sentences, write
from tests.ngrams.tables import some_articles, table_of
from tests.parallel import tasks
from tests.waiting import wait_for
from wikilm.corpus.sources import chunks
from wikilm.errors import WikilmError
from wikilm.ngrams import counting
from wikilm.parallel import cluster
from wikilm.parallel.workers import run_tasks

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, program, *arguments, environment=tasks.ENVIRONMENT):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
        command += ["--scheduler-file", "scheduler.json"]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))
        return self.processes[-1]

    def add_worker(self, *arguments, threads=1, **options):
        arguments += ("--no-nanny", "--nthreads", str(threads), "--local-directory", ".")
        return self.start("worker", *arguments, **options)


@pytest.fixture
def dask(tmp_path_factory, monkeypatch):
    pytest.importorskip("distributed")
    dask = Dask(tmp_path_factory.mktemp("dask"))
    try:
        dask.start("scheduler", "--port", "0")
        announcement = dask.folder / "scheduler.json"
        wait_for(lambda: announcement.exists() and announcement.read_text().endswith("}"))
        monkeypatch.setenv("WIKILM_SCHEDULER", json.loads(announcement.read_text())["address"])
        yield dask
    finally:
        for process in dask.processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_gives_the_local_bytes_also_when_a_worker_is_killed(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK", 60_000)
    write(tmp_path / "source/1.xml.bz2", bz2.compress(dump_of(sentences(3000)).encode(), 1))
    write(tmp_path / "source/2.txt", "\n".join(sentences(300)))
    victim = dask.add_worker()
    with ThreadPoolExecutor() as background:
        run = background.submit(run_ingest, tmp_path / "source", tmp_path / "scratch")
        wait_for(lambda: run.done() or any(tmp_path.glob("scratch/*/00003*")))
        victim.kill()
        assert not run.done()
        dask.add_worker()
        dask.add_worker()
        on_cluster = run.result()
    monkeypatch.setattr(counting, "PARTITION", 800)
    parent = table_of(tmp_path / "parent", some_articles(), 40, 4)
    child = table_of(tmp_path / "child", some_articles(seed=1), 40, 4, parent=parent)
    monkeypatch.delenv("WIKILM_SCHEDULER")
    assert child.key == table_of(tmp_path / "local", some_articles(seed=1), 40, 4, parent=parent).key
    assert on_cluster == run_ingest(tmp_path / "source")


@pytest.mark.slow
def test_a_worker_that_loaded_other_code_is_refused(dask, tmp_path):
    package = shutil.copytree(tasks.ROOT / "src/wikilm", tmp_path / "wikilm")
    with (package / "corpus/sources/text.py").open("a") as module:
        module.write("DOCUMENT = 5\n")
    dask.add_worker(environment=tasks.ENVIRONMENT | {"PYTHONPATH": str(tmp_path)})
    with pytest.raises(WikilmError, match="loaded other code"):
        list(run_tasks(abs, [1]))


@pytest.mark.slow
def test_a_cluster_whose_workers_are_absent_or_paused_is_an_error_after_a_while(dask, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 1)
    with pytest.raises(WikilmError, match=r"no workers.*dask worker tcp://127"):
        list(run_tasks(abs, [1]))

    dask.add_worker("--memory-limit", "1MB")
    with pytest.importorskip("distributed").Client(os.environ["WIKILM_SCHEDULER"]) as client:
        wait_for(lambda: client.nthreads() and not client.sync(client.scheduler.ncores_running))
    with pytest.raises(WikilmError, match=r"paused for lack of memory.*higher --memory-limit"):
        list(run_tasks(abs, [1]))


@pytest.mark.slow
def test_a_shard_that_hangs_and_a_scheduler_that_dies_are_errors(dask, tmp_path, monkeypatch, capsys):
    dask.add_worker(threads=2)
    with (
        monkeypatch.context() as patch,
        pytest.raises(WikilmError, match=r"not finished.*restart the workers"),
    ):
        patch.setattr(cluster, "SECONDS_BETWEEN_NOTICES", 0)
        patch.setattr(cluster, "SECONDS_FOR_A_SHARD", 2.5)
        with pytest.importorskip("distributed").Client(os.environ["WIKILM_SCHEDULER"]) as client:
            client.wait_for_workers(1)
        list(run_tasks(tasks.refuse_or_sleep, [False]))
    assert "warning: the worker tcp://127.0.0.1" in capsys.readouterr().err

    with ThreadPoolExecutor() as background:
        run = background.submit(list, run_tasks(tasks.report_and_sleep, [tmp_path]))
        wait_for(lambda: run.done() or any(tmp_path.iterdir()))
        dask.processes[0].kill()
        with pytest.raises(WikilmError, match="the scheduler went away"):
            run.result()


@pytest.mark.slow
@pytest.mark.parametrize("port", ["closed", "silent"])
def test_an_unreachable_scheduler_is_an_error_that_names_it(monkeypatch, port):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if port == "silent":
            ours.listen()
        monkeypatch.setenv("WIKILM_SCHEDULER", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(WikilmError, match=r"WIKILM_SCHEDULER=tcp://127.*no Dask scheduler answers"):
            list(run_tasks(abs, [1]))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:port", "127.0.0.1", "what://127.0.0.1:0"])
def test_a_malformed_address_is_an_error_that_shows_the_form(monkeypatch, address):
    pytest.importorskip("distributed")
    monkeypatch.setenv("WIKILM_SCHEDULER", address)
    with pytest.raises(WikilmError, match="tcp://HOST:PORT"):
        list(run_tasks(abs, [1]))


def test_a_scheduler_without_dask_installed_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setenv("WIKILM_SCHEDULER", "tcp://127.0.0.1:0")
    with pytest.raises(WikilmError, match="pip install"):
        list(run_tasks(abs, [1]))

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from tests.parallel import tasks
from tests.waiting import wait_for
from wikilm.errors import WikilmError
from wikilm.parallel import workers
from wikilm.parallel.workers import run_tasks, worker_count

SLEEPERS = """
import sys
from tests.parallel.tasks import report_and_sleep
from wikilm.parallel.workers import run_tasks
from wikilm.errors import exit_on_error
with exit_on_error():
    list(run_tasks(report_and_sleep, [sys.argv[1]] * 4))
"""


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setenv("WIKILM_WORKERS", "2")
    monkeypatch.delenv("WIKILM_SCHEDULER", raising=False)


def test_results_come_in_order_from_other_processes():
    squares, processes = zip(*run_tasks(tasks.square_and_process, range(30)), strict=True)
    assert list(squares) == [number**2 for number in range(30)]
    assert len(set(processes) - {os.getpid()}) == 2


def test_the_next_job_reuses_the_workers():
    list(run_tasks(tasks.square_and_process, range(30)))
    idle = {process.pid for process in multiprocessing.active_children()}
    assert {process for _, process in run_tasks(tasks.square_and_process, [1, 2])} <= idle


def test_one_item_or_one_worker_starts_no_process(monkeypatch):
    assert list(run_tasks(tasks.square_and_process, [3])) == [(9, os.getpid())]
    monkeypatch.setenv("WIKILM_WORKERS", "1")
    assert list(run_tasks(tasks.square_and_process, [1, 2])) == [(1, os.getpid()), (4, os.getpid())]


def test_only_a_few_items_are_taken_ahead():
    items = itertools.count()
    with closing(run_tasks(abs, items)) as results:
        assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    assert next(items) <= 5 + 6


def test_a_killed_workers_item_is_tried_again(tmp_path):
    assert list(run_tasks(tasks.die_once, [tmp_path / "a", tmp_path / "b"])) == ["a", "b"]


def test_an_item_that_kills_every_worker_is_an_error():
    with pytest.raises(WikilmError, match=r"died 3 times.*WIKILM_WORKERS"):
        list(run_tasks(tasks.die, [1, 2]))


def test_a_workers_error_arrives_as_it_is_and_stops_the_others():
    with pytest.raises(WikilmError, match=r"^a\.txt is odd; fix it$"):
        list(run_tasks(tasks.refuse_or_sleep, [True, False, False]))
    assert not multiprocessing.active_children()


def test_a_bug_in_a_worker_comes_with_its_traceback():
    with pytest.raises(TypeError) as error:
        list(run_tasks(tasks.square_and_process, [None, None]))
    assert "in square_and_process" in error.value.__notes__[0]


def test_workers_with_other_code_are_refused(monkeypatch):
    monkeypatch.setattr(workers, "LOADED_CODE", "0" * 64)
    with pytest.raises(WikilmError, match="loaded other code"):
        list(run_tasks(abs, [1, 2]))


@pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")
@pytest.mark.parametrize("stop", ["SIGKILL", "Ctrl-C"])
def test_no_worker_outlives_its_parent(tmp_path, stop):
    parent = subprocess.Popen(
        [sys.executable, "-c", SLEEPERS, tmp_path],
        env=tasks.ENVIRONMENT | {"WIKILM_WORKERS": "2"},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    wait_for(lambda: len(list(tmp_path.iterdir())) == 2)
    children = psutil.Process(parent.pid).children(recursive=True)
    if stop == "SIGKILL":
        parent.kill()
    else:
        os.killpg(parent.pid, signal.SIGINT)
    assert parent.communicate(timeout=60)[1] == (b"" if stop == "SIGKILL" else b"interrupted\n")
    wait_for(lambda: all(map(tasks.has_ended, children)))


@pytest.mark.parametrize("value", ["0", "-1", "two", "1.5"])
def test_a_bad_number_of_workers_is_an_error_that_names_the_variable(monkeypatch, value):
    monkeypatch.setenv("WIKILM_WORKERS", value)
    with pytest.raises(WikilmError, match=f"WIKILM_WORKERS is '{value}'"):
        worker_count()


@pytest.mark.parametrize(("limits", "expected"), [([], 3), ([2, 8], 2), ([8], 3)])
def test_the_default_is_the_least_of_affinity_and_container_limits(monkeypatch, limits, expected):
    monkeypatch.delenv("WIKILM_WORKERS")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 9}, raising=False)
    monkeypatch.setattr(workers, "container_limits", lambda: limits)
    assert worker_count() == expected

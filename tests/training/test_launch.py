"""Real processes: torchrun on loopback, and signals from outside."""

import os
import shlex
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import psutil
import pytest

from tests.training.corpora import COPYING, KINDS, job_on, run, weight_bytes
from tests.waiting import wait_for
from wikilm.errors import WikilmError
from wikilm.pipeline.stopping import is_running
from wikilm.training import launch

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
CALLER = """
import sys
from pathlib import Path
from tests.training.corpora import Job, run
run(Job.load(Path(sys.argv[1])), lambda event: print(event.step, flush=True))
"""


def start_caller(job, until):
    """Train in a process of its own, and return once it has logged this step."""
    job.save(job.scratch / "caller.json")
    root = Path(__file__).parents[2]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(root), str(root / "src")])}
    command = [sys.executable, "-c", CALLER, job.scratch / "caller.json"]
    caller = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    assert any(int(line) >= until for line in caller.stdout)
    return caller


def ranks_of(job):
    """The processes that we started for this job, the launcher first."""
    children = psutil.Process().children(recursive=True)
    job_file = str((job.scratch / launch.JOB_FILE).resolve())
    return [child for child in children if is_running(child) and job_file in child.cmdline()]


def assert_ended(processes):
    wait_for(lambda: not any(map(is_running, processes)), seconds=30)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WIKILM_PROCESSES", "0"),
        ("WIKILM_PROCESSES", "two"),
        ("WIKILM_LAUNCHER", "no-such-launcher --nodes 2"),
        ("WIKILM_LAUNCHER", "srun 'torchrun"),
        ("WIKILM_CUDA_GRAPH", "maybe"),
    ],
)
def test_a_bad_setting_is_named(corpus, tmp_path, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(WikilmError, match=name):
        run(job_on(corpus, tmp_path))


def test_only_a_second_ctrl_c_does_not_wait_for_the_checkpoint():
    with launch.stop_requests() as stop:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGTERM):
            signal.raise_signal(number)
        assert stop.is_set()
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


@posix
def test_a_launcher_that_fails_has_its_say(corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WIKILM_LAUNCHER", shlex.join([sys.executable, "-c", "exit('no such partition')"]))
    with pytest.raises(WikilmError, match=r"ended early \(status 1\)"):
        run(job_on(corpus, tmp_path))
    assert "no such partition" in capsys.readouterr().err


@posix
def test_a_signal_ends_a_launcher_whose_ranks_never_come(corpus, tmp_path, monkeypatch):
    waiting = "import os, signal, time; os.kill(os.getppid(), signal.SIGTERM); time.sleep(600)"
    monkeypatch.setenv("WIKILM_LAUNCHER", shlex.join([sys.executable, "-c", waiting]))
    monkeypatch.setattr(launch, "SECONDS_TO_CHECKPOINT", 0.1)
    job = job_on(corpus, tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run(job)
    assert not ranks_of(job)


def assert_like_one_process(job, capsys, monkeypatch):
    steps = []
    shared = run(job, lambda event: steps.append(event.step))
    assert "weights differ" not in capsys.readouterr().err  # the ranks compare theirs at the end
    assert steps.count(5) == 1
    monkeypatch.delenv("WIKILM_PROCESSES", raising=False)
    monkeypatch.delenv("WIKILM_LAUNCHER", raising=False)
    alone = run(replace(job, scratch=job.scratch / "alone"))
    assert shared.metrics == pytest.approx(alone.metrics, rel=0.002)
    assert [row["loss"] for row in shared.history] == pytest.approx(
        [r["loss"] for r in alone.history], rel=0.002
    )


@pytest.mark.slow
def test_two_processes_train_as_one_does(corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WIKILM_PROCESSES", "2")
    job = job_on(corpus, tmp_path, batch=3, accumulate=3, max_steps=70, **COPYING)  # an odd number of streams
    assert_like_one_process(job, capsys, monkeypatch)


@posix
@pytest.mark.slow
def test_two_nodes_train_as_one_process_does(corpus, tmp_path, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = f"{shlex.quote(sys.executable)} -m torch.distributed.run --nnodes 2 --master-addr 127.0.0.1"
    script = f'for node in 0 1; do {torchrun} --master-port {port} --node-rank $node "$@" & done; wait'
    monkeypatch.setenv("WIKILM_LAUNCHER", shlex.join(["sh", "-c", script, "sh"]))
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert_like_one_process(
        job_on(corpus, tmp_path, eval_tokens=1, **KINDS["copying transformer"]), capsys, monkeypatch
    )


@posix
@pytest.mark.slow
def test_kills_leave_no_process_and_a_signal_to_all_a_checkpoint_and_the_run_resumes_to_the_same_bytes(
    corpus, tmp_path, monkeypatch
):
    monkeypatch.setenv("WIKILM_PROCESSES", "2")
    job, started = job_on(corpus, tmp_path / "broken", max_steps=400, eval_every=40), []

    def kill_a_rank(event):
        if event.step == 50:
            started.extend(ranks_of(job))
            started[-1].kill()

    with pytest.raises(WikilmError, match=r"was killed.*run again"):
        run(job, kill_a_rank)
    assert len(started) == 3
    assert_ended(started)

    with start_caller(job, until=1) as caller:
        started = ranks_of(job)
        caller.kill()
    assert len(started) == 3
    assert_ended(started)

    # Slurm signals every process at once, and torchrun then repeats the signal to its ranks.
    with start_caller(job, until=1) as caller:
        started = [psutil.Process(caller.pid), *ranks_of(job)]
        for number, process in product([signal.SIGTERM, signal.SIGINT], started):
            process.send_signal(number)
        last_step = int(caller.stdout.read().split()[-1])
    assert_ended(started)
    assert job.checkpoints.steps()[-1] == last_step < 400

    unbroken = run(replace(job, scratch=tmp_path / "unbroken"))
    resumed = run(job)
    assert (weight_bytes(resumed), resumed.history) == (weight_bytes(unbroken), unbroken.history)


@posix
@pytest.mark.slow
def test_a_rank_that_cannot_write_ends_the_run_in_one_line(corpus, tmp_path, monkeypatch, capsys):
    limited = ["sh", "-c", 'ulimit -f 16; exec "$@"', "sh"]  # a disk too small for a checkpoint
    monkeypatch.setenv("WIKILM_PROCESSES", "2")
    command, job, started = launch.launcher(), job_on(corpus, tmp_path), []
    monkeypatch.setattr("wikilm.training.train.launcher", lambda: limited + command)
    with pytest.raises(WikilmError, match=r"010\.safetensors: File too large"):
        run(job, lambda event: started.extend(ranks_of(job)))
    assert started
    assert_ended(started)
    assert "Traceback" not in capsys.readouterr().err

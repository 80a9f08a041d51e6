"""The batch scripts, with stand-ins for Slurm's commands and for DVC."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Slurm runs on Linux")

SCRIPTS = Path(__file__).parents[2] / "examples/slurm"
# Like DVC, the shell ends at once on SIGTERM. Its stage takes a second to write a checkpoint.
DVC = f"""'{sys.executable}' -c "
import pathlib, signal, time
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGINT])
pathlib.Path('training').touch()
signal.sigwait([signal.SIGTERM, signal.SIGINT])
time.sleep(1)
pathlib.Path('checkpoint').touch()
"; true"""
# A stage does its work on the job's cluster. Then a stranger, who has no certificate, tries the same.
STAGE = """
import os, socket, ssl, stat
import pytest
from wikilm.parallel.workers import run_tasks

assert list(run_tasks(abs, [-1, -2])) == [1, 2]
private = os.path.dirname(os.environ["DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY"])
assert stat.S_IMODE(os.stat(private).st_mode) == 0o700
stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
port = int(os.environ["WIKILM_SCHEDULER"].removeprefix("tls://127.0.0.1:"))
with pytest.raises(ssl.SSLError, match="certificate required"):
    stranger.wrap_socket(socket.create_connection(("127.0.0.1", port), 30)).recv(1)
"""


def start(script, folder, **more):
    (programs := folder / ".venv/bin").mkdir(parents=True)
    stand_ins = {
        "activate": "",
        "wikilm": "",
        "hostname": "echo 127.0.0.1",
        "scontrol": 'echo "$@" >> asked; echo node',
        "srun": 'until [ "$1" = --cpus-per-task ]; do shift; done; shift 2; SLURM_NODEID=7 exec "$@"',
        "python": f'exec "{sys.executable}" "$@"',
        "dask": 'exec python -m dask "$@"',
    }
    for name, text in (stand_ins | more).items():
        (programs / name).write_text(f"#!/bin/sh\n{text}\n")
        (programs / name).chmod(0o755)
    slurm = {
        "SLURM_JOB_ID": "2",
        "SLURM_JOB_NODELIST": "node",
        "SLURM_JOB_NUM_NODES": "2",
        "SLURM_CPUS_PER_TASK": "1",
    }
    env = os.environ | slurm | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    return psutil.Popen(["bash", SCRIPTS / script], cwd=folder, env=env, stdin=subprocess.DEVNULL)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="the script makes its certificate with openssl")
def test_only_the_job_itself_can_use_its_dask_cluster(tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "stage.py").write_text(STAGE)
    assert start("corpus.sbatch", tmp_path, dvc="python stage.py").wait(400) == 0
    assert not list((tmp_path / ".wikilm").iterdir())


def test_each_node_gets_its_rank_and_no_rendezvous_that_unpickles(tmp_path):
    start("train.sbatch", tmp_path, dvc='eval "$WIKILM_LAUNCHER -m rank"', torchrun='echo "$@" > got').wait(
        60
    )
    assert (tmp_path / "got").read_text() == (
        "--node-rank 7 --nnodes 2 --nproc-per-node gpu --master-addr node --master-port 20002 -m rank\n"
    )


@pytest.mark.parametrize("script", ["corpus.sbatch", "train.sbatch"])
def test_srun_is_told_the_cores_since_it_does_not_inherit_them(script):
    [line] = re.findall(r"^[^#\n]*\bsrun .*", (SCRIPTS / script).read_text(), re.MULTILINE)
    assert re.search(r'--cpus-per-task "?\$SLURM_CPUS_PER_TASK', line)


@pytest.mark.parametrize("event", ["pre-emption", "time limit"])
def test_a_job_that_must_stop_ends_only_after_its_checkpoint(tmp_path, event):
    job = start("train.sbatch", tmp_path, dvc=DVC)
    wait_for((tmp_path / "training").exists)
    if event == "pre-emption":
        for process in [job, *job.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
    else:
        job.send_signal(signal.SIGUSR1)
    job.wait(60)
    assert (tmp_path / "checkpoint").exists()
    assert ("requeue 2" in (tmp_path / "asked").read_text()) == (event == "time limit")

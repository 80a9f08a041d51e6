"""The batch scripts, with stand-ins for Slurm's commands and for DVC."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.waiting import wait_for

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


@pytest.mark.parametrize("script", ["corpus.sbatch", "train.sbatch"])
def test_srun_is_told_the_cores_since_it_does_not_inherit_them(script):
    [line] = re.findall(r"^[^#\n]*\bsrun .*", (SCRIPTS / script).read_text(), re.MULTILINE)
    assert re.search(r'--cpus-per-task "?\$SLURM_CPUS_PER_TASK', line)


@pytest.mark.skipif(sys.platform != "linux", reason="Slurm runs on Linux")
@pytest.mark.parametrize("event", ["pre-emption", "time limit"])
def test_a_job_that_must_stop_ends_only_after_its_checkpoint(tmp_path, event):
    (programs := tmp_path / ".venv/bin").mkdir(parents=True)
    stand_ins = {"activate": "", "wikilm": "", "dvc": DVC, "scontrol": 'echo "$@" >> asked; echo node'}
    for name, text in stand_ins.items():
        (programs / name).write_text(f"#!/bin/sh\n{text}\n")
        (programs / name).chmod(0o755)
    slurm = {f"SLURM_{name}": "2" for name in ("JOB_ID", "JOB_NODELIST", "JOB_NUM_NODES", "CPUS_PER_TASK")}
    env = os.environ | slurm | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    job = psutil.Popen(["bash", SCRIPTS / "train.sbatch"], cwd=tmp_path, env=env, stdin=subprocess.DEVNULL)
    wait_for((tmp_path / "training").exists)
    if event == "pre-emption":
        for process in [job, *job.children(recursive=True)]:
            process.terminate()
    else:
        job.send_signal(signal.SIGUSR1)
    job.wait(60)
    assert (tmp_path / "checkpoint").exists()
    assert ("requeue 2" in (tmp_path / "asked").read_text()) == (event == "time limit")

"""Stages that are told to stop, or lose their DVC. Left alone, each would run for ten minutes."""

import os
import signal

import psutil
import pytest

from tests.projects import read_until, wait_for
from wikilm.pipeline.stopping import is_running, stopping_with

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

TOY = """
import time
from stages import run

def main(stage):
    print("working", flush=True)
    for _ in range(6000):
        time.sleep(0.1)

print("importing", flush=True)
input()
run("toy", main)
"""


@pytest.mark.parametrize(
    ("command", "moment"),
    [
        pytest.param("python -m stages.toy; true", "working", id="the shell stays between"),
        pytest.param("exec python -m stages.toy", "importing", id="during the imports"),
    ],
)
def test_a_stage_stops_when_dvc_is_killed(project, command, moment):
    (project.root / "stages/toy.py").write_text(TOY)
    (project.root / "dvc.yaml").write_text(f"stages: {{toy: {{cmd: {command}, desc: Toy}}}}")
    with project.start("dvc", "repro") as dvc:
        read_until(dvc, "[1/1] Toy")
        read_until(dvc, "importing")
        started = psutil.Process(dvc.pid).children(recursive=True)
        if moment == "importing":
            dvc.kill()
            dvc.wait()
        print(file=dvc.stdin, flush=True)
        if moment == "working":
            read_until(dvc, "working")
            dvc.kill()
        wait_for(lambda: not any(map(is_running, started)), seconds=60)
        assert dvc.stdout.read() == "interrupted\n"


def test_ctrl_c_while_the_params_are_read_gives_no_traceback(project):
    (params := project.root / "params.yaml").unlink()
    os.mkfifo(params)
    with project.start("python", "-m", "stages.ingest") as stage, params.open("w"):
        os.killpg(stage.pid, signal.SIGINT)
        assert stage.stdout.read() == "interrupted\n"


def test_a_second_sigterm_does_not_cut_the_clean_up_short():
    cleaned = []
    with pytest.raises(KeyboardInterrupt), stopping_with(None):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            cleaned.append(True)
    assert cleaned

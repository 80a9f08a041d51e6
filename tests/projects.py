"""Throwaway projects, driven through the real commands."""

import atexit
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

from tests.waiting import wait_for as wait_for
from wikilm.pipeline.init import create_project
from wikilm.pipeline.lock import PACKAGE, TEMPLATE, read_stages
from wikilm.pipeline.params import read_yaml, set_params

BIN = Path(sys.executable).parent
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "test"), ("EMAIL", "test@example.org"))
}
ENVIRONMENT = {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "SHELL": "/bin/sh",  # DVC starts the stages with it, and takes this one under cron and in containers
    "WIKILM_DEVICE": "cpu",  # where results repeat to the byte
    "PYTHONDONTWRITEBYTECODE": "",  # or each stage would compile its code again
    "PYTHONSAFEPATH": "",  # a command that ran in this process has set it
    **IDENTITY,
}
SMALL = {"train__hidden": 32, "train__embedding": 32}
STAGES = list(read_stages(TEMPLATE))


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def create(cls, root, **params):
        """A new project on the sample corpus, with a small model. `train__lr` stands for `train.lr`."""
        project = cls(shutil.copytree(_new_project(), root, dirs_exist_ok=True))
        project.set(**SMALL | params)
        project.commit()
        return project

    @classmethod
    def checkout(cls, root, **params):
        """The same as a clone of wikilm, whose stages run the source in its own src/."""
        project = cls.create(root, **params)
        (root / "wikilm.lock").unlink()
        shutil.copytree(PACKAGE, root / "src/wikilm")  # with the compiled code, which keeps its dates
        shutil.copytree(TEMPLATE / ".github", root / ".github")
        for name in ("dvc.yaml", "pyproject.toml"):
            shutil.copy(TEMPLATE / name, root)
        project.commit()
        return project

    def set(self, **params):
        set_params(
            self.root / "params.yaml", {key.replace("__", "."): value for key, value in params.items()}
        )

    def commit(self):
        self.run("git", "add", "--all")
        # git can miss an edit of the same size, made in the second of the last commit, once DVC has staged.
        self.run("git", "add", "--renormalize", ".")
        self.run("git", "commit", "--allow-empty", "--message", "Save")

    def run(self, *command, ok=True, stdin="", **env):
        """Run a command, which must succeed, or fail without a traceback. Gives its whole output."""
        # Not a pipe: a worker of DVC's queue can miss its cue to end, and would hold one open.
        with tempfile.TemporaryFile("w+") as file, self.start(*command, stdout=file, **env) as process:
            process.communicate(stdin, timeout=1500)
            file.seek(0)
            output = file.read()
        assert (process.returncode == 0) == ok, output
        assert "Traceback" not in output, output
        return output

    @contextmanager
    def start(self, *command, stdout=subprocess.PIPE, **env):
        """Start a command in a process group of its own, which ends with the block."""
        with subprocess.Popen(
            list(map(str, command)),
            cwd=self.root,
            env=os.environ | ENVIRONMENT | {name: str(value) for name, value in env.items()},
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def metrics(self, stage):
        return json.loads((self.root / "metrics" / f"{stage}.json").read_text())

    def hashes(self):
        """DVC's hash of every output."""
        stages = read_yaml(self.root / "dvc.lock")["stages"].values()
        return {out["path"]: out["md5"] for stage in stages for out in stage["outs"]}

    def mlflow(self, uri=None):
        import mlflow

        return mlflow.MlflowClient(uri or f"sqlite:///{self.root}/mlflow.db")

    def runs(self, uri=None):
        """The MLflow runs, oldest first."""
        client = self.mlflow(uri)
        experiment = client.get_experiment_by_name("wikilm").experiment_id
        return client.search_runs([experiment], order_by=["start_time"])


@cache
def _new_project():
    """What `wikilm init` makes. A copy of it is quicker than another."""
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    with patch.dict(os.environ, ENVIRONMENT):
        create_project(root)
    return root


def stages_run(output):
    return [stage for stage in STAGES if f"> python -m stages.{stage}\n" in output]


def read_until(process, text):
    """Follow a process's output up to the first line that holds `text`."""
    seen = ""
    for line in process.stdout:
        seen += line
        if text in line:
            return line
    raise AssertionError(f"{text!r} never came:\n{seen}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]

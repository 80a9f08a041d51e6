"""Kill `dvc repro` again and again, and check that it still ends with the bytes of an unbroken run.

A run is a series of phases: each stage, and after each the time in which DVC stores and records it. The
kills are spread over the phases, several along one run. A moment is a random share of its phase's CPU time,
so a busy machine does not shift it.
"""

import argparse
import itertools
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from wikilm.formats.files import digest_file
from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import read_yaml, set_params
from wikilm.pipeline.paths import PARAMS, PIPELINE
from wikilm.pipeline.stopping import is_running

TINY = {
    "vocab.max_words": 600,
    "train.hidden": 16,
    "train.embedding": 16,
    "train.batch": 8,
    "train.max_steps": 120,
    "train.eval_every": 15,
    "train.eval_tokens": 500,
    "evaluate.max_tokens": 500,
    "sample.words": 5,
}
OUTPUTS = ("data", "model", "metrics", "reports")
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
KILLS_IN_A_RUN = 25
STARTED = re.compile(r"^> python -m stages\.(\w+)$", re.MULTILINE)

Moment = tuple[int, float]  # the number of a phase, and a share of it


class Soak:
    def __init__(self, folder: Path, seed: int) -> None:
        self.root, self.log, self.random = folder / "project", folder / "log", random.Random(seed)
        create_project(self.root)
        stages = read_yaml(self.root / PIPELINE)["stages"]
        self.phases = [phase for stage in stages for phase in (stage, f"DVC after {stage}")]
        self.seconds: dict[str, float] = {}
        self.kills: Counter[str] = Counter()
        self.repaired: Counter[str] = Counter()

    def run(self, params: dict[str, str], kills: int) -> dict[str, str]:
        """Run from nothing to the end through so many kills, and give the digest of each output."""
        clean = ["git", "clean", "-xdfq", "--exclude=__pycache__"]  # compiled code may stay
        subprocess.run(clean, cwd=self.root, check=True)
        set_params(self.root / PARAMS, TINY | params)
        positions = [(kill + self.random.random()) * len(self.phases) / kills for kill in range(kills)]
        for moment in ((int(position), position % 1) for position in positions):
            if not self._resume(moment):
                break
        self._resume(None)
        files = (file for name in OUTPUTS for file in (self.root / name).rglob("*") if file.is_file())
        return {str(file.relative_to(self.root)): digest_file(file) for file in files}

    def _resume(self, moment: Moment | None) -> bool:
        """Run `dvc repro` up to the moment, and say whether it was killed before its end."""
        for first_try in (True, False):
            killed, status = self._repro(moment)
            if killed or status == 0:
                return killed
            if first_try:  # DVC refuses to read a file of its own that it was killed while writing
                command = [sys.executable, "-m", "wikilm", "check", "--mend"]
                said = subprocess.run(command, cwd=self.root, capture_output=True, text=True).stderr
                self.repaired.update(
                    repaired := re.findall(r"^(\S+) .*; (?:deleted|moved) it", said, re.MULTILINE)
                )
                if not repaired:
                    break
        sys.exit(f"`dvc repro` did not resume after kill {self.kills.total()}:\n{self.log.read_text()}")

    def _repro(self, moment: Moment | None) -> tuple[bool, int | None]:
        with self.log.open("w") as log:
            command = [sys.executable, "-m", "dvc", "repro"]
            dvc = psutil.Popen(command, cwd=self.root, stdout=log, stderr=log, start_new_session=True)
        last, last_spent = "", 0.0
        for phase, spent in self._follow(dvc):
            if last and phase != last:
                self.seconds[last] = last_spent
            last, last_spent = phase, spent
            if moment and self._has_come(moment, phase, spent):
                group = [dvc, *dvc.children(recursive=True)]
                os.killpg(dvc.pid, number := self.random.choice(SIGNALS))
                while any(map(is_running, group)):
                    time.sleep(0.05)
                self.kills[phase] += 1
                print(f"{self.kills.total()}: {number.name} {spent:.2f} s into {phase}", file=sys.stderr)
                return True, dvc.wait()
        if last:
            self.seconds.setdefault(last, last_spent)
        return False, dvc.wait()

    def _has_come(self, moment: Moment, phase: str, spent: float) -> bool:
        """A phase that resumes can end before its moment. Then an earlier moment of the next counts."""
        late = self.phases.index(phase) - moment[0]
        return late >= 0 and spent >= moment[1] * self.seconds[phase] / (1 + late)

    def _follow(self, dvc: psutil.Process) -> Iterator[tuple[str, float]]:
        """The phase and the CPU time spent in it, fifty times a second, from the first stage on."""
        name, stage, before = "", None, 0.0
        while is_running(dvc):
            time.sleep(0.02)
            with suppress(psutil.NoSuchProcess):
                if (started := STARTED.findall(self.log.read_text())) and started[-1] != name:
                    for child in dvc.children(recursive=True):
                        if child.cmdline()[-1:] == [f"stages.{started[-1]}"]:
                            name, stage, before = started[-1], child, _cpu_seconds(dvc)
                if stage and is_running(stage):
                    yield name, _cpu_seconds(stage)
                elif stage:
                    yield f"DVC after {name}", _cpu_seconds(dvc) - before


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--models", nargs="+", default=["lstm", "transformer"])
    parser.add_argument("--tokens", nargs="+", default=["words", "subwords"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("WIKILM_", "MLFLOW_"))]:
        del os.environ[name]
    os.environ.update(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        PYTHONDONTWRITEBYTECODE="",
        OMP_NUM_THREADS="1",
        WIKILM_DEVICE="cpu",
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or a background job's children ignore it
    with tempfile.TemporaryDirectory() as folder:
        soak, unbroken = Soak(Path(folder), options.seed), {}
        print("| network | tokens | kills | files with the unbroken run's bytes |\n| --- | --- | --- | --- |")
        for kind in itertools.cycle(itertools.product(options.models, options.tokens)):
            if (before := soak.kills.total()) >= options.kills:
                break
            params = dict(zip(("train.model", "tokenize.mode"), kind, strict=True))
            if kind not in unbroken:
                unbroken[kind] = soak.run(params, 0)
            broken = soak.run(params, min(KILLS_IN_A_RUN, options.kills - before))
            if differences := broken.items() ^ unbroken[kind].items():
                sys.exit(f"these differ from the unbroken run's: {sorted(dict(differences))}")
            print(f"| {' | '.join(kind)} | {soak.kills.total() - before} | all {len(broken)} |", flush=True)
    print("\nKills:", ", ".join(f"{phase} {soak.kills[phase]}" for phase in soak.phases))
    print("Files that `wikilm check --mend` had to repair first:", dict(soak.repaired) or "none")


if __name__ == "__main__":
    main()

"""What the pipeline costs with next to no work in it, beside one import of torch and MLflow."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import set_params
from wikilm.pipeline.paths import PARAMS

TINY = {"train.hidden": 16, "train.max_steps": 10}
IMPORT = '`python -c "import torch, mlflow"`'
COMMANDS = {IMPORT: ["-c", "import torch, mlflow"], "`dvc repro --force`": ["-m", "dvc", "repro", "--force"]}


def timed(arguments: list[str], project: Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=project, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the first also makes MLflow's database")
    count = parser.parse_args().rounds
    os.environ.update(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        PYTHONDONTWRITEBYTECODE="",
        MLFLOW_DISABLE_TELEMETRY="true",
        MLFLOW_TRACKING_URI="sqlite:///mlflow.db",
        WIKILM_SCHEDULER="",
    )
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        create_project(project)
        set_params(project / PARAMS, TINY)
        rounds = [{name: timed(command, project) for name, command in COMMANDS.items()} for _ in range(count)]

    best = {name: min(times[name] for times in rounds) for name in COMMANDS}
    print(f"| command | first run, seconds | best of {count} | in imports |")
    print("| --- | --- | --- | --- |")
    for name, seconds in best.items():
        print(f"| {name} | {rounds[0][name]:.1f} | {seconds:.1f} | {seconds / best[IMPORT]:.1f} |")


if __name__ == "__main__":
    main()

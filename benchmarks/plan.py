"""Plan for each budget as a user would, and hold the rest of `dvc repro` to the clock.

The numbers in `pipeline/plan_rule.py` come from pairs of runs of equal CPU time that differ in one choice,
judged by bits per byte on valid, such as these two:

    python -m benchmarks.recipes default --source articles.parquet -S train.epochs=2
    python -m benchmarks.recipes default --source articles.parquet -S train.epochs=2 \\
        -S tokenize.mode=subwords -S vocab.max_words=8000

docs/benchmarks.md lists the pairs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.options import data_parser
from wikilm.formats.files import read_json
from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import read_params, set_params
from wikilm.pipeline.paths import PARAMS, metrics_of

CASES = ["articles.parquet=2", "dumps/ukwiki-cut.xml.xz=2", "enwiki-65m=3", "enwiki-65m=10"]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def seconds_of(project: Path, *command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=project, env=ENVIRONMENT, stdout=sys.stderr, check=True)
    return time.perf_counter() - started


def run_case(project: Path, source: Path, minutes: str) -> str:
    create_project(project)
    set_params(project / PARAMS, {"ingest.source": str(source.resolve()), "ingest.allow_truncated": True})
    planning = seconds_of(project, "wikilm", "plan", "--minutes", minutes)
    seconds = seconds_of(project, "dvc", "repro")
    train, vocab, evaluate = (
        read_json(project / metrics_of(name)) for name in ("train", "vocab", "evaluate")
    )
    params = read_params(project / PARAMS)
    return (
        f"| `{source.name}` | {minutes} | {planning:.0f} s | {seconds / 60 / float(minutes):.2f} "
        f"| {vocab['words']:,} {params['tokenize'].mode} | {params['train'].hidden} | {train['epochs']:.2f} "
        f"| {evaluate['test_bits_per_byte']:.3f} |"
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, metavar="SOURCE=MINUTES")
    parser.add_argument("--keep", type=Path, help="leave the projects in this folder")
    arguments = parser.parse_args()
    print("| corpus | minutes | planning | share of budget | tokens | hidden | epochs | test bits per byte |")
    print("| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in arguments.cases:
            source, minutes = case.rsplit("=", 1)
            project = (arguments.keep or Path(scratch)) / f"{Path(source).name}-{minutes}"
            print(run_case(project, arguments.data / source, minutes), flush=True)


if __name__ == "__main__":
    main()

"""Train and evaluate on two cores, alone and beside a program that keeps one of them busy. Linux only.

The stages run as processes, so their start-up counts.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.options import data_parser
from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import set_params
from wikilm.pipeline.paths import MODEL, PARAMS
from wikilm.pipeline.recipes import apply_recipe

SHORT = {"train.max_steps": 300, "train.eval_tokens": 5000, "evaluate.max_tokens": 30_000}


def run_stages(root: Path, *stages: str) -> tuple[float, bytes]:
    """Their seconds, and the manifest of the model, which holds the checksum of its weights."""
    started = time.perf_counter()
    for stage in stages:
        subprocess.run([sys.executable, "-m", f"stages.{stage}"], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started, (root / MODEL / "_manifest.json").read_bytes()


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    with tempfile.TemporaryDirectory() as folder:
        create_project(root := Path(folder))
        apply_recipe(root, "wikitext2-quick")
        source = {"ingest.source": str(data.resolve() / "wikitext-2")}
        set_params(root / PARAMS, SHORT | source | {"train.max_steps": 2})
        run_stages(root, "ingest", "tokenize", "vocab", "encode", "count", "train")  # which also compiles
        set_params(root / PARAMS, SHORT)
        alone, model = run_stages(root, "train", "evaluate")
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                os.sched_setaffinity(busy.pid, cores[-1:])
                shared, other_model = run_stages(root, "train", "evaluate")
            finally:
                busy.kill()
    print(f"Alone: {alone:.1f} s. Beside a busy core: {shared:.1f} s, {shared / alone:.2f} times as long.")
    print("The weights are the same." if model == other_model else "The weights differ.")


if __name__ == "__main__":
    main()

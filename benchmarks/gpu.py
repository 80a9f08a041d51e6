"""All that a GPU has to show, in one command: its tests, a table of speeds, and the `wikitext2` recipe.

It needs no DVC or MLflow, and of the data only WikiText-2. Each part has a time limit, nine minutes in all,
and its results go to a file as soon as it ends.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from benchmarks.options import data_parser
from benchmarks.recipes import encode_wikitext, plain_script
from wikilm.errors import WikilmError, exit_on_error
from wikilm.model.device import choose_device
from wikilm.training.hardware import peak_memory_mb
from wikilm.training.params import TrainParams
from wikilm.training.timing import time_training

MODELS = {
    "default": TrainParams(),
    "1,024 units, batch 128": TrainParams(hidden=1024, embedding=416, batch=128, negatives=4096),
    "Transformer": TrainParams(model="transformer"),
}
WAYS: dict[str, tuple[Any, str]] = {  # the precision, and WIKILM_CUDA_GRAPH
    "fp32": ("fp32", "0"),
    "fp16": ("fp16", "0"),
    "bf16, graph": ("bf16", "1"),
    "fp16, graph": ("fp16", "1"),
}
PLAIN_STEPS = 50


def print_speeds(device: torch.device, encoded: Path, vocab: Path) -> None:
    script = plain_script(encoded, vocab)
    script.time_steps(PLAIN_STEPS)
    plain = script.tokens_per_second(PLAIN_STEPS)
    del script

    card = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"{card}, torch {torch.__version__}\n")
    print(f"The plain script trains {plain:,.0f} tokens/s, and wikilm:\n")
    print(f"| model | {' | '.join(WAYS)} | peak memory so far |\n{'| --- ' * (len(WAYS) + 2)}|")
    for name, params in MODELS.items():
        cells = []
        for precision, graph in WAYS.values():
            os.environ["WIKILM_CUDA_GRAPH"] = graph
            speed = time_training(replace(params, precision=precision), encoded, vocab, seconds=2)
            cells.append(f"{params.step_tokens / speed.step:,.0f}")
        print(f"| {name} | {' | '.join(cells)} | {peak_memory_mb(device):,.0f} MB |", flush=True)


def run_parts(data: Path, out: Path) -> bool:
    """Run each part as a process, so that an error or a hang in one does not stop the others."""
    given = ["--data", str(data)]
    parts = {  # seconds, and arguments
        "Tests": (150, ["pytest", "-q", "-p", "no:cacheprovider", "tests/training/test_gpu.py"]),
        "Speed": (120, ["benchmarks.gpu", "--speed-only", *given]),
        "Recipe": (260, ["benchmarks.recipes", "wikitext2", *given]),
    }
    passed = True
    with out.open("w", encoding="utf-8", buffering=1) as file:
        for name, (seconds, arguments) in parts.items():
            print(f"\n## {name}\n", file=file)
            try:
                status = subprocess.run(
                    [sys.executable, "-m", *arguments], stdout=file, timeout=seconds
                ).returncode
                problem = status and f"It failed with status {status}."
            except subprocess.TimeoutExpired:
                problem = f"It was stopped after {seconds} s."
            if problem:
                print(problem, file=file)
                passed = False
    return passed


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--out", type=Path, default=Path("gpu-figures.md"))
    parser.add_argument("--speed-only", action="store_true", help="just print the table")
    arguments, device = parser.parse_args(), choose_device()
    if device.type == "cpu":
        raise WikilmError("no GPU is in use; `python -m benchmarks.training` is the benchmark for a CPU")
    if arguments.speed_only:
        with tempfile.TemporaryDirectory() as folder:
            return print_speeds(device, *encode_wikitext(arguments.data, Path(folder)))
    passed = run_parts(arguments.data, arguments.out)
    print(arguments.out.read_text(encoding="utf-8"))
    sys.exit(not passed)


if __name__ == "__main__":
    with exit_on_error():
        main()

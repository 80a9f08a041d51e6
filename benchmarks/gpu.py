"""All that a GPU has to show, in one command: its tests, a table of speeds, and the `wikitext2-gpu` recipe.

It needs no DVC or MLflow, and of the data only WikiText-2. Each part has a time limit, nine minutes in all,
and its results go to a file as soon as it ends.

The table's tokens are drawn by Zipf's law; speed depends on nothing else of them.
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.options import data_parser
from benchmarks.plain import PlainScript
from benchmarks.recipes import read_recipe
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError, exit_on_error
from wikilm.model.device import choose_device
from wikilm.training.batches import into_streams
from wikilm.training.hardware import EAGER_STEPS, World, peak_memory_mb, synchronize
from wikilm.training.params import TrainParams
from wikilm.training.step import Trainer

WORDS = {"default": 33_278, "simplewiki": 50_000, "enwiki": 250_000}  # by recipe
WARMUP_STEPS = EAGER_STEPS + 9
WAYS: dict[str, tuple[Any, bool]] = {  # the precision, and whether the step is a CUDA graph
    "fp32": ("fp32", False),
    "fp16": ("fp16", False),
    "bf16, graph": ("bf16", True),
    "fp16, graph": ("fp16", True),
}


def zipf_tokens(words: int) -> np.ndarray:
    shares = 1 / np.arange(1, words + 1)
    return np.random.default_rng(0).choice(words, 2_000_000, p=shares / shares.sum())


def tokens_per_second(
    params: TrainParams, words: int, device: torch.device, graph: bool, steps: int
) -> float:
    ids = zipf_tokens(words)
    vocabulary = Vocabulary([str(n) for n in range(words)], np.bincount(ids, minlength=words), Tokenizer())
    trainer = Trainer(params, vocabulary, World(device), graph)
    text = np.resize(ids, (WARMUP_STEPS + steps) * params.step_tokens)
    streams = into_streams(text, params)[0].to(device)
    for step in range(WARMUP_STEPS + steps):
        if step == WARMUP_STEPS:
            synchronize(device)
            started = time.perf_counter()
        trainer.step(streams[step * params.seq_len :][: params.seq_len + 1], step, params.lr / 10)
    if not trainer.loss.isfinite():  # which also waits for the device
        raise WikilmError(f"the loss is not finite in {params.precision}; report this with the GPU's name")
    return steps * params.step_tokens / (time.perf_counter() - started)


def print_speeds(device: torch.device, steps: int) -> None:
    cuda = device.type == "cuda"
    ways = {name: way for name, way in WAYS.items() if cuda or not way[1]}
    script = PlainScript(zipf_tokens(WORDS["default"]), WORDS["default"], device)
    script.time_steps(WARMUP_STEPS)
    plain = script.tokens_per_second(steps)
    del script

    print(f"{torch.cuda.get_device_name(device) if cuda else device}, torch {torch.__version__}\n")
    print(f"The plain script trains {plain:,.0f} tokens/s, and the recipes:\n")
    print(f"| recipe | {' | '.join(ways)} | memory of the last |\n{'| --- ' * (len(ways) + 2)}|")
    for name, words in WORDS.items():
        params, cells = TrainParams(**read_recipe(name)["train"]), []
        for precision, graph in ways.values():
            if cuda:
                torch.cuda.reset_peak_memory_stats(device)
            rate = tokens_per_second(replace(params, precision=precision), words, device, graph, steps)
            cells.append(f"{rate:,.0f}")
        print(f"| `{name}` | {' | '.join(cells)} | {peak_memory_mb(device):,.0f} MB |", flush=True)


def run_parts(data: Path, out: Path, steps: int) -> bool:
    """Run each part as a process, so that a problem or a hang in one leaves the others their say."""
    given = ["--data", str(data)]
    parts = {  # seconds, and arguments
        "Tests": (150, ["pytest", "-q", "-p", "no:cacheprovider", "tests/training/test_gpu.py"]),
        "Speed": (120, ["benchmarks.gpu", "--speed-only", "--steps", str(steps), *given]),
        "Recipe": (260, ["benchmarks.recipes", "wikitext2-gpu", *given]),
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
    parser.add_argument("--steps", type=int, default=50, help="timed for each cell of the table")
    parser.add_argument("--speed-only", action="store_true", help="just print the table")
    arguments, device = parser.parse_args(), choose_device()
    if device.type == "cpu":
        raise WikilmError("no GPU is in use; `python -m benchmarks.training` is the benchmark for a CPU")
    if arguments.speed_only:
        return print_speeds(device, arguments.steps)
    passed = run_parts(arguments.data, arguments.out, arguments.steps)
    print(arguments.out.read_text(encoding="utf-8"))
    sys.exit(not passed)


if __name__ == "__main__":
    with exit_on_error():
        main()

"""Training speed beside the plain script's, its share of the machine's rate, and memory against corpus size.

All have the same vocabulary, batches of 32 x 32 and the same threads. They take turns, so that a change in
load falls on all. The corpus is WikiText-2, or with --project that project's encoded text.
"""

import multiprocessing
import os
import tempfile
import time
import timeit
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from benchmarks.options import data_parser
from benchmarks.plain import BATCH, EMBEDDING, HIDDEN, SEQ_LEN
from benchmarks.recipes import encode_wikitext, plain_script
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split, write_encoded
from wikilm.pipeline.paths import ENCODED, VOCAB
from wikilm.training.batches import BatchLoader, ShuffledText
from wikilm.training.hardware import World, cpu_has_bf16
from wikilm.training.job import Event, Logged
from wikilm.training.params import TrainParams
from wikilm.training.step import Trainer
from wikilm.training.timing import time_training
from wikilm.training.train import train

CPU = torch.device("cpu")
DEFAULT = TrainParams(batch=BATCH, seq_len=SEQ_LEN, precision="fp32")
PLAIN = replace(
    DEFAULT, hidden=HIDDEN, embedding=EMBEDDING, negatives=512, copy_window=0, pair_bits=0, topic_span=0
)
ROUNDS, OUR_STEPS, PLAIN_STEPS = 8, 20, 1
SHARD_TOKENS = 2_000_000


def time_rounds(params: TrainParams, encoded: Path, vocab: Path) -> Iterator[tuple[float, float]]:
    """For each round of steps, the seconds that a step took and those that it waited for data."""
    text, steps = ShuffledText(Split.open(encoded, "train"), params.seed), (ROUNDS + 1) * OUR_STEPS
    with BatchLoader(text, params, CPU, range(steps), OUR_STEPS * params.step_tokens) as source:
        trainer, batches = Trainer(params, Vocabulary.load(vocab), World(CPU)), enumerate(source)
        for _ in range(ROUNDS + 1):
            started = asked = time.perf_counter()
            waited = 0.0
            for step, batch in islice(batches, OUR_STEPS):
                waited += time.perf_counter() - asked
                trainer.step(batch.ids, step, params.lr / 10)
                asked = time.perf_counter()
            yield (asked - started) / OUR_STEPS, waited / OUR_STEPS


def products(hidden: int, embedding: int, scored_words: int, output_width: int) -> int:
    """Floating-point operations of the LSTM's and the softmax's products in a step, forward and backward."""
    projection = hidden * output_width if output_width != hidden else 0
    return (
        6 * BATCH * SEQ_LEN * (4 * hidden * (embedding + hidden) + projection + scored_words * output_width)
    )


def product_rate(dtype: torch.dtype) -> float:
    """The machine's best rate at one large matrix product."""
    left, right, out = torch.randn(3, 2048, 2048, dtype=dtype)
    return 2 * 2048**3 / min(timeit.repeat(lambda: torch.mm(left, right, out=out), number=1, repeat=5))


def compare_speed(encoded: Path, vocab: Path) -> None:
    variants = {"wikilm with the same LSTM, fp32": PLAIN, "the default model, fp32": DEFAULT}
    rates = {"fp32": product_rate(torch.float32)}
    if cpu_has_bf16():
        variants["the default model, bf16"] = replace(DEFAULT, precision="bf16")
        rates["bf16"] = product_rate(torch.bfloat16)
    plain, parts = plain_script(encoded, vocab), Counter[str]()
    rounds = [time_rounds(params, encoded, vocab) for params in variants.values()]
    measured = []
    for timings in islice(zip(*rounds, strict=True), 1, None):  # the first round warms up
        measured.append(timings)
        parts.update(plain.time_steps(PLAIN_STEPS))
    plain_step = parts.total() / ROUNDS

    def row(name: str, step: float, waited: float, operations: int, precision: str) -> str:
        shares = " | ".join(f"{operations / step / rates[kind]:.0%}" for kind in ("fp32", precision))
        speed = f"{BATCH * SEQ_LEN / step:,.0f} | {plain_step / step:.1f}x"
        return f"| {name} | {speed} | {shares} | {waited / step:.2%} |"

    said = " and ".join(f"{rate / 1e9:.0f} GFLOP/s in {kind}" for kind, rate in rates.items())
    print(f"{torch.get_num_threads()} thread(s); a large matrix product runs at {said}\n")
    print("| | tokens/s | speed-up | share of the fp32 rate | of its own type's | data wait |")
    print("| --- " * 6 + "|")
    operations = products(HIDDEN, EMBEDDING, plain.output.out_features, HIDDEN)
    print(row("plain script", plain_step, parts["batch"] / ROUNDS, operations, "fp32"))
    for (name, params), (step, waited) in zip(variants.items(), np.mean(measured, axis=0), strict=True):
        width = params.embedding or params.hidden
        print(
            row(name, step, waited, products(params.hidden, width, params.negatives, width), params.precision)
        )
    speed = time_training(TrainParams(), encoded, vocab, seconds=3)
    print(
        f"\nA default step with the wide copy window takes {speed.wide_step / speed.step:.1f} times as long."
    )
    print("\n| part of the plain script's step | share |\n| --- | --- |")
    for part, seconds in parts.most_common():
        print(f"| {part} | {seconds / parts.total():.1%} |")


def peak_memory(encoded: Path, vocab: Path, scratch: Path) -> float:
    """Of a short run whose steps are large enough to pass through several windows."""
    params = TrainParams(
        hidden=8, copy_window=0, negatives=8, batch=64, accumulate=8, seq_len=64, max_steps=200, eval_tokens=1
    )
    events: list[Event] = []
    train(params, encoded, vocab, scratch, events.append)
    return max(event.metrics["peak_memory_mb"] for event in events if isinstance(event, Logged))


def compare_memory(vocab: Path, work: Path) -> None:
    print("| training tokens | peak memory |\n| --- | --- |")
    shard = np.random.default_rng(0).integers(len(Vocabulary.load(vocab)), size=SHARD_TOKENS, dtype=np.uint16)
    for shards in (5, 100):
        folder = work / f"{shards}-shards"
        write_encoded(folder, {"train": [shard] * shards, "valid": [shard[:100]]}, articles_per_shard=1)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            peak = process.submit(peak_memory, folder, vocab, folder / "scratch").result()
        print(f"| {shards * SHARD_TOKENS:,} | {peak:.0f} MB |")
    print()


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=["speed", "memory"])
    parser.add_argument("--project", type=Path)
    arguments = parser.parse_args()
    os.environ["WIKILM_DEVICE"] = "cpu"  # benchmarks.gpu is for GPUs
    with tempfile.TemporaryDirectory() as folder:
        root = arguments.project
        encoded, vocab = (
            (root / ENCODED, root / VOCAB) if root else encode_wikitext(arguments.data, Path(folder))
        )
        if arguments.only != "speed":
            compare_memory(vocab, Path(folder))
        if arguments.only != "memory":
            compare_speed(encoded, vocab)


if __name__ == "__main__":
    main()

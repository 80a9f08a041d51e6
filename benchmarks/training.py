"""Training speed beside the plain script's on WikiText-2, the wait for data, and memory against corpus size.

Both have an embedding of 128, 256 hidden units, the same vocabulary, batches of 32 x 32 and the same
threads; ours is timed without the copy head, pairs and topic, and with them.
They take turns, so that a change in load falls on both.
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
from wikilm.training.batches import WINDOW_TOKENS, BatchLoader, ShuffledText
from wikilm.training.hardware import World, cpu_has_bf16
from wikilm.training.job import Event, Logged
from wikilm.training.params import TrainParams
from wikilm.training.step import Trainer
from wikilm.training.train import train

CPU = torch.device("cpu")
OURS = TrainParams(hidden=HIDDEN, embedding=EMBEDDING, batch=BATCH, seq_len=SEQ_LEN, precision="fp32")
ROUNDS, OUR_STEPS, PLAIN_STEPS = 8, 20, 1
SHARD_TOKENS = 2_000_000


def time_rounds(
    params: TrainParams, encoded: Path, vocab: Path, window: int
) -> Iterator[tuple[float, float]]:
    """For each round of steps, the seconds that a step took and those that it waited for data."""
    text, steps = ShuffledText(Split.open(encoded, "train"), params.seed), (ROUNDS + 1) * OUR_STEPS
    with BatchLoader(text, params, CPU, range(steps), window) as source:
        trainer, batches = Trainer(params, Vocabulary.load(vocab), World(CPU)), enumerate(source)
        for _ in range(ROUNDS + 1):
            started = asked = time.perf_counter()
            waited = 0.0
            for step, batch in islice(batches, OUR_STEPS):
                waited += time.perf_counter() - asked
                trainer.step(batch.ids, step, params.lr / 10)
                asked = time.perf_counter()
            yield (asked - started) / OUR_STEPS, waited / OUR_STEPS


def products(embedding: int, scored_words: int, output_width: int) -> int:
    """Floating-point operations of a step's matrix products, forward and backward, the optimiser's aside."""
    projection = HIDDEN * output_width if output_width != HIDDEN else 0
    return (
        6 * BATCH * SEQ_LEN * (4 * HIDDEN * (embedding + HIDDEN) + projection + scored_words * output_width)
    )


def product_rate() -> float:
    """The machine's best rate at one large fp32 matrix product."""
    left, right, out = torch.randn(3, 2048, 2048)
    return 2 * 2048**3 / min(timeit.repeat(lambda: torch.mm(left, right, out=out), number=1, repeat=5))


def compare_speed(encoded: Path, vocab: Path) -> None:
    variants = {
        "wikilm, fp32": (OURS, WINDOW_TOKENS),
        "the same, reading from the memory map every 20 steps": (OURS, 20 * OURS.step_tokens),
        "with the copy head": (replace(OURS, copy_window=4096), WINDOW_TOKENS),
        "with pairs and the topic too": (
            replace(OURS, copy_window=4096, pair_bits=18, topic_span=100),
            WINDOW_TOKENS,
        ),
    }
    if cpu_has_bf16():
        variants["wikilm, bf16"] = replace(OURS, precision="bf16"), WINDOW_TOKENS
    plain, parts = plain_script(encoded, vocab), Counter[str]()
    rounds = [time_rounds(params, encoded, vocab, window) for params, window in variants.values()]
    measured = []
    for timings in islice(zip(*rounds, strict=True), 1, None):  # the first round warms up
        measured.append(timings)
        parts.update(plain.time_steps(PLAIN_STEPS))
    plain_step, rate = parts.total() / ROUNDS, product_rate()

    def row(name: str, step: float, waited: float, operations: int) -> str:
        speed = f"{OURS.step_tokens / step:,.0f} | {plain_step / step:.1f}x"
        return f"| {name} | {speed} | {operations / step / rate:.0%} | {waited / step:.2%} |"

    print(
        f"{torch.get_num_threads()} thread(s); a large fp32 matrix product runs at {rate / 1e9:.0f} GFLOP/s\n"
    )
    print("| | tokens/s | speed-up | share of that rate | data wait |\n| --- | --- | --- | --- | --- |")
    words = plain.output.out_features
    print(row("plain script", plain_step, parts["batch"] / ROUNDS, products(EMBEDDING, words, HIDDEN)))
    for (name, (params, _)), (step, waited) in zip(variants.items(), np.mean(measured, axis=0), strict=True):
        width = params.embedding or HIDDEN
        print(row(name, step, waited, products(width, params.negatives, width)))
    if not cpu_has_bf16():
        print("\nThis processor has no bf16.")
    print("\n| part of the plain script's step | share |\n| --- | --- |")
    for part, seconds in parts.most_common():
        print(f"| {part} | {seconds / parts.total():.1%} |")


def peak_memory(encoded: Path, vocab: Path, scratch: Path) -> float:
    """Of a short run whose steps are large enough to pass through several windows."""
    params = TrainParams(
        hidden=8, negatives=8, batch=64, accumulate=8, seq_len=64, max_steps=200, eval_tokens=1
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
    arguments = parser.parse_args()
    os.environ["WIKILM_DEVICE"] = "cpu"  # benchmarks.gpu is for GPUs
    with tempfile.TemporaryDirectory() as folder:
        encoded, vocab = encode_wikitext(arguments.data, Path(folder))
        if arguments.only != "speed":
            compare_memory(vocab, Path(folder))
        if arguments.only != "memory":
            compare_speed(encoded, vocab)


if __name__ == "__main__":
    main()

"""Using a model: exact scoring beside its bare matrix products, time per generated word, and start-up.

The network has WikiText-2's vocabulary and random weights, which cost what trained ones do.
"""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import torch

from wikilm.corpus.words.specials import SPECIALS
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.inference.generation import Sampling, Writer
from wikilm.model.catalog import NetworkConfig
from wikilm.model.lstm import LSTM
from wikilm.model.mixture import Model
from wikilm.model.network import Network
from wikilm.model.scoring import total_loss

WORDS, HIDDEN = 33_278, 256
ARTICLE_LENGTHS = [round(length) for length in np.geomspace(100, 3000, 40)]
STRETCH = 500  # words timed together
TOKENS = [*SPECIALS, *(f"w{number}" for number in range(WORDS - len(SPECIALS)))]
VOCABULARY = Vocabulary(TOKENS, np.ones(WORDS, dtype=np.int64), Tokenizer("words", False, "en"))


def least_seconds(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """The best time of each job. They take turns, so that a busy moment hits all alike."""

    def seconds(job: Callable[[], object]) -> float:
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    return np.min([[seconds(job) for job in jobs] for _ in range(rounds)], axis=0).tolist()


def bare_products(network: Network, tokens: int) -> Callable[[], None]:
    """Every weight matrix times every token, in small blocks, with no recurrence, softmax or bias."""
    rows, words = 512, 1024
    blocks = [
        (torch.randn(rows, block.shape[1]), block.T, torch.empty(rows, len(block)))
        for weight in network.parameters()
        if weight.dim() == 2
        for block in weight.detach().split(words)
    ]
    by_shape = {(inputs.shape, out.shape): (inputs, out) for inputs, _, out in blocks}

    def multiply() -> None:
        for start in range(0, tokens, rows):
            for inputs, block, out in blocks:
                inputs, out = by_shape[inputs.shape, out.shape]  # reused, so that they stay in the cache
                torch.mm(inputs[: tokens - start], block, out=out[: tokens - start])

    return multiply


def scoring_row(embedding: int) -> str:
    network = LSTM(NetworkConfig(WORDS, HIDDEN, embedding)).eval()
    articles = [np.random.default_rng(length).integers(WORDS, size=length) for length in ARTICLE_LENGTHS]
    tokens = sum(map(len, articles))
    ours, bare = least_seconds(
        lambda: total_loss(Model(network, VOCABULARY), articles), bare_products(network, tokens)
    )
    return f"| {embedding} | {tokens / ours:,.0f} | {ours:.2f} s | {bare:.2f} s | {ours / bare:.2f} |"


def generation_rows() -> list[str]:
    writer = Writer(Model(LSTM(NetworkConfig(WORDS, HIDDEN, HIDDEN)).eval(), VOCABULARY), Sampling())
    seconds = [least_seconds(lambda: list(writer.write(STRETCH)), rounds=1)[0] for _ in range(16)]
    return [
        f"| {number * STRETCH + 1:,} to {(number + 1) * STRETCH:,} | {seconds[number] / STRETCH * 1000:.2f} |"
        for number in (0, 3, 15)
    ]


def main() -> None:
    print(f"Exact scoring, {WORDS:,} words, hidden {HIDDEN}, {torch.get_num_threads()} CPU thread(s)\n")
    print("| embedding | tokens/s | scoring | bare products | ratio |\n| --- | --- | --- | --- | --- |")
    print(scoring_row(128), scoring_row(256), sep="\n")
    print("\n| words of one text | ms a word |\n| --- | --- |", *generation_rows(), sep="\n")

    def python(*arguments: str) -> Callable[[], object]:
        return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    ours, peer = least_seconds(python("-m", "wikilm", "--help"), python("-c", "import torch"))
    print(f"\n`wikilm --help` takes {ours:.3f} s, {ours / peer:.2f} of the {peer:.2f} s of `import torch`")


if __name__ == "__main__":
    main()

"""How each stage's time, memory and disk grow from a small dump to a large one.

Each stage is a process of its own, as under DVC, so its time includes its start-up. Memory is the resident
memory of it and its workers together, sampled as they run. Training takes a few steps; its own memory leaves
out mapped files, which the system can drop at will.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from benchmarks.dumps import build_dump
from benchmarks.options import corpus_parser
from wikilm.corpus.words.vocabulary import Vocabulary, word_counts
from wikilm.formats.id_shards import Split

SECONDS_BETWEEN_SAMPLES = 0.02
PRELUDE = """
from pathlib import Path
from wikilm.corpus.params import *
articles, scratch = Path("articles"), Path("out/scratch")
tokens, vocab, encoded = Path("out/tokens"), Path("out/vocab"), Path("out/encoded")
"""
STAGES = {  # what each writes, and how to run it
    "ingest": (
        "articles",
        "from wikilm.corpus.ingest import ingest; ingest(IngestParams('dump.xml'), articles, scratch)",
    ),
    "tokenize": (
        "out/tokens",
        "from wikilm.corpus.tokenize import tokenize; tokenize(articles, TokenizeParams(), tokens, scratch)",
    ),
    "vocab": (
        "out/vocab",
        "from wikilm.corpus.vocab import build_vocabulary;"
        "build_vocabulary(tokens, SplitParams(), VocabParams(), vocab)",
    ),
    "encode": (
        "out/encoded",
        "from wikilm.corpus.encode import encode; encode(tokens, vocab, SplitParams(), encoded)",
    ),
    "overlap": (  # the last part of encode
        None,
        "from wikilm.corpus.overlap import measure_overlap; measure_overlap(encoded)",
    ),
    "train": (
        None,
        "from wikilm.training.params import TrainParams; from wikilm.training.train import train;"
        "train(TrainParams(max_steps=30), encoded, vocab, scratch, lambda event: None)",
    ),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int
    own_memory: int
    disk: int


def run_stage(stage: str, folder: Path, watch_memory: bool = False) -> Cost:
    output, code = STAGES[stage]
    (folder / "out/scratch").mkdir(parents=True)
    cost = run_python(["-c", PRELUDE + code], folder, watch_memory)
    shutil.rmtree(folder / "out/scratch")
    disk = sum(path.stat().st_size for path in (folder / output).rglob("*.*")) if output else 0
    return replace(cost, disk=disk)


def run_python(arguments: list[str], folder: Path, watch_memory: bool) -> Cost:
    memory = own_memory = 0
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], cwd=folder) as process:
        while watch_memory and process.poll() is None:
            resident, own = memory_of(process.pid)
            memory, own_memory = max(memory, resident), max(own_memory, own)
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if process.returncode:
        sys.exit("a stage failed")
    return Cost(time.perf_counter() - started, memory, own_memory, 0)


def memory_of(pid: int) -> tuple[int, int]:
    """Of a process and all below it: resident bytes, and those among them that no file backs."""
    resident = shared = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                info = process.memory_info()
                resident, shared = resident + info.rss, shared + getattr(info, "shared", 0)  # Linux only
    return resident, resident - shared


def measure(data: Path, megabytes: int, stages: list[str]) -> tuple[dict[str, Cost], str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_dump(data, folder / "dump.xml", megabytes)
        costs = {stage: run_stage(stage, folder, watch_memory=True) for stage in stages}
        tokens = Split.open(folder / "out/encoded", "train").tokens
        distinct = sum(map(len, word_counts(folder / "out/vocab")))
        kept = len(Vocabulary.load(folder / "out/vocab"))
    return (
        costs,
        f"{megabytes:,} MB of XML: {tokens:,} training tokens, {distinct:,} distinct words, {kept:,} kept",
    )


def growth(small: float, large: float, digits: int = 0) -> str:
    return f"{small:.{digits}f} → {large:.{digits}f} ({large / small:.2f}×)"


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--small", type=int, default=100, help="megabytes of XML")
    parser.add_argument("--large", type=int, default=1000, help="megabytes of XML")
    options = parser.parse_args()
    os.environ.update(WIKILM_WORKERS=str(options.workers), WIKILM_SCHEDULER="", WIKILM_DEVICE="cpu")

    measure(options.data, 10, list(STAGES)[:-1])  # or the small dump would pay for compiling
    (small, about_small), (large, about_large) = (
        measure(options.data, size, list(STAGES)) for size in (options.small, options.large)
    )
    print(f"{about_small}\n{about_large}\n{options.workers} workers\n")
    print("| stage | seconds | peak memory, MB | own memory, MB | output, MB |")
    print("| --- | --- | --- | --- | --- |")
    for stage in STAGES:
        a, b = small[stage], large[stage]
        cells = [
            growth(a.seconds, b.seconds, 1),
            growth(a.memory / 1e6, b.memory / 1e6),
            growth(a.own_memory / 1e6, b.own_memory / 1e6),
            growth(a.disk / 1e6, b.disk / 1e6) if a.disk else "",
        ]
        print(f"| {stage} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

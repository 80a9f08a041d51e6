"""Tokenize, vocab and encode beside a `str.split` script and `tokenizers`, on the same prose.

Each reads the text from disk and writes the ids of a 50,000-word vocabulary to disk. Imports and compilation
are left out for all three; one more row shows our stages as whole processes. The tables of
`benchmarks.subwords`, with GPT-2's tokenizer, follow.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import tokenizers

from benchmarks import subwords
from benchmarks.dumps import build_dump
from benchmarks.options import corpus_parser
from benchmarks.scale import run_stage
from wikilm.corpus.encode import encode
from wikilm.corpus.params import SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.formats.articles import read_shard, shard_paths
from wikilm.pipeline.init import create_project
from wikilm.pipeline.paths import ARTICLES
from wikilm.pipeline.recipes import apply_recipe

WORDS = 50_000
XML_FOR_A_BYTE_OF_PROSE = 2.7  # a little more than the real pages need


def ours(folder: Path) -> None:
    out = folder / "out"
    tokenize(folder / "articles", TokenizeParams(), out / "tokens", out / "scratch")
    build_vocabulary(out / "tokens", SplitParams(), VocabParams(max_words=WORDS), out / "vocab")
    encode(out / "tokens", out / "vocab", SplitParams(), out / "encoded")


def ours_as_processes(folder: Path) -> None:
    for stage in ("tokenize", "vocab", "encode"):
        subprocess.run(
            [sys.executable, "-m", f"stages.{stage}"], cwd=folder / "project", check=True, capture_output=True
        )


def split_and_dict(folder: Path) -> None:
    """The quick way to write it: one pass over the text, with the counts and the cutoff left to NumPy."""
    places: dict[str, int] = {"\n": 0}
    ids = array("I")
    with (folder / "prose.txt").open(encoding="utf-8") as lines:
        for line in lines:
            ids.extend([places.setdefault(word, len(places)) for word in line.split()])
            ids.append(0)
    frequent = np.argsort(-np.bincount(ids))[: WORDS - 1]
    new_ids = np.zeros(len(places), np.uint16)
    new_ids[frequent] = np.arange(1, len(frequent) + 1)
    np.save(folder / "out/ids.npy", new_ids[np.asarray(ids)])


def word_level(folder: Path) -> None:
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()  # splits off punctuation, as we do
    trainer = tokenizers.trainers.WordLevelTrainer(
        vocab_size=WORDS, special_tokens=["<unk>"], show_progress=False
    )
    tokenizer.train([str(folder / "prose.txt")], trainer)
    ids = array("H")
    with (folder / "prose.txt").open(encoding="utf-8") as lines:
        while batch := list(islice(lines, 2000)):
            for encoding in tokenizer.encode_batch_fast(batch):
                ids.extend(encoding.ids)
    np.save(folder / "out/ids.npy", ids)


def build_prose(data: Path, folder: Path, megabytes: int) -> int:
    """Write the same prose as articles for us and as one text file for the peers, and give its size."""
    build_dump(data, folder / "dump.xml", round(megabytes * XML_FOR_A_BYTE_OF_PROSE))
    run_stage("ingest", folder)
    (folder / "dump.xml").unlink()
    with (folder / "prose.txt").open("w", encoding="utf-8", newline="\n") as file:
        for path in shard_paths(folder / "articles"):
            file.writelines(f"{text}\n" for text in read_shard(path)["text"].to_pylist())
    return (folder / "prose.txt").stat().st_size


def timed(tool: Callable[[Path], None], folder: Path) -> float:
    (folder / "out").mkdir(exist_ok=True)
    started = time.perf_counter()
    tool(folder)
    seconds = time.perf_counter() - started
    shutil.rmtree(folder / "out")
    return seconds


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="of prose")
    parser.add_argument("--rounds", type=int, default=2, help="each tool's best round counts")
    options = parser.parse_args()
    os.environ.update(
        WIKILM_WORKERS=str(options.workers), RAYON_NUM_THREADS=str(options.workers), WIKILM_SCHEDULER=""
    )

    us = "wikilm tokenize + vocab + encode"
    tools = {
        us: ours,
        "the same as three processes, with their start-up": ours_as_processes,
        "`str.split` and a dict": split_and_dict,
        f"`tokenizers` {tokenizers.__version__} WordLevel, training + encoding": word_level,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        megabytes = build_prose(options.data, folder, options.megabytes) / 1e6
        create_project(folder / "project")
        apply_recipe(folder / "project", "default")
        shutil.copytree(folder / "articles", folder / "project" / ARTICLES)
        for tool in (ours, ours_as_processes):
            timed(tool, folder)  # compiles the scan, or loads it
        rounds = [{name: timed(tool, folder) for name, tool in tools.items()} for _ in range(options.rounds)]

    best = {name: min(times[name] for times in rounds) for name in tools}
    print(f"{megabytes:.0f} MB of prose, {options.workers} workers, best of {options.rounds}\n")
    print("| tool | seconds | MB/s | time against wikilm |")
    print("| --- | --- | --- | --- |")
    for name, seconds in best.items():
        print(f"| {name} | {seconds:.2f} | {megabytes / seconds:.1f} | {seconds / best[us]:.1f}× |")
    print()
    subwords.report(options.data, options.rounds, times=10)


if __name__ == "__main__":
    main()

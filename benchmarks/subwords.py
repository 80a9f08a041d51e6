"""Text to shards with GPT-2's tokenizer pinned, beside that tokenizer's own `encode_batch_fast`.

Both read the featured articles from the same Parquet files and write ids to disk, as whole processes with
their start-up. Each article's ids are then compared. The filters are off, since the peer has none.
"""

import os
import shutil
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import tokenizers

from benchmarks.options import corpus_parser
from benchmarks.scale import SECONDS_BETWEEN_SAMPLES, growth, memory_of
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.formats.articles import read_shard, shard_name, shard_paths, write_manifest, write_shard
from wikilm.formats.id_shards import Split
from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import FIELDS, set_params
from wikilm.pipeline.paths import ARTICLES, ENCODED, PARAMS, PINNED_TOKENIZER, STATE, TOKENS, VOCAB

STAGES = {stage: ["-m", f"stages.{stage}"] for stage in ("tokenize", "vocab", "encode")}
PEER = f"""
from array import array
from pathlib import Path
import pyarrow.parquet as pq
from tokenizers import Tokenizer

tokenizer = Tokenizer.from_file("{PINNED_TOKENIZER.as_posix()}")
with open("peer.bin", "wb") as file:
    for path in sorted(Path("{ARTICLES.as_posix()}").glob("*.parquet")):
        for encoding in tokenizer.encode_batch_fast(pq.ParquetFile(path).read(["text"])["text"].to_pylist()):
            array("H", [*encoding.ids, tokenizer.token_to_id("<|endoftext|>")]).tofile(file)
"""


def run(arguments: list[str], project: Path, watch_memory: bool = False) -> tuple[float, int]:
    """The seconds that Python takes, and its peak memory."""
    started, memory = time.perf_counter(), 0
    with subprocess.Popen([sys.executable, *arguments], cwd=project) as process:
        while watch_memory and process.poll() is None:
            memory = max(memory, memory_of(process.pid)[0])
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if process.returncode:
        sys.exit(f"python {arguments[0]} failed")
    return time.perf_counter() - started, memory


def ours(project: Path, watch_memory: bool = False) -> dict[str, tuple[float, int]]:
    for made in (TOKENS, VOCAB, ENCODED, STATE):
        shutil.rmtree(project / made, ignore_errors=True)
    return {stage: run(arguments, project, watch_memory) for stage, arguments in STAGES.items()}


def compare_ids(project: Path) -> int:
    """Count the articles, if all have the peer's ids."""
    splits = (Split.open(project / ENCODED, name) for name in ("train", "valid", "test"))
    found = sorted(article.ids.tobytes() for split in splits for article in split.articles())
    ids = np.fromfile(project / "peer.bin", np.uint16)
    if found != sorted(map(bytes, np.split(ids, np.flatnonzero(ids == ids[-1])[:-1] + 1))):
        sys.exit("the ids differ from the library's")
    return len(found)


def multiply(articles: Path, times: int) -> None:
    """Each copy spells `d` in its own way, so that a quarter of its words are new, as in real new text."""
    shards = [read_shard(path) for path in shard_paths(articles)]
    counts: list[int] = []
    for letter, shard in product(["d", *string.ascii_uppercase][:times], shards):
        shard = shard.set_column(1, "title", pc.binary_join_element_wise(shard["title"], letter, " "))
        shard = shard.set_column(2, "text", pc.replace_substring(shard["text"], "d", letter))
        counts.append(write_shard(articles / shard_name(len(counts)), shard.to_pylist()))
    write_manifest(articles, counts, Counter())


def report(data: Path, rounds: int, times: int) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    with tempfile.TemporaryDirectory() as name:
        create_project(project := Path(name) / "project")
        source = (data / "featured.jsonl.bz2").absolute()
        no_filters = {key: field.default for key, field in FIELDS.items() if key.startswith("filter.")}
        set_params(project / PARAMS, {"tokenize.mode": "subwords", **no_filters})
        ingest(IngestParams(str(source)), project / ARTICLES, Path(name) / "scratch")
        (project / PINNED_TOKENIZER).parent.mkdir(parents=True, exist_ok=True)
        tokenizers.Tokenizer.from_pretrained("openai-community/gpt2").save(str(project / PINNED_TOKENIZER))

        small = ours(project, watch_memory=True)  # which also leaves the code compiled
        if rounds:
            timings = [
                (sum(seconds for seconds, _ in ours(project).values()), run(["-c", PEER], project)[0])
                for _ in range(rounds)
            ]
            us, peer = np.min(timings, axis=0)
            print(f"{compare_ids(project):,} articles with equal ids, best of {rounds}\n")
            print("| tool, with GPT-2's tokenizer | seconds | time against wikilm |\n| --- | --- | --- |")
            print(f"| wikilm tokenize + vocab + encode, as three processes | {us:.2f} | 1.0× |")
            print(f"| the library's `encode_batch_fast` | {peer:.2f} | {peer / us:.1f}× |")
        if times > 1:
            multiply(project / ARTICLES, times)
            print(f"\n| stage | peak memory at {times} times the text, MB |\n| --- | --- |")
            for stage, (_, memory) in ours(project, watch_memory=True).items():
                print(f"| {stage} | {growth(small[stage][1] / 1e6, memory / 1e6)} |")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="each tool's best round counts")
    parser.add_argument("--times", type=int, default=10, help="how much more text memory is measured on")
    options = parser.parse_args()
    os.environ.update(
        WIKILM_WORKERS=str(options.workers), RAYON_NUM_THREADS=str(options.workers), WIKILM_SCHEDULER=""
    )
    report(options.data, options.rounds, options.times)


if __name__ == "__main__":
    main()

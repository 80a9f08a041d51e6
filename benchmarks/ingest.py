"""Ingest beside WikiExtractor and bare decompression, on one single-stream bz2 dump.

Each is a whole process, start-up included, with the same number of workers.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.dumps import build_dump
from benchmarks.options import corpus_parser

INGEST = """
import sys
from pathlib import Path
from wikilm.corpus.ingest.ingesting import ingest
from wikilm.corpus.ingest.params import IngestParams
ingest(IngestParams(source=sys.argv[1]), Path(sys.argv[2], "articles"), Path(sys.argv[2], "scratch"))
"""
DECOMPRESS = """
import bz2, sys
with bz2.open(sys.argv[1]) as file:
    while file.read(1 << 20):
        pass
"""
DECOMPRESS_IN_PARALLEL = """
import indexed_bzip2, sys
with indexed_bzip2.open(sys.argv[1], parallelization=int(sys.argv[2])) as file:
    while file.read(1 << 20):
        pass
"""
PEER = "WikiExtractor --no-templates"


def commands(dump: str, out: str, workers: str) -> dict[str, list[str]]:
    extractor = ["-m", "wikiextractor.WikiExtractor", "--no-templates", "--quiet", "--processes", workers]
    return {
        "wikilm ingest": ["-c", INGEST, dump, out],
        PEER: [*extractor, "--output", out, dump],
        "decompression alone, `bz2` on one core": ["-c", DECOMPRESS, dump],
        "decompression alone, `indexed_bzip2`": ["-c", DECOMPRESS_IN_PARALLEL, dump, workers],
    }


def run(arguments: list[str], workers: int) -> tuple[float, float]:
    """The seconds that it took, and the seconds of CPU that its processes used."""
    environment = os.environ | {"WIKILM_WORKERS": str(workers), "WIKILM_SCHEDULER": ""}
    before, started = os.times(), time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
    seconds, after = time.perf_counter() - started, os.times()
    if done.returncode:
        sys.exit(done.stderr)
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="of XML")
    parser.add_argument("--rounds", type=int, default=3, help="each tool's best round counts")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        dump = build_dump(options.data, Path(folder, "dump.xml.bz2"), options.megabytes)
        out = Path(folder, "out")
        tools = commands(str(dump), str(out), str(options.workers))
        times: dict[str, list[tuple[float, float]]] = {name: [] for name in tools}
        for _ in range(options.rounds):
            for name, arguments in tools.items():
                times[name].append(run(arguments, options.workers))
                shutil.rmtree(out, ignore_errors=True)

    print(f"{options.megabytes} MB of XML, one bz2 stream, {options.workers} workers, best round\n")
    print("| tool | seconds | MB of XML/s | cores busy | speed against WikiExtractor |")
    print("| --- | --- | --- | --- | --- |")
    for name, rounds in times.items():
        seconds, cpu = min(rounds)
        speed, lead = options.megabytes / seconds, min(times[PEER])[0] / seconds
        print(f"| {name} | {seconds:.1f} | {speed:.1f} | {cpu / seconds:.1f} | {lead:.1f}× |")


if __name__ == "__main__":
    main()

"""Ingest beside WikiExtractor and bare decompression, on single-stream bz2 dumps without and with templates.

Each is a whole process, start-up included, with the same number of workers.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.dumps import build_dump, build_dump_with_templates
from benchmarks.options import corpus_parser

INGEST = """
import sys
from pathlib import Path
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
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


def commands(dump: Path, out: Path, workers: int, has_templates: bool) -> dict[str, list[str]]:
    extractor = ["-m", "wikiextractor.WikiExtractor", "--quiet", f"--processes={workers}", f"--output={out}"]
    tools = {
        "wikilm ingest": ["-c", INGEST, str(dump), str(out)],
        PEER: [*extractor, "--no-templates", str(dump)],
    }
    if has_templates:
        return tools | {"WikiExtractor with templates": [*extractor, str(dump)]}
    return tools | {
        "decompression alone, `bz2` on one core": ["-c", DECOMPRESS, str(dump)],
        "decompression alone, `indexed_bzip2`": ["-c", DECOMPRESS_IN_PARALLEL, str(dump), str(workers)],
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


def compare(tools: dict[str, list[str]], out: Path, megabytes: int, workers: int, rounds: int) -> None:
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in tools}
    for _ in range(rounds):
        for name, arguments in tools.items():
            times[name].append(run(arguments, workers))
            shutil.rmtree(out, ignore_errors=True)
    print(f"| tool | seconds | MB of XML/s | cores busy | speed against {PEER} |")
    print("| --- | --- | --- | --- | --- |")
    for name, taken in times.items():
        seconds, cpu = min(taken)
        speed, lead = megabytes / seconds, min(times[PEER])[0] / seconds
        print(f"| {name} | {seconds:.1f} | {speed:.1f} | {cpu / seconds:.1f} | {lead:.1f}× |")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="of XML; a tenth of it with templates")
    parser.add_argument("--rounds", type=int, default=3, help="each tool's best round counts")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the dumps for the next run")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for build, megabytes, kind in (
            (build_dump, options.megabytes, "without"),
            (build_dump_with_templates, max(options.megabytes // 10, 2), "with"),
        ):
            dump, out = Path(options.keep or folder, f"{megabytes}-{kind}.xml.bz2"), Path(folder, "out")
            if not dump.exists():
                build(options.data, dump, megabytes)
            print(f"\n{megabytes} MB of XML {kind} template pages, {options.workers} workers, best round\n")
            tools = commands(dump, out, options.workers, has_templates=kind == "with")
            compare(tools, out, megabytes, options.workers, options.rounds)


if __name__ == "__main__":
    main()

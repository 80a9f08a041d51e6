"""What `filter.duplicates` adds to the corpus stages, how that grows, and datasketch's MinHash beside it.

The source is plain JSON Lines, the quickest kind to ingest, so the filter's share is at its largest. Each
stage is run as DVC runs it, start-up included. One article in twenty is an edited copy of an earlier one.
"""

import bz2
import json
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
from datasketch import MinHash, MinHashLSH

from benchmarks.options import corpus_parser
from benchmarks.scale import Cost, growth, run_python
from wikilm.corpus.filter import THRESHOLDS, filter_articles
from wikilm.corpus.minhash import SHINGLE, sketch
from wikilm.corpus.params import FilterParams, TokenizeParams
from wikilm.corpus.tokenize import tokenize
from wikilm.formats.articles import read_shard, shard_paths, write_articles
from wikilm.pipeline.init import create_project
from wikilm.pipeline.params import set_params

STAGES = ("ingest", "tokenize", "vocab", "encode")
MODES = ("keep", "exact", "near")
COPY = "Copy of "


def articles(data: Path, megabytes: int) -> Iterator[dict[str, str]]:
    """The featured articles over and over, each time with their words in another order."""
    with bz2.open(data / "featured.jsonl.bz2") as file:
        rows, size = [json.loads(line) for line in file], 0
    for stride in count(1):
        for number, row in enumerate(rows):
            words = row["text"].split(" ")
            words = [word for start in range(stride) for word in words[start::stride]]
            made = [(f"{row['title']} ({stride})", " ".join(words))]
            if number % 19 == 0:
                words[::50] = ["changed"] * len(words[::50])
                made.append((COPY + made[0][0], " ".join(words)))
            for title, text in made:
                yield {"title": title, "text": text}
                if (size := size + len(text.encode())) >= megabytes * 1_000_000:
                    return


def use_source(root: Path, data: Path, megabytes: int) -> int:
    """Write the project's source, and count its copies."""
    copies = 0
    with (root / "source.jsonl").open("w", encoding="utf-8") as file:
        for row in articles(data, megabytes):
            print(json.dumps(row, ensure_ascii=False), file=file)
            copies += row["title"].startswith(COPY)
    set_params(root / "params.yaml", {"ingest.source": "source.jsonl"})
    return copies


def run_stages(root: Path, duplicates: str) -> dict[str, Cost]:
    set_params(root / "params.yaml", {"filter.duplicates": duplicates})
    return {stage: run_python(["-m", f"stages.{stage}"], root, watch_memory=True) for stage in STAGES}


def found(titles: list[str], copies: int) -> str:
    right = sum(title.startswith(COPY) for title in titles)
    return f"{right:,} of {copies:,} copies and {len(titles) - right:,} other articles dropped"


def dropped_titles(tokens: Path) -> list[str]:
    return pq.read_table(tokens / "dropped")["title"].to_pylist()


def with_datasketch(rows: list[dict[str, str]]) -> list[str]:
    """The same shingles, signature length, bands and threshold, through its bulk interface."""
    near, dropped = THRESHOLDS["near"], []
    kept: dict[str, MinHash] = {}
    index = MinHashLSH(num_perm=near.length, params=(near.bands, 4))
    words = (row["text"].lower().encode().split() for row in rows)
    runs = (map(b" ".join, zip(*(each[at:] for at in range(SHINGLE)), strict=False)) for each in words)
    for row, signature in zip(rows, MinHash.generator(map(list, runs), num_perm=near.length), strict=True):
        if any(
            signature.jaccard(kept[title]) * near.length >= near.matches for title in index.query(signature)
        ):
            dropped.append(row["title"])
        else:
            index.insert(row["title"], signature)
            kept[row["title"]] = signature
    return dropped


def beside_datasketch(folder: Path, data: Path, megabytes: int) -> None:
    """Both on one core and without start-up. We read from disk; datasketch is given the text in memory."""
    rows = list(articles(data, megabytes))
    copies = sum(row["title"].startswith(COPY) for row in rows)
    write_articles(folder / "articles", rows, per_shard=150)
    os.environ["WIKILM_WORKERS"] = "1"
    tokenize(folder / "articles", TokenizeParams(), folder / "tokens", folder / "scratch")

    def with_wikilm(_: object) -> list[str]:
        for path in shard_paths(folder / "articles"):
            sketch(read_shard(path)["text"])  # as `tokenize` has done
        filter_articles(folder / "tokens", FilterParams("near"), folder)
        return dropped_titles(folder / "tokens")

    print(f"\n| MinHash on {megabytes} MB | CPU seconds | MB/s | result |\n| --- | --- | --- | --- |")
    for name, method in (("wikilm", with_wikilm), ("datasketch", with_datasketch)):
        started = time.process_time()
        titles = method(rows)
        seconds = time.process_time() - started
        print(f"| {name} | {seconds:.2f} | {megabytes / seconds:.1f} | {found(titles, copies)} |")


def total(costs: dict[str, Cost]) -> float:
    return sum(cost.seconds for cost in costs.values())


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument(
        "--megabytes", type=int, default=100, help="of prose; the large run has ten times that"
    )
    parser.add_argument("--peer", type=int, default=20, help="megabytes for datasketch, which is slow")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.update(WIKILM_WORKERS=str(options.workers), WIKILM_SCHEDULER="")

    with tempfile.TemporaryDirectory() as name:
        create_project(root := Path(name, "project"))
        copies = use_source(root, options.data, options.megabytes)
        run_stages(root, "near")  # compiles
        rounds = [{mode: run_stages(root, mode) for mode in MODES} for _ in range(options.rounds)]
        small_result = found(dropped_titles(root / "data/tokens"), copies)
        seconds = {mode: statistics.median(total(each[mode]) for each in rounds) for mode in MODES}
        print(f"| `filter.duplicates` on {options.megabytes} MB | four stages, seconds | added |")
        print("| --- | --- | --- |")
        for mode in MODES:
            print(
                f"| `{mode}` | {seconds[mode]:.1f} | {seconds[mode] / seconds['keep'] - 1:.0%} |", flush=True
            )

        copies = use_source(root, options.data, 10 * options.megabytes)
        small = sorted((each["near"] for each in rounds), key=total)[(len(rounds) - 1) // 2]
        large = run_stages(root, "near")
        print("\n| with `near`, at ten times the size | seconds | peak memory, MB |\n| --- | --- | --- |")
        for stage in STAGES:
            a, b = small[stage], large[stage]
            print(
                f"| {stage} | {growth(a.seconds, b.seconds, 1)} | {growth(a.memory / 1e6, b.memory / 1e6)} |"
            )
        print(f"| all four | {growth(total(small), total(large), 1)} | |")
        print(f"\nSmall: {small_result}. Large: {found(dropped_titles(root / 'data/tokens'), copies)}.")
        beside_datasketch(Path(name), options.data, options.peer)


if __name__ == "__main__":
    main()

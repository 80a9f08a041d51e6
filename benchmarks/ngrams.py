"""The count stage beside IRSTLM (`apt install irstlm`): time, memory and perplexity on the same tokens.

Run it in a project after `dvc repro encode`. It also counts a tenth of the text, to show how both grow.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split
from wikilm.ngrams.counting import count_ngrams
from wikilm.ngrams.params import CountParams
from wikilm.ngrams.table import NgramTable
from wikilm.pipeline.paths import ENCODED, VOCAB

ORDER, VALID_TOKENS = CountParams.order, 300_000
# The command's own peak: one that a large process starts would begin at its parent's.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print("\\n", [usage.ru_utime + usage.ru_stime, usage.ru_maxrss])
"""


def measured(*command: object) -> tuple[str, str]:
    """A command's output, and the cells for its seconds, CPU seconds and memory."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *map(str, command)], check=True, capture_output=True, text=True
    )
    cpu, kilobytes = json.loads(done.stdout.splitlines()[-1])
    return done.stdout, f"{time.perf_counter() - started:.1f} | {cpu:.1f} | {kilobytes / 1e3:.0f}"


def train_split(project: Path, every: int) -> Split:
    return Split("train", Split.open(project / ENCODED, "train").shards[::every])


def write_text(path: Path, articles: list[np.ndarray]) -> Path:
    """An article a line, with ids for words, so that both programs see the same tokens."""
    path.write_text("".join(f"<s> {' '.join(map(str, ids[:-1].tolist()))} </s>\n" for ids in articles))
    return path


def compare(project: Path, every: int, peer: bool, folder: Path) -> None:
    train = train_split(project, every)
    # IRSTLM prices a word that it has not seen in its own way, so for both such a word becomes <unk>.
    seen = np.unique(np.concatenate([np.unique(shard.load()) for shard in train.shards]))
    articles = Split.open(project / ENCODED, "valid").articles(VALID_TOKENS)
    unknown = Vocabulary.load(project / VOCAB).unknown_id or seen[0]
    valid = [np.where(np.isin(article.ids, seen), article.ids, unknown) for article in articles]

    _, cells = measured(
        sys.executable,
        "-m",
        "benchmarks.ngrams",
        "--project",
        project,
        "--every",
        every,
        "--only-count",
        folder,
    )
    table = NgramTable.open(folder / "counts")
    assert table
    perplexity = np.exp(-np.log(table.article_probabilities(np.concatenate(valid))).mean())
    print(f"| wikilm | {train.tokens:,} | {cells} | {perplexity:.1f} |", flush=True)
    if peer:
        text = write_text(folder / "train.txt", [article.ids for article in train.articles()])
        test = write_text(folder / "valid.txt", valid)
        # Absolute discounting, since its Kneser-Ney stops with an error once the rare words are <unk>.
        options = f"-n={ORDER}", "-lm=sb", "-ps=no", f"-tr={text}", f"-te={test}"
        output, cells = measured("irstlm", "tlm", *options)
        perplexity = float(re.findall(r"PP=(\S+)", output)[-1])
        print(f"| IRSTLM | {train.tokens:,} | {cells} | {perplexity:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, default=Path())
    parser.add_argument("--every", type=int, default=1, help="count every nth shard")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--only-count", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    project, every = arguments.project.absolute(), arguments.every
    if folder := arguments.only_count:
        vocabulary = Vocabulary.load(project / VOCAB)
        count_ngrams(
            train_split(project, every), vocabulary, CountParams(), folder / "counts", folder / "scratch"
        )
        return
    if not arguments.no_peer and not shutil.which("irstlm"):
        sys.exit("IRSTLM is not installed; run `apt install irstlm`, or add --no-peer")
    print("| | tokens | seconds | CPU seconds | peak MB | valid perplexity |\n|" + " --- |" * 6)
    for step in (10 * every, every):
        with tempfile.TemporaryDirectory() as scratch:
            compare(project, step, not arguments.no_peer, Path(scratch))


if __name__ == "__main__":
    main()

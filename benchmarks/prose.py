"""Our prose and WikiExtractor's, against the text that Wikipedia rendered for the same revisions.

Spaces, marks without width and the shape of quotation marks are not compared.
"""

import json
import lzma
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.options import data_parser
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.formats.articles import read_shard, shard_paths

SETS = {
    "English, rock musicians": ["enwiki-2025"],
    "English, mixed subjects": ["enwiki-rebuilt", "enwiki-pairs"],
    "English, fungi": ["enwiki-fungi"],
    "French": ["frwiki-rebuilt"],
    "Romanian": ["rowiki-rebuilt"],
    "Latgalian, with its templates": ["ltgwiki-whole"],
}
PEER = [sys.executable, "-m", "wikiextractor.WikiExtractor", "--quiet", "--json"]  # it expands templates too
UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")


def ingested(source: Path, work: Path) -> dict[str, str]:
    out = Path(tempfile.mkdtemp(dir=work))
    ingest(IngestParams(str(source)), out, Path(tempfile.mkdtemp(dir=work)))
    return {row["title"]: row["text"] for path in shard_paths(out) for row in read_shard(path).to_pylist()}


def comparable(text: str) -> str:
    text = UNSEEN.sub("", unicodedata.normalize("NFC", text))
    return re.sub("[‘’]", "'", re.sub("[“”]", '"', text))


def trigrams(lines: Iterable[str]) -> list[tuple[str, ...]]:
    tokenized = (re.findall(r"\w+|\S", comparable(line)) for line in lines)
    return [tuple(words[at : at + 3]) for words in tokenized for at in range(len(words) - 2)]


def scores(texts: dict[str, str], pages: list[dict]) -> str:
    hits, totals = Counter[str](), Counter[str]()
    for page in pages:
        text = texts.get(page["title"], "")
        unspaced, *paragraphs = ("".join(comparable(each).split()) for each in (text, *page["paragraphs"]))
        written, rendered = trigrams(text.splitlines()), trigrams(page["paragraphs"])
        kept, visible = set(written), set(rendered + trigrams([page["title"], *page["other"]]))
        for name, verdicts in {
            "exact": [paragraph in unspaced for paragraph in paragraphs],
            "lost": [trigram not in kept for trigram in rendered],
            "stray": [trigram not in visible for trigram in written],
        }.items():
            hits[name] += sum(verdicts)
            totals[name] += len(verdicts)
    return " | ".join(f"{hits[name] / total:.2%}" for name, total in totals.items())


def main() -> None:
    folder = data_parser(__doc__).parse_args().data / "rendered"
    print("| pages | articles | exact | lost | stray | WikiExtractor: exact | lost | stray |")
    print("| --- " * 8 + "|")
    for label, names in SETS.items():
        pages: list[dict] = []
        ours: dict[str, str] = {}
        theirs: dict[str, str] = {}
        for name in names:
            with lzma.open(folder / f"{name}.rendered.jsonl.xz") as lines:
                pages += map(json.loads, lines)
            with tempfile.TemporaryDirectory() as work:
                dump, extracted = folder / f"{name}.xml.bz2", Path(work, "peer")
                subprocess.run([*PEER, "--output", extracted, dump], check=True)
                ours |= ingested(dump, Path(work))
                theirs |= ingested(extracted, Path(work))
        print(f"| {label} | {len(pages)} | {scores(ours, pages)} | {scores(theirs, pages)} |", flush=True)


if __name__ == "__main__":
    main()

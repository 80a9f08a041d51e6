"""Train a recipe, and give its time beside one epoch of the plain script, and its scores.

The time is all of `train()`: building the network, the steps, validations, samples and checkpoints.
The plain script's epoch is scaled from steps timed before and after, with no validation.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml

from benchmarks.options import data_parser
from benchmarks.plain import PlainScript
from wikilm.corpus.encode import encode
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams, SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.formats.id_shards import Split
from wikilm.inference.language_model import LanguageModel
from wikilm.model.device import choose_device
from wikilm.training.params import TrainParams
from wikilm.training.train import train

RECIPES = Path(__file__).parents[1] / "src/wikilm/recipes"
PLAIN_STEPS = 6
BLOCKS = "ingest", "tokenize", "split", "vocab", "train", "evaluate"
HEADER = (
    "| recipe | training | one plain epoch | share of it | valid | test | test bits per byte |\n"
    "| --- | --- | --- | --- | --- | --- | --- |"
)

Recipe = dict[str, dict[str, Any]]


def read_recipe(name: str, changes: Sequence[str] = ()) -> Recipe:
    """As `wikilm recipe` would set it, with changes such as `train.seed=1`. This needs no pydantic."""
    named = {} if name == "default" else yaml.safe_load((RECIPES / f"{name}.yaml").read_bytes())
    recipe = {block: named.get(block, {}) for block in BLOCKS}
    for change in changes:
        key, value = change.split("=", 1)
        block, field = key.split(".")
        recipe[block][field] = yaml.safe_load(value)
    return recipe


def encode_corpus(source: Path, recipe: Recipe, work: Path) -> tuple[Path, Path]:
    """Run the corpus stages; give the encoded and the vocab folder."""
    articles, tokens, vocab, encoded = (work / name for name in ("articles", "tokens", "vocab", "encoded"))
    split = SplitParams(**recipe["split"])
    ingest(IngestParams(str(source), **recipe["ingest"]), articles, Path(tempfile.mkdtemp(dir=work)))
    tokenize(articles, TokenizeParams(**recipe["tokenize"]), tokens, Path(tempfile.mkdtemp(dir=work)))
    build_vocabulary(tokens, split, VocabParams(**recipe["vocab"]), vocab)
    encode(tokens, vocab, split, encoded)
    return encoded, vocab


def encode_wikitext(data: Path, work: Path) -> tuple[Path, Path]:
    return encode_corpus(data / "wikitext-2", read_recipe("wikitext2"), work)


def plain_script(encoded: Path, vocab: Path) -> PlainScript:
    ids = np.concatenate([shard.load() for shard in Split.open(encoded, "train").shards])
    return PlainScript(ids, len(Vocabulary.load(vocab)), choose_device())


def run_recipe(name: str, recipe: Recipe, source: Path) -> str:
    """One row under HEADER."""
    with tempfile.TemporaryDirectory() as folder:
        encoded, vocab = encode_corpus(source, recipe, Path(folder))
        plain = plain_script(encoded, vocab)
        before = plain.tokens_per_second(PLAIN_STEPS)
        started = time.perf_counter()
        trained = train(TrainParams(**recipe["train"]), encoded, vocab, Path(folder), lambda event: None)
        seconds = time.perf_counter() - started
        epoch = Split.open(encoded, "train").tokens / ((before + plain.tokens_per_second(PLAIN_STEPS)) / 2)

        model = LanguageModel(trained.network.to(choose_device()), Vocabulary.load(vocab))
        metrics = evaluate(model, encoded, vocab, EvaluateParams(**recipe["evaluate"])).metrics
    times = f"{seconds:.0f} s | {epoch:.0f} s | {seconds / epoch:.3f} (1/{epoch / seconds:.1f})"
    scores = "{valid_perplexity:.1f} | {test_perplexity:.1f} | {test_bits_per_byte:.3f}".format(**metrics)
    return f"| `{name}` | {times} | {scores} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("names", nargs="*", default=["wikitext2-quick"], metavar="RECIPE")
    parser.add_argument("--source", default="wikitext-2", help="the corpus, within the folder of data")
    parser.add_argument("-S", dest="changes", action="append", default=[], metavar="BLOCK.KEY=VALUE")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if not (RECIPES / f"{name}.yaml").exists()]:
        parser.error(f"there is no recipe {unknown[0]} in {RECIPES}")
    source = arguments.data / arguments.source
    rows = [run_recipe(name, read_recipe(name, arguments.changes), source) for name in arguments.names]
    print(f"{arguments.source} on {choose_device()}, {torch.get_num_threads()} thread(s)", *arguments.changes)
    print("", HEADER, *rows, sep="\n")


if __name__ == "__main__":
    main()

"""Train a recipe, and give its time beside one epoch of the plain script, and its scores.

The times are of counting, of `train()` with its validations and checkpoints, and of fitting the gate.
The plain script's epoch is scaled from steps timed before and after, with no validation.
"""

import tempfile
import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml

from benchmarks.options import data_parser
from benchmarks.plain import PlainScript
from wikilm.corpus.encode import encode
from wikilm.corpus.filter import filter_articles
from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import FilterParams, IngestParams, SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.formats.id_shards import Split
from wikilm.model.device import choose_device
from wikilm.model.fitting import with_counts
from wikilm.model.mixture import Model
from wikilm.ngrams.counting import count_ngrams
from wikilm.ngrams.params import CountParams
from wikilm.ngrams.table import NgramTable
from wikilm.training.params import TrainParams
from wikilm.training.train import train

RECIPES = Path(__file__).parents[1] / "src/wikilm/recipes"
PLAIN_STEPS = 6
BLOCKS = "ingest", "filter", "tokenize", "split", "vocab", "count", "train", "evaluate"
SCORES = {
    "valid_perplexity": "valid",
    "test_perplexity": "test",
    "test_network_perplexity": "network alone",
    "test_ngram_perplexity": "counts alone",
    "test_bits_per_byte": "test bits per byte",
}
COLUMNS = ["recipe", "source", "count + train + gate", "share of a plain epoch", *SCORES.values()]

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
    filter_articles(tokens, FilterParams(**recipe["filter"]), Path(tempfile.mkdtemp(dir=work)))
    build_vocabulary(tokens, split, VocabParams(**recipe["vocab"]), vocab)
    encode(tokens, vocab, split, encoded)
    return encoded, vocab


def encode_wikitext(data: Path, work: Path) -> tuple[Path, Path]:
    return encode_corpus(data / "wikitext-2", read_recipe("wikitext2"), work)


def plain_script(encoded: Path, vocab: Path) -> PlainScript:
    ids = np.concatenate([shard.load() for shard in Split.open(encoded, "train").shards])
    return PlainScript(ids, len(Vocabulary.load(vocab)), choose_device())


def make_model(recipe: Recipe, encoded: Path, vocab: Path, work: Path) -> tuple[Model, np.ndarray]:
    """What the stages count and train do, with the seconds of counting, of training and of the gate."""
    vocabulary, times = Vocabulary.load(vocab), [time.perf_counter()]
    rest, reserved = Split.open(encoded, "train").reserve()
    count_ngrams(rest, vocabulary, CountParams(**recipe["count"]), work / "counts", work / "counting", None)
    counts = NgramTable.open(work / "counts")
    times.append(time.perf_counter())
    params = TrainParams(**recipe["train"])
    trained = train(params, encoded, vocab, work / "training", lambda event: None, reserve=bool(counts))
    times.append(time.perf_counter())
    model = Model(trained.network.to(choose_device()), vocabulary)
    if counts:
        model = with_counts(model, counts, [article.ids for article in reserved.articles()])
    return model, np.diff([*times, time.perf_counter()])


def run_recipe(name: str, recipe: Recipe, source: Path) -> list[str]:
    """One row under COLUMNS. The plain script is timed on WikiText-2 alone."""
    with tempfile.TemporaryDirectory() as folder:
        encoded, vocab = encode_corpus(source, recipe, Path(folder))
        plain = plain_script(encoded, vocab) if source.name == "wikitext-2" else None
        before = plain.tokens_per_second(PLAIN_STEPS) if plain else 0
        model, seconds = make_model(recipe, encoded, vocab, Path(folder))
        share = ""
        if plain:
            epoch = Split.open(encoded, "train").tokens * 2 / (before + plain.tokens_per_second(PLAIN_STEPS))
            share = f"1/{epoch / seconds.sum():.1f} of {epoch:.0f} s"
        metrics = evaluate(model, encoded, vocab, EvaluateParams(**recipe["evaluate"])).metrics
    scores = [f"{metrics[key]:.4g}" if key in metrics else "" for key in SCORES]
    return [f"`{name}`", source.name, " + ".join(f"{each:.0f}" for each in seconds) + " s", share, *scores]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("names", nargs="*", default=["wikitext2-quick"], metavar="RECIPE")
    parser.add_argument("--source", nargs="+", default=["wikitext-2"], help="within the folder of data")
    parser.add_argument("-S", dest="changes", action="append", default=[], metavar="BLOCK.KEY=VALUE")
    arguments = parser.parse_args()
    if unknown := {*arguments.names} - {"default", *(path.stem for path in RECIPES.glob("*.yaml"))}:
        parser.error(f"there is no recipe {min(unknown)} in {RECIPES}")
    print(f"On {choose_device()}, {torch.get_num_threads()} thread(s)", *arguments.changes, end="\n\n")
    print("", *COLUMNS, "\n", *["---"] * len(COLUMNS), "", sep="|")
    for name, source in product(arguments.names, arguments.source):
        row = run_recipe(name, read_recipe(name, arguments.changes), arguments.data / source)
        print("", *row, "", sep="|", flush=True)


if __name__ == "__main__":
    main()

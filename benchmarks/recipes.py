"""A recipe on WikiText-2: its time as a share of one epoch of the plain script, and its perplexity.

The time is all of `train()`: building the network, the steps, validations, samples and checkpoints.
The plain script's epoch is scaled from steps timed before and after, with no validation.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml

from benchmarks.options import data_parser
from benchmarks.plain import PlainScript
from wikilm.corpus.dataset.shards import Split
from wikilm.corpus.dataset.vocabulary import Vocabulary
from wikilm.corpus.ingest.ingesting import ingest
from wikilm.corpus.ingest.params import IngestParams
from wikilm.corpus.tokens.counting import build_vocabulary
from wikilm.corpus.tokens.encoding import encode
from wikilm.corpus.tokens.params import SplitParams, TokenizeParams, VocabParams
from wikilm.corpus.tokens.tokenizing import tokenize
from wikilm.evaluation.params import EvaluateParams
from wikilm.evaluation.perplexity import evaluate
from wikilm.model.device import choose_device
from wikilm.model.language_model import LanguageModel
from wikilm.training.params import TrainParams
from wikilm.training.train import train

RECIPES = Path(__file__).parents[1] / "recipes"
PLAIN_STEPS = 6


def read_recipe(name: str) -> dict[str, Any]:
    return yaml.safe_load((RECIPES / f"{name}.yaml").read_text(encoding="utf-8"))


def encode_wikitext(data: Path, work: Path) -> tuple[Path, Path]:
    """Run the corpus stages as the WikiText recipes do; give the encoded and the vocab folder."""
    recipe = read_recipe("wikitext2")
    articles, tokens, vocab, encoded = (work / name for name in ("articles", "tokens", "vocab", "encoded"))
    ingest(IngestParams(str(data / "wikitext-2")), articles, Path(tempfile.mkdtemp(dir=work)))
    tokenize(articles, TokenizeParams(**recipe["tokenize"]), tokens, Path(tempfile.mkdtemp(dir=work)))
    build_vocabulary(tokens, SplitParams(), VocabParams(**recipe["vocab"]), vocab)
    encode(tokens, vocab, SplitParams(), encoded)
    return encoded, vocab


def plain_script(encoded: Path, vocab: Path) -> PlainScript:
    ids = np.concatenate([shard.load() for shard in Split.open(encoded, "train").shards])
    return PlainScript(ids, len(Vocabulary.load(vocab)), choose_device())


def run_recipe(name: str, encoded: Path, vocab: Path, scratch: Path) -> str:
    recipe, plain = read_recipe(name), plain_script(encoded, vocab)
    before = plain.tokens_per_second(PLAIN_STEPS)
    started = time.perf_counter()
    trained = train(TrainParams(**recipe["train"]), encoded, vocab, scratch, lambda event: None)
    seconds = time.perf_counter() - started
    epoch = Split.open(encoded, "train").tokens / ((before + plain.tokens_per_second(PLAIN_STEPS)) / 2)

    model = LanguageModel(trained.network.to(choose_device()), Vocabulary.load(vocab))
    metrics = evaluate(model, encoded, vocab, EvaluateParams(**recipe.get("evaluate", {}))).metrics
    scores = " | ".join(f"{metrics[f'{kind}_perplexity']:.1f}" for kind in ("valid", "test", "test_cache"))
    share = f"{seconds / epoch:.3f} (1/{epoch / seconds:.1f})"
    return f"| `{name}` | {seconds:.0f} s | {epoch:.0f} s | {share} | {scores} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("names", nargs="*", default=["wikitext2-quick"], metavar="RECIPE")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if not (RECIPES / f"{name}.yaml").exists()]:
        parser.error(f"there is no recipe {unknown[0]} in {RECIPES}")
    with tempfile.TemporaryDirectory() as folder:
        encoded, vocab = encode_wikitext(arguments.data, Path(folder))
        rows = [run_recipe(name, encoded, vocab, Path(folder, name)) for name in arguments.names]
    print(f"WikiText-2 on {choose_device()}, {torch.get_num_threads()} thread(s)\n")
    print("| recipe | training | one plain epoch | share of it | valid | test | test with the cache |")
    print("| --- | --- | --- | --- | --- | --- | --- |", *rows, sep="\n")


if __name__ == "__main__":
    main()

"""`wikilm plan`: time this machine, and write params with which the rest of `dvc repro` fits a budget.

It works in the project's root. Only this command reads a clock, so the params repeat anywhere.
"""

import json
import math
import os
import subprocess
import sys
import time
from bisect import bisect_right
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.evaluation.params import EvaluateParams
from wikilm.formats import articles
from wikilm.formats.files import read_json
from wikilm.formats.id_shards import Split
from wikilm.model.device import choose_device
from wikilm.model.mixture import Gate, Model
from wikilm.model.network import build_network
from wikilm.model.scoring import total_loss
from wikilm.ngrams.counting import count_ngrams
from wikilm.ngrams.params import CountParams
from wikilm.ngrams.table import NgramTable
from wikilm.parallel.workers import worker_count
from wikilm.pipeline import plan_rule as rule
from wikilm.pipeline.git import open_dvc
from wikilm.pipeline.params import read_params, set_params
from wikilm.pipeline.paths import ARTICLES, ENCODED, PARAMS, VOCAB, metrics_of
from wikilm.pipeline.pins import contradictions, pinned_parent, pinned_tokenizer, value_of
from wikilm.pipeline.plan_rule import Choice, Choices
from wikilm.progress import say
from wikilm.training.params import TrainParams
from wikilm.training.schedule import Schedule, epoch_steps
from wikilm.training.sizes import machine_bytes, needed_bytes
from wikilm.training.timing import Speed, time_training

# What is not timed directly is priced in imports of torch, which slow down with the machine as it does.
START_UP_IMPORTS = 22  # DVC, the stages' start-up, MLflow, the samples and the report
COUNTED_PER_IMPORT = 5e6  # tokens, by one worker
FITTED_PER_IMPORT = 10_000  # tokens that the gate is fitted on
COUNTING_SHARE, EVALUATION_SHARE, VALIDATION_SHARE = 0.4, 0.06, 0.02  # of the budget, at most
AIM = 0.9  # of the budget, since a machine's speed drifts
FEWEST_SCORED, FEWEST_STEPS = 5000, 20
TIMED_TOKENS = 10_000
TRIAL_SECONDS, TIMING_SECONDS = 1.0, 6.0


@dataclass(frozen=True)
class Plan:
    changes: list[str]  # a line for each param that changed, with the reason
    seconds: float  # that the rest of `dvc repro` should take
    saturated: bool  # the corpus is used up, so more time would not help


def plan(seconds: float, keep_tokens: bool = False) -> Plan:
    changes = [] if keep_tokens else _apply(_choose_tokens())
    if changes:
        say("plan: other tokens suit this corpus better, so the corpus stages run again")
    _reproduce("encode")
    say("plan: timing this machine, which takes some seconds")
    train, valid, test = (Split.open(ENCODED, name).tokens for name in ("train", "valid", "test"))
    unit = _import_seconds()
    choices, counting = _choose_counts(train, seconds, unit)
    left = AIM * seconds - START_UP_IMPORTS * unit - counting
    choices |= _choose_network(train, max(left - EVALUATION_SHARE * seconds, 1))
    speed = time_training(_train_params(choices), ENCODED, VOCAB, TIMING_SECONDS)

    counted = "count.order" not in choices or choices["count.order"].value
    token = _mixture_token_seconds(_train_params(choices)) if counted else speed.valid_token
    scored = _scored(EVALUATION_SHARE * seconds / 2, token, EvaluateParams.max_tokens)
    choices["evaluate.max_tokens"] = Choice(scored, "to keep evaluation to a small share of the time")
    left -= (min(scored, valid) + min(scored, test)) * token
    if counted:
        left -= Split.open(ENCODED, "train").reserve()[1].tokens * (token + unit / FITTED_PER_IMPORT)
    choices |= _choose_length(_train_params(choices), speed, train, valid, left)

    params = _train_params(choices)
    needed = AIM * seconds - left + speed.seconds(Schedule(params, train), valid)
    if needed > 1.15 * seconds:
        raise WikilmError(
            f"--minutes {seconds / 60:g} is too short: on this machine the stages need about "
            f"{needed:.0f} seconds with almost no training; give {math.ceil(needed / 45)} or more"
        )
    saturated = params.max_steps == rule.MOST_EPOCHS * epoch_steps(params, train)
    return Plan(changes + _apply(choices), needed, saturated)


def _choose_tokens() -> Choices:
    """Pinned tokens, and text that is tokenized already, stay as they are."""
    tokenize = read_params(PARAMS)["tokenize"]
    if tokenize.mode == "whitespace" or tokenize.lowercase or pinned_parent() or pinned_tokenizer():
        return {}
    choices = {}
    _reproduce("vocab" if tokenize.mode == "words" else "ingest")
    if tokenize.mode == "words":
        unknown = 1 - read_json(metrics_of("vocab"))["coverage"]
        if unknown <= rule.MOST_UNKNOWN:
            return {}
        choices["tokenize.mode"] = Choice("subwords", f"with words, {unknown:.1%} of the text is unknown")
    shards = articles.read_manifest(ARTICLES)["shards"]
    return choices | rule.subword_vocabulary(sum(shard["bytes"] for shard in shards))


def _choose_counts(tokens: int, budget: float, unit: float) -> tuple[Choices, float]:
    """The params of the count stage, and the seconds that it will take."""
    with open_dvc(Path.cwd()) as repo:
        if read_params(PARAMS)["count"].order and not repo.status(["count"]):
            return {}, 0
    seconds = unit * tokens / COUNTED_PER_IMPORT / min(worker_count(), 8)
    if seconds > COUNTING_SHARE * budget:
        return {"count.order": Choice(0, f"counting would take about {seconds / 60:.1f} minutes")}, 0
    return {"count.order": Choice(CountParams.order, "there is time to count the whole corpus")}, seconds


def _choose_network(corpus_tokens: int, seconds: float) -> Choices:
    """Time a width, see which width suits the tokens that it would read, and repeat until they agree."""
    words, width, tokens, tried = len(Vocabulary.load(VOCAB)), TrainParams.hidden, float(corpus_tokens), set()
    while width not in tried:
        tried.add(width)
        params = _train_params(_fitted(width, tokens, corpus_tokens, words))
        speed = time_training(params, ENCODED, VOCAB, TRIAL_SECONDS)
        steps = seconds / (0.9 * speed.step + 0.1 * speed.wide_step)
        tokens = min(steps * params.step_tokens, rule.MOST_EPOCHS * corpus_tokens)
        width = rule.best_width(tokens, params.hidden)
    return _fitted(width, tokens, corpus_tokens, words)


def _fitted(width: int, tokens: float, corpus_tokens: int, words: int) -> Choices:
    """The rule's choices, within what a pinned parent allows and what the memory holds."""
    choices = rule.training(width, tokens, corpus_tokens)
    blocks = read_params(PARAMS) | {"train": _train_params(choices)}
    for key, value in contradictions(blocks, Path()).items():
        choices[key] = Choice(value, "as the pinned parent has it")
    # The estimate is on the low side, and the checkpoints, the counts and MLflow need room too.
    room, reason = (machine_bytes() or math.inf) / 4, "to stay within the memory"
    while needed_bytes(params := _train_params(choices), words) > room and params.batch > 8:
        choices["train.batch"] = Choice(params.batch // 2, reason)
    if needed_bytes(params, words) > room and width > rule.WIDTHS[0]:
        return _fitted(rule.WIDTHS[rule.WIDTHS.index(width) - 1], tokens, corpus_tokens, words)
    return choices


def _choose_length(params: TrainParams, speed: Speed, train: int, valid: int, seconds: float) -> Choices:
    """The most steps that fit, with their validations."""
    params = replace(params, epochs=None, max_steps=1, finish_from=None, eval_every=None)
    most = rule.MOST_EPOCHS * epoch_steps(params, train)
    validations = Schedule(replace(params, max_steps=max(min(int(seconds / speed.step), most), 1)), train)
    scored = _scored(
        VALIDATION_SHARE * seconds / validations.validations_after(0),
        speed.valid_token,
        TrainParams.eval_tokens,
    )

    def cost(steps: int) -> float:
        return speed.seconds(Schedule(replace(params, max_steps=steps, eval_tokens=scored), train), valid)

    steps = min(max(bisect_right(range(1, most + 1), seconds, key=cost), FEWEST_STEPS), most)
    length = "train.max_steps sets the length"
    return {
        "train.max_steps": Choice(steps, f"a step takes {speed.step * 1000:.3g} ms here"),
        "train.epochs": Choice(None, length),
        "train.finish_from": Choice(None, length),
        "train.eval_every": Choice(None, length),
        "train.eval_tokens": Choice(scored, "to keep validation to a small share of the time"),
    }


def _scored(seconds: float, token_seconds: float, most: int | None) -> int:
    return int(min(max(round(seconds / token_seconds, -3), FEWEST_SCORED), most or math.inf))


def _train_params(choices: Choices) -> TrainParams:
    values = {
        key.removeprefix("train."): choice.value
        for key, choice in choices.items()
        if key.startswith("train.")
    }
    return replace(read_params(PARAMS)["train"], **values)


def _apply(choices: Choices) -> list[str]:
    before = read_params(PARAMS)
    changed = {key: choice for key, choice in choices.items() if value_of(before, key) != choice.value}
    if changed:
        set_params(PARAMS, {key: choice.value for key, choice in changed.items()})
    return [
        f"{key}: {json.dumps(value_of(before, key))} -> {json.dumps(choice.value)} ({choice.reason})"
        for key, choice in changed.items()
    ]


def _reproduce(stage: str) -> None:
    """Run `dvc repro STAGE` as the user would, but with this Python first on PATH."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    command = [sys.executable, "-P", "-m", "dvc", "repro", "--quiet", stage]
    if subprocess.run(command, env=environment).returncode:
        raise WikilmError(f"`dvc repro {stage}` failed; run it to see why, and then plan again")


def _mixture_token_seconds(params: TrainParams) -> float:
    """What a token costs to score with counts. A few articles' counts cost about as much as all."""
    vocabulary, valid = Vocabulary.load(VOCAB), Split.open(ENCODED, "valid")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        table = Path(scratch, "counts")
        count_ngrams(Split("valid", valid.shards[:1]), vocabulary, CountParams(), table, Path(scratch))
        network = build_network(params.network(len(vocabulary), vocabulary.end_id)).to(choose_device())
        model = Model(network.eval(), vocabulary, NgramTable.open(table), Gate())
        texts = [article.ids for article in valid.articles(TIMED_TOKENS)]
        total_loss(model, [texts[0][:10]])  # which compiles the kernels
        started = time.perf_counter()
        _, tokens = total_loss(model, texts)
        return (time.perf_counter() - started) / tokens


def _import_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-P", "-c", "import torch"], check=True)
    return time.perf_counter() - started

"""Run the configured training briefly, and say where its time goes."""

import json
import math
import statistics
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import torch

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.id_shards import Split
from wikilm.profiler.verdict import PHASES, Timings, judge
from wikilm.training.batches import BatchLoader, ShuffledText
from wikilm.training.hardware import (
    memory_advice,
    peak_memory_mb,
    single_process,
    synchronize,
)
from wikilm.training.params import TrainParams
from wikilm.training.step import Trainer

VERSION = 1
WARMUP_STEPS = 12  # the first steps choose kernels, grow the heap and start the optimiser
WINDOWS = 3  # read during the measurement; a real run's windows are too long to see in a brief one
STRETCHES = 6  # timed apart; single steps would hide a machine's slow spells, and a GPU runs behind them


@dataclass(frozen=True)
class Report:
    device: str
    precision: str
    threads: int
    shards: int
    streams: int
    seq_len: int
    tokens_per_second: float
    uncertainty: float  # of that rate, relative: about a 95% interval
    peak_memory_mb: float
    timings: Timings

    @property
    def verdict(self) -> str:
        return judge(self.timings).name

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, "verdict": self.verdict, **asdict(self)}, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> "Report":
        try:
            fields = json.loads(text)
            if fields.pop("version") > VERSION:
                raise WikilmError("the earlier report comes from a newer wikilm; profile again to make one")
            fields.pop("verdict")
            report = cls(**fields | {"timings": Timings(**fields["timings"])})
            if not (report.tokens_per_second > 0 and report.uncertainty >= 0):
                raise ValueError("it has no speed")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            fix = "give the JSON file that an earlier `wikilm profile` wrote"
            raise WikilmError(f"the earlier report is not a profile report ({error}); {fix}") from error
        return report


def profile(params: TrainParams, encoded: Path, vocab: Path, steps: int = 60) -> Report:
    """Time `steps` steps of one process. Nothing is saved."""
    if steps < 1:
        raise WikilmError(f"cannot profile {steps} steps; ask for at least one")
    split, vocabulary = Split.open(encoded, "train"), Vocabulary.load(vocab)
    vocabulary.require_match(encoded, str(vocab))
    world = single_process()
    with memory_advice(params, len(vocabulary)):
        trainer = Trainer(params, vocabulary, world, graph=False)
        timings, tokens, marks = _measure(trainer, params, split, steps, phases=True)
        if world.device.type != "cpu":
            # Waiting for a GPU after each phase slows it, so the total comes from a run that does not.
            trainer = Trainer(params, vocabulary, world)
            _, tokens, marks = _measure(trainer, params, split, steps, phases=False)
    rates = [(end.steps - start.steps) / (end.time - start.time) for start, end in pairwise(marks)]
    spread = statistics.stdev(rates) / statistics.mean(rates) if steps > 1 else 1.0
    return Report(
        device=str(world.device),
        precision=str(trainer.dtype).removeprefix("torch."),
        threads=torch.get_num_threads(),
        shards=len(split.shards),
        streams=params.streams,
        seq_len=params.seq_len,
        tokens_per_second=tokens / (marks[-1].time - marks[0].time),
        uncertainty=2.6 * spread / math.sqrt(len(rates)),  # Student's t for six stretches
        peak_memory_mb=peak_memory_mb(world.device),
        timings=timings,
    )


@dataclass(frozen=True)
class _Mark:
    steps: int
    time: float  # by which the device had finished them


class _Stopwatch:
    """Adds the time since the last lap to a phase, once the device has caught up."""

    def __init__(self, device: torch.device) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._device, self._last = device, time.perf_counter()

    def lap(self, phase: str) -> None:
        synchronize(self._device)
        now = time.perf_counter()
        self.seconds[phase] += now - self._last
        self._last = now


def _measure(
    trainer: Trainer, params: TrainParams, split: Split, steps: int, phases: bool
) -> tuple[Timings, int, list[_Mark]]:
    """The phases' timings, the tokens trained, and the edges of the stretches."""
    device, total = trainer.network.device, WARMUP_STEPS + steps
    window_tokens = math.ceil(steps / WINDOWS) * params.step_tokens
    edges = {WARMUP_STEPS + steps * number // STRETCHES for number in range(STRETCHES + 1)}
    watch, tokens, marks, warm_windows = _Stopwatch(device), 0, [], 0
    if phases:
        trainer.lap = watch.lap
    with BatchLoader(
        ShuffledText(split, params.seed), params, device, range(total), window_tokens
    ) as batches:
        for step, batch in enumerate(batches):
            trainer.lap("data wait")
            trainer.step(batch.ids, step, params.lr * (step + 1) / total)
            tokens += batch.tokens
            if step + 1 in edges:
                synchronize(device)
                marks.append(_Mark(step + 1, time.perf_counter()))
            if step + 1 == WARMUP_STEPS:
                watch.seconds.clear()
                tokens, warm_windows = 0, len(batches.costs)
    costs = batches.costs[warm_windows:]
    watch.seconds["transfer"] = sum(cost.transfer for cost in costs)
    watch.seconds["data wait"] = max(watch.seconds["data wait"] - watch.seconds["transfer"], 0)
    timings = Timings(
        steps=steps,
        windows=len(costs),
        phases={phase: watch.seconds[phase] / steps for phase in PHASES},
        read=sum(cost.read for cost in costs) / steps,
        prepare=sum(cost.prepare for cost in costs) / steps,
    )
    return timings, tokens, marks


def render(report: Report, against: Report | None = None) -> str:
    timings, verdict = report.timings, judge(report.timings)
    pinned = " -> pinned memory" if report.device.startswith("cuda") else ""
    lines = [
        f"A batch's path: {report.shards} shard(s), memory-mapped -> shuffled window, read ahead by a thread"
        f"{pinned} -> {report.device} -> a slice of {report.streams} x {report.seq_len} tokens",
        f"Measured: {timings.steps} steps in {report.precision}, with {report.threads} thread(s)",
        "",
        f"{'phase':<10} {'ms a step':>10} {'share':>7}",
        *(f"{p:<10} {timings.phases[p] * 1e3:>10.2f} {timings.share(p):>7.1%}" for p in PHASES),
        "",
        f"Total: {report.tokens_per_second:,.0f} tokens/s (+-{report.uncertainty:.0%}); "
        f"peak memory {report.peak_memory_mb:,.0f} MB",
        str(verdict),
    ]
    if against:
        lines.append(f"Against the earlier report: {compare(report, against)}")
    return "\n".join(lines)


def compare(report: Report, earlier: Report) -> str:
    """Judge by total tokens/s alone: a phase can shrink just because its time moved to another."""
    change = report.tokens_per_second / earlier.tokens_per_second - 1
    noise = max(math.hypot(report.uncertainty, earlier.uncertainty), 0.03)
    outcome = "no clear change" if abs(change) <= noise else "faster" if change > 0 else "slower"
    rates = f"{earlier.tokens_per_second:,.0f} -> {report.tokens_per_second:,.0f} tokens/s"
    return f"{outcome} ({rates}, {change:+.0%}; noise is about {noise:.0%})"

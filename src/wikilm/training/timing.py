"""How long a run will take, from a few of its steps on a network that is then thrown away."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import torch

from wikilm.model.mixture import Model
from wikilm.model.scoring import total_loss
from wikilm.training.batches import ShuffledText, into_streams
from wikilm.training.hardware import EAGER_STEPS, World, memory_advice, single_process, synchronize
from wikilm.training.job import Job
from wikilm.training.optimizer import WhitenedMomentum
from wikilm.training.params import TrainParams
from wikilm.training.schedule import Schedule
from wikilm.training.step import Trainer

VALIDATION_SAMPLE = 2000  # tokens


@dataclass(frozen=True)
class Speed:
    """Seconds on this device."""

    step: float
    wide_step: float  # near the end, when the copy head looks further back
    valid_token: float  # to score one token exactly

    def seconds(self, schedule: Schedule, valid_tokens: int, start: int = 0) -> float:
        """For a run's steps after `start`, and their validations."""
        wide = schedule.steps - max(schedule.widen_at, start)
        scored = schedule.validations_after(start) * min(
            schedule.params.eval_tokens or valid_tokens, valid_tokens
        )
        return (schedule.steps - start - wide) * self.step + wide * self.wide_step + scored * self.valid_token


def time_training(params: TrainParams, encoded: Path, vocab: Path, seconds: float) -> Speed:
    """Time these params in one process, for about so many seconds. Nothing is saved."""
    job = Job(params, encoded, vocab, scratch=Path())
    with memory_advice(params, len(job.vocabulary)):
        return rehearse(job, single_process(), seconds)


def rehearse(job: Job, world: World, seconds: float) -> Speed:
    """Do a little of all that a run does, so that its peak of memory comes now too. All ranks call this."""
    params, trainer = job.params, Trainer(job.params, job.vocabulary, world)
    numbers = count(WhitenedMomentum.REFRESH_EVERY)  # the first steps of a run cost more
    length = params.last_trained_window + 64 * params.seq_len
    text = ShuffledText(job.train, params.seed).read(0, 0, min(length * params.streams, job.train.tokens))
    ids = into_streams(text, params)[0].to(world.device)

    def step() -> None:
        number = next(numbers)
        first = number * params.seq_len % (len(ids) - 1)
        trainer.step(ids[first : first + params.seq_len + 1], number, params.lr / 100)

    ordinary = _time(step, world, seconds * 0.7)
    trainer.widen()
    # The copy head looks no further than an article's start, so give it a full window of real text.
    snapshot = trainer.snapshot()
    if (window := snapshot.get("carried.tokens")) is not None:
        window.copy_(ids[torch.arange(window.shape[1]) % len(ids)].T)
    trainer.restore(snapshot)
    wide = _time(step, world, seconds * 0.3)

    articles = [article.ids for article in job.valid.articles(VALIDATION_SAMPLE)]
    started = time.perf_counter()
    _, tokens = total_loss(Model(trainer.network, job.vocabulary), articles)
    return Speed(ordinary, wide, (time.perf_counter() - started) / tokens / world.size)


def _time(step: Callable[[], None], world: World, seconds: float) -> float:
    """The mean seconds of a step, after those that compile kernels and capture a graph."""
    for _ in range(1 if world.device.type == "cpu" else EAGER_STEPS + 1):
        step()
    synchronize(world.device)
    started, steps, spent = time.perf_counter(), 0, 0.0
    while not steps or spent < seconds:
        for _ in range(steps // 4 + 1):
            step()
            steps += 1
        synchronize(world.device)
        spent = world.total(time.perf_counter() - started)[0] / world.size  # so that all ranks stop together
    return spent / steps

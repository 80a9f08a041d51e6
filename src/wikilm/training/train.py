"""A training run from top to bottom: resume or start, loop here or on ranks, return the best network."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.model.device import choose_device
from wikilm.model.finetuning import inherit
from wikilm.model.mixture import Model
from wikilm.model.network import Network
from wikilm.model.scoring import total_loss
from wikilm.model.store import network_with, read_model
from wikilm.progress import brief, progress, say
from wikilm.training.batches import Batch, BatchLoader, ShuffledText
from wikilm.training.checkpoints import Checkpoint, Row, RunState
from wikilm.training.hardware import (
    World,
    choose_dtype,
    fit_threads,
    gpu_bytes,
    memory_advice,
    peak_memory_mb,
    wants_cuda_graph,
)
from wikilm.training.job import Event, Job, Listener, Logged
from wikilm.training.launch import launcher, run_ranks, stop_requests
from wikilm.training.optimizer import learning_rate
from wikilm.training.params import TrainParams
from wikilm.training.sizes import check_memory
from wikilm.training.step import Trainer, network_config

LARGEST_LOSS = 700  # past this, a perplexity is no longer a finite number


@dataclass(frozen=True)
class TrainingResult:
    network: Network  # the best, on the CPU
    metrics: dict[str, float]
    history: list[Row]
    checkpoints: dict[str, Path]  # "best" and "last"


def train(
    params: TrainParams,
    encoded: Path,
    vocab: Path,
    scratch: Path,
    listen: Listener,
    parent: Path | None = None,
) -> TrainingResult:
    """Train, resuming from the checkpoints in `scratch`.

    Ctrl-C or SIGTERM leaves a checkpoint there and raises KeyboardInterrupt.
    """
    job = Job(params, encoded, vocab, scratch, parent)
    with memory_advice(params, len(job.vocabulary)):
        state = job.checkpoints.recover()
        if not _is_finished(job, state):
            _start(job, state, listen)
        return _result(job)


def _is_finished(job: Job, state: RunState) -> bool:
    return state.step == job.steps or state.has_stalled(job.params.patience)


def _start(job: Job, state: RunState, listen: Listener) -> None:
    params, step = job.params, state.step
    job.vocabulary.require_match(job.encoded, str(job.vocab))
    fit_threads()
    command = launcher()
    device = None if command else choose_device()
    where = "several processes"
    if device:
        where = f"{device} in {str(choose_dtype(params.precision, device)).removeprefix('torch.')}"
        check_memory(params, len(job.vocabulary), gpu_bytes(device))
    total = job.steps * params.step_tokens
    say(f"train: {job.steps:,} steps over {brief(job.train.tokens)} tokens of text, on {where}")
    if step:
        say(f"train: resuming from the checkpoint of step {step:,}")
    elif job.parent:
        say(f"train: fine-tuning the model in {job.parent}")

    with stop_requests() as stop, progress("train", total, "tokens", step * params.step_tokens) as advance:

        def show(event: Event) -> None:
            nonlocal step
            if isinstance(event, Logged):
                advance((event.step - step) * params.step_tokens, f"loss {event.metrics['loss']:.2f}")
                step = event.step
                if perplexity := event.metrics.get("valid_perplexity"):
                    say(f"step {step:,}: valid perplexity {perplexity:.1f}")
            listen(event)

        if device:
            run_loop(job, World(device), state.step, show, stop)
        else:
            run_ranks(job, command, state.step, show, stop)
    if stop.is_set():
        raise _interruption(job)


def run_loop(job: Job, world: World, start: int, listen: Listener, stop: threading.Event) -> Trainer:
    """Train from the checkpoint of step `start` until the end, or until `stop`; leave a checkpoint there.

    Every process that trains runs this, whether alone or as one rank of many.
    """
    params, state = job.params, RunState()
    text = ShuffledText(job.train, params.seed)
    with BatchLoader(text, params, world.device, range(start, job.steps)) as batches:
        trainer = Trainer(params, job.vocabulary, world, wants_cuda_graph(world), job.steps)
        if start > job.widen_at:
            trainer.widen()
        if start:
            checkpoint = job.checkpoints.load(start)
            trainer.restore(checkpoint.tensors)
            state = checkpoint.state
            del checkpoint
        elif job.parent:
            inherit(trainer.network, job.vocabulary, read_model(job.parent))
        throughput = _Throughput()
        for batch in throughput.waiting_for(iter(batches)):
            if state.step == job.widen_at:
                trainer.widen()
            lr = learning_rate(params, state.step, job.steps) * (params.parent_lr_scale if job.parent else 1)
            trainer.step(batch.ids, state.step, lr)
            state.step += 1
            state.tokens += batch.tokens
            throughput.tokens += batch.tokens

            validating = state.step % job.eval_every == 0 or state.step == job.steps
            logging = validating or state.step % params.log_every == 0
            # Ranks must stop at the same step, and they exchange that only when they log.
            stopping = stop.is_set() and world.size == 1
            if logging:
                loss, stops = world.total(trainer.loss.item(), stop.is_set())
                trainer.loss.zero_()
                stopping = stops > 0
                loss = _checked(loss / state.unlogged_tokens(), job, state.step)
                metrics = {"loss": loss, "learning_rate": lr, **throughput.metrics()}
                metrics["peak_memory_mb"] = peak_memory_mb(world.device)
                if validating:
                    metrics["valid_perplexity"] = _validate(job, trainer.network, world, state.step)
                state.history.append(_row(state, metrics))
                if world.is_main:
                    listen(Logged(state.step, metrics))
            if validating or stopping:
                tensors = trainer.snapshot()
                if world.is_main:
                    job.checkpoints.save(Checkpoint(state, tensors))
                    listen(job.saved(state.step, state.best_step(state.step) or state.step))
            if stopping or (validating and state.has_stalled(params.patience)):
                break
            if logging:
                throughput.restart()
    return trainer


def _interruption(job: Job) -> KeyboardInterrupt:
    if steps := job.checkpoints.steps():
        say(f"train: stopped with a checkpoint at step {steps[-1]:,}; the same command resumes from there")
    return KeyboardInterrupt()


def _result(job: Job) -> TrainingResult:
    last = max(job.checkpoints.steps())
    state = job.checkpoints.load(last).state
    if not _is_finished(job, state):  # a signal reached the ranks alone
        raise _interruption(job)
    best = state.best_step(last) or last
    if last < job.steps:
        say(f"train: stopped early at step {last:,}, since no validation has beaten step {best:,}'s")
    network = network_with(network_config(job.params, job.vocabulary), job.checkpoints.load(best).weights())
    metrics = {
        "steps": state.step,
        "tokens": state.tokens,
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "epochs": round(state.tokens / job.train.tokens, 3),
        "best_step": best,
        "best_valid_perplexity": state.validations()[best],
    }
    paths = {"best": job.checkpoints.path(best), "last": job.checkpoints.path(last)}
    return TrainingResult(network, metrics, state.history, paths)


def _row(state: RunState, metrics: dict[str, float]) -> Row:
    return Row(
        step=state.step,
        tokens=state.tokens,
        loss=metrics["loss"],
        learning_rate=metrics["learning_rate"],
        valid_perplexity=metrics.get("valid_perplexity"),
    )


def _validate(job: Job, network: Network, world: World, step: int) -> float:
    """The exact perplexity of the validation articles, which the ranks take in turns."""
    articles = islice(job.valid.articles(job.params.eval_tokens), world.rank, None, world.size)
    loss, tokens = world.total(
        *total_loss(Model(network, job.vocabulary), (article.ids for article in articles))
    )
    return math.exp(_checked(loss / tokens, job, step))


def _checked(loss: float, job: Job, step: int) -> float:
    if not loss < LARGEST_LOSS:
        fix = f"lower train.lr (now {job.params.lr:g})"
        if job.params.precision != "fp32":
            fix += ", or set train.precision to fp32"
        raise WikilmError(
            f"training diverged: by step {step} the loss ({loss:g}) is not finite or huge; {fix}"
        )
    return loss


class _Throughput:
    """Speed since the last log, with validation and checkpoints left out."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.tokens, self._waited, self._started = 0, 0.0, time.perf_counter()

    def waiting_for(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        while True:
            asked = time.perf_counter()
            batch = next(batches, None)
            self._waited += time.perf_counter() - asked
            if batch is None:
                return
            yield batch

    def metrics(self) -> dict[str, float]:
        seconds = time.perf_counter() - self._started
        return {"tokens_per_second": self.tokens / seconds, "data_wait_share": self._waited / seconds}

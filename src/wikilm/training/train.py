"""A training run from top to bottom: resume or start, loop here or on ranks, return the best network."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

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
)
from wikilm.training.job import Estimated, Event, Job, Listener, Logged, LoopListener
from wikilm.training.launch import launcher, run_ranks, stop_requests
from wikilm.training.params import TrainParams
from wikilm.training.sizes import check_memory
from wikilm.training.step import Trainer, network_config, new_network, unigram_logs
from wikilm.training.timing import rehearse

LARGEST_LOSS = 700  # past this, a perplexity is no longer a finite number
DIVERGED = 4  # times the perplexity of both the unigram model and the untrained network
FEW_TOKENS = 500_000  # a CPU has trained on these before an estimate would be of use
REHEARSAL_SECONDS = 1.5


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
    code: str | None = None,
    reserve: bool = False,
) -> TrainingResult:
    """Train, resuming from the checkpoints in `scratch`. `Job` says what the arguments are.

    Ctrl-C or SIGTERM leaves a checkpoint there and raises KeyboardInterrupt.
    """
    job = Job(params, encoded, vocab, scratch, parent, code, reserve)
    with memory_advice(params, len(job.vocabulary)):
        is_new = not job.checkpoints.steps()
        job.adopt_shared_checkpoints()
        state = job.checkpoints.recover()
        if is_new:  # its listener has not heard of the steps that it took over
            for row in state.history:
                listen(Logged(row["step"], _curves(row)))
        if not _is_finished(job, state):
            _start(job, state.step, listen)
        return _result(job)


def _is_finished(job: Job, state: RunState) -> bool:
    return state.step == job.schedule.steps or state.has_stalled(job.params.patience)


def _start(job: Job, step: int, listen: Listener) -> None:
    """Say what happens, while the loop runs here or on ranks."""
    params, steps = job.params, job.schedule.steps
    job.vocabulary.require_match(job.encoded, str(job.vocab))
    fit_threads()
    command = launcher()
    device = None if command else choose_device()
    where = "several processes"
    if device:
        where = f"{device} in {str(choose_dtype(params.precision, device)).removeprefix('torch.')}"
        check_memory(params, len(job.vocabulary), gpu_bytes(device))
    say(f"train: {steps:,} steps over {brief(job.train.tokens)} tokens of text, on {where}")
    if steps < job.schedule.planned:
        say(f"train: train.finish_from cuts the run short; null runs all {job.schedule.planned:,} steps")
    if step:
        say(f"train: resuming from the checkpoint of step {step:,}")
    elif job.parent:
        say(f"train: fine-tuning the model in {job.parent}")
    is_sample = params.eval_tokens and params.eval_tokens < job.valid.tokens
    scored = f"the network alone, on {'a sample of ' if is_sample else ''}the validation text"

    total, done = steps * params.step_tokens, step * params.step_tokens
    with stop_requests() as stop, progress("train", total, "tokens", done) as advance:

        def show(event: Event | Estimated) -> None:
            nonlocal step
            if isinstance(event, Estimated):
                return say(_estimate(event.seconds))
            if isinstance(event, Logged):
                advance((event.step - step) * params.step_tokens, f"loss {event.metrics['loss']:.2f}")
                step = event.step
                if perplexity := event.metrics.get("valid_perplexity"):
                    say(f"step {step:,}: valid perplexity {perplexity:.1f} ({scored})")
            return listen(event)

        if device:
            run_loop(job, World(device), step, show, stop)
        else:
            run_ranks(job, command, step, show, stop)
    if stop.is_set():
        raise _interruption(job)


def run_loop(job: Job, world: World, start: int, listen: LoopListener, stop: threading.Event) -> Trainer:
    """Train from the checkpoint of step `start` until the end, or until `stop`; leave a checkpoint there.

    Every process that trains runs this, whether alone or as one rank of many.
    """
    params, schedule = job.params, job.schedule
    if world.device.type != "cpu" or (schedule.steps - start) * params.step_tokens > FEW_TOKENS:
        speed = rehearse(job, world, REHEARSAL_SECONDS)
        if world.is_main:
            listen(Estimated(start, speed.seconds(schedule, job.valid.tokens, start)))
    text = ShuffledText(job.train, params.seed)
    with BatchLoader(text, params, world.device, range(start, schedule.steps)) as batches:
        trainer, state = _restored(job, world, start)
        throughput = _Throughput()
        for batch in throughput.waiting_for(iter(batches)):
            if state.step == schedule.widen_at:
                trainer.widen()
            lr = schedule.learning_rate(state.step) * (params.parent_lr_scale if job.parent else 1)
            trainer.step(batch.ids, state.step, lr)
            state.step += 1
            state.tokens += batch.tokens
            throughput.tokens += batch.tokens

            validating = schedule.validates(state.step)
            logging = validating or state.step % params.log_every == 0
            # Ranks must stop at the same step, and they exchange that only when they log.
            stopping = stop.is_set() and world.size == 1
            if logging:
                loss, stops = world.total(trainer.loss.item(), stop.is_set())
                trainer.loss.zero_()
                stopping, costs = stops > 0, throughput.metrics(world.device)
                row = _add_row(job, trainer, world, state, loss / state.unlogged_tokens(), lr)
                if world.is_main:
                    listen(Logged(state.step, _curves(row) | costs))
            if validating or stopping or state.step == schedule.shared:
                tensors = trainer.snapshot()
                if world.is_main:
                    job.checkpoints.save(Checkpoint(state, tensors))
                    if validating or stopping:
                        listen(job.saved(state.step, state.best_step(state.step) or state.step))
            if stopping or (validating and state.has_stalled(params.patience)):
                break
            if logging:
                throughput.restart()
    return trainer


def _restored(job: Job, world: World, step: int) -> tuple[Trainer, RunState]:
    trainer = Trainer(job.params, job.vocabulary, world)
    if not step:
        if job.parent:
            inherit(trainer.network, job.vocabulary, read_model(job.parent))
        return trainer, RunState()
    if step > job.schedule.widen_at:
        trainer.widen()
    checkpoint = job.checkpoints.load(step)
    trainer.restore(checkpoint.tensors)
    return trainer, checkpoint.state


def _add_row(job: Job, trainer: Trainer, world: World, state: RunState, loss: float, lr: float) -> Row:
    """Add this step to the history, with a validation if one is due. Fail if training has diverged."""
    row = Row(step=state.step, tokens=state.tokens, loss=loss, learning_rate=lr, valid_perplexity=None)
    state.history.append(row)
    if not loss < LARGEST_LOSS:
        raise _diverged(job, trainer, f"by step {state.step} the loss ({loss:g}) is not finite or huge")
    if job.schedule.validates(state.step):
        valid, unigram = _validate(job, trainer.network, world)
        if not valid < LARGEST_LOSS:
            raise _diverged(
                job, trainer, f"at step {state.step} the validation loss ({valid:g}) is not finite or huge"
            )
        row["valid_perplexity"] = math.exp(valid)
        # A network that only overfits has a low training loss, or an earlier validation that was good.
        best = math.log(min(state.validations().values()) / DIVERGED)
        if min(loss, best) > unigram and best > _untrained_loss(job, world):
            evidence = f"at step {state.step} the valid perplexity is {math.exp(valid):,.0f}"
            unigram_model = f"guessing by word frequency alone gives {math.exp(unigram):,.0f}"
            raise _diverged(job, trainer, f"{evidence}, where {unigram_model}")
    return row


def _untrained_loss(job: Job, world: World) -> float:
    """A run may start out worse than the unigram model: with a new copy head, or a parent of other text."""
    network = new_network(job.params, job.vocabulary).to(world.device)
    if job.parent:
        inherit(network, job.vocabulary, read_model(job.parent))
    return _validate(job, network, world)[0]


def _validate(job: Job, network: Network, world: World) -> tuple[float, float]:
    """The network's exact loss per token on the validation sample, and the unigram model's."""
    articles = [article.ids for article in job.valid.articles(job.params.eval_tokens)][
        world.rank :: world.size
    ]
    logs = unigram_logs(job.vocabulary)
    loss, tokens, unigram = world.total(
        *total_loss(Model(network, job.vocabulary), articles), -sum(logs[ids].sum() for ids in articles)
    )
    return loss / tokens, unigram / tokens


def _diverged(job: Job, trainer: Trainer, evidence: str) -> WikilmError:
    precision = "" if trainer.dtype == torch.float32 else ", or set train.precision to fp32"
    return WikilmError(f"training diverged: {evidence}; lower train.lr (now {job.params.lr:g}){precision}")


def _curves(row: Row) -> dict[str, float]:
    curves = {"loss": row["loss"], "learning_rate": row["learning_rate"]}
    return curves | {"valid_perplexity": row["valid_perplexity"]} if row["valid_perplexity"] else curves


def _estimate(seconds: float) -> str:
    if seconds < 90:
        return f"train: this will take about {seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return (
        f"train: this will take about {f'{hours} h ' if hours else ''}{minutes} min. "
        "To fit it to less, press Ctrl-C and run `wikilm plan --minutes N`"
    )


def _interruption(job: Job) -> KeyboardInterrupt:
    if steps := job.checkpoints.steps():
        say(
            f"train: stopped with a checkpoint at step {steps[-1]:,}; the same command resumes from there, "
            "and after `wikilm finish` it ends soon"
        )
    return KeyboardInterrupt()


def _result(job: Job) -> TrainingResult:
    last = max(job.checkpoints.steps())
    state = job.checkpoints.load(last).state
    if not _is_finished(job, state):  # a signal reached the ranks alone
        raise _interruption(job)
    best = state.best_step(last) or last
    if last < job.schedule.steps:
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
    job.keep_shared_checkpoints(state)
    paths = {"best": job.checkpoints.path(best), "last": job.checkpoints.path(last)}
    return TrainingResult(network, metrics, state.history, paths)


class _Throughput:
    """Speed and memory since the last log, with validation and checkpoints left out."""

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

    def metrics(self, device: torch.device) -> dict[str, float]:
        seconds = time.perf_counter() - self._started
        return {
            "tokens_per_second": self.tokens / seconds,
            "data_wait_share": self._waited / seconds,
            "peak_memory_mb": peak_memory_mb(device),
        }

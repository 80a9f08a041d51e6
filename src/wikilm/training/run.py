"""A whole training run: resume or start, train here or on ranks, and hand back the best network."""

from dataclasses import dataclass
from pathlib import Path

from wikilm.model.device import choose_device
from wikilm.model.network import Network
from wikilm.runtime.progress import brief, progress, say
from wikilm.training.events import Event, Listener, Logged
from wikilm.training.hardware import choose_dtype, fit_threads, memory_advice
from wikilm.training.job import Job
from wikilm.training.launch import launcher, run_ranks
from wikilm.training.loop import run_loop, stop_requests
from wikilm.training.params import TrainParams
from wikilm.training.ranks import Ranks
from wikilm.training.record import Record, Row
from wikilm.training.step import network_config


@dataclass(frozen=True)
class Trained:
    network: Network  # the best, on the CPU
    metrics: dict[str, float]
    history: list[Row]
    checkpoints: dict[str, Path]  # "best" and "last"


def train(params: TrainParams, encoded: Path, vocab: Path, scratch: Path, listen: Listener) -> Trained:
    """Train, going on from the checkpoints in `scratch`.

    Ctrl-C or SIGTERM leaves a checkpoint there and raises KeyboardInterrupt.
    """
    job = Job(params, encoded, vocab, scratch)
    with memory_advice(params):
        record = job.checkpoints.recover()
        if not _is_finished(job, record):
            _train_on(job, record, listen)
        return _result(job)


def _is_finished(job: Job, record: Record) -> bool:
    return record.step == job.steps or record.has_stalled(job.params.patience)


def _train_on(job: Job, record: Record, listen: Listener) -> None:
    params, step = job.params, record.step
    fit_threads()
    command = launcher()
    device = None if command else choose_device()
    where = "several processes"
    if device:
        where = f"{device} in {str(choose_dtype(params.precision, device)).removeprefix('torch.')}"
    total = job.steps * params.step_tokens
    say(f"train: {job.steps:,} steps over {brief(job.train.tokens)} tokens of text, on {where}")
    if step:
        say(f"train: resuming from the checkpoint of step {step:,}")

    with stop_requests() as stop, progress("train", total, "tokens", step * params.step_tokens) as advance:

        def show(event: Event) -> None:
            nonlocal step
            if isinstance(event, Logged):
                advance((event.step - step) * params.step_tokens, f"loss {event.metrics['loss']:.2f}")
                step = event.step
                if perplexity := event.metrics.get("valid_perplexity"):
                    say(f"step {step:,}: valid perplexity {perplexity:.1f}")
            else:
                say(f"  sample: {' '.join(event.text.split())}")
            listen(event)

        if device:
            run_loop(job, Ranks(device), record.step, show, stop)
        else:
            run_ranks(job, command, record.step, show, stop)
    if stop.is_set():
        raise _interruption(job)


def _interruption(job: Job) -> KeyboardInterrupt:
    if steps := job.checkpoints.steps():
        say(f"train: stopped with a checkpoint at step {steps[-1]:,}; the same command goes on from there")
    return KeyboardInterrupt()


def _result(job: Job) -> Trained:
    last = max(job.checkpoints.steps())
    record = job.checkpoints.load(last).record
    if not _is_finished(job, record):  # a signal reached the ranks alone
        raise _interruption(job)
    best = record.best_step(last) or last
    if last < job.steps:
        say(f"train: stopped early at step {last:,}, since no validation has beaten step {best:,}'s")
    network = Network(network_config(job.params, len(job.vocabulary)))
    network.load_state_dict(job.checkpoints.load(best).weights())
    metrics = {
        "steps": record.step,
        "tokens": record.tokens,
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "epochs": round(record.tokens / job.train.tokens, 3),
        "best_step": best,
        "best_valid_perplexity": record.validations()[best],
    }
    paths = {"best": job.checkpoints.path(best), "last": job.checkpoints.path(last)}
    return Trained(network.eval(), metrics, record.history, paths)

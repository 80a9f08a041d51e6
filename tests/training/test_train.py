import errno
import re
import signal
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from tests.model.toys import alone
from tests.training.corpora import COPYING, KINDS, SMALL, job_on, run, weight_bytes, write_corpus
from tests.windows import windows_files
from wikilm.errors import WikilmError
from wikilm.model.scoring import total_loss
from wikilm.training import timing
from wikilm.training import train as loop
from wikilm.training.checkpoints import best_checkpoint
from wikilm.training.job import Logged, Saved
from wikilm.training.schedule import Schedule
from wikilm.training.step import Trainer


class Killed(BaseException):
    """Ends a run with no chance to save."""


def kill_at(step):
    def listen(event):
        if event.step >= step:
            raise Killed

    return listen


def run_until(job, step):
    with pytest.raises(Killed):
        run(job, kill_at(step))


def same(one, other):
    return (weight_bytes(one), one.history, one.metrics) == (
        weight_bytes(other),
        other.history,
        other.metrics,
    )


@pytest.fixture
def job(corpus, tmp_path):
    return job_on(corpus, tmp_path / "run")


@pytest.fixture
def unbroken(corpus, tmp_path):
    return run(job_on(corpus, tmp_path / "unbroken"))


@pytest.mark.parametrize("kind", [{"loss": "full"}, *KINDS.values()], ids=["full", *KINDS])
def test_it_learns_that_two_words_of_sixty_can_come_next(corpus, tmp_path, kind):
    trained = run(job_on(corpus, tmp_path, hidden=32, batch=16, max_steps=150, eval_every=150, **kind))
    assert 2 < trained.metrics["best_valid_perplexity"] < 6


def test_it_reports_curves_and_checkpoints_as_it_goes(corpus, tmp_path):
    events = []
    trained = run(
        job_on(corpus, tmp_path, max_steps=None, epochs=1, log_every=25, eval_every=30), events.append
    )
    logged = {event.step: event.metrics for event in events if isinstance(event, Logged)}
    assert list(logged) == [row["step"] for row in trained.history] == [25, 30, 50, 60, 64]
    assert [step for step in logged if "valid_perplexity" in logged[step]] == [30, 60, 64]
    assert [event.last.stem[-2:] for event in events if isinstance(event, Saved)] == ["30", "60", "64"]
    assert set(logged[25]) == {
        "loss",
        "learning_rate",
        "tokens_per_second",
        "data_wait_share",
        "peak_memory_mb",
    }
    assert trained.metrics["tokens"] == 40 * 51
    assert trained.metrics["parameters"] == 60 * 16 + 60 + 4 * 16 * (16 + 16 + 2) + 2 * 16


@pytest.mark.parametrize(
    "change", [{"hidden": 7}, {"embedding": 9}, {"layers": 3}, {"dropout": 0.6}, {"seed": 2**63 - 1}], ids=str
)
def test_any_one_param_of_the_model_can_change_alone(corpus, tmp_path, change):
    base, changed = (run(job_on(corpus, tmp_path / str(len(c)), max_steps=2, **c)) for c in ({}, change))
    assert weight_bytes(changed) != weight_bytes(base)


@pytest.mark.parametrize(("length", "words"), [(0, 4), (3, 5), (20, 70_000)])
def test_the_default_shape_trains_on_less_than_a_batch(tmp_path, length, words):
    write_corpus(tmp_path, number=1, length=length, words=words)
    job = job_on(tmp_path, tmp_path / "run", batch=32, seq_len=32, negatives=512, max_steps=None, epochs=2)
    trained = run(job)
    assert (trained.metrics["steps"], trained.metrics["tokens"]) == (2, 2 * (length + 1))


@pytest.mark.parametrize("kind", [*KINDS.values(), COPYING | {"precision": "bf16"}], ids=[*KINDS, "bf16"])
def test_a_run_killed_twice_gives_the_unbroken_runs_bytes(corpus, tmp_path, kind):
    """It resumes from step 14, and from step 28, by which the copy window has widened."""
    job, whole = (job_on(corpus, tmp_path / name, eval_every=14, **kind) for name in "ab")
    run_until(job, 15)
    run_until(job, 30)
    events = []
    assert same(run(job, events.append), run(whole))
    assert events[0].step == 30


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_at_that_very_step(job, unbroken, monkeypatch, number):
    step, handler = Trainer.step, signal.getsignal(number)

    def signalling(self, ids, at, lr):
        step(self, ids, at, lr)
        if at == 12:
            signal.raise_signal(number)

    monkeypatch.setattr(Trainer, "step", signalling)
    with pytest.raises(KeyboardInterrupt):
        run(job)
    assert job.checkpoints.steps() == [10, 12, 13]
    assert signal.getsignal(number) == handler
    assert same(run(job), unbroken)


def test_the_last_tenth_trains_on_a_wider_window(corpus, tmp_path):
    run(job := job_on(corpus, tmp_path, eval_every=27, **COPYING))
    positions = [job.checkpoints.load(step).tensors["carried.keys"].shape[1] for step in (27, 30)]
    assert positions == [12, 30]


def test_a_finished_run_is_not_trained_again(job):
    first = run(job)
    assert same(run(job, kill_at(0)), first)


@pytest.mark.parametrize("other", ["params", "data"])
def test_a_checkpoint_of_other_params_or_data_is_never_resumed(
    corpus, tmp_path, job, unbroken, other, capsys
):
    write_corpus(tmp_path / "other", seed=5)
    run_until(
        job_on(corpus, job.scratch, lr=0.02)
        if other == "params"
        else job_on(tmp_path / "other", job.scratch),
        25,
    )
    assert same(run(job), unbroken)
    assert "other params or data" in capsys.readouterr().err


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "weights": lambda path: path.write_bytes(path.read_bytes()[:-9] + b"\x01" * 9),
    "record": lambda path: path.write_bytes(path.read_bytes().replace(b": 640", b": 641")),
    "pickle": lambda path: torch.save(Trap(path.with_name("sprung")), path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_gives_way_to_the_one_before(job, unbroken, damage, capsys):
    run_until(job, 25)
    DAMAGE[damage](job.checkpoints.path(20))
    with windows_files():
        assert same(run(job), unbroken)
    assert "020.safetensors is damaged" in (said := capsys.readouterr().err)
    assert "checkpoint of step 12" in said
    assert not (job.checkpoints.folder / "sprung").exists()


def test_a_full_disk_names_the_checkpoint_and_loses_nothing(job, unbroken, monkeypatch):
    run_until(job, 15)
    write = Path.write_bytes

    def half(path, content):
        write(path, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"No space.*020\.safetensors"):
        patch.setattr(Path, "write_bytes", half)
        run(job)
    assert sorted(job.checkpoints.folder.iterdir()) == [job.checkpoints.path(10), job.checkpoints.path(12)]
    assert same(run(job), unbroken)


@pytest.fixture
def best_at_20(monkeypatch):
    steps, step = [], Trainer.step
    monkeypatch.setattr(
        Trainer, "step", lambda self, ids, at, lr: (steps.append(at), step(self, ids, at, lr))
    )
    monkeypatch.setattr(loop, "_validate", lambda job, network, world: (1 + abs(steps[-1] - 19) / 100, 4))


def test_the_best_is_returned_and_kept_beside_the_last_few(corpus, tmp_path, best_at_20):
    job = job_on(corpus, tmp_path, max_steps=60, keep_checkpoints=2, cooldown=1)
    trained = run(job)
    assert job.checkpoints.steps() == [20, 50, 60]
    assert trained.checkpoints == {"best": job.checkpoints.path(20), "last": job.checkpoints.path(60)}
    torch.testing.assert_close(
        trained.network.state_dict(), job.checkpoints.load(20).weights(), rtol=0, atol=0
    )


def test_a_lost_best_checkpoint_is_trained_again(corpus, tmp_path, best_at_20):
    job = job_on(corpus, tmp_path, max_steps=60)
    first = run(job)
    job.checkpoints.path(20).unlink()
    assert same(run(job), first)


def test_it_stops_early_when_validation_stalls(corpus, tmp_path, best_at_20):
    job = job_on(corpus, tmp_path, max_steps=100, patience=2)
    assert run(job).metrics["steps"] == run(job, kill_at(0)).metrics["steps"] == 40


def test_validation_is_the_exact_perplexity_of_the_fixed_sample(corpus, tmp_path):
    job = job_on(corpus, tmp_path, eval_tokens=120)
    trained = run(job)
    loss, tokens = total_loss(alone(trained.network), [article.ids for article in job.valid.articles(120)])
    assert trained.metrics["best_valid_perplexity"] == pytest.approx(torch.e ** (loss / tokens))


def test_a_loss_that_is_not_finite_stops_the_run_at_the_next_log(corpus, tmp_path):
    job = job_on(corpus, tmp_path, lr=1e30)
    with pytest.raises(WikilmError, match=r"by step 5 .*not finite.*lower train\.lr \(now 1e\+30\)$"):
        run(job)
    assert job.checkpoints.steps() == []


def test_a_network_far_worse_than_the_unigram_model_fails_the_run(corpus, tmp_path):
    with pytest.raises(WikilmError, match=r"frequency alone gives 5\d; lower train\.lr .*precision to fp32"):
        run(job_on(corpus, tmp_path, lr=2, precision="bf16"))


def test_an_unfinished_run_offers_its_latest_checkpoint_until_validation_stalls(corpus, tmp_path, best_at_20):
    job = job_on(corpus, tmp_path, max_steps=60)
    assert best_checkpoint(tmp_path) is None
    run_until(job, 25)
    assert best_checkpoint(tmp_path) == job.checkpoints.path(24)
    run_until(job, 45)
    assert best_checkpoint(tmp_path) == job.checkpoints.path(20)


def test_a_long_run_first_rehearses_its_widest_step_and_says_how_long_it_takes(
    corpus, tmp_path, monkeypatch, capsys
):
    plain = run(job_on(corpus, tmp_path / "plain", **COPYING))
    monkeypatch.setattr(loop, "FEW_TOKENS", 0)
    monkeypatch.setattr(loop, "REHEARSAL_SECONDS", 0)
    monkeypatch.setattr(timing, "_time", lambda step, world, seconds: (step(), 300.0)[1])
    assert same(run(job_on(corpus, tmp_path / "rehearsed", **COPYING)), plain)
    assert re.search(r"about 2 h 30 min.*wikilm plan --minutes N", capsys.readouterr().err)

    def widen(trainer):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    monkeypatch.setattr(Trainer, "widen", widen)
    with pytest.raises(WikilmError, match="out of memory"):
        run(job_on(corpus, tmp_path / "too wide", **COPYING), kill_at(0))


def test_any_params_can_be_timed(corpus):
    speed = timing.time_training(replace(SMALL, **COPYING), corpus / "encoded", corpus / "vocab", 0.01)
    assert min(speed.step, speed.wide_step, speed.valid_token) > 0
    schedule = Schedule(replace(SMALL, max_steps=100, eval_tokens=50), 10**6)
    assert timing.Speed(1, 3, 0.01).seconds(schedule, valid_tokens=999, start=40) == 50 + 10 * 3 + 6 * 0.5


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("CUDA out of memory."), MemoryError()])
def test_running_out_of_memory_says_what_to_lower(job, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(Trainer, "step", fail)
    with pytest.raises(WikilmError, match=r"halve train\.batch \(4\) and double train\.accumulate"):
        run(job)


def test_a_network_too_big_to_allocate_gets_that_advice_too(corpus, tmp_path):
    with pytest.raises(WikilmError, match=r"needs at least .* GB of memory.*train\.hidden"):
        run(job_on(corpus, tmp_path, hidden=10**14))

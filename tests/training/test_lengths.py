"""Runs of different lengths, or of another batch size, that share checkpoints."""

import shutil
from dataclasses import replace

import pytest

from tests.training.corpora import COPYING, SMALL, job_on, run
from tests.training.test_train import run_until, same
from wikilm.errors import WikilmError
from wikilm.training.job import FINISHED, Logged
from wikilm.training.schedule import Schedule
from wikilm.training.step import Trainer

PARAMS = {**COPYING, "max_steps": 40, "warmup_steps": 2, "eval_every": 4, "eval_tokens": 60}


@pytest.fixture
def job(corpus, tmp_path):
    """Jobs whose scratch folders lie side by side, as the train stage's do."""
    return lambda name, code="code", **changes: replace(
        job_on(corpus, tmp_path / f"train-{name}", **PARAMS | changes), code=code
    )


@pytest.fixture
def steps_taken(monkeypatch):
    taken, step = [], Trainer.step
    monkeypatch.setattr(
        Trainer, "step", lambda self, ids, at, lr: (taken.append(at), step(self, ids, at, lr))
    )
    return taken


@pytest.mark.parametrize(
    ("changes", "resumes_at"),
    [
        ({"max_steps": 45}, 16),  # where the first run began to cool down
        ({"max_steps": 25}, 8),
        ({"cooldown": 0.2}, 16),
        ({"finish_from": 28}, 28),
        ({"finish_from": 9}, 8),
        ({"max_steps": 15}, 0),  # it warms up faster
        ({"lr": 0.01}, 0),
        ({"code": "other"}, 0),
    ],
    ids=str,
)
def test_after_a_change_a_stopped_run_resumes_where_it_can_to_a_fresh_runs_bytes(
    job, steps_taken, changes, resumes_at
):
    run_until(job("stopped"), 30)
    steps_taken.clear()
    events = []
    resumed = run(job("changed", **changes), events.append)
    assert steps_taken[0] == resumes_at
    assert [event.step for event in events if isinstance(event, Logged)] == [
        r["step"] for r in resumed.history
    ]
    assert same(resumed, run(job("fresh", **changes | {"code": None})))


def test_a_finished_run_can_be_made_longer_but_is_repeated_from_the_start(job, steps_taken, tmp_path):
    starts, results = [], []
    for steps in (30, 30, 50):
        steps_taken.clear()
        results.append(run(each := job(steps, max_steps=steps, eval_every=None)))
        shutil.rmtree(each.scratch)  # as the stage does
        starts.append(steps_taken[0])
    assert starts == [0, 0, 12]
    assert same(results[-1], run(job("fresh", code=None, max_steps=50, eval_every=None)))
    assert [path.stem for path in (tmp_path / FINISHED).glob("*/*")].count("step-000000020") == 1
    assert len(list((tmp_path / FINISHED).iterdir())) == 1


def test_the_advice_for_running_out_of_memory_keeps_the_checkpoints(job, steps_taken):
    run_until(job("stopped"), 38)
    steps_taken.clear()
    halved = run(job("halved", batch=2, accumulate=2))
    assert steps_taken == [36, 37, 38, 39]
    assert halved.metrics == pytest.approx(run(job("whole", code=None)).metrics, rel=1e-3)


def test_runs_whose_keys_are_equal_up_to_a_step_have_equal_steps_so_far():
    seen = {}
    for steps in (20, 21, 33, 60, 190):
        for cooldown in (0.05, 0.6, 1):
            for start in (None, 1, 7, 19, 55):
                changes = {"max_steps": steps, "cooldown": cooldown, "finish_from": start}
                schedule, done = Schedule(replace(SMALL, warmup_steps=2, eval_every=None, **changes), 800), []
                for step in range(schedule.steps):
                    rate, wide = schedule.learning_rate(step), step >= schedule.widen_at
                    done = [*done, (rate, wide, schedule.validates(step + 1))]
                    assert seen.setdefault((step, *schedule.key(step + 1)), done) == done
                assert schedule.validations_after(0) == sum(validates for *_, validates in done)


def test_the_learning_rate_warms_up_and_falls_towards_zero():
    params = replace(SMALL, lr=1.0, warmup_steps=10, max_steps=1000, cooldown=0.5)
    rates = map(Schedule(params, 1).learning_rate, (0, 4, 9, 500, 750, 999))
    assert list(rates) == pytest.approx([0.1, 0.5, 1, 1, 0.5, 0.002])
    finishing = Schedule(replace(params, finish_from=750), 1)
    assert finishing.steps == 825
    assert list(map(finishing.learning_rate, (750, 810, 824))) == pytest.approx([0.5, 0.1, 0.5 / 75])
    assert Schedule(replace(params, max_steps=1), 1).learning_rate(0) == 1


@pytest.mark.parametrize(
    ("steps", "validations"),
    [(100, [60, 80, 100]), (4000, [2000, 2400, 3200, 4000]), (6500, [2000, 4000, 6000, 6500])],
)
def test_a_run_shorter_than_an_epoch_has_several_validations(steps, validations):
    schedule = Schedule(replace(SMALL, max_steps=steps, eval_every=None), 10**8)
    assert list(filter(schedule.validates, range(1, steps + 1))) == validations


@pytest.mark.parametrize(
    ("epochs", "max_steps", "steps"), [(2, None, 20), (None, 25, 25), (2, 7, 7), (2, 99, 20), (0.25, None, 3)]
)
def test_training_ends_at_whichever_limit_comes_first(epochs, max_steps, steps):
    assert Schedule(replace(SMALL, epochs=epochs, max_steps=max_steps), 320).steps == steps


def test_a_run_with_no_limit_is_refused():
    with pytest.raises(WikilmError, match=r"train\.epochs and train\.max_steps"):
        replace(SMALL, epochs=None, max_steps=None)

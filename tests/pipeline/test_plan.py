"""The machine is simulated here, so that no test is timed; `benchmarks/plan.py` holds plans to the clock."""

import shutil
from importlib import import_module

import pytest

from tests.projects import Project
from wikilm.errors import WikilmError
from wikilm.formats.id_shards import Split
from wikilm.pipeline import plan as planning
from wikilm.pipeline import plan_rule as rule
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import ENCODED, PARAMS
from wikilm.pipeline.stage import Stage
from wikilm.training.sizes import needed_bytes
from wikilm.training.timing import Speed

CORPUS_STAGES = ["ingest", "tokenize", "vocab", "encode"]
STEP, IMPORT = 0.5, 0.5  # seconds


@pytest.fixture
def machine(project, monkeypatch):
    def reproduce(last):
        for name in CORPUS_STAGES[: CORPUS_STAGES.index(last) + 1]:
            Stage(name).run(import_module(f"stages.{name}").main)

    monkeypatch.chdir(project.root)
    monkeypatch.setattr(planning, "_reproduce", reproduce)
    monkeypatch.setattr(planning, "_import_seconds", lambda: IMPORT)
    monkeypatch.setattr(planning, "time_training", lambda *_: Speed(STEP, STEP, 1e-5))
    monkeypatch.setattr(planning, "_mixture_token_seconds", lambda _: 2e-5)
    return project


def test_the_steps_fill_the_budget_and_each_change_is_printed_with_its_reason(machine):
    before = read_params(PARAMS)
    made = planning.plan(120)
    after = read_params(PARAMS)
    assert 0.75 * 120 < after["train"].max_steps * STEP < made.seconds <= 120
    assert not made.saturated
    changed = {
        f"{block}.{key}"
        for block, values in after.items()
        for key, value in vars(values).items()
        if value != getattr(before[block], key)
    }
    assert {line.split(":")[0] for line in made.changes} == changed
    assert 'tokenize.mode: "words" -> "subwords" (with words, ' in made.changes[0]
    assert planning.plan(120).changes == []


def test_a_small_corpus_says_that_more_time_would_not_help(machine):
    made = planning.plan(36_000, keep_tokens=True)
    params = read_params(PARAMS)
    assert made.saturated
    assert params["tokenize"].mode == "words"
    epochs = params["train"].max_steps * params["train"].step_tokens / Split.open(ENCODED, "train").tokens
    assert epochs == pytest.approx(12, rel=0.1)
    assert params["train"].dropout > 0


def test_a_budget_that_start_up_alone_would_pass_is_refused(machine):
    before = PARAMS.read_bytes()
    with pytest.raises(WikilmError, match=r"--minutes 0.1 is too short.* give 1 or more"):
        planning.plan(6, keep_tokens=True)
    assert PARAMS.read_bytes() == before


def test_counting_is_left_out_when_it_would_eat_the_budget(machine, monkeypatch):
    monkeypatch.setattr(planning, "COUNTED_PER_IMPORT", 1)
    planning.plan(120, keep_tokens=True)
    assert read_params(PARAMS)["count"].order == 0


def test_the_plan_stays_within_the_memory(machine, monkeypatch):
    monkeypatch.setattr(planning, "machine_bytes", lambda: 10**9)
    choices = planning._fitted(2048, 1e10, 10**10, words=32_000)
    params = planning._train_params(choices)
    assert needed_bytes(params, 32_000) < 10**9 / 4
    assert params.hidden > 512


def test_a_pinned_parent_keeps_its_tokens_and_its_shape(machine, model_folder):
    shutil.copytree(model_folder, "pinned/parent")
    needs = planning.contradictions(read_params(PARAMS), machine.root)
    machine.set(**needs)
    planning.plan(120)
    assert planning.contradictions(read_params(PARAMS), machine.root) == {}


def test_more_tokens_get_a_wider_network_and_only_repeats_get_dropout():
    assert rule.best_width(3e6, 160) == 160  # as `wikitext2-quick` was tuned
    assert rule.best_width(12e6, 320) == 320  # and `wikitext2`
    assert rule.best_width(1e9, 192) > 640
    once, often = (rule.training(192, 12e6, corpus) for corpus in (70_000_000, 2_000_000))
    assert (once["train.input_dropout"].value, often["train.input_dropout"].value) == (0, 0.1)


@pytest.mark.slow
def test_a_new_project_runs_its_plan(tmp_path):
    project = Project.create(tmp_path / "project")
    assert "More time would not help" in project.run("wikilm", "plan", "--minutes", "600")
    assert not (project.root / "model").exists()
    project.run("dvc", "repro", "train")
    assert project.metrics("train")["steps"] == read_params(project.root / PARAMS)["train"].max_steps

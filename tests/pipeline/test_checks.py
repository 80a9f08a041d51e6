"""Each mistake of a first hour is met with one line that says what to do."""

import json
import re
import shlex
import shutil
import sys

import pytest
from dvc.repo import Repo

from tests.projects import BIN, IDENTITY, Project, free_port
from wikilm.errors import WikilmError
from wikilm.pipeline.params import read_params
from wikilm.pipeline.stage import Stage

pytestmark = pytest.mark.filterwarnings("ignore:_NoneStep:DeprecationWarning")

IN_ORDER = "params.yaml and the set-up are in order."


def test_what_would_break_only_experiments_gets_a_warning_each(tmp_path, say_to):
    project = Project.create(tmp_path / "mes données", sample__prompts=["It costs ${price}"])
    project.run("git", "config", "user.name", "José")
    path, config, prompt, verdict = say_to(project, "check")
    assert "a plain path" in path and "--global" in config
    assert "sample.prompts holds `It costs ${price}`" in prompt and "without `${`" in prompt
    assert "Mind the warnings" in verdict


def test_a_source_that_a_queued_experiment_would_not_see(project, say_to):
    (project.root / "examples/more.txt").write_text("More.")
    project.set(ingest__source="examples")
    assert "neither git nor DVC tracks it; run `dvc add examples`" in say_to(project, "check")[0]
    project.set(ingest__source="examples/more.txt")
    (project.root / "examples/more.txt.dvc").write_text("outs: [{path: more.txt}]")
    assert "run `git add examples/more.txt.dvc`" in say_to(project, "check")[0]
    project.run("git", "add", "examples/more.txt.dvc")
    assert say_to(project, "check") == [IN_ORDER]
    project.set(ingest__source="../project/examples/sample-wiki.xml")
    assert "write its whole path" in say_to(project, "check")[0]


def test_the_environment_is_not_activated(project, tmp_path, say_to):
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    [line] = say_to(project, "check", ok=False, PATH=str(folder))
    assert "not activated" in line and "there is none" in line and str(BIN) in line
    (folder / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
    (folder / "python").chmod(0o755)
    [line] = say_to(project, "check", ok=False, PATH=str(folder))
    assert "not activated" in line and "No module named 'wikilm'" in line


@pytest.mark.parametrize(("need", "cause"), [("numpy>=99", "is too old"), ("absent", "is not installed")])
def test_a_package_is_missing_or_too_old(project, say_to, monkeypatch, need, cause):
    monkeypatch.setattr("importlib.metadata.requires", lambda _: ["gone; extra == 'dev'", need])
    [line] = say_to(project, "check", ok=False)
    assert line.endswith(f'{cause}; run `pip install "{need}"`')


def test_a_zip_download_has_no_git(project, say_to):
    shutil.rmtree(project.root / ".git")
    [line] = say_to(project, "check", ok=False)
    for command in re.findall("`(.*?)`", line):
        project.run(*shlex.split(command))
    assert say_to(project, "check") == [IN_ORDER]


def test_git_has_no_identity(project, tmp_path, say_to):
    anonymous = dict.fromkeys([*IDENTITY, "EMAIL"]) | {"GIT_CONFIG_NOSYSTEM": "1"}
    assert "git config --global user.name" in say_to(project, "check", **anonymous)[0]
    assert "git config --global user.name" in say_to(project, "init", str(tmp_path / "new"), **anonymous)[0]
    assert (tmp_path / "new/dvc.yaml").exists()


@pytest.mark.parametrize(
    ("name", "content", "damage"),
    [
        ("dvc.lock", "", "is empty"),
        ("dvc.lock", "schema: '2.0'\nstages:\n  ingest:\n    cm", "is not what DVC writes"),
        (".dvc/tmp/rwlock", "", "is cut short"),
        (
            ".dvc/tmp/rwlock",
            json.dumps({"write": {"model": {"pid": 1, "cmd": "dvc"}}}),
            "names the process 1",
        ),
    ],
)
def test_what_a_killed_dvc_leaves_is_named_and_repaired(project, say_to, name, content, damage):
    (project.root / ".dvc/tmp").mkdir(exist_ok=True)
    (project.root / name).write_text(content)
    [line] = say_to(project, "check", ok=False)
    assert line.startswith(f"error: {name} {damage}") and "`wikilm check --mend`" in line
    assert say_to(project, "check", "--mend")[1:] == [IN_ORDER]
    assert not (project.root / name).exists()


def test_a_damaged_dvc_lock_is_set_aside_and_the_committed_one_restored(project, say_to):
    lock, committed = project.root / "dvc.lock", "schema: '2.0'\nstages: {ingest: {cmd: é}}\n"
    lock.write_text(committed, encoding="utf-8")
    project.commit()
    for name in ("dvc.lock.damaged", "dvc.lock.damaged-2"):
        lock.write_text(f"{committed}note: {name}\n", encoding="utf-8")
        assert f"moved it to {name}, and restored" in say_to(project, "check", "--mend")[0]
        assert lock.read_text(encoding="utf-8") == committed
    assert (
        (project.root / "dvc.lock.damaged").read_text(encoding="utf-8").endswith("note: dvc.lock.damaged\n")
    )


@pytest.mark.parametrize("name", ["data/articles/a.txt", "model/a.txt", "data", "link/a.txt", "model/link"])
def test_a_source_that_overlaps_an_output_is_refused_by_source_check_and_every_stage(project, say_to, name):
    for folder in ("data/articles", "model"):
        (project.root / folder).mkdir(parents=True)
        (project.root / folder / "a.txt").write_text("My only copy.")
    (project.root / "link").symlink_to("data/articles")
    (project.root / "model/link").symlink_to(project.root / "examples")
    if name != "model/link":  # of which `source` writes down the target
        assert "which the pipeline deletes" in say_to(project, "source", name, ok=False)[0]
    project.set(ingest__source=name)
    assert "which the pipeline deletes" in "".join(say_to(project, "check", ok=False))
    for stage in ("ingest", "train"):
        with pytest.raises(WikilmError, match="which the pipeline deletes"):
            Stage(stage)


def test_a_merge_conflict_in_dvc_lock_is_not_deleted(project, say_to):
    (project.root / "dvc.lock").write_text("schema: '2.0'\n<<<<<<< HEAD\n")
    [line] = say_to(project, "check", "--mend", ok=False)
    assert "merge conflict; run `git checkout" in line
    assert (project.root / "dvc.lock").exists()


def test_dvc_cannot_read_the_pipeline(project, say_to):
    (project.root / "dvc.yaml").write_text("stages: {ingest: {cmd: 'echo ${nothing}'}}")
    [line] = say_to(project, "check", ok=False)
    assert "DVC cannot use this project" in line and "nothing" in line


def test_all_mistakes_are_told_at_once(project, say_to):
    project.set(ingest__source="nowhere.xml", train__hidden=50_000, train__layers=64, tokenize__mode="words")
    (project.root / "pinned/tokenizer").mkdir()
    (project.root / "pinned/tokenizer/tokenizer.json").write_text("{}")
    lines = say_to(project, "check", ok=False, MLFLOW_TRACKING_URI=f"http://127.0.0.1:{free_port()}")
    source, pin, memory, server = lines
    assert source.startswith("error: params.yaml: ingest.source is nowhere.xml, which does not exist; ")
    assert "MLflow server" in server
    assert 'the pinned tokenizer needs "subwords"' in pin
    assert "lower train.hidden" in memory


def test_a_command_is_run_from_a_subfolder_or_outside_any_project(project, model_folder, tmp_path, say_to):
    inside = Project(project.root / "examples")
    assert f'cd "{project.root}"' in say_to(inside, "check")[0]
    assert "examples/sample-wiki.xml" in say_to(inside, "source", "sample-wiki.xml")[0]
    model_folder.rename(project.root / "model")
    warning, text, *_ = say_to(inside, "generate", "The river")
    assert "train.hidden is 32 and was 16" in warning
    assert text.startswith("The river")
    [line] = say_to(Project(tmp_path), "check", ok=False)
    assert "wikilm init DIR" in line


def test_any_name_can_be_the_source(project, say_to):
    for name in ["a$b.txt", "~nobody.txt", "a: #b.txt", "no", "1e5", "\x1b[2J.txt", "${x}.txt"]:
        (project.root / name).write_text("Some text.")
        assert "\x1b" not in say_to(project, "source", name)[0]
        assert read_params(project.root / "params.yaml")["ingest"].source == name
        with Repo(str(project.root)) as repo:
            assert str(project.root / name) in [dep.fs_path for dep in repo.stage.get_target("ingest").deps]


def test_the_source_does_not_exist(project, say_to):
    [line] = say_to(project, "source", "nowhere.xml", ok=False)
    assert "nowhere.xml does not exist" in line


def test_a_param_is_misspelt(project, say_to):
    params = project.root / "params.yaml"
    params.write_text(params.read_text().replace("min_count", "mincount"))
    [line] = say_to(project, "check", ok=False)
    assert line == "error: params.yaml: unknown key vocab.mincount; did you mean vocab.min_count?"


def test_chat_comes_before_any_training(project, say_to):
    [line] = say_to(project, "chat", ok=False)
    assert "train one with `dvc repro`" in line


def test_a_gpu_is_asked_for_that_is_not_there(project, say_to):
    [line] = say_to(project, "check", ok=False, WIKILM_DEVICE="cuda:99")
    assert "WIKILM_DEVICE=cpu" in line

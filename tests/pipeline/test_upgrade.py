"""wikilm.lock binds a project to its code, and `wikilm upgrade` moves it on without a loss."""

import io
import re
import shutil
import subprocess
import tarfile
from dataclasses import asdict
from pathlib import Path

import pytest
from dvc.repo import Repo

from tests.projects import STAGES, Project
from wikilm.errors import WikilmError
from wikilm.pipeline import init
from wikilm.pipeline.defaults import comment
from wikilm.pipeline.freshness import Snapshot
from wikilm.pipeline.lock import TEMPLATE, Lock, code_digest
from wikilm.pipeline.params import FIELDS, read_params, read_yaml
from wikilm.pipeline.stage import Stage


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def contents(project):
    files = (file for file in project.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(project.root).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def new_template(tmp_path, monkeypatch):
    """A copy of the files that `upgrade` writes. Edit it to install a version with others."""
    shutil.copytree(TEMPLATE / "stages", tmp_path / "template/stages")
    for name in (*init.SETTINGS, "dvc.yaml"):
        (tmp_path / "template" / name).parent.mkdir(exist_ok=True)
        shutil.copy(TEMPLATE / name, tmp_path / "template" / name)
    monkeypatch.setattr(init, "TEMPLATE", tmp_path / "template")
    return tmp_path / "template"


@pytest.fixture
def old_project(tmp_path):
    """What a release's `wikilm init` made: a copy of all its files."""

    def make(release):
        archive = subprocess.run(["git", "archive", release], cwd=TEMPLATE, capture_output=True)
        if archive.returncode:
            pytest.skip(f"this clone lacks the commit {release}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(tmp_path / "old", filter="data")
        project = Project(tmp_path / "old")
        project.run("git", "init")
        project.commit()
        return project

    return make


def test_a_digest_ignores_comments_and_layout_and_nothing_else():
    code = 'def f(x, y=None):\n    return f"{x!r:>{y}}", "# é\\n", 0, [x]\n'
    digest = code_digest("a.py", code.encode())
    assert digest == "b8961de896335fd9"  # in every version of Python
    same = code.replace(":\n", ':  # why\r\n    """What."""\n\n').replace('"# é\\n"', "'# é\\n'")
    assert code_digest("a.py", same.encode()) == digest
    for old, new in [("# é", "# e"), ("0", "0.0"), ("0", "False"), ("=None", ""), ("!r", ""), ("[x]", "[]")]:
        assert code_digest("a.py", code.replace(old, new).encode()) != digest, new


def test_other_installed_code_stops_every_stage_and_after_an_upgrade_reruns_only_its_own(
    project, installed, say_to
):
    project.run("sed", "-i", "/ clip:/d", "params.yaml")  # to write it down again would rerun train
    with Repo(str(project.root)) as repo:
        params = [(stage.name, dep) for stage in repo.index.stages for dep in stage.params]
        for _, dep in params:
            dep.save()
        append(installed / "inference/generation.py", "CHANGED = True\n")
        [line] = say_to(project, "check", ok=False)
        assert "differs" in line and "`wikilm upgrade`" in line
        with pytest.raises(WikilmError, match=r"installed code .* differs .*`wikilm upgrade`"):
            Stage("ingest")

        [line] = [line for line in say_to(project, "upgrade") if "rerun" in line]
        stale = [stage for stage, dep in params if dep.status()]
    assert "sample" in stale and "train" not in stale
    assert line.endswith(f": {', '.join(stale)}.")
    assert Stage("ingest").name == "ingest"
    assert "already" in say_to(project, "upgrade")[0]


def test_new_comments_and_code_that_changes_no_result_stop_and_rerun_nothing(
    project, installed, new_template, say_to, monkeypatch
):
    monkeypatch.chdir(project.root)
    key, before = Stage("ingest").key, contents(project)
    append(installed / "corpus/ingest.py", "# a remark\n")
    append(installed / "tracking/live.py", "CHANGED = True\n")
    append(new_template / "stages/ingest.py", "# a remark\n")
    assert Stage("ingest").key == key
    assert "nothing will rerun" in say_to(project, "upgrade")[1]
    assert contents(project)["stages/ingest.py"] == before["stages/ingest.py"]


@pytest.mark.parametrize("damage", ["", "<<<<<<< HEAD\nversion: a: b", "stages: [1]"])
def test_a_damaged_lock_is_named_and_written_again(project, say_to, damage):
    lock = Lock.read(project.root)
    (project.root / "wikilm.lock").write_text(damage)
    assert "run `wikilm upgrade`" in say_to(project, "check", ok=False)[0]
    say_to(project, "upgrade")
    assert Lock.read(project.root) == lock


def test_results_of_earlier_code_are_not_current():
    files = {
        "dvc.lock": "stages: {train: {params: {wikilm.lock: {stages.train: a}}}}",
        "wikilm.lock": "stages: {train: b}",
    }
    snapshot = Snapshot.read(lambda path: files.get(path.name, ""))
    assert snapshot.changes("train") == ["the code of train has been upgraded"]
    assert snapshot.as_run().changes("train") == []


def test_an_edit_stays_in_place_unless_the_new_version_changes_that_file_too(project, new_template, say_to):
    for name in ("dvc.yaml", "stages/train.py", ".gitignore"):
        append(project.root / name, "# mine\n")
    for name in ("stages/train.py", "stages/sample.py"):
        append(new_template / name, "NEW = True\n")
    (new_template / ".gitignore").write_text("/new\n")
    before = contents(project)
    [line] = say_to(project, "upgrade", ok=False)
    assert "your edits of stages/train.py. Run `wikilm upgrade --set-aside`" in line
    assert contents(project) == before

    assert "rerun them: train, sample." in say_to(project, "upgrade", "--set-aside")[2]
    after = contents(project)
    assert after["before-upgrade/stages/train.py"] == before["stages/train.py"]
    assert after["stages/train.py"].endswith(b"NEW = True\n")
    assert after["dvc.yaml"] == before["dvc.yaml"]
    assert after[".gitignore"] == before[".gitignore"] + b"/new\n"


@pytest.mark.parametrize("release", ["4356a1c", "9555d41"])
def test_an_old_project_becomes_a_new_one_and_its_params_keep_their_meaning(
    old_project, project, say_to, release
):
    old = old_project(release)
    params = old.root / "params.yaml"
    text = re.sub(r"  (copy_window|prompts):.*\n( *- .*\n)*", "", params.read_text())
    params.write_text(re.sub(r"  hidden:.*", "  # my note\n  hidden: 77", text))
    given = read_yaml(params)
    mine = {
        "data/articles/a": "",
        "model/a": "",
        "mlflow.db": "",
        "recipes/mine.yaml": "",
        "docs/data.md": "Mine",
    }
    for name, content in mine.items():
        (old.root / name).parent.mkdir(parents=True, exist_ok=True)
        (old.root / name).write_text(content)
    (old.root / "src/wikilm/__pycache__").mkdir()
    (old.root / "src/wikilm/__pycache__/errors.pyc").touch()

    assert any(line.endswith(f"{', '.join(STAGES)}.") for line in say_to(old, "upgrade"))
    after, fresh = contents(old), contents(project)
    assert after.keys() == fresh.keys() | mine.keys()
    assert {name for name in fresh if after[name] != fresh[name]} <= {"params.yaml", init.SAMPLE}
    assert not (old.root / "src").exists()
    assert old.run("git", "ls-files", "--others", "--exclude-standard") == "recipes/mine.yaml\n"

    now = {block: asdict(values) for block, values in read_params(params).items()}
    assert all(now[block].items() >= values.items() for block, values in given.items())
    assert (now["train"]["copy_window"], now["sample"]["prompts"][0]) == (0, "The river")
    assert now["filter"]["duplicates"] == {"4356a1c": "keep", "9555d41": "exact"}[release]
    assert {f"{block}.{key}" for block, keys in read_yaml(params).items() for key in keys} == set(FIELDS)
    assert "# my note" in params.read_text()
    assert re.search(rf"\n  copy_window: 0 +# {comment('train.copy_window')}\n", params.read_text())


def test_params_in_any_layout_get_their_missing_keys(old_project, say_to):
    old = old_project("4356a1c")
    (old.root / "params.yaml").write_text(
        "\ufefftrain: {hidden: 77}\r\nsplit:\r\n\r\nvocab:\r\n    min_count: 9"
    )
    say_to(old, "upgrade")
    params = read_params(old.root / "params.yaml")
    assert (params["train"].hidden, params["train"].embedding, params["vocab"].min_count) == (77, 128, 9)


def test_no_edit_of_an_old_projects_code_or_pipeline_is_lost(old_project, say_to):
    old, edited = old_project("9555d41"), ["dvc.yaml", "src/wikilm/model/gru.py", "src/wikilm/model/lstm.py"]
    for name in edited:
        append(old.root / name, "# mine\n")
    old.commit()
    before = contents(old)
    [line] = say_to(old, "upgrade", ok=False)
    assert all(name in line for name in edited) and "in a clone" in line
    assert contents(old) == before

    say_to(old, "upgrade", "--set-aside")
    aside = contents(Project(old.root / "before-upgrade"))
    assert aside == {name: before[name] for name in edited}


def test_a_mistake_in_the_params_stops_an_upgrade_before_it_changes_anything(old_project, say_to):
    old = old_project("4356a1c")
    append(old.root / "params.yaml", "  wrds: 3\n")
    before = contents(old)
    assert "unknown key sample.wrds" in say_to(old, "upgrade", ok=False)[0]
    assert contents(old) == before


def test_a_clone_keeps_its_source(tmp_path, say_to):
    clone = Project.checkout(tmp_path / "clone")
    assert "`git pull`" in say_to(clone, "upgrade")[0]
    assert clone.run("git", "status", "--short") == ""


def test_the_wheel_packs_every_file_that_a_project_starts_from():
    packed = re.findall(r'"(.*)" = "wikilm/template/\1"', Path(TEMPLATE, "pyproject.toml").read_text())
    assert set(packed) == {*init.SETTINGS, init.SAMPLE, "dvc.yaml", "stages"}

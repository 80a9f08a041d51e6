"""Old metrics never pass for current ones. The project here is written out by hand, as DVC would leave it."""

import hashlib
import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.cli.test_commands import call
from tests.model.toys import ORIGIN
from tests.projects import ENVIRONMENT
from wikilm.evaluation.scores import ArticleScore, Scores, write_scores
from wikilm.formats.files import write_json, write_text
from wikilm.pipeline.paths import VALID_SCORES

PARAMS = {"ingest": {"source": "wiki.xml"}, "train": {"lr": 0.015}, "evaluate": {"max_tokens": 3000}}
METRICS = {"valid_perplexity": 190, "test_perplexity": 209, "test_unigram_perplexity": 400}
SIZES = {"valid_tokens": 2000, "valid_articles": 2, "test_tokens": 10_785, "test_articles": 1}


def file(path, content="made"):
    return {"path": path, "hash": "md5", "md5": hashlib.md5(content.encode()).hexdigest()}


def write_project(params=PARAMS, articles="first", model="first", frozen=False):
    links = {
        "ingest": ([file("wiki.xml", "text"), file("code.py", "code")], [file("articles", articles)]),
        "train": ([file("articles", "first")], [file("weights", model)]),
        "evaluate": ([file("weights", "first")], [file("scores")]),
    }
    locked = {
        name: {"cmd": "true", "deps": deps, "outs": outs, "params": {"params.yaml": {name: PARAMS[name]}}}
        for name, (deps, outs) in links.items()
    }
    stages = {
        name: {
            "cmd": "true",
            "deps": [dep["path"] for dep in deps],
            "outs": [outs[0]["path"]],
            "params": [name],
        }
        for name, (deps, outs) in links.items()
    }
    stages["train"]["frozen"] = frozen
    write_text(Path("dvc.lock"), yaml.safe_dump({"schema": "2.0", "stages": locked}))
    write_text(Path("dvc.yaml"), yaml.safe_dump({"stages": stages}))
    write_text(Path("params.yaml"), yaml.safe_dump(params))


def commit():
    subprocess.run("git init -qb main && git add -A && git commit -qm Save", shell=True, check=True)


@pytest.fixture(autouse=True)
def finished(model_folder, monkeypatch):
    monkeypatch.chdir(model_folder.parent)
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    Path("stages").mkdir()
    write_project()
    write_text(Path(".dvc/config"), "[core]\nanalytics = false\n")
    write_text(Path("wiki.xml"), "text")
    write_text(Path("code.py"), "code")
    write_json(Path("metrics/ingest.json"), {"source": "wiki.xml"})
    encode = {
        "valid_tokens": 2000,
        "test_tokens": 38_332,
        "valid_overlap": 0.02,
        "test_overlap": 0.31,
        "overlap_advice": "The worst are '1822'",
        "filtered": {"too_short": 17},
    }
    write_json(Path("metrics/encode.json"), encode)
    write_json(Path("metrics/evaluate.json"), METRICS | SIZES)
    articles = [ArticleScore(title, 1000, 1000 * math.log(190)) for title in "AB"]
    write_scores(VALID_SCORES, Scores(articles, model=ORIGIN.key))
    write_json(Path("reports/samples.json"), [{"prompt": "", "text": "The \x1b[2J river"}])
    commit()


def workspace():
    return json.loads(call("compare", "workspace", "--json").stdout)[0]


def test_the_summary_names_its_model_and_corpus_and_says_what_was_scored():
    result = call("summary", "--strict")
    assert result.exit_code == 0
    for wanted in (
        "Model: 0123456789abcdef, trained on wiki.xml\n",
        "10,785 tokens in 1 article, a sample of 38,332 tokens (evaluate.max_tokens)\n",
        "over 2,000 tokens in 2 articles\n",
        "17 too short",
        "The \\x1b[2J river",
    ):
        assert wanted in result.stdout
    assert "31% of test's runs" in result.stderr and "1822" in result.stderr
    assert workspace()["valid_perplexity"] == 190


MOVES = {
    "train.lr is 1000 and was 0.015": lambda: write_project(PARAMS | {"train": {"lr": 1000}}),
    'ingest.source is "new.xml"': lambda: write_project(PARAMS | {"ingest": {"source": "new.xml"}}),
    "ingest has run again since train did": lambda: write_project(articles="second"),
    "train has run again since evaluate did": lambda: write_project(model="second"),
    "model/ is gone": lambda: shutil.rmtree("model"),
    "wiki.xml has changed": lambda: write_text(Path("wiki.xml"), "other text"),
    "code.py has changed": lambda: write_text(Path("code.py"), "other code"),
}


@pytest.mark.parametrize("reason", MOVES)
def test_once_the_workspace_has_moved_on_no_figure_passes_for_its_own(reason):
    MOVES[reason]()
    strict, plain, row = call("summary", "--strict"), call("summary"), workspace()
    assert (strict.exit_code, reason in strict.output, "209" in strict.output) == (1, True, False)
    assert plain.stdout.startswith("AN EARLIER MODEL")
    assert reason in plain.stderr
    assert (row["state"], row["valid_perplexity"], reason in row["notes"][0]) == ("outdated", None, True)


@pytest.mark.parametrize("reason", ["train.lr is 1000 and was 0.015", "code.py has changed"])
def test_a_commit_of_an_edit_does_not_inherit_the_metrics_of_the_one_before(reason):
    MOVES[reason]()
    commit()
    before, after = json.loads(call("compare", "HEAD~", "HEAD", "--json").stdout)
    assert (before["state"], after["state"]) == ("done", "outdated")
    assert "was 190.0" in str(before) and "190.0" not in str(after)
    assert reason in after["notes"][0]


def test_a_frozen_stage_and_an_absent_source_are_no_change():
    Path("wiki.xml").unlink()
    assert call("summary", "--strict").exit_code == 0
    write_project(PARAMS | {"train": {"lr": 1000}}, frozen=True)
    assert call("summary", "--strict").exit_code == 0


def test_generate_warns_of_a_model_that_the_params_have_left_behind():
    assert call("generate").stderr == ""
    write_project(PARAMS | {"train": {"lr": 1000}})
    assert "moved on since this model (train.lr is 1000" in call("generate").stderr


def test_a_strict_summary_fails_unless_there_is_a_model_that_beats_the_unigram_one():
    write_json(Path("metrics/evaluate.json"), METRICS | {"test_perplexity": 400})
    assert "does not beat" in call("summary", "--strict").output
    Path("metrics/evaluate.json").unlink()
    assert "no results yet; run `dvc repro`" in call("summary").output


def test_compare_lists_a_model_once_and_names_what_it_cannot_find():
    assert [row["name"] for row in json.loads(call("compare", "--json").stdout)] == ["main"]
    assert "typo is no experiment, commit, MLflow run or model folder" in call("compare", "typo").output

"""Sweeps, sharing through a remote, and the pull request's comparison."""

import json

import pytest

from tests.projects import Project, stages_run, wait_for

pytestmark = pytest.mark.slow


def artifacts(project, run):
    return {entry.path for entry in project.mlflow().list_artifacts(run.info.run_id)}


def test_a_queued_sweep_on_a_tracked_source_gives_two_whole_runs(tmp_path):
    project = Project.create(tmp_path / "project", ingest__source="data/raw/wiki.xml")
    (project.root / "data/raw").mkdir(parents=True)
    (project.root / "examples/sample-wiki.xml").rename(project.root / "data/raw/wiki.xml")
    project.run("dvc", "add", "data/raw/wiki.xml")
    project.commit()

    project.run("dvc", "exp", "run", "--queue", "--name", "sweep", "-S", "train.hidden=16,24")
    try:
        project.run("dvc", "exp", "run", "--run-all", "--jobs", "2")
    finally:
        project.run("dvc", "queue", "stop", "--kill")
    assert project.run("dvc", "queue", "status").count("Success") == 2
    wait_for(lambda: "0 active, 0 idle" in project.run("dvc", "queue", "status"))

    runs = {run.info.run_name: run for run in project.runs()}
    assert {name: run.data.params["train.hidden"] for name, run in runs.items()} == {
        "sweep-1": "16",
        "sweep-2": "24",
    }
    for run in project.runs():
        assert run.info.status == "FINISHED"
        assert artifacts(project, run) >= {"checkpoints", "samples.md", "report.html", "plots"}
    project.run("dvc", "exp", "apply", "sweep-2")
    assert project.metrics("evaluate")["test_perplexity"] == runs["sweep-2"].data.metrics["test_perplexity"]
    assert "train.hidden" in project.run("dvc", "exp", "diff", "sweep-1", "sweep-2")

    project.run("dvc", "exp", "run", "--queue", "--name", "later", "-S", "train.hidden=8")
    rows = {row["name"]: row for row in json.loads(project.run("wikilm", "compare", "--json"))}
    assert {name: (row["state"], row["params"]["train.hidden"]) for name, row in rows.items()} == {
        "sweep-1": ("done", 16),
        "sweep-2": ("done", 24),
        "later": ("queued", 8),
    }
    assert rows["sweep-2"]["run"] == runs["sweep-2"].info.run_id


def test_longer_training_is_found_better_and_a_failed_run_gets_no_earlier_metric(trained):
    trained.run("dvc", "exp", "run", "--name", "short", "-S", "train.max_steps=5")
    trained.run("dvc", "exp", "run", "--name", "wild", "-S", "train.lr=1000", ok=False)
    names = ["short", "HEAD", trained.runs()[1].info.run_id, "workspace", "wild"]
    _, longer, itself, *failed = json.loads(trained.run("wikilm", "compare", "--json", *names))
    assert longer["ratio_low"] < longer["ratio"] < longer["ratio_high"] < 1
    assert (longer["verdict"], longer["params"]["train.max_steps"]) == ("better", None)
    assert longer["train_seconds"] > 0
    assert itself["ratio_low"] == itself["ratio"] == itself["ratio_high"] == 1
    assert [(row["state"], row["valid_perplexity"]) for row in failed] == [
        ("outdated", None),
        ("failed", None),
    ]
    assert "train.lr is 1000" in trained.run("wikilm", "summary", "--strict", ok=False)


def test_a_fresh_clone_pulls_the_model_and_rebuilds_its_run_without_training(trained, tmp_path):
    trained.run("dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    trained.commit()
    trained.run("dvc", "push")
    trained.run("git", "clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    clone.run("dvc", "pull")
    assert stages_run(clone.run("dvc", "repro")) == []
    clone.set(vocab__min_count=9)  # not what made the model
    clone.run("wikilm", "sync")

    [original], [rebuilt] = trained.runs(), clone.runs()
    assert rebuilt.info.status == "FINISHED"
    assert rebuilt.data.params == original.data.params
    assert rebuilt.data.metrics.items() <= original.data.metrics.items()
    for name in ("loss", "valid_perplexity_curve", "test_perplexity"):
        ours, theirs = (
            sorted(
                (point.step, point.value)
                for point in project.mlflow().get_metric_history(run.info.run_id, name)
            )
            for project, run in ((clone, rebuilt), (trained, original))
        )
        assert ours == theirs != []
    assert len(clone.mlflow().search_logged_models([rebuilt.info.experiment_id])) == 1
    from_run = clone.run("wikilm", "generate", "The", "--model", f"runs:/{rebuilt.info.run_id}")
    assert from_run == trained.run("wikilm", "generate", "The")


def test_the_workflows_script_compares_a_change_with_its_base(tmp_path):
    project = Project.checkout(tmp_path / "project")
    base = project.run("git", "rev-parse", "HEAD").strip()
    params = project.root / "src/wikilm/evaluation/params.py"
    params.write_text(params.read_text().replace("250_000", "600"))
    project.commit()
    summary = tmp_path / "summary.md"
    project.run("bash", "-c", f'bash .github/tiny-pipeline.sh {base} > "{summary}"')

    assert summary.read_text().startswith("## Metrics")
    assert "| workspace |" in summary.read_text()
    row = next(line for line in summary.read_text().splitlines() if " test_perplexity " in line)
    before, after, change = map(float, row.split("|")[3:6])
    assert change == pytest.approx(after - before, abs=1e-3) != 0


def test_a_temporary_copy_of_a_clone_runs_its_own_code(tmp_path):
    project = Project.checkout(tmp_path / "clone")
    with (project.root / "src/wikilm/corpus/ingest.py").open("a") as source:
        source.write('\nprint("ingest from", __file__)\n')
    output = project.run("dvc", "exp", "run", "--temp", "ingest")
    assert f"ingest from {project.root.resolve() / '.dvc/tmp/exps'}" in output

"""Change anything, and pay only for what changed: through real DVC and real MLflow."""

import json
import os
import shutil
import tarfile

import pytest

from tests.projects import STAGES, Project, stages_run
from tests.release.recorded import EXPECTED, FIXTURES
from wikilm.tracking.store import Store
from wikilm.tracking.ui import runs_page


def test_the_pipeline_beats_the_unigram_model_in_a_folder_with_spaces_and_accents(reference):
    metrics = reference.metrics("evaluate")
    assert metrics["test_perplexity"] < 0.7 * metrics["test_unigram_perplexity"]
    summary = reference.run("wikilm", "summary")
    assert f"Test perplexity: {metrics['test_perplexity']:.1f}" in summary
    [first, *_] = json.loads((reference.root / "reports/samples.json").read_text())
    assert first["prompt"].strip() and f"Sample: {first['prompt'].strip()}" in summary
    assert "dvc exp run" in summary


def test_the_released_outputs_metrics_and_logged_names_are_still_there(reference):
    assert [
        path
        for paths in EXPECTED["outputs"].values()
        for path in paths
        if not (reference.root / path).exists()
    ] == []
    assert set(EXPECTED["plots"]) <= {path.name for path in (reference.root / "reports/plots").iterdir()}
    with tarfile.open(FIXTURES.with_name("9555d41") / "project.tar.xz") as released:
        for stage in ("ingest", "vocab", "encode", "train", "evaluate"):
            assert (
                json.load(released.extractfile(f"metrics/{stage}.json")).keys()
                <= reference.metrics(stage).keys()
            )
    [run] = reference.runs()
    for kind in ("params", "metrics", "tags"):
        assert set(EXPECTED["run"][kind]) <= set(getattr(run.data, kind))


def test_a_shard_is_stored_once_and_mlflow_gets_copies_that_it_can_replace(reference, trained):
    assert {file.stat().st_nlink for file in reference.root.glob("data/encoded/*/*.npy")} == {2}
    assert not (trained.root / "reports/report.html").stat().st_mode & 0o200
    shutil.rmtree(trained.root / "mlruns")
    (trained.root / "mlflow.db").unlink()
    trained.run("wikilm", "sync")
    copies = {file.name: file.stat().st_mode & 0o200 for file in trained.root.glob("mlruns/**/*")}
    assert copies.keys() >= {"report.html", "coverage.svg", "_manifest.json"}
    assert all(copies.values())


def test_no_output_names_the_folder_or_the_run(reference):
    [run] = reference.runs()
    for folder in ("data", "model", "metrics", "reports"):
        for file in filter(os.path.isfile, (reference.root / folder).rglob("*")):
            assert str(reference.root.parent).encode() not in file.read_bytes(), file
            assert run.info.run_id.encode() not in file.read_bytes(), file


def test_touched_files_and_new_comments_rerun_nothing(trained):
    for file in [*trained.root.glob("stages/*.py"), *trained.root.glob("examples/*.xml")]:
        file.touch()
    for file in [trained.root / name for name in ("README.md", "params.yaml", "wikilm.lock")]:
        file.write_text(file.read_text(encoding="utf-8") + "# a note\n", encoding="utf-8")
    output = trained.run("dvc", "repro")
    assert stages_run(output) == []
    assert "up to date" in output


def test_a_wider_model_reruns_only_train_and_what_follows_and_can_be_compared(trained):
    output = trained.run("dvc", "exp", "run", "--name", "wide", "-S", "train.hidden=64")
    assert stages_run(output) == STAGES[STAGES.index("train") :]

    narrow, wide = trained.runs()
    assert (wide.info.run_name, wide.data.tags["dvc.exp_name"]) == ("wide", "wide")
    assert wide.info.artifact_uri.startswith(trained.root.as_uri())  # the copy has its own artifacts
    assert dict(wide.data.params.items() - narrow.data.params.items()) == {"train.hidden": "64"}
    assert wide.data.metrics["test_perplexity"] == trained.metrics("evaluate")["test_perplexity"]

    client = trained.mlflow()
    assert runs_page(Store(client, wide.info.experiment_id)).endswith("viewStateShareKey=wikilm")
    view = json.loads(client.get_experiment(wide.info.experiment_id).tags["mlflow.sharedViewState.wikilm"])
    assert [column for column in view["selectedColumns"] if "params" in column] == ["params.`train.hidden`"]

    row = next(line for line in trained.run("dvc", "exp", "show", "--md").splitlines() if "wide" in line)
    assert f"{wide.data.metrics['test_perplexity']:.5g}" in row
    assert "64" in row
    change = json.loads(trained.run("dvc", "metrics", "diff", "--json"))["metrics/evaluate.json"]
    assert change["test_perplexity"]["old"] == narrow.data.metrics["test_perplexity"]
    trained.run("dvc", "plots", "diff")
    plots = (trained.root / "dvc_plots/index.html").read_text()
    (validation,) = (line for line in plots.splitlines() if "Validation perplexity" in line)
    assert '"valid_perplexity": ""' not in validation  # it would be drawn as zero
    assert all(
        title in plots for title in ("Training loss", "Validation perplexity", "Coverage", "word frequency")
    )


@pytest.mark.slow
def test_a_new_cutoff_leaves_ingest_and_tokenize_alone_and_the_old_one_comes_from_the_cache(
    trained, reference
):
    assert stages_run(trained.run("dvc", "exp", "run", "encode", "-S", "vocab.min_count=5")) == STAGES[2:4]
    assert trained.metrics("vocab")["words"] < reference.metrics("vocab")["words"]

    assert stages_run(trained.run("dvc", "exp", "run", "-S", "vocab.min_count=3")) == []
    assert trained.hashes() == reference.hashes()
    assert len(trained.runs()) == 1


@pytest.mark.slow
def test_clones_with_one_worker_and_with_two_give_the_same_bytes(tmp_path):
    first = Project.create(
        tmp_path / "one", ingest__source="big.xml", train__max_steps=20, evaluate__max_tokens=3000
    )
    head, page, rest = (
        (first.root / "examples/sample-wiki.xml").read_text(encoding="utf-8").partition("<page>")
    )
    pages = page + rest.replace("</mediawiki>", "")
    copies = "".join(pages.replace("</title>", f" {number}</title>") for number in range(250))
    (first.root / "big.xml").write_text(f"{head}{copies}</mediawiki>", encoding="utf-8")
    first.commit()
    first.run("git", "clone", ".", tmp_path / "deeper/two")
    second = Project(tmp_path / "deeper/two")

    first.run("dvc", "repro", "evaluate", WIKILM_WORKERS=1)
    second.run("dvc", "repro", "evaluate", WIKILM_WORKERS=2)
    assert len(list(first.root.glob("data/articles/*.parquet"))) > 1
    assert first.hashes() == second.hashes()

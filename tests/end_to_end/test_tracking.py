"""What MLflow holds of a run, in the project's database and on a team's server."""

import json

import psutil
import pytest
import requests

import wikilm
from tests.projects import free_port, read_until, wait_for
from wikilm.formats.files import remove
from wikilm.pipeline.params import FIELDS
from wikilm.pipeline.stopping import is_running


def test_a_training_is_one_run_that_holds_its_params_curves_results_and_provenance(reference):
    [run], client = reference.runs(), reference.mlflow()
    assert run.info.status == "FINISHED"
    assert set(run.data.params) == {key for key in FIELDS if not key.startswith(("evaluate.", "sample."))}
    assert run.data.params["train.hidden"] == "32"
    assert run.data.metrics.items() >= (reference.metrics("evaluate") | reference.metrics("train")).items()
    for name in ("loss", "valid_perplexity_curve", "tokens_per_second", "data_wait_share", "peak_memory_mb"):
        steps = [point.step for point in client.get_metric_history(run.info.run_id, name)]
        assert len(set(steps)) == len(steps) > 1
    assert "system/cpu_utilization_percentage" in run.data.metrics

    tags, origin = run.data.tags, json.loads((reference.root / "model/_manifest.json").read_text())["origin"]
    assert tags["mlflow.source.git.commit"] == reference.run("git", "rev-parse", "HEAD~").strip()
    assert [tags[f"wikilm.{name}key"] for name in ("", "data_", "code_")] == [
        origin[name] for name in ("key", "data", "code")
    ]
    assert tags.keys() >= {"version.torch", "hardware.cpu", "hardware.device", "sample.prompts"}
    [dataset] = [given.dataset for given in client.get_run(run.info.run_id).inputs.dataset_inputs]
    assert (dataset.name, dataset.digest) == ("sample-wiki.xml", origin["data"])
    for folder in ("checkpoints/best", "samples", "plots"):
        assert client.list_artifacts(run.info.run_id, folder)


@pytest.mark.slow
def test_the_ui_serves_the_projects_runs_and_leaves_no_process_behind(trained):
    port = free_port()
    with trained.start("wikilm", "ui", "--port", port, "--no-browser", "--host", "hub.example.org") as ui:
        assert read_until(ui, "/#/experiments/").startswith(f"http://127.0.0.1:{port}/#/experiments/1/runs?")
        assert read_until(ui, "The model here").endswith("?workflowType=machine_learning\n")
        found = requests.post(
            f"http://127.0.0.1:{port}/api/2.0/mlflow/runs/search", json={"experiment_ids": ["1"]}, timeout=60
        )
        assert [run["info"]["run_id"] for run in found.json()["runs"]] == [trained.runs()[0].info.run_id]
        for host, status in (("hub.example.org", 200), ("other.example.org", 403)):
            headers = {"Host": host, "Origin": f"https://{host}"}
            reply = requests.post(found.url, json={"experiment_ids": ["1"]}, headers=headers, timeout=60)
            assert reply.status_code == status
        assert "in use" in trained.run("wikilm", "ui", "--port", port, "--no-browser", ok=False)

        children = psutil.Process(ui.pid).children(recursive=True)
        # A command line is public, and the store's URI may hold a password.
        assert not any("mlflow.db" in " ".join(child.cmdline()) for child in children)
        ui.terminate()
        assert ui.wait() == 0
        wait_for(lambda: not any(map(is_running, children)))


def test_every_name_of_a_model_opens_it(trained, monkeypatch):
    [run], expected = trained.runs(), wikilm.load(trained.root / "model").generate()
    head = trained.run("git", "rev-parse", "HEAD").strip()
    trained.run(
        "git", "update-ref", f"refs/exps/{head[:2]}/{head[2:]}/wide", head
    )  # as DVC keeps an experiment
    monkeypatch.chdir(trained.root / "stages")
    for name in ("workspace", "../model", "HEAD", head[:7], "wide", run.info.run_name, run.info.run_id):
        assert wikilm.load(name).generate() == expected
    remove(trained.root / ".dvc/cache")
    for name, message in (
        ("HEAD~", "has no model"),
        ("wide", "not in DVC's cache"),
        ("wode", "no experiment"),
    ):
        with pytest.raises(wikilm.WikilmError, match=message):
            wikilm.load(name)

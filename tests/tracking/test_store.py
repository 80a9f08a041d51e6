"""Which store and experiment are used, and what is foreseen about them."""

import os
import re
import socket
import subprocess
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace

import mlflow
import pytest

import wikilm
from tests.model.toys import ORIGIN
from tests.projects import free_port
from tests.tracking.runs import BLOCKS, Files, only_run, serving, train_stage
from wikilm.formats.files import read_json, write_json
from wikilm.tracking.runs import create_run
from wikilm.tracking.store import connect, existing_store
from wikilm.training.job import Saved

LOAD = """
import logging, os, sys, wikilm
before = set(os.environ)
wikilm.load(sys.argv[1])
import mlflow
assert [name for name in set(os.environ) - before if "MLFLOW" in name] == []
assert not mlflow.tracking._tracking_service.utils._tracking_uri and not mlflow.active_run()
assert logging.getLogger("mlflow").level == logging.INFO
"""


@pytest.mark.slow
def test_loading_from_mlflow_leaves_no_trace_in_the_program_the_folder_or_the_store(store, tmp_path):
    train_stage()
    mlflow.MlflowClient(store.client.tracking_uri).create_registered_model("wiki")
    run = only_run(store)
    store.client.create_model_version("wiki", f"models:/{run.outputs.model_outputs[0].model_id}")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    env = {name: value for name, value in os.environ.items() if "MLFLOW" not in name}
    env |= {"MLFLOW_TRACKING_URI": store.client.tracking_uri, "MLFLOW_EXPERIMENT_NAME": "never made"}
    env |= {"PYTHONPATH": str(Path(wikilm.__file__).parents[1]), "DO_NOT_TRACK": "true"}
    subprocess.run([sys.executable, "-c", LOAD, "models:/wiki/1"], cwd=elsewhere, env=env, check=True)
    assert list(elsewhere.iterdir()) == []
    assert store.client.get_experiment_by_name("never made") is None


def test_loading_and_checking_make_no_store_where_there_is_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = dict(os.environ)
    existing_store()
    with pytest.raises(wikilm.WikilmError, match=r"no MLflow store at .*; cd into the project"):
        wikilm.load("runs:/" + "a" * 32)
    assert (list(tmp_path.iterdir()), dict(os.environ)) == ([], before)


def test_the_experiment_may_be_named_by_its_id(store, monkeypatch):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", number := store.client.create_experiment("theirs"))
    existing_store()
    assert connect().experiment == number != store.experiment


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({}, "wikilm was deleted; run `mlflow experiments restore -x 1`"),
        ({"MLFLOW_EXPERIMENT_ID": "77"}, "find the experiment 77 .*unset MLFLOW_EXPERIMENT_ID"),
        ({"MLFLOW_EXPERIMENT_ID": "0", "MLFLOW_EXPERIMENT_NAME": "mine"}, "that of Default, but .* is mine"),
    ],
)
def test_an_experiment_that_cannot_be_used_is_foreseen(store, monkeypatch, env, message):
    store.client.delete_experiment(store.experiment)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(wikilm.WikilmError, match=message):
        existing_store()


def test_a_damaged_database_and_a_bad_gateway_are_foreseen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mlflow.db").write_text("not a database " * 20)
    with pytest.raises(wikilm.WikilmError, match=r"mlflow\.db: .*not a database.*move it away"):
        existing_store()

    class Gateway(Files):
        def do_GET(self):
            self.reply(502)

    with serving(Gateway) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url)
        with pytest.raises(wikilm.WikilmError, match="the error 502; start it"):
            existing_store()


def test_a_server_that_is_closed_or_silent_is_reported_without_its_password(monkeypatch):
    monkeypatch.setattr("wikilm.tracking.store.SECONDS_TO_ANSWER", 0.1)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for port in (free_port(), silent.getsockname()[1]):
            monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{port}")
            with pytest.raises(wikilm.WikilmError, match=f"at http://127.0.0.1:{port} does not answer"):
                connect()


@pytest.mark.parametrize("uri", ["databricks", "databricks://profile"])
def test_databricks_gets_a_path_for_a_name_and_chooses_where_files_go(monkeypatch, uri):
    made = []
    client = SimpleNamespace(
        get_experiment_by_name=lambda name: None, create_experiment=lambda *given: made.append(given[:2])
    )
    monkeypatch.setattr(mlflow, "MlflowClient", lambda uri: client)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    connect()
    assert made == [("/Shared/wikilm", None)]
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "mine")
    with pytest.raises(wikilm.WikilmError, match="write /Users/YOUR-LOGIN/mine"):
        existing_store()


def test_a_job_that_loses_the_race_to_add_its_dataset_still_gets_a_run(store):
    log_inputs = store.client.log_inputs

    def collide(*_):
        store.client.log_inputs = log_inputs
        raise mlflow.MlflowException("UNIQUE constraint failed: datasets.experiment_id")

    store.client.log_inputs = collide
    run = create_run(store, ORIGIN, BLOCKS, tags={})
    [used] = store.client.get_run(run.info.run_id).inputs.dataset_inputs
    assert used.dataset.name == "wiki.xml"


def test_a_project_that_was_moved_takes_its_runs_and_models_along(store, tmp_path, monkeypatch):
    train_stage()
    (moved := tmp_path / "moved").mkdir()
    for name in ("mlflow.db", "mlruns"):
        Path(name).rename(moved / name)
    monkeypatch.chdir(moved)
    run = only_run(connect())
    assert run.info.artifact_uri.startswith(moved.as_uri())
    assert wikilm.load(run.info.run_id).generate() == wikilm.load(tmp_path / "model").generate()


def test_a_checkpoint_whose_run_logged_no_copy_window_loads_without_one(store):
    """As the first release stored it. Today's defaults would add a copy head and word pairs."""

    def stop(event):
        if isinstance(event, Saved):
            raise KeyboardInterrupt

    later = {"copy_window": 0, "pair_bits": 0, "topic_span": 0}
    with pytest.raises(KeyboardInterrupt):
        train_stage(stop, **later)
    origin = read_json(path := next(Path("mlruns").rglob("origin.json")))
    write_json(path, origin | {"params": {k: v for k, v in origin["params"].items() if k not in later}})
    assert wikilm.load(only_run(store).info.run_id).network.config.copy_window == 0


@pytest.mark.parametrize(
    "uri",
    [
        "http://me:hunter/two22@127.0.0.1:PORT",
        "http://me:hunter@two22@127.0.0.1:PORT",
        "http://127.0.0.1:PORT/?password=hunter%20two22",
        "nosuchdriver://me:hunter/two22@127.0.0.1:PORT/db",
        "nosuchdriver://127.0.0.1:PORT/db?user=me&sslpassword=hunter@two22",
    ],
)
def test_no_part_of_a_password_is_printed(monkeypatch, uri):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri.replace("PORT", str(free_port())))
    with pytest.raises(wikilm.WikilmError) as caught:
        connect()
    assert not re.search("hunter|two22", "".join(traceback.format_exception(caught.value)))

"""What reaches MLflow while a model trains, and what is kept when it does not."""

import os
import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path

import mlflow
import pytest
import torch

import wikilm
from tests.ngrams.tables import table_of
from tests.projects import wait_for
from tests.tracking.runs import BLOCKS, artifacts, file_server, only_run, train_stage
from tests.training.corpora import WORDS, articles
from tests.windows import windows_files
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.files import write_json, write_text
from wikilm.tracking import live
from wikilm.tracking.runs import add_to_run, sync
from wikilm.tracking.store import connect
from wikilm.tracking.uploads import Outbox
from wikilm.training.checkpoints import read_weights
from wikilm.training.job import Saved


@pytest.mark.parametrize("changes", [{}, {"model": "transformer", "copy_window": 16}])
def test_a_running_run_gives_its_best_checkpoint_to_someone_who_has_nothing_else(store, monkeypatch, changes):
    monkeypatch.setattr(live, "SECONDS_BETWEEN_SENDS", 0.05)
    seen = []

    def look(event):
        if isinstance(event, Saved) and event.step == 20:
            run = only_run(store)
            wait_for(lambda: not list(Path(".wikilm/outbox").rglob("*.*")), 30)
            assert artifacts(store, run, "checkpoints/best") == ["step-000000020.safetensors"]
            Path("data").rename("away")
            seen.append((wikilm.load(f"runs:/{run.info.run_id}"), read_weights(event.best)))
            Path("away").rename("data")

    train_stage(look, **changes)
    [(model, weights)] = seen
    torch.testing.assert_close(dict(model.network.state_dict()), weights, rtol=0, atol=0)
    assert model.generate("w5", 3).startswith("w5 w")
    run = only_run(store)
    [checkpoint] = Path("mlruns", run.info.run_id).rglob("*.safetensors")
    assert checkpoint.stat().st_size < 1.01 * Path("model/model.safetensors").stat().st_size
    assert artifacts(store, run, "checkpoints/best") == ["step-000000030.safetensors"]
    assert artifacts(store, run, "checkpoints/last") == []  # it is the same step
    assert run.data.params["filter.duplicates"] == "near"
    assert not Path(".wikilm/outbox").exists()


def test_a_stopped_run_can_be_used_at_once_and_keeps_counting_its_time(store, capsys):
    def stop(event):
        if isinstance(event, Saved) and event.step == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_stage(stop)
    stopped = only_run(store)
    assert stopped.info.status == "KILLED"
    assert wikilm.load().generate("w5", 3).startswith("w5 w")  # though there is no model/
    assert "best checkpoint, of step 20" in capsys.readouterr().err
    store.log_points(stopped.info.run_id, [("train_seconds", 1000, 20)])
    train_stage()
    assert 1000 < only_run(store).data.metrics["train_seconds"] < 1100


def test_a_server_slower_than_the_timeout_gets_the_model_first_and_each_file_once(store, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
    monkeypatch.setattr(live.Tracker, "_keep_sending", lambda self: None)
    with file_server(store, monkeypatch, delay=1.2) as server:
        train_stage()
        run = only_run(connect())
        assert run.info.status == "FINISHED"
        assert sorted(server.uploads) == sorted(server.files)
        of_the_model = ["/models/" in name for name in server.uploads]
        assert of_the_model == sorted(of_the_model, reverse=True)
        assert 0 < sum(of_the_model) < 20
        assert wikilm.load(run.info.run_id).generate() == wikilm.load("model").generate()
    assert os.environ["MLFLOW_HTTP_REQUEST_TIMEOUT"] == "1"


def test_checkpoints_that_did_not_arrive_outlive_the_stage_and_sync_sends_them(store, monkeypatch, capsys):
    with file_server(store, monkeypatch) as server:
        server.refuses = lambda name: "/step-" in name
        train_stage()
        assert "wikilm sync" in capsys.readouterr().err
        shutil.rmtree(".wikilm/0123abcd")
        server.refuses = lambda name: False
        sync(BLOCKS)
        run = only_run(connect())
        assert artifacts(store, run, "checkpoints/best") == ["step-000000030.safetensors"]
        assert len(artifacts(store, run, "samples")) == 3
    assert not Path(".wikilm/outbox").exists()


def test_sync_of_read_only_outputs_can_be_repeated_under_the_rules_of_windows(store):
    train_stage()
    store.client.delete_run(only_run(store).info.run_id)  # as in a teammate's clone
    write_text(Path("reports/report.html"), "first")
    write_text(Path("dvc.lock"), "stages: {report: {deps: []}}")
    for file in [*Path("model").rglob("*.*"), Path("reports/report.html")]:
        file.chmod(0o444)  # as `dvc pull` leaves them
    with windows_files():
        run, lacking = sync(BLOCKS)
        logged = Path("mlruns", run.info.run_id, "artifacts/report.html")
        logged.chmod(0o444)  # as an earlier wikilm left it
        write_text(Path("reports/report.html"), "second")
        assert sync(BLOCKS)[0].info.run_id == run.info.run_id
        assert wikilm.load(run.info.run_id).generate() == wikilm.load("model").generate()
    assert (logged.read_text(), lacking) == ("second", ["evaluate", "sample"])


def test_a_store_that_goes_down_costs_no_training_and_sync_catches_up(store, monkeypatch, capsys):
    def refuse(*_, **__):
        raise ConnectionError("it is down")

    with monkeypatch.context() as outage:
        train_stage(lambda event: outage.setattr(mlflow.MlflowClient, "log_batch", refuse))
    assert "`wikilm sync` logs it later" in capsys.readouterr().err
    run, _ = sync(BLOCKS)
    assert only_run(store).info.status == "FINISHED"
    assert len(store.client.get_metric_history(run.info.run_id, "valid_perplexity_curve")) == 3
    assert wikilm.load(run.info.run_id).generate() == wikilm.load("model").generate()


def test_evaluating_again_updates_the_run_and_a_new_model_gets_no_old_results(store):
    train_stage()
    write_text(Path("reports/articles.parquet"), "scores")
    for limit, perplexity in ((None, 50), (1, 60)):
        write_json(Path("metrics/evaluate.json"), {"test_perplexity": perplexity})
        add_to_run("evaluate", {"evaluate": {"max_tokens": limit}})
    run = only_run(store)
    assert (run.data.tags["evaluate.max_tokens"], run.data.metrics["test_perplexity"]) == ("1", 60)

    train_stage(key="another")
    train, evaluate = {"outs": [{"path": "model", "md5": "new"}]}, {"deps": [{"path": "model", "md5": "old"}]}
    write_json(Path("dvc.lock"), {"stages": {"train": train, "evaluate": evaluate}})
    assert "evaluate" in sync(BLOCKS)[1]
    assert "test_perplexity" not in store.find("another").data.metrics


def test_a_last_checkpoint_is_kept_only_while_it_is_later_than_the_best(store, monkeypatch):
    monkeypatch.setattr("wikilm.tracking.uploads.read_weights", lambda path: {})
    outbox = Outbox(store, run := store.client.create_run(store.experiment))
    for best, last, kept in (("1", "2", "12"), ("1", "3", "13"), ("4", "4", "4")):
        outbox.put_checkpoints({"best": Path(f"{best}.safetensors"), "last": Path(f"{last}.safetensors")})
        outbox.send()
        files = Path("mlruns", run.info.run_id).rglob("*.safetensors")
        assert "".join(sorted(file.stem for file in files)) == kept


def test_a_server_learns_neither_the_home_folder_nor_the_name_of_the_machine(store, monkeypatch):
    monkeypatch.setenv("HOME", home := str(Path.cwd() / "ada"))
    monkeypatch.setattr("platform.node", lambda: "adas-laptop")
    monkeypatch.setitem(BLOCKS, "ingest", {"source": f"{home}/wiki.xml"})
    with file_server(store, monkeypatch) as server:
        train_stage()
    run = store.client.get_run(only_run(connect()).info.run_id)
    assert run.data.params["ingest.source"] == "~/wiki.xml"
    sent = str(run.to_proto()).encode() + b"".join(server.files.values())
    for private in (home, "adas-laptop", tempfile.gettempdir() + os.sep, str(Path(wikilm.__file__).parent)):
        assert private.encode() not in sent


@pytest.mark.parametrize("on_a_server", [False, True])
def test_a_sweep_stores_its_counts_once_and_each_run_loads_with_them(store, monkeypatch, on_a_server):
    def stop(event):
        if isinstance(event, Saved):
            raise KeyboardInterrupt

    table = table_of(Path("counting"), articles(40, 50, WORDS, 0), Vocabulary.load(Path("data/vocab")))
    table.save(Path("data/counts"))
    [largest] = (file.read_bytes() for file in Path("data/counts").glob("[!_]*"))
    with file_server(store, monkeypatch) if on_a_server else nullcontext() as server:
        with pytest.raises(KeyboardInterrupt):
            train_stage(stop, key="stopped")
        train_stage(key="finished", seed=1)
        shutil.rmtree("data")
        for run in connect().runs():
            assert wikilm.load(run.info.run_id).counts.key == table.key
    if server:
        assert [server.files.get(name) for name in server.uploads].count(largest) == 1
    else:
        copies = [file for file in Path("mlruns").rglob("*.*") if file.read_bytes() == largest]
        assert len({file.stat().st_ino for file in copies}) == 1

"""A model that the release stored gives the same scores and text, from a folder or from MLflow."""

import json
import sqlite3
import sys
from contextlib import closing

import mlflow
import pandas as pd
import pytest

import wikilm
from tests.release.recorded import EXPECTED, FIXTURES, ROUNDING, read_json
from wikilm.pipeline.defaults import params_file

RUN, SCORE = EXPECTED["run"]["id"], EXPECTED["score"]
SENTENCES = [json.loads(line) for line in (FIXTURES / "rules.jsonl").read_bytes().splitlines()]
RELEASED_SAMPLING = {"temperature": 1.0, "top_p": None}


@pytest.fixture(autouse=True)
def unsteered(monkeypatch):
    """The release drew from the model's own probabilities, so its texts show what those were."""
    monkeypatch.setattr("wikilm.inference.generation.steering", lambda text: {})


def assert_is_the_released_model(model):
    score = model.score(SCORE["text"], article=True)
    assert score.perplexity == float(score) == pytest.approx(SCORE["perplexity"], rel=1e-5)
    assert (score.tokens, score.oov_rate) == (SCORE["tokens"], pytest.approx(SCORE["oov_rate"]))
    assert model.unknown_words(SCORE["text"]) == SCORE["unknown_words"]
    for call in EXPECTED["generate"]:
        assert model.generate(**RELEASED_SAMPLING | call["arguments"]) == call["text"]


def test_the_projects_model_gives_the_released_scores_and_text(released):
    assert_is_the_released_model(wikilm.load())


def test_a_writer_goes_on_from_turn_to_turn(released):
    writer = wikilm.load("model").writer(wikilm.Sampling(temperature=0.8, top_p=None))
    for turn in EXPECTED["turns"]:
        writer.read(turn["read"])
        assert list(writer.write(6)) == turn["written"]

    then = SENTENCES[0]  # this model knows its text by heart, so a word that it forgot would show
    writer, pieces = wikilm.load("rules-model").writer(wikilm.Sampling(temperature=0)), []
    for text, words in ((then["text"], 2), ("", 3)):
        writer.read(text)
        pieces += writer.write(words)
    assert "".join(pieces) == then["greedy"]


def test_a_stored_model_keeps_the_token_rules_that_it_was_trained_with(released, monkeypatch):
    """Most of these sentences are cut badly. The model knows those pieces, and would not know better ones."""
    for module in ("items", "language_model", "generation"):  # the release took loose accents as they came
        monkeypatch.setattr(f"wikilm.inference.{module}.normalize", lambda vocabulary, text: text)
    path = released / "rules-model/vocab/_manifest.json"
    for then in SENTENCES:
        path.write_text(json.dumps(read_json(path) | {"tokenizer": then["tokenizer"]}))
        model, text = wikilm.load("rules-model"), then["text"]
        score = model.score(text, article=True)
        assert (score.tokens, model.unknown_words(text)) == (then["tokens"], then["unknown"]), then
        assert score.perplexity == pytest.approx(then["perplexity"], rel=ROUNDING), then
        written = model.generate(text, words=5, temperature=0).removeprefix(text)
        assert written.replace(" ", "") == then["greedy"].replace(" ", ""), then  # spacing may be mended


@pytest.fixture
def store(released, monkeypatch):
    """The release's MLflow store, in a project that has moved since."""
    with closing(sqlite3.connect(released / "mlflow.db")) as database:
        database.executescript((released / "mlflow.sql").read_text(encoding="utf-8"))
    monkeypatch.setattr(sys, "path", sys.path.copy())  # MLflow adds a model's folders to it
    yield released / "mlflow.db"
    mlflow.set_tracking_uri(None)
    mlflow.set_registry_uri(None)


@pytest.mark.parametrize("source", [f"runs:/{RUN}", f"runs:/{RUN}/model", RUN])
def test_a_stored_run_gives_its_model(store, source):
    assert_is_the_released_model(wikilm.load(source))


def test_a_stored_run_can_be_registered_and_loaded_from_elsewhere(store, tmp_path, monkeypatch):
    wikilm.load(RUN)  # in its own project, which tells the store where it lies
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{store.as_posix()}")
    mlflow.register_model(f"runs:/{RUN}/model", "wiki")
    mlflow.MlflowClient().set_registered_model_alias("wiki", "best", "1")
    for source in ("models:/wiki/1", "models:/wiki@best"):
        assert_is_the_released_model(wikilm.load(source))


def test_sync_finds_the_stored_run_of_a_stored_model(store, command):
    (store.parent / "params.yaml").write_text(params_file(), encoding="utf-8")
    status, output = command("sync")
    assert status == 0
    assert f"runs:/{RUN}" in output


def test_the_logged_serving_script_runs_on_todays_package(store):
    (logged,) = store.parent.glob("mlruns/models/*/artifacts")
    (logged / "code").mkdir()
    served = mlflow.pyfunc.load_model(str(logged))
    call = EXPECTED["generate"][2]
    params = call["arguments"].copy()
    prompts = pd.DataFrame({"prompt": [params.pop("prompt")]})
    assert served.predict(prompts, params) == [call["text"]]
    with pytest.raises(mlflow.MlflowException, match="temperature"):
        served.predict(prompts, {"temperature": -1.0})

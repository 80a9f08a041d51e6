"""The whole loop: train, promote, add articles, train again. The stages run in this process."""

import json
import re
import shutil
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import mlflow
import pytest
import requests
from click.testing import CliRunner

import wikilm
from tests.projects import STAGES, Project, free_port, read_until, wait_for
from tests.release.recorded import FIXTURES
from wikilm.cli.commands import wikilm as commands
from wikilm.comparison.promotion import promote
from wikilm.formats.files import remove
from wikilm.pipeline.stage import Stage
from wikilm.tracking.registry import Registry
from wikilm.tracking.store import connect, health_problem, tracking_uri

pytestmark = pytest.mark.slow
SOURCE, CHAMPION = Path("examples/sample-wiki.xml"), "models:/wiki@champion"


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project.root)
    for name, value in {"WIKILM_DEVICE": "cpu", "WIKILM_WORKERS": "1", "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", tracking_uri())  # for MLflow's own calls
    project.set(train__max_steps=10, train__copy_window=0)


def repro(project, first="ingest", last="evaluate", **params):
    project.set(**params)
    for name in STAGES[STAGES.index(first) : STAGES.index(last) + 1]:
        Stage(name).run(import_module(f"stages.{name}").main)


def command(*arguments, status=0):
    result = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments and status != 1 else result.output


def promoted(*arguments, status=0):
    return command("promote", "--name", "wiki", "--json", *arguments, status=status)


def served():
    return mlflow.pyfunc.load_model(CHAMPION).predict({"prompt": ["The river"]})


def written():
    return [wikilm.load().generate("The river")]


@contextmanager
def without_pages(chosen):
    whole = SOURCE.read_text("utf-8")
    pages = re.findall("(?s)<page>.*?</page>", whole)
    SOURCE.write_text(re.sub("|".join(map(re.escape, pages[chosen])), "", whole), "utf-8")
    yield
    SOURCE.write_text(whole, "utf-8")


@pytest.fixture(params=["embedded", "server"])
def store(request, tmp_path, monkeypatch):
    if request.param == "embedded":
        yield connect()
        return
    (folder := tmp_path / "server").mkdir()
    port = free_port()
    start = ["mlflow", "server", "--port", port, "--workers", 1, "--uvicorn-opts=--log-level error"]
    settings = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_TRACKING_URI": ""}
    with Project(folder).start(*start, **settings):
        wait_for(lambda: not health_problem(f"http://127.0.0.1:{port}"))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        yield connect()


def test_the_alias_follows_the_better_model_and_can_be_put_back(project, store):
    with without_pages(slice(1, None, 4)):
        repro(project)
    assert "version 1 of wiki, and is now the champion" in command("promote", "--name", "wiki")
    first = written()
    assert served() == first

    repro(project, last="report", train__max_steps=None)
    better, second = promoted(), written()
    assert (better["promoted"], better["version"], better["articles"]) == (True, 2, 12)
    assert better["ratio_low"] < better["ratio"] < better["ratio_high"] < 1
    assert served() == second != first
    version = store.client.get_model_version("wiki", "2")
    assert version.tags["wikilm.ratio_high"] == str(better["ratio_high"])
    assert version.tags["wikilm.commit"] == project.run("git", "rev-parse", "HEAD").strip()
    package = Path(mlflow.artifacts.download_artifacts(CHAMPION))
    assert (package / "report.html").read_bytes() == Path("reports/report.html").read_bytes()
    assert (package / "artifacts/model/counts").is_dir()
    assert promoted(status=3)["version"] == 2  # and no third

    project.set(train__max_steps=3)
    assert "train.max_steps is 3" in promoted(status=1)
    repro(project, "train")
    worse = promoted(status=3)
    assert (worse["promoted"], worse["version"], worse["ratio_low"] > 1) == (False, 3, True)
    assert served() == second

    assert promoted("models:/wiki/1", "--force")["version"] == 1
    assert served() == first
    of_the_run = mlflow.pyfunc.load_model(f"runs:/{version.run_id}/model")
    assert of_the_run.predict({"prompt": ["The river"]}) == second
    assert [model.name for model in store.client.search_registered_models()] == ["wiki"]


def test_models_are_compared_on_what_neither_trained_on_whatever_their_tokens(project):
    repro(project)
    stored = project.metrics("evaluate")
    promoted()
    repro(project, "tokenize", tokenize__mode="subwords", vocab__max_words=400, split__valid=0.3)
    assert project.metrics("evaluate")["valid_articles"] > 20
    words, subwords = command("compare", CHAMPION, "model", "--json")
    assert words["valid_articles"] == subwords["valid_articles"] == 12
    assert words["valid_perplexity"] == pytest.approx(stored["valid_perplexity"], rel=1e-4)
    ratio = subwords["valid_bits_per_byte"] / words["valid_bits_per_byte"]
    assert (subwords["measure"], subwords["ratio"]) == ("bits_per_byte", pytest.approx(ratio, rel=1e-4))

    with tarfile.open(FIXTURES.with_name("9555d41") / "project.tar.xz") as archive:
        archive.extractall("released", filter="data")
    old, _ = command("compare", "released/model", "workspace", "--json")
    assert f"may have seen {old['valid_articles']} of these" in old["notes"][0]

    repro(project, "vocab", split__valid=0.01, train__max_steps=40)
    assert re.search(
        r"stays version 1, .* only \d article.*add articles", command("promote", "--name", "wiki", status=3)
    )


def test_two_promotions_at_once_leave_the_better_model_the_champion(project, monkeypatch):
    repro(project, train__max_steps=3)
    shutil.copytree("model", "weak")
    repro(project, "train", train__max_steps=40)
    registry, both_decided, lock = Registry(connect(), "wiki"), threading.Barrier(2), Registry._lock

    def late_lock(self):
        """Both have seen no champion, and so both think that they are the first."""
        if registry.champion() is None:
            both_decided.wait(120)
            monkeypatch.setattr(Registry, "_lock", lock)
        return lock(self)

    packaging, log_model = threading.Lock(), import_module("wikilm.tracking.registry").log_model

    def one_at_a_time(*arguments):  # MLflow keeps the model that it is saving in a global
        with packaging:
            return log_model(*arguments)

    monkeypatch.setattr(Registry, "_lock", late_lock)
    monkeypatch.setattr("wikilm.tracking.registry.log_model", one_at_a_time)
    with ThreadPoolExecutor() as pool:
        outcomes = [
            each for each, _ in pool.map(lambda name: promote(Path(), name, "wiki", False), ["weak", "model"])
        ]
    assert sorted(outcome.version for outcome in outcomes) == [1, 2]
    assert registry.champion() == outcomes[1].version


def test_the_champion_is_served_from_its_own_code_and_files(project, tmp_path):
    repro(project)
    promoted()
    model, port = wikilm.load(), free_port()
    remove(Path("model"), Path("data"), Path("mlruns/counts"))

    # The installed package is hidden behind one that cannot be imported.
    (hidden := tmp_path / "hidden/wikilm").mkdir(parents=True)
    (hidden / "__init__.py").write_text("raise ImportError")
    serve = ["mlflow", "models", "serve", "-m", CHAMPION, "--env-manager", "local", "--port", port]

    def ask(**params):
        request = {"inputs": {"prompt": ["The river"]}, "params": params}
        reply = requests.post(f"http://127.0.0.1:{port}/invocations", json=request, timeout=120)
        return reply.json()["predictions"][0] if reply.ok else reply.status_code

    with Project(tmp_path).start(*serve, PYTHONPATH=hidden.parent) as server:
        read_until(server, "Uvicorn running")
        assert ask(seed=5, words=20, top_k=9) == model.generate("The river", 20, top_k=9, seed=5)
        assert ask(task="score")["perplexity"] == pytest.approx(model.score("The river").perplexity)
        assert [row["word"] for row in ask(task="surprisal")] == ["The", "river"]
        assert [word for word, _ in ask(task="next_words")] == [
            word for word, _ in model.next_words("The river")
        ]
        assert ask(top_p=2.0) == ask(task="sing") == 400

import json
import os
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

import numpy as np
import pytest
from click.testing import CliRunner
from dvc.exceptions import DvcException

import wikilm
from tests.corpus.words.ready import byte_level
from tests.model.test_mixture import mixture
from tests.model.toys import ORIGIN
from wikilm.cli.commands import wikilm as commands
from wikilm.model.store import save_model
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import PARAMS, PARENT, PINNED_TOKENIZER


def small_tokenizer(**options):
    return byte_level(**options).to_str(pretty=True)


@pytest.fixture
def call(project, monkeypatch):
    """Run a command in the project, in this process."""
    monkeypatch.chdir(project.root)
    return lambda *words: CliRunner().invoke(commands, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def tokenizer_file(tmp_path):
    (tmp_path / "mine.json").write_text(small_tokenizer(), encoding="utf-8")
    return tmp_path / "mine.json"


def state(project):
    """What git sees, and every file that a pin touches."""
    files = [project.root / PARAMS, *(project.root / "pinned").rglob("*")]
    return project.run("git", "status", "--short"), {f: f.is_file() and f.read_bytes() for f in files}


def assert_refused(result, cause):
    assert result.exit_code == 1
    assert len(result.output.splitlines()) == 1, result.output
    assert cause in result.output


def test_a_model_is_pinned_under_dvc_with_the_params_that_it_needs_and_can_be_taken_out(
    project, call, model_folder, tokenizer_file
):
    (model_folder / "notes.txt").write_text("stray")
    said = call("start-from", model_folder).stdout
    assert "train.hidden is now 16 (it was 32)" in said
    assert read_params(PARAMS)["train"].embedding == 8
    assert wikilm.load(PARENT).score("The river") == wikilm.load(model_folder).score("The river")
    assert not (PARENT / "notes.txt").exists()
    assert project.run("git", "ls-files", "pinned").split() == ["pinned/.gitignore", "pinned/parent.dvc"]

    pinned = state(project)
    assert_refused(call("tokenizer", tokenizer_file), "keep one pin")
    assert state(project) == pinned

    project.set(train__hidden=64)
    pinned = state(project)
    with patch("dvc.repo.Repo.add", side_effect=DvcException("no room")):
        assert_refused(call("start-from", PARENT), "no room")
    assert state(project) == pinned

    assert "unpinned" in call("start-from", "--off").stdout
    assert os.listdir("pinned") == [".gitignore"]  # noqa: PTH208
    assert project.run("git", "ls-files", "pinned").split() == ["pinned/.gitignore"]
    assert "No model" in call("start-from", "--off").stdout


def test_a_pin_keeps_the_counts_and_the_record_of_trained_articles_also_when_pinned_again(
    project, call, tmp_path
):
    model, article = mixture(tmp_path / "counts"), np.arange(1, 9, dtype=np.uint64)
    vocabulary = replace(model.vocabulary, trained_on=model.vocabulary.trained_on.extended([article[None]]))
    save_model(replace(model, vocabulary=vocabulary), tmp_path / "parent", ORIGIN)
    project.set(count__order=0)
    assert "count.order is now 4 (it was 0)" in call("start-from", tmp_path / "parent").stdout
    assert call("start-from", PARENT).exit_code == 0
    pinned = wikilm.load(PARENT)
    assert pinned.counts.key == model.counts.key
    assert pinned.vocabulary.trained_on.includes(article)


def test_a_bad_model_gets_one_line_and_changes_nothing(project, call, model_folder, tmp_path):
    before = state(project)
    assert_refused(call("start-from", tmp_path / "absent"), "there is no model at")
    assert_refused(call("start-from", "examples"), "holds no finished model")
    assert_refused(call("start-from", model_folder / "model.safetensors"), "a model is a folder")
    assert_refused(call("start-from", model_folder / "vocab"), "holds vocab, not model")
    for number, file in enumerate(path for path in model_folder.rglob("*") if path.is_file()):
        copy = shutil.copytree(model_folder, tmp_path / str(number))
        (damaged := copy / file.relative_to(model_folder)).write_bytes(file.read_bytes()[:-9])
        assert_refused(call("start-from", copy), f"{damaged} is damaged")
        damaged.unlink()
        assert_refused(call("start-from", copy), file.name)
    assert call("start-from").exit_code == call("start-from", model_folder, "--off").exit_code == 2
    assert state(project) == before


def test_a_tokenizer_is_pinned_under_git_however_it_was_saved(project, call, tokenizer_file, model_folder):
    text = tokenizer_file.read_text(encoding="utf-8")
    assert 'tokenize.mode is now "subwords"' in call("tokenizer", tokenizer_file).stdout
    assert json.loads(PINNED_TOKENIZER.read_bytes()) == json.loads(text)
    assert PINNED_TOKENIZER.as_posix() in project.run("git", "ls-files", "pinned")

    pinned = state(project)
    for encoding in ("utf-8-sig", "utf-16"):
        tokenizer_file.write_text(text, encoding=encoding, newline="\r\n")
        assert "tokens; <|endoftext|> ends" in call("tokenizer", tokenizer_file).stdout
    assert call("tokenizer", PINNED_TOKENIZER.parent).exit_code == 0
    assert_refused(call("start-from", model_folder), "keep one pin")
    assert state(project) == pinned

    assert "unpinned" in call("tokenizer", "--off").stdout
    assert project.run("git", "ls-files", "pinned").split() == ["pinned/.gitignore"]


def test_a_bad_tokenizer_gets_one_line_and_changes_nothing(project, call, tokenizer_file):
    before = state(project)
    assert_refused(call("tokenizer", "my/tokenizer.json"), "does not exist")
    assert_refused(call("tokenizer", "examples"), "holds no tokenizer.json")
    for content in ("", "[]", '{"model": 3}', small_tokenizer()[:-50]):
        tokenizer_file.write_text(content, encoding="utf-8")
        assert_refused(call("tokenizer", tokenizer_file), "does not open as a tokenizer")
    tokenizer_file.write_text(small_tokenizer(specials=()), encoding="utf-8")
    assert_refused(call("tokenizer", tokenizer_file), "no end-of-text token")
    assert state(project) == before


class Hub(BaseHTTPRequestHandler):
    """Has the tokenizer of one model, and answers for the others as the hub does."""

    ERRORS = (("gated", 403, "GatedRepo"), ("bare", 404, "EntryNotFound"), ("nobody", 404, "RepoNotFound"))

    def do_HEAD(self):
        self.server.asked.append(self.path)
        status, code = next((error[1:] for error in self.ERRORS if error[0] in self.path), (200, ""))
        self.send_response(400 if "odd" in self.path else status)
        size = len(self.server.content)
        headers = {"X-Error-Code": code, "X-Repo-Commit": "a" * 40, "ETag": '"1"', "Content-Length": size}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.content)

    def log_message(self, *arguments):
        pass


@pytest.mark.slow
def test_a_name_is_fetched_from_the_hub_and_nothing_else_is_asked_of_it(project, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.asked = small_tokenizer().encode(), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": tmp_path / "hub"}
        hub |= {"HF_HUB_CACHE": tmp_path / "hub", "HF_HUB_OFFLINE": 0, "HF_TOKEN": "", "no_proxy": "*"}
        before = state(project)
        causes = {
            "gated": "accept its",
            "bare": "has no tokenizer",
            "nobody": "neither",
            "odd": "did not give",
        }
        for name, cause in causes.items():
            said = project.run("wikilm", "tokenizer", f"{name}/model", ok=False, **hub)
            assert cause in said and len(said.splitlines()) == 1, said
        assert state(project) == before
        assert "Pinned team/model (" in project.run("wikilm", "tokenizer", "team/model", **hub)
        server.shutdown()
    assert all(path.endswith("/tokenizer.json") for path in server.asked)

"""Exports of a model. Those of the corpus are in test_corpus.py."""

import json

import wikilm
from tests.cli.test_commands import call
from tests.inference.models import model_with
from tests.model.toys import ORIGIN
from wikilm.model.store import save_model


def test_an_export_replaces_files_only_if_forced_and_never_those_of_a_model(model_folder, tmp_path):
    def export(folder, *options):
        return call("export", folder, "--format", "transformers", "--model", model_folder, *options)

    (tmp_path / "config.json").write_text("mine")
    assert "--force" in export(tmp_path).output
    assert (tmp_path / "config.json").read_text() == "mine"
    assert export(tmp_path, "--force").exit_code == export(tmp_path, "--force").exit_code == 0
    assert json.loads((tmp_path / "config.json").read_text())["model_type"] == "wikilm"
    assert "another folder" in export(model_folder, "--force").output
    assert wikilm.load(model_folder).score("The sea") == wikilm.load(tmp_path / "stored").score("The sea")


def test_arpa_comes_from_the_projects_counts_before_training_or_from_a_model(
    model_folder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stages").mkdir()
    (tmp_path / "dvc.yaml").touch()
    (tmp_path / "params.yaml").touch()
    assert "dvc repro count" in call("export", "a", "--format", "arpa").output
    assert "count.order" in call("export", "a", "--format", "arpa", "--model", model_folder).output

    model = model_with("counts")
    model.counts.save(tmp_path / "data/counts")
    model.vocabulary.save(tmp_path / "data/vocab")
    save_model(model, tmp_path / "mixture", ORIGIN)
    call("export", "a", "--format", "arpa")
    call("export", "b", "--format", "arpa", "--model", "mixture")
    arpa = (tmp_path / "a/model.arpa").read_text("utf-8")
    assert "\\3-grams:" in arpa
    assert arpa == (tmp_path / "b/model.arpa").read_text("utf-8")

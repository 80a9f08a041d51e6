"""A pinned model, through real DVC."""

import json

import pytest

import wikilm
from tests.projects import STAGES, Project, stages_run
from wikilm.model.origin import read_origin

pytestmark = pytest.mark.slow


def test_a_model_is_fine_tuned_with_new_words_and_a_copy_of_the_project_repeats_it(project, model_folder):
    """The parent knows twelve words, and the pin is not yet committed when the experiment starts."""
    project.set(train__max_steps=5, vocab__max_words=15)
    project.run("dvc", "repro", "ingest")
    project.run("wikilm", "start-from", model_folder)

    project.set(train__hidden=17)
    for command in (("wikilm", "check"), ("python", "-m", "stages.ingest")):
        assert "train.hidden is 17, but the pinned model needs 16" in project.run(*command, ok=False)
    project.set(train__hidden=16)

    said = project.run("dvc", "exp", "run", "--temp", "--name", "child", "train")
    assert stages_run(said) == STAGES[1 : STAGES.index("train") + 1]
    assert stages_run(project.run("dvc", "repro", "train")) == []  # the same inputs, so the run cache has it

    parent, child = (
        wikilm.load(folder).vocabulary.tokens for folder in (model_folder, project.root / "model")
    )
    assert child[: len(parent)] == parent
    assert "of" in child[len(parent) :]
    assert read_origin(project.root / "model").parent == read_origin(model_folder).key

    project.commit()
    project.run("git", "clone", ".", project.root.with_name("clone"))
    clone = Project(project.root.with_name("clone"))
    assert "dvc pull pinned/parent" in clone.run("wikilm", "check", ok=False)
    clone.run("dvc", "cache", "dir", "--local", project.root / ".dvc/cache")
    clone.run("dvc", "checkout", "pinned/parent", "ingest", "tokenize", "vocab", "encode", "count", "train")
    assert json.loads(clone.run("dvc", "status", "--json", "--with-deps", "train")) == {}

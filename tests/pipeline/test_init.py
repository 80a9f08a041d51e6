import bz2
import errno
import re
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.fetch.server import serve
from tests.projects import Project
from wikilm.errors import WikilmError
from wikilm.pipeline.params import BLOCKS, read_params, read_yaml
from wikilm.pipeline.recipes import BUNDLED, apply_recipe, describe_recipes

RECIPES = describe_recipes(Path(__file__).parent.parent.parent)


def test_init_leaves_a_folder_that_holds_files_alone(tmp_path, say_to):
    (tmp_path / "thesis.tex").write_text("mine")
    assert "not empty" in say_to(Project(tmp_path), "init", ".", ok=False)[0]
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize("kept", [[], [".venv"]])
def test_init_on_a_full_disk_leaves_the_folder_as_it_was(tmp_path, say_to, kept):
    for name in kept:
        (tmp_path / "new" / name).mkdir(parents=True)
    before = list(tmp_path.rglob("*"))
    with patch("pathlib.Path.write_text", side_effect=OSError(errno.ENOSPC, "No space")):
        [line] = say_to(Project(tmp_path), "init", "new", ok=False)
    assert "free some space" in line
    assert list(tmp_path.rglob("*")) == before


def test_a_new_project_is_a_few_files_that_pass_the_check_in_a_folder_with_spaces(tmp_path, say_to):
    say_to(Project(tmp_path), "init", "my data")
    project = Project(tmp_path / "my data")
    assert len(project.run("git", "ls-files").splitlines()) <= 25
    assert project.run("git", "status", "--short", "--ignored") == ""
    assert "src/" not in (project.root / "dvc.yaml").read_text()
    assert say_to(project, "check") == ["params.yaml and the set-up are in order."]


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_sets_everything_but_the_source_and_keeps_the_comments(project, name):
    path = project.root / "params.yaml"
    project.set(ingest__source="mine", train__seed=77, sample__prompts=["mine"])
    comments = re.findall("# .*", path.read_text())
    apply_recipe(project.root, name)

    recipe = {} if name == "default" else read_yaml(BUNDLED / f"{name}.yaml")
    expected = {block: asdict(kind()) | recipe.get(block, {}) for block, kind in BLOCKS.items()}
    expected["ingest"]["source"] = "mine"
    assert {block: asdict(values) for block, values in read_params(path).items()} == expected
    assert re.findall("# .*", path.read_text()) == comments


def test_a_wrong_recipe_is_named_and_changes_nothing(project):
    before = (project.root / "params.yaml").read_text()
    (project.root / "recipes").mkdir()
    (project.root / "recipes/mine.yaml").write_text("train: {hiden: 3}")
    with pytest.raises(WikilmError, match=r"mine\.yaml: unknown key train\.hiden"):
        apply_recipe(project.root, "mine")
    with pytest.raises(WikilmError, match=r"no recipe quick; choose from .*wikitext2-quick"):
        apply_recipe(project.root, "quick")
    assert (project.root / "params.yaml").read_text() == before


def test_fetch_puts_a_dump_under_dvc_and_points_the_params_at_it(project, say_to):
    dump = bz2.compress((project.root / "examples/sample-wiki.xml").read_bytes())
    with serve() as server:
        server.add_legacy("simplewiki", "20261201", [dump])
        for _ in range(2):
            say_to(project, "fetch", "simplewiki", "--mirror", server.url)
        assert len(server.downloads) == 1
    assert read_params(project.root / "params.yaml")["ingest"].source == "data/raw/simplewiki-20261201"
    staged = project.run("git", "diff", "--cached", "--name-only").split()
    assert staged == ["data/raw/.gitignore", "data/raw/simplewiki-20261201.dvc"]

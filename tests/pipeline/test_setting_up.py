import bz2
import re
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.fetch.server import serve
from tests.projects import Project
from wikilm.errors import WikilmError
from wikilm.pipeline.params import BLOCKS, read_params, read_yaml
from wikilm.pipeline.recipes import apply_recipe, describe_recipes

RECIPES = describe_recipes(Path(__file__).parent.parent.parent)


def test_init_leaves_a_folder_that_holds_files_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    assert "not empty" in Project(tmp_path).run("wikilm", "init", ".", ok=False)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_commands_inside_a_project_use_its_code(project):
    commands = project.root / "src/wikilm/cli/projects.py"
    commands.write_text(commands.read_text().replace("are in order", "are mine"))
    assert "are mine" in project.run("wikilm", "check")


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_sets_everything_but_the_source_and_keeps_the_comments(project, name):
    path = project.root / "params.yaml"
    project.set(ingest__source="mine", train__seed=77, sample__prompts=["mine"])
    comments = re.findall("# .*", path.read_text())
    apply_recipe(project.root, name)

    base, recipe = (read_yaml(project.root / f"recipes/{each}.yaml") for each in ("default", name))
    expected = {
        block: asdict(kind()) | base.get(block, {}) | recipe.get(block, {}) for block, kind in BLOCKS.items()
    }
    expected["ingest"]["source"] = "mine"
    assert {block: asdict(values) for block, values in read_params(path).items()} == expected
    assert re.findall("# .*", path.read_text()) == comments


def test_the_shipped_params_are_the_default_recipe(project):
    apply_recipe(project.root, "default")
    assert read_params(project.root / "params.yaml") == read_params(Path(__file__).parents[2] / "params.yaml")


def test_a_wrong_recipe_is_named_and_changes_nothing(project):
    before = (project.root / "params.yaml").read_text()
    (project.root / "recipes/mine.yaml").write_text("train: {hiden: 3}")
    with pytest.raises(WikilmError, match=r"mine\.yaml: unknown key train\.hiden"):
        apply_recipe(project.root, "mine")
    with pytest.raises(WikilmError, match=r"no recipe quick; choose from .*wikitext2-quick"):
        apply_recipe(project.root, "quick")
    assert (project.root / "params.yaml").read_text() == before


def test_fetch_puts_a_dump_under_dvc_and_points_the_params_at_it(project):
    dump = bz2.compress((project.root / "examples/sample-wiki.xml").read_bytes())
    with serve() as server:
        server.add_legacy("simplewiki", "20261201", [dump])
        for _ in range(2):
            project.run("wikilm", "fetch", "simplewiki", "--mirror", server.url)
        assert len(server.downloads) == 1
    assert read_params(project.root / "params.yaml")["ingest"].source == "data/raw/simplewiki-20261201"
    untracked = project.run("git", "ls-files", "--others", "--exclude-standard").split()
    assert untracked == ["data/raw/.gitignore", "data/raw/simplewiki-20261201.dvc"]
    project.run("dvc", "repro", "ingest")
    assert project.metrics("ingest")["articles"] >= 40

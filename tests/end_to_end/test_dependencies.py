"""dvc.yaml lists exactly what each stage uses."""

import ast
import json
import re
from contextlib import contextmanager
from pathlib import Path

import grimp
import pytest
from dvc.repo import Repo

from tests.projects import STAGES
from wikilm.model.catalog import NETWORKS
from wikilm.pipeline.params import BLOCKS, FIELDS, read_yaml

ROOT = Path(__file__).parent.parent.parent
# Modules that a stage runs without importing them.
LAUNCHED = {"train": [*(name.partition(":")[0] for name in NETWORKS.values()), "wikilm.training.rank"]}
# These say how work is run or logged, so no stage lists them, nor what only they import.
UNLISTED = ("runtime", "pipeline", "tracking", "errors", "limits")


@pytest.fixture(scope="module")
def imported():
    """The files of the result-changing modules that each stage imports, at its start or later."""
    graph = grimp.build_graph("wikilm", "stages", exclude_type_checking_imports=True, cache_dir=None)

    def files(stage):
        modules = {f"stages.{stage}", *LAUNCHED.get(stage, [])}
        while True:
            packages = {module.rpartition(".")[0] for module in modules}
            found = packages.union(*map(graph.find_modules_directly_imported_by, modules))
            found = {module for module in found if "." in module and module.split(".")[1] not in UNLISTED}
            if found <= modules:
                return set(filter(holds_code, map(file_of, modules)))
            modules |= found

    return {stage: files(stage) for stage in STAGES}


def file_of(module):
    path = ROOT / ("src" if module.startswith("wikilm") else "") / module.replace(".", "/")
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def holds_code(file):
    tree = ast.parse(file.read_bytes())
    return len(tree.body) > (ast.get_docstring(tree) is not None)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_lists_the_code_that_it_imports_and_no_folder_that_it_does_not_use(imported, stage):
    entry = read_yaml(ROOT / "dvc.yaml")["stages"][stage]
    assert entry["cmd"] == f"python -m stages.{stage}"
    listed = [ROOT / dep for dep in entry["deps"] if dep.startswith(("src/", "stages/"))]
    assert [file for file in imported[stage] if not any(map(file.is_relative_to, listed))] == []
    assert [path for path in listed if not any(file.is_relative_to(path) for file in imported[stage])] == []


def test_dvc_yaml_is_short_enough_to_be_the_table_of_contents():
    assert len((ROOT / "dvc.yaml").read_text().splitlines()) <= 110


@contextmanager
def recorded(project):
    """The project's stages, with their code as it is now taken for what they last ran with."""
    with Repo(str(project.root)) as repo:
        stages = [stage for stage in repo.index.stages if stage.cmd]
        code = [
            (stage.name, dep) for stage in stages for dep in stage.deps if dep.def_path.startswith("src/")
        ]
        for _, dep in code:
            dep.save()
        yield code


def test_an_edit_makes_stale_only_the_stages_whose_bytes_it_can_change(project):
    edits = {
        "tracking/live.py": [],
        "runtime/progress.py": [],
        "pipeline/stopping.py": [],
        "corpus/wikitext/cleaner.py~": [],
        "corpus/wikitext/cleaner.py": ["ingest"],
        "corpus/words/tokenizer.py": ["tokenize", "vocab", "encode", "train", "evaluate", "sample"],
        "training/step.py": ["train"],
    }
    with recorded(project) as code:
        for name, expected in edits.items():
            with (project.root / "src/wikilm" / name).open("a") as file:
                file.write("# a remark\n")
            stale = [(stage, dep) for stage, dep in code if dep.status()]
            assert {stage for stage, _ in stale} == set(expected), name
            for _, dep in stale:
                dep.save()


def reads(files, key):
    """Whether the code asks for the key's block, and uses its name as an attribute or a string."""
    block, name = key.split(".")
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return f"stage.params({BLOCKS[block].__name__})" in text and bool(
        re.search(rf'\.{name}\b|"{name}"', text)
    )


def test_dvc_reruns_for_each_key_exactly_the_stages_that_read_it(imported, project):
    path = project.root / "params.yaml"
    with Repo(str(project.root)) as repo:
        stages = [stage for stage in repo.index.stages if stage.cmd]
        for stage in stages:
            for dep in stage.params:
                dep.save()
        original = read_yaml(path)
        for key in FIELDS:
            block, name = key.split(".")
            path.write_text(json.dumps({**original, block: {**original[block], name: "changed"}}))
            stale = {stage.name for stage in stages if any(dep.status() for dep in stage.params)}
            assert stale == {stage for stage in STAGES if reads(imported[stage], key)} != set(), key

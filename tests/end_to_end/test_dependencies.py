"""dvc.yaml lists exactly what each stage uses."""

import ast
import json
from pathlib import Path

import grimp
import pytest
from dvc.repo import Repo

from tests.projects import STAGES
from wikilm.pipeline.config import BLOCKS, FIELDS, read_yaml
from wikilm.pipeline.fingerprint import files_in

ROOT = Path(__file__).parent.parent.parent
# Modules that a stage runs without importing them.
LAUNCHED = {"train": ["wikilm.training.rank", "wikilm.tracking.served"]}


@pytest.fixture(scope="module")
def imported():
    """The files of the modules that each stage imports, at its start or later."""
    graph = grimp.build_graph("wikilm", "stages", exclude_type_checking_imports=True, cache_dir=None)

    def files(stage):
        modules = {f"stages.{stage}", *LAUNCHED.get(stage, [])}
        while True:
            packages = {module.rpartition(".")[0] for module in modules} - {""}
            found = packages.union(*map(graph.find_modules_directly_imported_by, modules))
            if found <= modules:
                return set(map(file_of, modules))
            modules |= found

    return {stage: files(stage) for stage in STAGES}


def file_of(module):
    path = ROOT / ("src" if module.startswith("wikilm") else "") / module.replace(".", "/")
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_lists_every_module_that_it_imports_and_no_other(imported, stage):
    entry = read_yaml(ROOT / "dvc.yaml")["stages"][stage]
    assert entry["cmd"] == f"python -m stages.{stage}"
    code = [ROOT / dep for dep in entry["deps"] if dep.startswith(("src/", "stages/"))]
    assert all(path.exists() for path in code)
    assert {file for path in code for file in files_in(path) if file.suffix == ".py"} == imported[stage]


def reads(files, key):
    """Whether the code asks for the key's block, and uses an attribute of the key's name."""
    block, name = key.split(".")
    sources = [file.read_text(encoding="utf-8") for file in files]
    nodes = (node for source in sources if f".{name}" in source for node in ast.walk(ast.parse(source)))
    return any(f"stage.params({BLOCKS[block].__name__})" in source for source in sources) and any(
        isinstance(node, ast.Attribute) and node.attr == name for node in nodes
    )


def test_dvc_reruns_for_each_key_exactly_the_stages_that_read_it(imported, trained):
    path = trained.root / "params.yaml"
    with Repo(str(trained.root)) as repo:
        stages = [stage for stage in repo.index.stages if stage.cmd]
        original = read_yaml(path)
        for key in FIELDS:
            block, name = key.split(".")
            path.write_text(json.dumps({**original, block: {**original[block], name: "changed"}}))
            stale = {stage.name for stage in stages if any(dep.status() for dep in stage.params)}
            assert stale == {stage for stage in STAGES if reads(imported[stage], key)} != set(), key

"""dvc.yaml lists exactly what each stage uses."""

import ast
import re
from pathlib import Path

import grimp
import pytest

from tests.projects import STAGES
from wikilm.model.catalog import NETWORKS
from wikilm.pipeline.lock import installed_code, read_stages
from wikilm.pipeline.params import BLOCKS, FIELDS

ROOT = Path(__file__).parent.parent.parent
# Modules that a stage runs without importing them.
LAUNCHED = {
    "train": [*(name.partition(":")[0] for name in NETWORKS.values()), "wikilm.training.rank"],
    "sample": ["wikilm.inference.language_model"],
}
# These say how work is run or logged, so no stage lists them, nor what only they import.
UNLISTED = ("parallel", "pipeline", "tracking", "errors", "limits", "progress")


@pytest.fixture(scope="module")
def imported():
    """The files of the result-changing modules that each stage imports, at its start or later."""
    graph = grimp.build_graph("wikilm", "stages", exclude_type_checking_imports=True, cache_dir=None)
    # For `load_model`, which logged models call. The stages use `read_model`.
    graph.remove_import(importer="wikilm.model.store", imported="wikilm.inference.language_model")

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
    entry = read_stages(ROOT)[stage]
    assert entry["cmd"] == f"python -m stages.{stage}"
    listed = [ROOT / dep for dep in entry["deps"] if dep.startswith(("src/", "stages/"))]
    assert [file for file in imported[stage] if not any(map(file.is_relative_to, listed))] == []
    assert [path for path in listed if not any(file.is_relative_to(path) for file in imported[stage])] == []


@pytest.mark.parametrize(
    ("name", "stages"),
    [
        ("tracking/live.py", set()),
        ("pipeline/stopping.py", set()),
        ("training/step.py", {"train"}),
        ("inference/generation.py", {"sample"}),
        ("ngrams/arpa.py", {"count"}),
        ("corpus/wikitext/cleaner.py", {"ingest"}),
    ],
)
def test_an_edit_reruns_only_the_stages_whose_bytes_it_can_change(name, stages):
    assert (ROOT / "src/wikilm" / name).is_file()
    assert {stage for stage, files in installed_code().items() if f"src/wikilm/{name}" in files} == stages


def reads(files, key):
    """Whether the code asks for the key's block, and uses its name as an attribute or a string."""
    block, name = key.split(".")
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return f"stage.params({BLOCKS[block].__name__})" in text and bool(
        re.search(rf'\.{name}\b|"{name}"', text)
    )


def test_a_key_is_listed_for_exactly_the_stages_that_read_it(imported):
    stages = read_stages(ROOT)
    for key in FIELDS:
        listed = {stage for stage, entry in stages.items() if key.split(".")[0] in entry["params"]}
        assert listed == {stage for stage in STAGES if reads(imported[stage], key)} != set(), key

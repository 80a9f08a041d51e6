"""The frame around a stage script, on a toy stage."""

import os
import shutil
from pathlib import Path

import pytest

from wikilm.corpus.tokens.params import SplitParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.pipeline.fingerprint import digests
from wikilm.pipeline.stage import CODE, Stage

PIPELINE = """
stages:
  toy:
    params: [vocab]
    deps: [stages/ingest.py, examples]
    outs: [out.txt]
"""
OUT = Path("out.txt")


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project.root)
    Path("dvc.yaml").write_text(PIPELINE)


def run(action=lambda: None):
    def main(stage):
        OUT.write_text("result")
        (stage.scratch() / "progress").touch()
        action()

    stage = Stage("toy", digests(CODE))
    stage.run(main)
    return stage


def append(name):
    with Path(name).open("a") as file:
        file.write("# more\n")


def unfinished():
    return list(Path(".wikilm").glob("*/progress"))


def test_an_edit_of_the_stages_params_or_code_drops_its_result_but_not_its_progress(project):
    with pytest.raises(WikilmError, match=r"the block vocab of params\.yaml changed while toy ran"):
        run(lambda: project.set(vocab__min_count=9))
    with pytest.raises(WikilmError, match=r"stages/ingest\.py changed"):
        run(lambda: append("stages/ingest.py"))
    assert not OUT.exists()
    assert len(unfinished()) == 2


@pytest.mark.parametrize("harm", [append, os.remove])
def test_data_that_changes_or_vanishes_drops_the_progress_too(harm):
    with pytest.raises(WikilmError, match=r"sample-wiki\.xml changed"):
        run(lambda: harm("examples/sample-wiki.xml"))
    assert not OUT.exists()
    assert not unfinished()


@pytest.mark.parametrize(
    ("real_project", "error", "kept"), [("..", KeyboardInterrupt, 1), (".", WikilmError, 0)]
)
def test_a_stopped_stage_keeps_its_progress_if_the_data_that_vanished_was_dvcs_copy(
    monkeypatch, real_project, error, kept
):
    def kill_the_experiment():
        shutil.rmtree("examples")
        raise KeyboardInterrupt

    monkeypatch.setenv("DVC_ROOT", str(Path(real_project).resolve()))
    with pytest.raises(error):
        run(kill_the_experiment)
    assert len(list(Path(real_project).glob(".wikilm/*/progress"))) == kept


def test_edits_of_what_the_stage_does_not_use_are_harmless(project):
    run(lambda: (project.set(train__hidden=9), append("stages/train.py"), Path("stages/ingest.py").touch()))
    assert OUT.exists()
    assert not unfinished()


def test_the_key_follows_the_content_of_params_code_and_data(project):
    keys = [run().key]
    Path("examples/sample-wiki.xml").touch()
    assert run().key == keys[0]
    project.set(vocab__min_count=9)
    keys.append(run().key)
    for name in ("stages/ingest.py", "examples/sample-wiki.xml"):
        append(name)
        keys.append(run().key)
    assert len(set(keys)) == 4


def test_a_stage_gets_only_the_blocks_that_dvc_watches_for_it():
    stage = Stage("toy", {})
    assert stage.params(VocabParams) == VocabParams()
    with pytest.raises(WikilmError, match="add it to the stage's params"):
        stage.params(SplitParams)


def test_a_stage_refuses_a_mistake_in_any_block_before_it_works(project):
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace(" hidden:", " hiden:"))
    output = project.run("python", "-m", "stages.ingest", ok=False)
    assert output == "error: params.yaml: unknown key train.hiden; did you mean train.hidden?\n"
    assert not Path("data").exists()

"""The frame around a stage script, on a toy stage."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from dvc.repo import Repo

from tests.waiting import wait_for
from tests.windows import windows_files
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.pipeline import fingerprint
from wikilm.pipeline.stage import Stage
from wikilm.pipeline.stopping import stopping_with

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

    stage = Stage("toy")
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


@pytest.mark.parametrize("harm", [append, os.remove, lambda name: shutil.copy(name, "examples/more.xml")])
def test_changed_data_stops_the_stage_and_only_the_work_from_before_it_is_resumed(harm):
    def main(stage):
        OUT.write_text("result")
        (stage.scratch() / "progress").touch()
        wait_for(lambda: stage._sound, seconds=30)
        try:
            harm("examples/sample-wiki.xml")
            wait_for(lambda: False, seconds=30)
        except KeyboardInterrupt:
            (stage.scratch() / "late").touch()
            raise

    shutil.copytree("examples", "saved")
    with pytest.raises(WikilmError, match=r"examples/.*\.xml changed") as caught, stopping_with(None):
        Stage("toy").run(main)
    assert isinstance(caught.value.__context__, KeyboardInterrupt)
    assert not OUT.exists()
    assert not any(Stage("toy").scratch().iterdir())

    shutil.rmtree("examples")
    shutil.copytree("saved", "examples")
    assert [file.name for file in Stage("toy").scratch().iterdir()] == ["progress"]


def test_a_killed_experiment_keeps_its_progress_when_dvc_deletes_its_copy(project, monkeypatch):
    def main(stage):
        (stage.scratch() / "progress").touch()
        wait_for(lambda: stage._sound, seconds=30)
        shutil.rmtree(project.root)

    monkeypatch.setenv("DVC_ROOT", str(project.root.parent))
    with pytest.raises(KeyboardInterrupt):
        Stage("toy").run(main)
    assert list(project.root.parent.glob(".wikilm/*/progress"))


def test_new_dates_and_stray_files_in_the_data_are_harmless():
    def meddle():
        os.utime("examples/sample-wiki.xml", (1, 1))
        for name in (".DS_Store", "Thumbs.db", "sample-wiki.xml~"):
            append(f"examples/{name}")

    run(meddle)
    assert OUT.exists()


def test_the_fingerprint_takes_in_the_files_that_dvc_does():
    Path(".dvcignore").write_text(Path(".dvcignore").read_text() + "*.log\ndrafts/\n")
    strays = [
        "a.py~",
        ".a.py.swp",
        "#a.py#",
        "a.py.orig",
        "scan.nbi",
        "__pycache__/a.pyc",
        "drafts/a.py",
        "a.log",
    ]
    for name in [*strays, "a.py", "inner/a.log", "inner/a.txt"]:
        Path("src/toy", name).parent.mkdir(parents=True, exist_ok=True)
        Path("src/toy", name).touch()
    Path("src/toy/inner/.dvcignore").write_text("!a.log\n/a.txt\n")
    ours = {file.absolute() for file in fingerprint.files_in(Path("src/toy"))}
    with Repo(".") as repo:
        assert ours == set(map(Path, repo.dvcignore.find(repo.fs, str(Path("src/toy").absolute()))))
    assert {file.name for file in ours} == {"a.py", "a.log", ".dvcignore"}


def test_a_long_wait_for_the_fingerprint_is_announced(monkeypatch, capsys):
    Stage("toy")
    assert not capsys.readouterr().err
    monkeypatch.setattr(fingerprint, "QUIET_BYTES", 50_000)
    Stage("toy")
    assert capsys.readouterr().err.startswith("toy: taking the fingerprint of ")


def test_the_corpus_stages_import_no_library_that_a_small_corpus_does_not_need(project):
    project.run("git", "restore", "dvc.yaml")
    for name in ("ingest", "tokenize", "vocab", "encode"):
        lines = project.run("python", "-X", "importtime", "-m", f"stages.{name}").splitlines()
        packages = {line.rpartition("| ")[2].strip().rpartition(".")[0] for line in lines}
        assert "pyarrow" in packages
        assert not packages & {"torch", "mlflow", "numba", "pandas", "dvc"}, name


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
    stage = Stage("toy")
    assert stage.params(VocabParams) == VocabParams()
    with pytest.raises(WikilmError, match="add it to the stage's params"):
        stage.params(SplitParams)


def test_a_stage_refuses_a_mistake_in_any_block_before_it_works(project):
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace(" hidden:", " hiden:"))
    output = project.run("python", "-m", "stages.ingest", ok=False)
    assert output == "error: params.yaml: unknown key train.hiden; did you mean train.hidden?\n"
    assert not Path("data").exists()


def test_unfinished_work_that_windows_cannot_delete_does_not_cost_the_result():
    with ExitStack() as held, windows_files():
        run(lambda: held.enter_context(unfinished()[0].open()))
    assert OUT.read_text() == "result"

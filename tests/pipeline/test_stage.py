"""The frame around a stage script, on a toy stage."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.windows import windows_files
from wikilm.corpus.params import SplitParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.pipeline import fingerprint
from wikilm.pipeline.stage import Stage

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


@pytest.mark.parametrize("change", [append, lambda name: shutil.copy(name, "examples/more.xml")])
def test_changed_data_drops_the_result_and_the_work_that_may_come_from_it(change):
    with pytest.raises(WikilmError, match=r"examples/.*\.xml changed while toy ran"):
        run(lambda: change("examples/sample-wiki.xml"))
    assert not OUT.exists()
    assert not unfinished()


def test_data_that_vanishes_drops_only_the_result():
    with pytest.raises(WikilmError, match=r"sample-wiki\.xml changed"):
        run(Path("examples/sample-wiki.xml").unlink)
    assert not OUT.exists()
    assert unfinished()


def test_an_install_or_an_upgrade_while_a_stage_runs_drops_its_result(installed):
    Path("dvc.yaml").write_text(PIPELINE.replace("toy", "ingest"))
    for file in (installed / "corpus/ingest.py", Path("wikilm.lock")):
        with pytest.raises(WikilmError, match=f"{file.name} changed while ingest ran"):
            Stage("ingest").run(lambda _, file=file: append(file))


def test_a_killed_experiment_keeps_its_progress_when_dvc_deletes_its_copy(project, monkeypatch):
    def main(stage):
        (stage.scratch() / "progress").touch()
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


def test_a_long_wait_for_the_fingerprint_is_announced(monkeypatch, capsys):
    Stage("toy")
    assert not capsys.readouterr().err
    monkeypatch.setattr(fingerprint, "QUIET_BYTES", 50_000)
    Stage("toy")
    assert capsys.readouterr().err.startswith("toy: taking the fingerprint of ")


@pytest.mark.slow
def test_the_corpus_stages_import_no_library_that_a_small_corpus_does_not_need(project):
    project.run("git", "restore", "dvc.yaml")
    for name in ("ingest", "tokenize", "vocab", "encode"):
        lines = project.run("python", "-X", "importtime", "-m", f"stages.{name}").splitlines()
        packages = {line.rpartition("| ")[2].strip().rpartition(".")[0] for line in lines}
        assert "pyarrow" in packages
        assert not packages & {"torch", "mlflow", "dvc"}, name
        assert name == "tokenize" or "numba" not in packages, name  # for MinHash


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


def test_an_experiments_copy_refuses_a_source_of_which_git_tracks_only_a_part(project, tmp_path, monkeypatch):
    project.run("git", "restore", "dvc.yaml")
    project.set(ingest__source="examples")
    monkeypatch.chdir(shutil.copytree(project.root, tmp_path / "copy"))
    monkeypatch.setenv("DVC_ROOT", str(project.root))
    (project.root / "examples/more.txt").write_text("More.")
    with pytest.raises(WikilmError, match=r"not all of it.*`dvc add examples`"):
        Stage("ingest")
    project.commit()  # after the experiment was queued, so it is no part of it
    assert Stage("ingest").name == "ingest"


def test_a_stage_gets_only_the_blocks_that_dvc_watches_for_it():
    stage = Stage("toy")
    assert stage.params(VocabParams) == VocabParams()
    with pytest.raises(WikilmError, match="add it to the stage's params"):
        stage.params(SplitParams)


def test_a_stage_refuses_a_mistake_in_any_block_before_it_works(project):
    project.run("git", "restore", "dvc.yaml")
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace(" hidden:", " hiden:"))
    output = project.run("python", "-m", "stages.ingest", ok=False)
    assert output == "error: params.yaml: unknown key train.hiden; did you mean train.hidden?\n"
    assert not Path("data").exists()


def test_unfinished_work_that_windows_cannot_delete_does_not_cost_the_result():
    with ExitStack() as held, windows_files():
        run(lambda: held.enter_context(unfinished()[0].open()))
    assert OUT.read_text() == "result"

"""After any failure, the next `dvc repro` gives the bytes of a run that had none."""

import os
import shutil
import signal

import pytest

from tests.projects import Project, read_until
from wikilm.pipeline.params import read_yaml

pytestmark = pytest.mark.slow

LONG = {"train__epochs": 20, "train__eval_every": 40}
# Root may write anywhere unless it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def twin(project, folder):
    return Project(shutil.copytree(project.root, folder))


def test_training_stopped_in_every_way_resumes_in_the_same_run_to_the_same_bytes(trained, tmp_path):
    trained.set(**LONG)
    shutil.rmtree(trained.root / ".wikilm")  # with the checkpoints that the shorter run has left
    unbroken = twin(trained, tmp_path / "unbroken")
    unbroken.run("dvc", "repro", "train")

    # A terminal or a scheduler signals the whole group; `kill` may reach DVC alone.
    for send, number, status in [
        (os.killpg, signal.SIGINT, "KILLED"),
        (os.kill, signal.SIGTERM, "KILLED"),
        (os.killpg, signal.SIGKILL, "RUNNING"),
    ]:
        with trained.start("dvc", "repro", "train") as repro:
            read_until(repro, "valid perplexity")
            send(repro.pid, number)
            assert "Traceback" not in repro.stdout.read()
        assert trained.runs()[-1].info.status == status
        assert not (trained.root / "model").exists()
    newest = max(trained.root.glob(".wikilm/train-*/**/step-*.safetensors"))
    newest.write_bytes(newest.read_bytes()[:1000])

    output = trained.run("dvc", "repro", "train")
    assert "damaged" in output
    assert "resuming" in output
    assert trained.hashes() == unbroken.hashes()
    _, run = trained.runs()
    assert run.info.status == "FINISHED"
    steps = sorted(point.step for point in trained.mlflow().get_metric_history(run.info.run_id, "loss"))
    assert steps == list(range(20, trained.metrics("train")["steps"] + 1, 20))


def test_an_edit_while_training_runs_leaves_nothing_in_the_cache(trained, reference):
    trained.set(**LONG)
    with trained.start("dvc", "repro", "train") as repro:
        read_until(repro, "MLflow run")
        trained.set(train__epochs=1)
        assert "the block train of params.yaml changed while train ran" in repro.stdout.read()
        assert repro.wait() != 0
    assert not (trained.root / "model").exists()
    assert read_yaml(trained.root / "dvc.lock") == read_yaml(reference.root / "dvc.lock")


def test_a_full_disk_a_read_only_folder_and_a_vanished_source_each_end_in_one_line(project):
    def fails(*command):
        [line] = [line for line in project.run(*command, ok=False).splitlines() if line.startswith("error: ")]
        assert not (project.root / "data/articles").exists()
        return line

    cramped = "ulimit -f 4; PYTHONDONTWRITEBYTECODE=1 python -m stages.ingest"  # or .pyc files get cut
    assert "File too large" in fails("bash", "-c", cramped)

    (project.root / "data").mkdir(exist_ok=True)
    (project.root / "data").chmod(0o555)
    assert "Permission denied" in fails(*UNPRIVILEGED, "dvc", "repro", "encode")
    (project.root / "data").chmod(0o755)

    (project.root / "examples/sample-wiki.xml").unlink()
    assert "sample-wiki.xml" in fails("python", "-m", "stages.ingest")


def test_a_shard_damaged_in_place_is_made_again_although_the_cache_links_to_it(project, reference):
    project.run("dvc", "repro", "encode")
    for name in ("data/articles/00000.parquet", "data/encoded/train/00000.npy"):
        shard = project.root / name
        shard.chmod(0o644)
        with shard.open("r+b") as file:
            file.seek(500)
            file.write(b"damage")
        project.run("dvc", "repro", "encode")
        assert shard.read_bytes() == (reference.root / name).read_bytes()
    assert project.hashes().items() <= reference.hashes().items()

"""After any fault, the next `dvc repro` gives the bytes of a run that had none."""

import os
import shutil
import signal
import time

import psutil
import pytest

from tests.projects import Project, read_until, stages_run, wait_for

pytestmark = pytest.mark.slow

LONG = {"train__epochs": 40, "train__eval_every": 40}
# Root may write anywhere unless it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def twin(project, folder):
    return Project(shutil.copytree(project.root, folder))


def test_training_stopped_in_every_way_goes_on_in_the_same_run_to_the_same_bytes(trained, tmp_path):
    trained.set(**LONG)
    unbroken = twin(trained, tmp_path / "unbroken")
    unbroken.run("dvc", "repro", "train")

    # A terminal or a scheduler signals the whole group; `kill` may reach DVC alone.
    for send, number, status in [
        (os.killpg, signal.SIGINT, "KILLED"),
        (os.kill, signal.SIGTERM, "KILLED"),
        (os.killpg, signal.SIGTERM, "KILLED"),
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


def test_a_killed_rank_fails_the_stage_and_the_next_run_gives_the_same_bytes(trained, tmp_path):
    trained.set(**LONG | {"train__epochs": 15})
    unbroken = twin(trained, tmp_path / "unbroken")
    unbroken.run("dvc", "repro", "train", WIKILM_PROCESSES=2)
    with trained.start("dvc", "repro", "train", WIKILM_PROCESSES=2) as repro:
        read_until(repro, "valid perplexity")
        ranks = [
            child for child in psutil.Process(repro.pid).children(recursive=True) if "RANK" in child.environ()
        ]
        ranks[-1].kill()
        assert "error: a training process" in repro.stdout.read()
        wait_for(lambda: not any(rank.is_running() for rank in ranks))
    assert trained.runs()[-1].info.status == "FAILED"
    trained.run("dvc", "repro", "train", WIKILM_PROCESSES=2)
    assert trained.hashes() == unbroken.hashes()


def test_an_edit_while_training_runs_leaves_nothing_in_the_cache(trained):
    trained.set(**LONG | {"train__epochs": 10})
    with trained.start("dvc", "repro", "train") as repro:
        read_until(repro, "MLflow run")
        trained.set(train__epochs=1)
        assert "the block train of params.yaml changed while train ran" in repro.stdout.read()
        assert repro.wait() != 0
    assert stages_run(trained.run("dvc", "repro", "train")) == ["train"]
    assert trained.metrics("train")["epochs"] == 1


def test_changed_data_costs_training_no_checkpoint_and_touched_data_nothing(trained):
    trained.set(**LONG | {"train__epochs": 15})
    shard = trained.root / "data/encoded/train/00000.npy"
    whole = shard.read_bytes()
    shard.chmod(0o644)
    with trained.start("python", "-m", "stages.train") as stage:
        wait_for(lambda: len(list(trained.root.glob(".wikilm/train-*/**/step-*.safetensors"))) > 1)
        time.sleep(0.5)
        with shard.open("ab") as file:
            file.write(b"more")
        assert "00000.npy changed while train ran" in stage.stdout.read()

    shard.write_bytes(whole)
    with trained.start("dvc", "repro", "train") as repro:
        read_until(repro, "resuming")
        shard.touch()
        (trained.root / "data/encoded/.DS_Store").write_text("icons")
        output = repro.stdout.read()
        assert repro.wait() == 0, output
    assert trained.metrics("train")["epochs"] == 15


def test_a_full_disk_a_read_only_folder_and_a_vanished_source_each_end_in_one_line(project, reference):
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
    project.run("git", "restore", "examples")

    project.run("dvc", "repro", "encode")
    assert project.hashes().items() <= reference.hashes().items()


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

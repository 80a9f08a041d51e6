from dataclasses import asdict, replace

from click.testing import CliRunner

from tests.training.corpora import SMALL, job_on, run, write_corpus
from tests.training.test_train import run_until
from wikilm.cli.commands import wikilm
from wikilm.pipeline.params import read_params, set_params
from wikilm.pipeline.paths import PARAMS
from wikilm.pipeline.stage import Code


def test_finish_sets_params_that_end_a_stopped_run_soon_from_its_checkpoint(project, monkeypatch, capsys):
    monkeypatch.chdir(project.root)
    write_corpus(project.root / "data")
    (project.root / ".wikilm").mkdir(exist_ok=True)
    set_params(PARAMS, {f"train.{key}": value for key, value in asdict(replace(SMALL, max_steps=60)).items()})

    def job(name):
        made = job_on(project.root / "data", project.root / f".wikilm/train-{name}")
        return replace(made, params=read_params(PARAMS)["train"], code=Code("train").key, reserve=True)

    assert "no stopped run" in CliRunner().invoke(wikilm, ["finish"]).output
    run_until(job("stopped"), 35)
    for _ in range(2):
        assert "resumes at step 30, and ends at step 33" in CliRunner().invoke(wikilm, ["finish"]).output
    assert run(job("finishing")).metrics["steps"] == 33
    assert "resuming from the checkpoint of step 30" in capsys.readouterr().err

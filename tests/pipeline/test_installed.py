"""The installed package, in a new environment that borrows our dependencies so as to need no network."""

import bz2
import json
import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from tests.fetch.server import serve
from tests.projects import Project, read_until, stages_run
from wikilm.pipeline.init import SAMPLE, SETTINGS
from wikilm.pipeline.lock import TEMPLATE, Lock

pytestmark = pytest.mark.slow

TINY = "train: {hidden: 16, embedding: 16, copy_window: 0, max_steps: 200, epochs: null, eval_every: 20}"


@pytest.fixture
def environment(tmp_path):
    """The variables that activate it. As on Colab, it has pip but no ensurepip."""
    Project(tmp_path).run("python", "-m", "venv", "--without-pip", "environment")
    [packages] = tmp_path.glob("environment/lib/*/site-packages")
    lines = [str(Path(psutil.__file__).parents[1]), "import sys; sys.modules['ensurepip'] = None"]
    (packages / "borrowed.pth").write_text("\n".join(lines))
    return {
        "PATH": f"{tmp_path / 'environment/bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of --build-isolation
    }


@pytest.fixture
def repository(tmp_path):
    """A git repository of this working tree's package."""
    packed = ("src", "stages", "dvc.yaml", SAMPLE, *SETTINGS, "pyproject.toml", "README.md", "LICENSE")
    repository = Project(tmp_path / "repository")
    for name in packed:
        (repository.root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (TEMPLATE / name).is_dir() else shutil.copy)(
            TEMPLATE / name, repository.root / name
        )
    repository.run("git", "init")
    return repository


def test_the_notebook_installs_from_git_and_resumes_with_the_same_code_after_a_disconnect(
    repository, project, tmp_path, environment
):
    (repository.root / "src/wikilm/recipes/tiny.yaml").write_text(TINY)
    repository.commit()
    (drive := tmp_path / "My Drive").mkdir()
    cells = json.loads((TEMPLATE / "examples/notebook.ipynb").read_text())["cells"]
    form, *steps = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    dump = bz2.compress((project.root / "examples/sample-wiki.xml").read_bytes())
    machine = Project(tmp_path)
    assert "No module named" in machine.run("python", "-m", "ensurepip", ok=False, **environment)

    with serve() as server:
        server.add_legacy("simplewiki", "20261101", [dump])
        answers = repository.root.as_uri(), "me@example.org", ["--mirror", server.url], "tiny", str(drive)
        script = "\n".join([form, f"REPOSITORY, CONTACT, FETCH_OPTIONS, RECIPE, DRIVE = {answers!r}", *steps])
        with machine.start("python", "-c", script, **environment) as notebook:
            try:
                read_until(notebook, "step 40: valid perplexity")
            finally:
                for program in psutil.Process(notebook.pid).children():
                    os.killpg(program.pid, signal.SIGKILL)
        assert any(tmp_path.glob("environment/lib/*/site-packages/wikilm/template"))
        assert Lock.read(drive / "wikilm-simplewiki").stages == Lock.read(project.root).stages

        (repository.root / "src/wikilm/training/step.py").write_text("raise SystemExit")
        repository.commit()
        server.add_legacy("simplewiki", "20261201", [dump])
        output = machine.run("python", "-c", script, **environment)
        assert len(server.downloads) == 1
        assert "me@example.org" in server.requests[0].headers["User-Agent"]
    assert stages_run(output)[0] == "train" and "resuming from the checkpoint" in output
    assert "\nThe river" in output.partition("Test perplexity")[2]
    assert (drive / "wikilm-simplewiki/model/model.safetensors").exists()

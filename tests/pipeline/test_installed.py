"""The installed package, in a new environment that borrows our dependencies so as to need no network."""

import bz2
import json
import os
import signal
import sysconfig

import psutil
import pytest

from tests.fetch.server import serve
from tests.projects import Project, read_until, stages_run

pytestmark = pytest.mark.slow

TINY = "train: {hidden: 16, embedding: 16, copy_window: 0, max_steps: 200, epochs: null, eval_every: 20}"


@pytest.fixture
def environment(tmp_path):
    """The variables that activate it. As on Colab, it has pip but no ensurepip."""
    Project(tmp_path).run("python", "-m", "venv", "--without-pip", "environment")
    [packages] = tmp_path.glob("environment/lib/*/site-packages")
    lines = [sysconfig.get_path("purelib"), "import sys; sys.modules['ensurepip'] = None"]
    (packages / "borrowed.pth").write_text("\n".join(lines))
    return {
        "PATH": f"{tmp_path / 'environment/bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of --build-isolation
    }


def test_a_wheel_makes_a_project_with_all_our_files(project, tmp_path, environment):
    outside = Project(tmp_path)
    outside.run("python", "-m", "pip", "wheel", "--no-deps", project.root, **environment)
    [wheel] = tmp_path.glob("*.whl")
    outside.run("python", "-m", "pip", "install", "--ignore-installed", "--no-deps", wheel, **environment)
    assert "/environment/" in outside.run("python", "-c", "import wikilm; print(wikilm)", **environment)

    outside.run(tmp_path / "environment/bin/wikilm", "init", "mine", **environment)
    assert Project(tmp_path / "mine").run("git", "ls-files") == project.run("git", "ls-files")


def test_the_notebook_installs_from_git_and_goes_on_to_a_model_after_a_disconnect(
    project, tmp_path, environment
):
    (project.root / "recipes/tiny.yaml").write_text(TINY)
    project.commit()
    (drive := tmp_path / "My Drive").mkdir()
    cells = json.loads((project.root / "examples/notebook.ipynb").read_text())["cells"]
    form, *steps = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    dump = bz2.compress((project.root / "examples/sample-wiki.xml").read_bytes())
    machine = Project(tmp_path)
    assert "No module named" in machine.run("python", "-m", "ensurepip", ok=False, **environment)

    with serve() as server:
        server.add_legacy("simplewiki", "20261101", [dump])
        answers = project.root.as_uri(), ["--mirror", server.url], "tiny", str(drive)
        script = "\n".join([form, f"REPOSITORY, FETCH_OPTIONS, RECIPE, DRIVE = {answers!r}", *steps])
        with machine.start("python", "-c", script, **environment) as notebook:
            try:
                read_until(notebook, "step 40: valid perplexity")
            finally:
                for program in psutil.Process(notebook.pid).children():
                    os.killpg(program.pid, signal.SIGKILL)
        assert any(tmp_path.glob("environment/lib/*/site-packages/wikilm/house"))

        server.add_legacy("simplewiki", "20261201", [dump])
        output = machine.run("python", "-c", script, **environment)
        assert len(server.downloads) == 1
    assert stages_run(output)[0] == "train" and "resuming from the checkpoint" in output
    assert "\nThe river" in output.partition("Test perplexity")[2]
    assert (drive / "wikilm-simplewiki/model/model.safetensors").exists()

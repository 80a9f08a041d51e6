import tarfile

import pytest
from click.testing import CliRunner

from tests.release.recorded import FIXTURES
from wikilm.cli.commands import wikilm


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """Where the release's figures were made. A GPU draws other random numbers."""
    monkeypatch.setenv("WIKILM_DEVICE", "cpu")


@pytest.fixture
def release():
    """A test may give this other values."""
    return FIXTURES.name


@pytest.fixture
def released(release, tmp_path_factory, monkeypatch):
    """A fresh copy of what the release stored, which is also the working directory."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(FIXTURES.with_name(release) / "project.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    (folder / "stages").mkdir()  # these two mark a folder as a project
    (folder / "dvc.yaml").write_text("stages: {}\n")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def command(released):
    """Run a command of `wikilm`. Gives its status and output."""

    def command(*arguments, stdin=""):
        result = CliRunner().invoke(wikilm, arguments, stdin, catch_exceptions=False)
        return result.exit_code, result.stdout

    return command

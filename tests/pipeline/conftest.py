import shutil

import pytest
from click.testing import CliRunner

from tests.projects import ENVIRONMENT
from wikilm.cli.commands import wikilm
from wikilm.pipeline import lock


@pytest.fixture
def say_to(monkeypatch):
    """Run a command of wikilm in this process, in a project, and give its lines."""

    def run(project, *arguments, ok=True, **env):
        monkeypatch.chdir(project.root)
        result = CliRunner().invoke(
            wikilm, list(map(str, arguments)), env=ENVIRONMENT | env, catch_exceptions=False
        )
        assert (result.exit_code == 0) == ok, result.output
        return result.output.splitlines()

    return run


@pytest.fixture
def installed(project, tmp_path, monkeypatch):
    """A copy of the package, which this process takes for the installed one. Edit it to install another."""
    package = shutil.copytree(lock.PACKAGE, tmp_path / "wikilm", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(lock, "PACKAGE", package)
    return package

import sys
import tarfile
from io import BytesIO, TextIOWrapper

import pytest

from tests.release.recorded import FIXTURES
from wikilm.cli import main


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """Where the release's figures were made. A GPU draws other random numbers."""
    monkeypatch.setenv("WIKILM_DEVICE", "cpu")


@pytest.fixture(scope="session")
def unpack(tmp_path_factory):
    def unpack():
        folder = tmp_path_factory.mktemp("released")
        with tarfile.open(FIXTURES / "project.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        (folder / "stages").mkdir()  # these two mark a folder as a project
        (folder / "dvc.yaml").write_text("stages: {}\n")
        return folder

    return unpack


@pytest.fixture
def released(unpack, monkeypatch):
    """A fresh copy of what the release stored, which is also the working directory."""
    folder = unpack()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def command(released, monkeypatch, capsys):
    """Run `wikilm` through the entry point that installed copies call. Gives its status and output."""

    def command(*arguments, stdin=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["wikilm", *arguments])
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(stdin.encode()), encoding="utf-8"))
        with pytest.raises(SystemExit) as ended:
            main()
        status = ended.value.code  # Python prints a message that it is given, and exits with 1
        return 1 if isinstance(status, str) else status, capsys.readouterr().out

    return command

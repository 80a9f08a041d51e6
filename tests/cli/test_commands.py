import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from wikilm.cli.commands import wikilm as commands


def call(*arguments, **options):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.mark.parametrize("name", commands.commands)
def test_each_commands_help_has_an_example(name):
    assert re.search(rf"Example:\n.*wikilm {name}", call(name, "--help").stdout)


def test_help_imports_nothing_heavy():
    trace = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wikilm", "--help"], capture_output=True, text=True
    )
    assert "generate" in trace.stdout
    modules = {line.split("|")[-1].strip() for line in trace.stderr.splitlines()}
    assert "click" in modules
    assert not modules & {"torch", "mlflow", "numpy", "dvc", "pydantic", "rich"}


def test_version_completion_and_a_wrong_option():
    assert re.fullmatch(r"wikilm \d+\.\d+\.\d+\n", call("--version").stdout)
    assert "_WIKILM_COMPLETE" in call("completion", "zsh").stdout
    completing = {"_WIKILM_COMPLETE": "bash_complete", "COMP_WORDS": "wikilm gen", "COMP_CWORD": "1"}
    assert call(env=completing).stdout.strip() == "plain,generate"
    assert call("generate", "--top-p", 2).exit_code == 2

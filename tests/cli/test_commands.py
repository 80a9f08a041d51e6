import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import wikilm
from tests.projects import Project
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


def test_generate_prints_the_text_alone_on_stdout(model_folder):
    expected = wikilm.load(model_folder).generate("The zebra", 9, 0.7, top_k=4, top_p=0.9, seed=2)
    options = [
        "The zebra",
        "--model",
        model_folder,
        "--words",
        9,
        "--temperature",
        0.7,
        "--top-k",
        4,
        "--top-p",
        0.9,
    ]
    result = call("generate", *options, "--seed", 2)
    assert result.stdout == f"{expected}\n"
    assert "zebra" in result.stderr
    as_json = json.loads(call("generate", *options, "--seed", 2, "--json").stdout)
    assert as_json == {"prompt": "The zebra", "text": expected, "unknown_words": ["zebra"]}


@pytest.mark.parametrize("ending", ["exit\nThe river\n", "Exit \n", ""])
def test_chat_carries_its_state_names_unknown_words_and_leaves(model_folder, ending):
    result = call("chat", "--model", model_folder, "--words", 4, input=f"The zebra\n\n{ending}")
    assert result.exit_code == 0
    assert "does not know: zebra" in result.stderr
    in_one_go = wikilm.load(model_folder).generate("The zebra", 8)
    assert "".join(f"The zebra{result.stdout}".split()) == "".join(in_one_go.split())


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_score_reads_a_file_however_it_was_saved(model_folder, tmp_path, encoding, newline):
    text, file = "The café is long.\nthe sea\n", tmp_path / "text.txt"
    file.write_text(text, encoding=encoding, newline=newline)
    expected = {"perplexity": wikilm.load(model_folder).score(text).perplexity, "tokens": 9, "oov_rate": 0}
    assert json.loads(call("score", file, "--model", model_folder, "--json").stdout) == expected
    assert (
        json.loads(call("score", "-", "--model", model_folder, "--json", input=file.read_bytes()).stdout)
        == expected
    )


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))])
def test_score_names_a_file_that_is_missing_empty_or_not_text(model_folder, tmp_path, content):
    if content is not None:
        (tmp_path / "essay.txt").write_bytes(content)
    output = Project(tmp_path).run("wikilm", "score", "essay.txt", "--model", model_folder, ok=False)
    assert re.fullmatch(r"error: .*essay\.txt.*; .*\n", output)

"""The release's commands, flags and environment variables do what they did."""

import json
import shlex
import sys
from importlib.util import find_spec

import click
import pytest

import wikilm
from tests.corpus.word_stages import build_from_articles
from tests.fetch.server import serve
from tests.release.recorded import EXPECTED, FIXTURES, TINY, assert_holds, read_json
from tests.training.corpora import job_on, run
from wikilm.cli import commands
from wikilm.fetch import fetch


def defaults_of(name):
    """Each argument and flag of a command, with its default."""
    command, found = commands.wikilm.get_command(click.Context(commands.wikilm), name), {}
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        default = "required" if each.required else each.to_info_dict()["default"]
        found |= dict.fromkeys([*names, *each.secondary_opts], default)
    return found


@pytest.mark.parametrize("name", EXPECTED["usage"])
def test_a_command_keeps_its_flags_and_defaults_and_requires_no_more(name):
    then, today = EXPECTED["usage"][name], defaults_of(name)
    assert_holds(today, then)
    assert "required" not in [today[flag] for flag in today.keys() - then.keys()]


@pytest.mark.parametrize("then", EXPECTED["commands"], ids=lambda then: " ".join(then["arguments"][:3]))
def test_a_command_gives_the_released_status_and_output(command, then):
    status, output = command(*then["arguments"], stdin=then["stdin"])
    assert status == then["status"]
    if status:
        assert output == ""
    elif "--json" in then["arguments"]:
        assert_holds(json.loads(output), json.loads(then["stdout"]))
    elif then["arguments"][0] == "summary":  # it may say more
        assert set(then["stdout"].splitlines()) <= set(output.splitlines())
    else:
        assert output == then["stdout"]


def test_score_gives_the_released_json(command, released):
    then = EXPECTED["score"]
    (released / "text.txt").write_text(then["text"])
    _, output = command("score", "text.txt", "--json")
    assert_holds(json.loads(output), {name: then[name] for name in ("perplexity", "tokens", "oov_rate")})


def test_source_edits_the_released_params_and_nothing_else_in_them(command, released):
    before = (FIXTURES / "params.yaml").read_text()
    (released / "params.yaml").write_text(before)
    (released / "wiki.xml").write_bytes((FIXTURES / "wiki.xml").read_bytes())
    assert command("source", "wiki.xml")[0] == 0
    after = before.replace("examples/sample-wiki.xml", "wiki.xml")
    assert (released / "params.yaml").read_text().split() == after.split()


@pytest.mark.parametrize("name", ["WIKILM_DEVICE", "WIKILM_PROCESSES", "WIKILM_CUDA_GRAPH"])
def test_training_reads_its_variable(released, tmp_path, monkeypatch, name):
    monkeypatch.setenv(name, "nonsense")
    with pytest.raises(wikilm.WikilmError, match=name):
        run(job_on(released / "data", tmp_path, **TINY["train"]))


@pytest.mark.parametrize("name", ["WIKILM_WORKERS", "WIKILM_SCHEDULER"])
def test_the_corpus_stages_read_their_variable(released, tmp_path, monkeypatch, name):
    monkeypatch.setenv(name, "nonsense")  # as an address it lacks a port, so nothing is called
    with pytest.raises(wikilm.WikilmError, match=name):
        build_from_articles(released / "data/articles", tmp_path)


def test_the_launcher_is_handed_the_released_module(released, tmp_path, monkeypatch):
    script = "import json, pathlib, sys; pathlib.Path('handed.json').write_text(json.dumps(sys.argv[1:]))"
    monkeypatch.setenv("WIKILM_LAUNCHER", shlex.join([sys.executable, "-c", script]))
    with pytest.raises(wikilm.WikilmError):  # this launcher starts no rank
        run(job_on(released / "data", tmp_path, **TINY["train"]))
    assert read_json(released / "handed.json")[:2] == ["-m", "wikilm.training.rank"]
    assert find_spec("wikilm.training.rank")


def test_fetch_sends_the_contact(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKILM_CONTACT", "someone@example.org")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serve() as server, pytest.raises(wikilm.WikilmError):  # the server has no dumps
        fetch("simplewiki", tmp_path / "raw", tmp_path / "partial", mirror=server.url)
    assert "someone@example.org" in server.requests[0].headers["User-Agent"]

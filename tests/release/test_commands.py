"""The release's commands and flags keep their names, and read what it stored."""

import json

import click
import pytest

from tests.release.recorded import EXPECTED, ROUNDING, read_json
from wikilm.cli.commands import wikilm


@pytest.mark.parametrize("name", EXPECTED["usage"])
def test_a_command_keeps_its_flags(name):
    command = wikilm.get_command(click.Context(wikilm), name)
    flags = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    assert flags >= {flag for flag in EXPECTED["usage"][name] if flag.startswith("-")}


def test_score_gives_the_released_json(command, released):
    then = EXPECTED["score"]
    (released / "text.txt").write_text(then["text"])
    now = json.loads(command("score", "text.txt", "--article", "--json")[1])
    for name in ("perplexity", "tokens", "oov_rate"):
        assert now[name] == pytest.approx(then[name], rel=ROUNDING)


@pytest.mark.parametrize("release", ["4356a1c", "9555d41"])
def test_summary_reads_stored_results(command, released):
    (released / "dvc.lock").unlink(missing_ok=True)  # to compare with it would take a repository
    status, output = command("summary")
    assert status == 0
    assert f"{read_json(released / 'metrics/evaluate.json')['test_perplexity']:.1f}" in output

import re
import sys

import pytest

from tests.waiting import wait_for
from wikilm.errors import WikilmError, exit_on_error, printable
from wikilm.progress import progress, say

NASTY = "a\x1b]0;title\x07\x9b2J\rb\x08\x7f"
SPELT = r"a\x1b]0;title\x07\x9b2J\x0db\x08\x7f"


def test_text_in_any_script_is_printed_as_it_is():
    text = "می\u200cخواهم\tcafé 東京 👩\u200d🔬 C:\\x1b\n"
    assert printable(text) == text


def test_a_message_cannot_command_the_terminal(capsys):
    say(NASTY)
    assert capsys.readouterr().err == f"{SPELT}\n"


@pytest.mark.parametrize("error", [WikilmError(NASTY), FileNotFoundError(2, "No such file", NASTY)])
def test_nor_can_an_error(error):
    with pytest.raises(SystemExit) as ended, exit_on_error():
        raise error
    assert ended.value.code.startswith(f"error: {SPELT}")


def test_a_bar_takes_its_name_for_text(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress("{0}[/b]\x1b]0;x\x07", 2, "files") as advance:
        advance(1, NASTY)
    shown = capsys.readouterr().err
    assert r"{0}[/b]\x1b]0;x\x07" in shown and "\x1b]" not in shown


def test_quick_work_leaves_no_line(capsys):
    with progress("filter", 1, "parts") as advance:
        advance(1)
    assert capsys.readouterr().err == ""


def test_slow_work_reports_even_while_it_stands_still_and_ends_with_its_time(capsys, monkeypatch):
    monkeypatch.setattr("wikilm.progress.SECONDS_BETWEEN_LINES", 0.2)
    monkeypatch.setattr("wikilm.progress.SECONDS_WORTH_A_LINE", 0.1)
    with progress("filter", 2, "parts") as advance:
        wait_for(lambda: "filter: 0 of 2 parts" in capsys.readouterr().err)
        advance(2)
    assert re.search(r"filter: 2 parts in 0:00:\d\d\n", capsys.readouterr().err)

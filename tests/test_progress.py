import sys

import pytest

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
    assert shown.count(r"{0}[/b]\x1b]0;x\x07") > 1 and "\x1b]" not in shown

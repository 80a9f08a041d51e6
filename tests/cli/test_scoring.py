import json
import re

import pytest

import wikilm
from tests.cli.test_commands import call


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
    result = call("score", tmp_path / "essay.txt", "--model", model_folder)
    assert result.exit_code == 1
    assert re.fullmatch(r"error: .*essay\.txt.*; .*\n", result.output)

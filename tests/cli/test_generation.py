import json

import pytest

import wikilm
from tests.cli.test_commands import call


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


@pytest.mark.parametrize("option", ["--words", "--seed", "--top-k", "--temperature"])
def test_a_huge_number_is_refused_at_once(option):
    result = call("generate", option, 10**30)
    assert (result.exit_code, option in result.output) == (2, True)

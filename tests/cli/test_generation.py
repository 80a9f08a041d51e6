import json

import pytest

import wikilm
from tests.cli.test_commands import call
from wikilm.formats.articles import write_articles


def test_generate_prints_the_text_alone_on_stdout(model_folder):
    expected = wikilm.load(model_folder).generate("The zebra", 9, 0.7, top_k=4, top_p=0.9, seed=2)
    options = [
        "The zebra",
        "--model",
        model_folder,
        "--words=9",
        "--temperature=0.7",
        "--top-k=4",
        "--top-p=0.9",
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


def test_chat_refuses_a_line_that_is_not_utf8_and_carries_on(model_folder):
    result = call("chat", "--model", model_folder, input=b"caf\xe9\nThe river\n")
    assert "That line is not valid utf-8" in result.stderr
    assert result.stdout == call("chat", "--model", model_folder, input="The river\n").stdout != ""


def test_chat_quotes_the_article_that_a_turn_names_if_the_corpus_is_there(
    model_folder, tmp_path, monkeypatch
):
    (tmp_path / "stages").mkdir()
    (tmp_path / "dvc.yaml").touch()
    monkeypatch.chdir(tmp_path)
    options, turn = ["--model", model_folder, "--temperature", 0], "What is Nile?\n"
    without = call("chat", *options, input=turn)
    assert without.exit_code == 0 and "article" not in without.output

    opening = "The river is\x1b long."
    write_articles(tmp_path / "data/articles", [{"title": "Nile", "text": f"{opening}\nMore."}])
    continued = wikilm.load(model_folder).generate(opening, temperature=0).removeprefix(opening).lstrip()
    assert call("chat", *options, input=f"north\n{turn}").stdout.endswith(
        f'From the article "Nile":\n  "The river is\\x1b long."\nThe model continues:\n  {continued}\n'
    )


@pytest.mark.parametrize("option", ["--words", "--seed", "--top-k", "--temperature"])
def test_a_huge_number_is_refused_at_once(option):
    result = call("generate", option, 10**30)
    assert (result.exit_code, option in result.output) == (2, True)

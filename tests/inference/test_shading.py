"""Users' text on its way through a model: to a page, to the terminal, and into prompts."""

import json
import math
from dataclasses import replace

import pytest

from tests.cli.test_commands import call
from tests.corpus.word_stages import build
from tests.evaluation.test_report import Page
from tests.model.toys import ORIGIN, toy_model
from wikilm.corpus.params import TokenizeParams
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split
from wikilm.inference.language_model import LanguageModel
from wikilm.inference.samples import opening_passage, opening_prompts, warn_of_unknown_words
from wikilm.inference.shading import shade
from wikilm.model.catalog import NetworkConfig
from wikilm.model.network import build_network
from wikilm.model.store import save_model

UKRAINIAN = "Дніпро тече на південь, до моря, повз Київ.\nМісто стоїть на пагорбах."
ESCAPES = 'The \x1b]0;TITLE\x07 \x1b[2J river <img/src=x> "> flows . ' * 3


def model_of(folder, text, mode):
    """An untrained model that copies, with a corpus of this text. Validation begins with a new word."""
    splits = {"train": [text] * 3, "valid": [f"Десна {text}"], "test": [text]}
    rows = [
        {"id": f"{name}{n}", "title": name, "text": each, "split": name}
        for name in splits
        for n, each in enumerate(splits[name])
    ]
    build(folder, rows, TokenizeParams(mode))
    vocabulary = Vocabulary.load(folder / "vocab")
    network = build_network(NetworkConfig(len(vocabulary), 8, 8, copy_window=64, end_id=vocabulary.end_id))
    return LanguageModel(network.eval(), vocabulary)


@pytest.mark.parametrize("mode", ["words", "whitespace", "subwords"])
def test_prompts_and_the_passage_are_the_corpus_own_text(tmp_path, mode):
    model = model_of(tmp_path, UKRAINIAN, mode)
    valid = Split.open(tmp_path / "encoded", "valid")
    [prompt] = opening_prompts(valid, model.vocabulary)
    assert prompt.startswith("Десна Дніпро тече")
    assert f"Десна {UKRAINIAN}".startswith(prompt)
    passage = shade(model, *opening_passage(valid, model.vocabulary))
    assert "".join(token.text for token in passage.tokens).split() == f"Десна {UKRAINIAN}".split()
    assert passage.tokens[0].unknown == (mode != "subwords")


def test_prompts_in_another_language_are_warned_of(capsys):
    warn_of_unknown_words(toy_model(), ["The river"])
    assert capsys.readouterr().err == ""
    warn_of_unknown_words(toy_model(), ["The river", "Дніпро тече"])
    assert "sample.prompts has words that the model does not know: Дніпро тече" in capsys.readouterr().err


def test_a_token_is_shaded_by_its_loss_and_linked_to_where_it_was_mostly_copied_from(monkeypatch):
    model = toy_model()
    plain = model.explain("the river is the sea")
    changes = {
        1: {"loss": 6.0},
        3: {"copied": 0.9, "source": 0},
        4: {"copied": 0.1, "source": 1, "loss": math.log(4)},
    }
    explained = [replace(token, **changes.get(place, {})) for place, token in enumerate(plain)]
    monkeypatch.setattr(LanguageModel, "explain", lambda self, text, article: explained)
    tokens = shade(model, "", "the river is the sea", article=False).tokens
    assert [token.source for token in tokens] == [None, None, None, 0, None]
    assert tokens[1].shade == 0.5
    assert "90% copied, from 3 back" in tokens[3].tip
    assert tokens[4].tip.startswith("25.0% likely")
    assert plain[4].alternatives[0][0] in tokens[4].tip


@pytest.mark.parametrize("mode", ["whitespace", "subwords"])
def test_escapes_and_markup_stay_text_in_the_terminal_and_on_the_page(tmp_path, monkeypatch, mode):
    monkeypatch.chdir(tmp_path)
    save_model(model_of(tmp_path, ESCAPES, mode), tmp_path / "model", ORIGIN)
    (tmp_path / "essay.txt").write_text(ESCAPES + "And so on. " * 50)
    results = [
        call("generate", "\x1b[31m", "--words", 100, "--temperature", 1000, color=True),
        call("chat", "--words", 100, "--temperature", 1000, input="\x1b[31m\n", color=True),
        call("score", "--html", "essay.txt", color=True),
    ]
    for result in results:
        assert "\\x1b" in result.stdout
        assert not {"\x1b", "\x07"} & set(result.output)
    page = Page(results[-1].stdout)
    assert "<img/src=x>" in page.text
    assert not {"img", "script"} & {tag for tag, _ in page.tags}
    score = json.loads(call("score", "essay.txt", "--html", "essay.html", "--json").stdout)
    assert (tmp_path / "essay.html").read_text(encoding="utf-8") == results[-1].stdout
    assert sum("data-tip" in fields for _, fields in page.tags) == score["tokens"]

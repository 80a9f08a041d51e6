"""The Python names in the release's docs take the same arguments and do the same."""

import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest
import torch

import wikilm
from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.words.tokenizer import Tokenizer

REQUIRED = inspect.Parameter.empty
SAMPLING = {"temperature": 1.0, "top_k": None, "top_p": None, "seed": 0, "allow_unknown": False}
SIGNATURES = {
    "wikilm:load": {"source": Path("model")},
    "wikilm:Sampling": SAMPLING,
    "wikilm:Score": {"perplexity": REQUIRED, "tokens": REQUIRED, "oov_rate": REQUIRED},
    "wikilm:LanguageModel": {"network": REQUIRED, "vocabulary": REQUIRED},
    "wikilm:LanguageModel.generate": {"prompt": "", "words": 50, **SAMPLING},
    "wikilm:LanguageModel.score": {"text": REQUIRED},
    "wikilm:LanguageModel.unknown_words": {"text": REQUIRED},
    "wikilm:LanguageModel.writer": {"sampling": REQUIRED},
    "wikilm.corpus.wikitext:Cleaner": {"language": REQUIRED, "namespaces": REQUIRED},
    "wikilm.corpus.wikitext:Cleaner.clean": {"wikitext": REQUIRED, "title": ""},
    "wikilm.corpus.words.tokenizer:Tokenizer": {"mode": "words", "lowercase": False, "language": None},
    "wikilm.corpus.words.tokenizer:Tokenizer.split": {"text": REQUIRED},
    "wikilm.corpus.words.tokenizer:Tokenizer.join": {"tokens": REQUIRED},
    "wikilm.model.store:load_model": {"folder": REQUIRED},
    "wikilm.cli:main": {},
}
# The table in the release's docs/words.md, with the tokens set apart by bars.
TOKENS = {
    "(5%)...": "(|5|%|)|.|.|.",
    "don't well-known U.S. R&B": "don't|well-known|U.S|.|R&B",
    "1,200.5 12:30 1990–95": "1,200.5|12:30|1990|–|95",
    "मराठी می‌خواهم": "मराठी|می‌خواهم",
    "東京は333m": "東|京|は|333m",
    "น้ำดี": "น้ำ|ดี",
    "ดี มา": "ดี| |ม|า",
    "👩🏽‍🚀🇫🇷": "👩🏽‍🚀|🇫🇷",
    "One\n\ntwo": "One|<end of paragraph>|two",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_fits_by_position_and_by_name(name):
    then = SIGNATURES[name]
    today = [
        each for each in inspect.signature(resolve_name(name)).parameters.values() if each.name != "self"
    ]
    kept, added = today[: len(then)], today[len(then) :]
    assert [(each.name, each.kind) for each in kept] == [
        (argument, inspect.Parameter.POSITIONAL_OR_KEYWORD) for argument in then
    ]
    assert all(then[each.name] in (REQUIRED, each.default) for each in kept)
    assert [each.name for each in added if each.default is REQUIRED] == []


def test_the_package_exports_the_released_names(released):
    assert {"LanguageModel", "Sampling", "Score", "WikilmError", "load"} <= set(wikilm.__all__)
    model = wikilm.load(released / "model")
    assert isinstance(model, wikilm.LanguageModel)
    assert isinstance(model.network, torch.nn.Module)
    assert isinstance(model.score("The river"), wikilm.Score)


def test_a_mendable_fault_raises_the_released_error(released):
    assert wikilm.WikilmError is resolve_name("wikilm.errors:WikilmError")
    with pytest.raises(wikilm.WikilmError, match="nowhere"):
        wikilm.load("nowhere")
    with pytest.raises(wikilm.WikilmError, match="empty"):
        wikilm.load("model").score(" ")


def test_the_cleaner_gives_its_documented_example():
    wikitext = "'''Varn''' lies {{convert|12|km|mi}} from the [[North Sea|sea]].<ref>Map</ref>"
    assert Cleaner("en", {}).clean(wikitext) == "Varn lies 12 kilometres (7.5 mi) from the sea."


def test_the_tokenizer_gives_its_documented_example():
    tokenizer = Tokenizer(lowercase=True, language="tr")
    tokens = tokenizer.split("Isparta'nın %20'si.")
    assert tokens == ["ısparta'nın", "%", "20'si", "."]
    assert tokenizer.join(tokens) == "ısparta'nın %20'si."


def test_the_tokenizer_follows_its_documented_rules():
    assert {text: "|".join(Tokenizer().split(text)) for text in TOKENS} == TOKENS
    assert Tokenizer("whitespace").split("a, b\n\nc") == ["a,", "b", *["<end of paragraph>"] * 2, "c"]

"""The Python names in the release's docs still do what those docs show."""

from pkgutil import resolve_name

import pytest
import torch

import wikilm
from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.words.tokenizer import Tokenizer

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


def test_the_documented_calls_work_on_a_released_model(released):
    assert all(callable(getattr(wikilm, name)) for name in ("audit", "dataset"))
    model = wikilm.load(released / "model")
    assert isinstance(model, wikilm.LanguageModel)
    assert isinstance(model.network, torch.nn.Module)
    assert isinstance(model.score("The river"), wikilm.Score)
    assert model.unknown_words("The quokka") == ["quokka"]
    token = model.explain("The river flows.")[1]
    assert (token.loss > 0, len(token.alternatives), token.copied, token.source) == (True, 5, 0, None)
    text = model.generate("The river", words=30, temperature=0.8, top_k=40, top_p=0.95, seed=1)
    writer = model.writer(wikilm.Sampling(temperature=0.8, top_k=40, top_p=0.95, seed=1))
    writer.read("The river")
    assert "The river" + "".join(writer.write(30)) == text


def test_an_error_that_the_user_can_fix_is_a_wikilm_error(released):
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

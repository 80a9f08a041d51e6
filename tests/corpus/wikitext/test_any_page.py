"""Seeded property tests: whatever the page, the cleaner ends, and gives tidy lines."""

import random

import pytest

from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.wikitext.calls import listed
from wikilm.corpus.wikitext.languages import COMMON, LANGUAGES

OPENERS = ["{{a|", "[[", "[[File:a|", "[http://a ", "<ref>", "<ref ", "<!--", "<poem>", "-{", "(", "'" * 3]
MARKUP = """
    {{ }} {{{ }}} { } [[ ]] [ ] | || = == === {| |} |- ! '' -{ }- ( ) , ; : . * # " < > __ __TOC__
    </ref> <ref/> --> <nowiki> </nowiki> <math> </math> <table> </table> </poem> <div <br> <sup> <rt>
    <gallery> [[de: [[a| {{nowrap| {{convert| {{quote| {{#switch: {{a}} {{inflation}}
    &amp; &# &#10; &nbsp; \\frac a word 12 語 😀
"""
CONTROLS = "\n\n\n  \r\t\x00\x01\x02\x85\u2028\u200b\ud800"
PIECES = [*OPENERS, *MARKUP.split(), *CONTROLS, "\n\n", "\n== Notes ==\n"]
WORDS = """
    1e999 nan 1/0 1+1/2 2-5 ² ٣ - to x km m ft in C K ftin e6acre kg N fr { {0} < 9^9^9 ((1) 2006-13-45
    sigfig=999999 round=0.0001 adj=mid order=out disp=flip spell=In df=y e=3 u=m
"""
NUMBERS = ["0", "1", "-1", "2", "12", "13", "1971", "0.0", "-273.15", "9" * 24, "." + "0" * 23 + "1"]
ARGUMENTS = [*NUMBERS, *WORDS.split(), "", "", "9" * 400, "1 round 99"]


def assert_tidy(text):
    for line in text.split("\n") if text else []:
        assert line == " ".join(line.split()) != ""
        assert min(line) >= " "


@pytest.mark.parametrize("seed", range(8))
def test_any_jumble_of_markup_gives_tidy_lines(seed):
    generator = random.Random(seed)
    cleaner = Cleaner("en", {})
    for _ in range(500):
        pieces = generator.sample(PIECES, generator.randint(2, 25))
        assert_tidy(cleaner.clean("".join(generator.choices(pieces, k=generator.randint(1, 40)))))


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_rule_takes_any_arguments(code):
    generator = random.Random(code)
    cleaner = Cleaner(code, {})
    tables = [*LANGUAGES[code].templates, *(COMMON.templates if code in ("en", "de") else [])]
    for name in [name for names in tables for name in listed(names)] + ["lang-fr", "ipa-fr", "frs", "xie"]:
        for count in range(8):
            arguments = "|".join(generator.choices(ARGUMENTS, k=count))
            assert_tidy(cleaner.clean("{{" + name + ("" if name.endswith(":") else "|") + arguments + "}}"))


def test_convert_takes_any_number_in_any_unit_with_any_options():
    generator = random.Random(0)
    cleaner = Cleaner("en", {})
    for _ in range(3000):
        number = generator.choice(NUMBERS)
        unit = generator.choice(["km", "m", "ft", "C", "K", "kg", "e6acre"])
        options = generator.choices(ARGUMENTS, k=generator.randint(0, 4))
        assert_tidy(cleaner.clean("{{" + "|".join(["convert", number, unit, *options]) + "}}"))


@pytest.mark.parametrize("seed", range(4))
def test_no_jumble_of_markup_reaches_into_a_sound_section_before_or_after_it(seed):
    generator = random.Random(seed)
    cleaner = Cleaner("en", {})
    for _ in range(500):
        jumble = "".join(generator.choices(PIECES, k=generator.randint(1, 20)))
        text = cleaner.clean(
            f"A [[b|first]] one.\n\n{jumble}\n\n== Later ==\nA {{{{small|last}}}} one.<ref>n</ref>"
        )
        assert text.startswith("A first one.\n"), jumble
        assert text.endswith("Later\nA last one."), jumble


@pytest.mark.parametrize("opener", [*OPENERS, *(opener + "a\n" for opener in OPENERS)])
def test_a_page_of_nothing_but_openers_comes_to_an_end(opener):
    """Were each opener to search the rest of the page, this would be a hang."""
    page = opener * (300_000 // len(opener))
    assert Cleaner("en", {}).clean(f"First.\n\n{page}\n\nLast.").endswith("Last.")


def test_nested_rules_cannot_multiply_a_page():
    page = "{{poem|" * 30 + "a\nb" + "}}" * 30  # each level doubles the line ends
    assert len(Cleaner("en", {}).clean(page)) < len(page)

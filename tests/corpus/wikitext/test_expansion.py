"""Templates from their own pages. The answers are model-labelled, from MediaWiki's manual."""

import itertools
import sys
import tracemalloc

import pytest

from wikilm.corpus.wikitext import Cleaner

PAGES = {
    "Greet": "Hello {{{1|you}}}{{#if:{{{from|}}}|, from {{{from}}}}}<noinclude>\nHow to use it</noinclude>",
    "Hi": "#WEITERLEITUNG [[Vorlage:Greet]]",
    "Only": "Not this <onlyinclude>this<includeonly> too</includeonly></onlyinclude><!-- c -->",
    "Pick": "{{ {{{1}}} |{{{{{{2}}}}}}}}",
    "Link": "[[{{{1}}}{{!}}the {{{1}}}]][[Category:Mills]]<ref>n</ref>",
    "Frame": "{| class=box\n| {{loop}} {{{1}}}\n|}",
    "Town": "{{frame|{{{1}}}}}",
    "Life": "<table><tr><td>{{{1}}}</td></tr></table>\n{{{1}}} was a miller.",
    "Doubt": '{{{1|}}}<sup class="noprint">[source?]</sup>',
    "Hatnote": ":''For the river, see {{{1}}}.''",
    "Given": "{{#ifeq:{{{1}}}|{{{1|}}}|given|left out}}\n[[Category:Mills]]",
    "Lua": "about {{#invoke:Figures|main}} km",
    "Lang-en": "angļu: {{{1}}}",
    "Convert": "{{#invoke:Convert|convert}}",
    "Unbroken": "#REDIRECT [[Template:Nowrap]]",
    "Loop": "a{{pool}}",
    "Pool": "b{{loop}}",
    "Here": "#REDIRECT [[Template:Here]]",
    "Double": "{{{1}}}{{{1}}}",
    "Wrap": "({{{1}}})",
    **{f"Laugh{level}": f"{{{{laugh{level + 1}}}}}" * 10 for level in range(30)},
    "Laugh30": "{{#if:|ha}}",
    **{f"Chain{level}": f"a{{{{chain{level + 1}}}}}" for level in range(3000)},
}
BOMBS = {
    "loop": "{{loop}}",
    "doubling": "{{double|" * 40 + "ab" + "}}" * 40,
    "fan": "{{laugh0}}",
    "chain": "{{chain0}}",
    "nested definitions": "{{wrap|" * 5000 + "a" + "}}" * 5000,
    "nested rules": "{{nowrap|" * 5000 + "a" + "}}" * 5000,
    "many": "{{laugh0}}" * 200,
}


@pytest.fixture
def cleaner():
    return Cleaner("xx", {10: "Vorlage"}, PAGES.get)


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        (
            "{{greet}}; {{Vorlage:greet|Ann|from = Varn }}; {{hi|1=a=b}}",
            "Hello you; Hello Ann, from Varn; Hello a=b",
        ),
        ("{{greet|[[Ann Reed|a=b]]}}, {{only}}, {{pick|greet|x|x=Bo}}", "Hello a=b, this too, Hello Bo"),
        ("{{given|}}, {{given}}.", "given, left out."),
        ("See {{link|mill}}.", "See the mill."),
        ("{{town|Varn}}\n{{hatnote|Varn}}\n{{life|Reed}}", "Reed was a miller."),
        ("It is {{doubt|old}}{{doubt}} (or {{lua}}).", "It is old."),
        ("{{lang-en|mill}}, {{convert|2|km|mi}}, {{unbroken|c}}", "angļu: mill, 2 km (1.2 mi), c"),
        (
            "{{#se:a|b|{{loop}}}} {{#ifeq:01|1|c}} {{#ifexpr:2>1 and 3 mod 2|d}} {{#iferror:{{#expr:(}}|e}}",
            "b c d e",
        ),
        ("{{#wechsle:z|a=1|#standard=2}} {{padleft:7|3}} {{#time:j.m.Y|2006-08-04}}", "2 007 4.08.2006"),
        ("A {{here}} b {{#tag:math|x^2}}{{#tag:ref|n}}", "A b x²"),
    ],
)
def test_a_template_gives_what_its_page_says(cleaner, wikitext, prose):
    assert cleaner.clean(wikitext) == prose
    assert not cleaner.calls["refused"]


def test_the_arguments_of_a_box_are_never_expanded(cleaner):
    assert cleaner.clean("{{town|{{greet}}}}") == ""
    assert cleaner.calls == {"without_words": 1}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_call_past_the_limits_costs_only_itself(cleaner, bomb):
    assert cleaner.clean(f"Before {BOMBS[bomb]} and {{{{greet|Ann}}}}.") == "Before and Hello Ann."
    assert cleaner.calls["refused"]


def test_a_template_that_doubles_its_input_takes_little_memory(cleaner):
    tracemalloc.start()
    try:
        cleaner.clean(BOMBS["doubling"] * 50)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_refused_call_does_not_cost_the_quotation_around_it(cleaner):
    assert cleaner.clean("{{quote|Good {{loop}} words.}}") == "Good words."


@pytest.mark.parametrize(
    ("language", "call", "words"),
    [
        ("fr", "PLURAL:1|0=aucun pont|1=un seul pont|des ponts", "un seul pont"),
        ("fr", "PLURAL:0|pont|ponts", "pont"),
        ("fr", "PLURAL:1,5|pont|ponts", "pont"),
        ("en", "PLURAL:0|bridge|bridges", "bridges"),
        ("en", "PLURAL:1|12=a dozen|bridge|bridges", "bridge"),
        ("en", "PLURAL:1,001|bridge|bridges", "bridges"),
        ("ru", "PLURAL:21|мост|моста|мостов", "мост"),
        ("ru", "PLURAL:23|мост|моста|мостов", "моста"),
        ("ru", "PLURAL:11|мост|моста|мостов", "мостов"),
        ("sl", "PLURAL:102|most|mosta|mosti|mostov", "mosta"),
        ("xx", "PLURAL:1|a|b", "a"),
        ("it", "#time:r|2011-03-09", "Wed, 09 Mar 2011 00:00:00 +0000"),
        ("it", "#time:l j F Y|9 March 2011", "mercoledì 9 marzo 2011"),
        ("cs", "#time:j. xg Y, F|2011-03-09", "9. března 2011, březen"),
        ("ja", "#time:Y年n月j日|March 9, 2011", "2011年3月9日"),
        ("en", "#time:F Y|2011-03|fi", "maaliskuu 2011"),
        ("en", '#time:D "at" g:i a, z W t|2011-03-09T14:05:00+01:00', "Wed at 1:05 pm, 67 10 31"),
        ("en", "#time:xrY|2011", "MMXI"),
        ("hu", "birth date|2011|3|9", "2011. március 9."),
        ("ja", "birth date|2011|3|9", "2011年3月9日"),
        ("xx", "birth date|2011|3|9", "9.3.2011"),
        ("sv", "lang-de|Hafen", "tyska: Hafen"),
    ],
)
def test_plurals_dates_and_names_follow_the_language(language, call, words):
    assert Cleaner(language, {}).clean(f"Xx {{{{{call}}}}} yy") == f"Xx {words} yy"


@pytest.mark.parametrize("call", ["#time:j F Y", "#time:j F Y|2011", "#time:xiY|2011-03-09"])
def test_a_date_that_the_dump_does_not_hold_takes_its_sentence(call):
    assert Cleaner("en", {}).clean(f"It is old. It opened on {{{{{call}}}}}.") == "It is old."


@pytest.mark.parametrize("head", ["other", "#invoke:a", "nowrap", "lc:a", "#switch:z", "#if:|a|b"])
def test_the_work_on_a_page_does_not_grow_with_the_arguments_in_a_definition(head):
    def calls_made(arguments):
        pages = {"Big": "{{" + head + "|a" * arguments + "}}", "Other": "Words {{{1}}}"}
        cleaner, made = Cleaner("en", {}, pages.get), itertools.count()
        cleaner.clean("A {{big}}")  # which reads the definition
        sys.setprofile(lambda *_: next(made))
        try:
            cleaner.clean("A {{big}} " * 300)
        finally:
            sys.setprofile(None)
        return next(made)

    assert calls_made(30_000) < 1.5 * calls_made(10_000)

import pickle

import pytest

from wikilm.corpus.wikitext import Cleaner, PageRefused
from wikilm.corpus.wikitext.blocks import MAX_NESTING
from wikilm.corpus.wikitext.cleaner import MAX_CHARACTERS

clean = Cleaner("en", {}).clean
LONG_PARAGRAPH = "The chronicle was written a century later, and its author had never seen the town. " * 3


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("One\nparagraph.\n\n\nAnother.", "One paragraph.\nAnother."),
        ("One.\r\n\r\n== Two ==\r\nThree.\r\n", "One.\nTwo\nThree."),
        ("Intro:\n* one\n** two\n# three\n; four\n: five\n----", "Intro:\none\ntwo\nthree\nfour\nfive"),
        ("It was\n<!-- or so -->\nbuilt.", "It was built."),
        ("One<blockquote>Two</blockquote>Three<br />four", "One\nTwo\nThree four"),
        ("<poem>\nFirst verse\nSecond verse\n</poem>", "First verse\nSecond verse"),
        ("He said:{{quote|No.|A. Reed}}Then he left.", "He said:\nNo.\n— A. Reed\nThen he left."),
        ("{{div col|colwidth=9em}}\n* one\n{{div col end}}", "one"),
        ("{{columns-list|2|\n* one\n* two}}", "one\ntwo"),
        ("'''!!!''' is a band.\n\n[[NSYNC|*NSYNC]] is one.", "!!! is a band.\n*NSYNC is one."),
        ("Code:\n if (a) { b = 1; }\n\n An indented sentence.", "Code:\nAn indented sentence."),
    ],
)
def test_each_paragraph_heading_and_item_is_one_line(wikitext, prose):
    assert clean(wikitext) == prose


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("''A''<ref>n</ref>''B'' and ''{{lang|fr|''C''}}''", "AB and C"),
        ("The ''Post'''s editor and '''Reed''''s son", "The Post's editor and Reed's son"),
        ("[[Bracket|[sic] twice]] and [https://example.org the [[pier]]]", "[sic] twice and the pier"),
        ("See [[:Category:Mills]] and [[doi:10.1/2]].", "See Category:Mills and doi:10.1/2."),
        ("10<sup>6</sup> m<sup>2</sup> or 10{{sup|-3}} of H<sub>2</sub>O", "10⁶ m2 or 10⁻³ of H2O"),
        (r"So <math>\alpha = 2\pi r^2</math> holds.", "So α = 2π r² holds."),
        (
            r"So <math>\frac{a+b}{2} < \sqrt{c}</math> and <math>\int_a^b f</math>.",
            "So (a+b)/2 < √c and ∫ₐᵇ f.",
        ),
        ("<ruby>東<rp>(</rp><rt>ひがし</rt><rp>)</rp></ruby>", "東"),
        ("Call <syntaxhighlight inline>f({{x}})</syntaxhighlight> once.", "Call f({{x}}) once."),
        ("__NOTOC__Python calls __init__ and main().", "Python calls __init__ and main()."),
        ("If a <b and c> d, use a=1&copy=2.", "If a <b and c> d, use a=1&copy=2."),
        ("A&#150;B&#x2014;C&#0;D&#xD800;&#9999999;\u200eE\xa0\u2009F", "A–B—C DE F"),
        ("A{{nowrap| b }}c {{Template:No_break|d}} {{{1|e}}}", "A b c d e"),
        ("{{nowrap|{{math|1=a = b}}}} and {{small|a{{!}}b}}", "a = b and a|b"),
        ("有-{zh-cn:土豆;zh-tw:洋芋}-和-{A|zh-hans:米;zh-hant:米}-", "有土豆和米"),
    ],
)
def test_inline_markup_leaves_what_a_reader_sees(wikitext, prose):
    assert clean(wikitext) == prose


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("Varn ({{x}}) flows.", "Varn flows."),
        ("Varn ({{x}}; {{y}}, born 1950) sang.", "Varn (born 1950) sang."),
        ("Varn (Greek: {{x}}; pronounced {{y}}; 1,200 m) rose.", "Varn (1,200 m) rose."),
        ("Varn (a river; {{x}}), too.", "Varn (a river), too."),
        ("Oats, {{x}}, and rye {{y}}.", "Oats, and rye."),
        ('The song "{{x}}" won <ref>n</ref>.', "The song won."),
        ('"Yes."<ref>n</ref>"No."', '"Yes.""No."'),
        ("It cost $5 (${{inflation|US|5|1950}} in {{CURRENTYEAR}}) then.", "It cost $5 then."),
        ("* {{x}} – a mill\n* {{y}}.\n* {{z}} (UK)", "a mill"),
    ],
)
def test_punctuation_is_repaired_around_what_was_dropped(wikitext, prose):
    assert clean(wikitext) == prose


@pytest.mark.parametrize(
    "block",
    [
        "{|\n| a\n{|\n| b\n|}\nA cell that goes on\n|}",
        "{|\n| a\nA cell that goes on\n{{end}}",
        "{{Poll begin}}\n|-\n|\nA cell that goes on\n{{Poll end}}",
        "{{s-start}}\n|-\n| a || b\n|}",
        "<table><tr><td>a<table><tr><td>b</td></tr></table>c</td></tr></table>",
        "[[File:A.jpg|thumb|A [[mill|[old] mill]] and {{convert|3|m}}\nof water]]",
        "[[Unheardof:A.jpg|thumb|A mill]]",
        ":<math>x = y</math>",
        "<syntaxhighlight>\nprint(1)\n</syntaxhighlight>",
        "== Notes and references ==\n* A book\n=== Maps ===\n* A map\n== Empty ==\n{{reflist}}\n== ==",
    ],
)
def test_a_block_without_prose_leaves_nothing(block):
    assert clean(f"Before.\n{block}\nAfter.") == "Before.\nAfter."


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("Varn (as of {{x|1}}) grew (a fact <ref>n</ref>).", "Varn grew (a fact)."),
        ("Varn (a town, counted {{x}}; see below) grew.", "Varn (a town, see below) grew."),
        (
            r"It is old. So <math>\begin{matrix}a\end{matrix}</math> holds. It is true.",
            "It is old. It is true.",
        ),
        ("It is old. It is {{age|1900|1|1}} years old.", "It is old."),
        ("It is round. Its area is:\n:<math>\\pi r^2</math>", "It is round. Its area is:\nπ r²"),
        ("It is round. Its area is:\n:<math>\\unheardof r</math>\nSo.", "It is round.\nSo."),
        ("He said {{x|it will not do}} and left.", "He said it will not do and left."),
    ],
)
def test_what_must_go_leaves_no_hole(wikitext, prose):
    assert clean(wikitext) == prose


@pytest.mark.parametrize(
    "held",
    [
        "<references/>\n* Reed, page 4",
        "* [https://example.org The mill] (in Dutch)\n* https://example.org/weir",
        "Books:\n* A book. ISBN 0-00-000000-0\n* Kalns J. Upes. Riga: Zvaigzne, 1990.\n* A leaflet",
        "Reed, A. (1950). Mills. Varn Press.",
    ],
)
def test_references_are_known_by_what_they_hold_unless_there_is_prose(held):
    unlisted = Cleaner("xx", {}).clean
    assert unlisted(f"Lead.\n== Olūti ==\n{held}\n== Next ==\nText.") == "Lead.\nNext\nText."
    assert unlisted(f"== Olūti ==\nIt was written late.\n\n{held}").startswith("Olūti\nIt was written late.")


def test_a_plain_list_is_no_section_of_references():
    page = "== Works ==\n* Mills (1950)\n* 1960 – St. Anne founded [https://example.org]\n<references/>"
    assert clean(page) == "Works\nMills (1950)\n1960 – St. Anne founded"


def test_a_section_of_links_ends_at_the_next_heading_of_its_level():
    page = "== Life ==\nBorn.\n=== See also ===\n* Mills\n=== Death ===\nDied."
    assert clean(page) == "Life\nBorn.\nDeath\nDied."


def test_a_section_called_sources_stays_only_if_it_holds_prose():
    assert clean(f"== Sources ==\n* {LONG_PARAGRAPH}") == ""
    assert clean(f"== Sources ==\n{LONG_PARAGRAPH.strip()}") == f"Sources\n{LONG_PARAGRAPH.strip()}"


@pytest.mark.parametrize(
    "broken",
    [
        "A {{mill|b",
        "A {{nowrap|b {{c}}",
        "{{Infobox\n| a = b\n| c = {{d}}",
        "A [[mill|b",
        "[[File:A.jpg|thumb|A [[mill]]",
        "A [https://example.org mill",
        "A <ref name=b>c",
        "A <!-- b",
        "A <math>b",
        "A <nowiki>b",
        "<gallery>\nA.jpg|b",
        "{| class=a\n| b",
        "A }} b ]] c </ref> d </div>\n|}",
        "A '''b c",
    ],
)
def test_broken_markup_costs_at_most_its_own_paragraph(broken):
    later = (
        "One [[a|two]] {{nowrap|three}}<ref>n</ref><!-- c --> <nowiki>four</nowiki> <math>x</math>.\n"
        "{|\n| cell\n|}\n<gallery>\nB.jpg\n</gallery>\n[[File:C.jpg]]\nFive."
    )
    first, *own, third, fourth = clean(f"Before.\n\n{broken}\n\n{later}").split("\n")
    assert (first, third, fourth) == ("Before.", "One two three four x.", "Five.")
    assert not set("".join(own)) & set("{}[]<>|='")


def test_an_unclosed_template_does_not_pair_with_stray_braces_further_down():
    page = "It rained.{{mill|date=May\n\nThe second paragraph is sound.\n\nThe third}} is not."
    assert clean(page) == "It rained.\nThe second paragraph is sound.\nThe third is not."


def test_only_unknown_templates_inside_sentences_are_reported():
    cleaner = Cleaner("en", {})
    cleaner.clean(
        "{{Box\n|a=b {{inner}} c}}\nIt is {{Odd_size|3}} long{{cn}} and {{odd size|4}} wide.\n{{Nav}}"
    )
    cleaner.clean("{{Ship name}} sailed.\n[[File:A.jpg|A {{caption}} here]]")
    assert cleaner.dropped == {"odd size": 2, "ship name": 1}


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ("a" * (MAX_CHARACTERS + 1), "too_long"),
        ("{|\n" * (MAX_NESTING + 1) + "|}\n" * (MAX_NESTING + 1), "nested_too_deep"),
    ],
    ids=["size", "tables"],
)
def test_a_page_past_a_limit_is_refused_with_a_reason_that_survives_pickling(page, reason):
    with pytest.raises(PageRefused) as refusal:
        clean(page)
    assert pickle.loads(pickle.dumps(refusal.value)).reason == reason


def test_nesting_up_to_the_limit_is_expanded():
    assert clean("{{small|" * MAX_NESTING + "deep" + "}}" * MAX_NESTING) == "deep"


def test_namespaces_come_from_the_dump_and_from_aliases():
    cleaner = Cleaner("de", {0: "", 3: "Benutzer Diskussion", 14: "Kategorie"})
    titles = ["Benutzer_Diskussion:A", "Bild:A.jpg", "Template talk:A", "Star Trek: Voyager", "Kategorie"]
    assert [cleaner.namespace_of(title) for title in titles] == [3, 6, 11, 0, 0]
    assert Cleaner("xx", {14: "Luokka Iso"}).clean("A[[luokka_iso:B]][[Category:C]]") == "A"


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("#REDIRECT [[Mill]]", True),
        ("\n#redirect:[[Mill]]\n{{R from move}}", True),
        ("#ПЕРЕНАПРАВЛЕННЯ [[Млин]]", True),
        ("＃転送[[水車]]", True),
        ("#[[Mill]]", False),
        ("#See [[Mill]]\n#See [[Weir]]", False),
        ("A #REDIRECT [[Mill]]", False),
    ],
)
def test_a_redirect_is_known_by_its_text_in_any_language(wikitext, expected):
    assert Cleaner(None, {}).is_redirect(wikitext) is expected

"""No markup changes a number."""

import itertools
import random
import re

import pytest

from wikilm.corpus.wikitext import Cleaner

clean = Cleaner("en", {}, {"Box": "<table></table>", "Power": "<sup>{{{1}}}</sup>"}.get).clean
# A reader sees the digits on either side of these as two numbers.
BETWEEN = [
    "<ref>n</ref>",
    "<ref name=a/>",
    "{{cn}}",
    "{{unknown}}",
    "{{box}}",
    "<br>",
    "[[File:A.jpg]]",
    "[//a.org]",
]
AROUND = [
    *(f"<{tag}>%s</{tag}>" for tag in ("sup", "sub", "SUP", "small", "s", "math", "chem", "div")),
    *(
        "{{" + start + "%s}}"
        for start in ("sup|", "sub|", "power|", "su|p=", "su|b=", "small|", "sqrt|", "tmath|")
    ),
    *(
        "{{frac|%s|9}}",
        "{{sfrac|%s|1|9}}",
        r"<math>\frac{%s}{9}</math>",
        "<math>^{%s}</math>",
        '<sup id="a">%s</sup>',
    ),
]
STYLES = ["%s", "''%s''", "[[a|%s]]", "{{nowrap|%s}}", "<b>%s</b>"]


def test_no_markup_between_two_digits_joins_them():
    chance = random.Random(0)
    for between, around in [*itertools.product(BETWEEN, ["%s"]), *itertools.product(["", *BETWEEN], AROUND)]:
        for right in ("5", "56789", "5.5"):
            left = chance.choice(STYLES) % chance.choice(["4", "14", "0.4"])
            page = f"It is {left}{between}{chance.choice(STYLES) % (around % right)} wide."
            text = clean(page)
            assert "4" in text, page
            assert not re.search("4[.,]?[0-9]", text), page


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("2<sup>86243</sup> − 1, 10<sup>1.5</sup>, 2<sup>''n''+1</sup>", "2⁸⁶²⁴³ − 1, 10^1.5, 2ⁿ⁺¹"),
        ("1101<sub>2</sub>, SO<sub>4</sub><sup>2−</sup>, (a+b)<sup>2</sup>", "1101₂, SO4²⁻, (a+b)²"),
        ("the 21<sup>st</sup> km<sup>2</sup> of <sup>14</sup>C", "the 21st km2 of 14C"),
        ("6{{frac|1|2}}, 6<sup>1</sup>⁄<sub>2</sub>, {{frac|6|1|2}}", "6 1⁄2, 6 1⁄2, 6+1⁄2"),
        ("{{sfrac|''n'' + 1|2}}, {{radic|27|3}}, {{sqrt|a + b}}", "(n + 1)⁄2, ∛27, √(a + b)"),
        (r"{{sfrac|1|2x}}, <math>e^{i\pi}</math>, 2<sup>r</sup>", "1⁄(2x), e^(iπ), 2ʳ"),
        ("In 1990.<ref>n</ref>5 left, in 19<!-- c -->9'''9'''.", "In 1990. 5 left, in 1999."),
        (r"So <math>3\tfrac14</math>, <math>{a+b \over 2c}</math>", "So 3 1/4, (a+b)/(2c)"),
        (
            r"So <math>\sqrt[3] 8</math>, <math>x_{n+1}^2</math>, <math>\frac12 x</math>",
            "So ∛8, xₙ₊₁², (1/2) x",
        ),
        ("So <chem>SO4^2- + 2H+ -> H2SO4</chem>", "So SO4²⁻ + 2H+ → H2SO4"),
    ],
)
def test_a_number_keeps_its_value_on_one_line(wikitext, prose):
    assert clean(wikitext) == prose


def test_a_language_without_a_table_keeps_its_numbers_as_written():
    assert Cleaner("xx", {}).clean("{{formatnum:1234}}") == "1234"

"""What a template rule is given, and the small notation in which most rules are written.

A rule is a function of a `Call`, or a pattern:

    "{1}"             the first argument
    "{text|2|1}"      the first of these that is not empty
    "c.< {1}>"        what stands in <...> is left out if an argument in it is empty;
                      an empty argument anywhere else leaves out the whole template
    ""                nothing; the template is known, and is not reported as dropped
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import babel

from wikilm.corpus.wikitext.characters import GAP

_PADDING = f" \t\n{GAP}"
_OPTIONAL = re.compile(r"<([^<>]*)>")
_FIELD = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Locale:
    """How a language writes numbers, dates and the names of other languages. See `locale_of`."""

    cldr: babel.Locale
    decimal: str
    thousands: str
    # In these, {month} is its name within a date, {alone} that on its own, and {number} its number.
    date: str
    month_of_year: str
    day_of_month: str
    language_names: Mapping[str, str]
    foreign: str = "{language}: {text}"
    unit_symbols: Mapping[str, str] = field(default_factory=dict)  # where they differ from the English
    first_day: str = "1"  # of a month
    is_english: bool = False


def locale_of(code: str | None, **style: Any) -> Locale:
    """Take what Unicode's CLDR knows of a wiki's language, and `style` where that wiki writes otherwise."""
    code = language_code(code)
    try:
        cldr = babel.Locale.parse({"simple": "en", "sh": "sr_Latn", "als": "gsw"}.get(code, code))
    except (ValueError, babel.UnknownLocaleError):
        cldr = None
    if cldr is None or cldr.months["format"]["wide"][1] == "M01":  # numbers stay as they are written
        numeric = "{day}.{number}.{year}", "{number}.{year}", "{day}.{number}"
        return Locale(babel.Locale("en"), ".", "", *numeric, language_names={})
    signs, skeletons = cldr.number_symbols["latn"], cldr.datetime_skeletons
    dates = (cldr.date_formats["long"], skeletons["yMMMM"], skeletons["MMMMd"])
    date, month_of_year, day_of_month = (_date_pattern(each.pattern) for each in dates)
    names = {**cldr.languages, **style.pop("language_names", {})}
    locale = Locale(
        cldr, signs["decimal"], signs["group"].strip() or " ", date, month_of_year, day_of_month, names
    )
    return replace(locale, **style)


def language_code(code: str | None) -> str:
    """A dump without a code is taken for English."""
    return (code or "en").lower().replace("_", "-").partition("-")[0]


def _date_pattern(cldr_pattern: str) -> str:
    fields = {"y": "{year}", "d": "{day}", "dd": "{day}", "MMMM": "{month}", "MMM": "{month}", "G": ""}
    fields |= {"LLLL": "{alone}", "LLL": "{alone}"}

    def write(part: re.Match[str]) -> str:
        return part[1] or fields.get(part[0], "{year}" if "y" in part[0] else "{number}")

    return re.sub(r"'([^']+)'|([A-Za-z])\2*", write, cldr_pattern.replace("''", "’"))


@dataclass(slots=True)
class Call:
    """One use of a template. The templates and links in its arguments are already plain text."""

    name: str
    arguments: dict[str, str]  # unnamed ones are under "1", "2", ...
    locale: Locale
    title: str  # of the page

    def __getitem__(self, key: int | str) -> str:
        """The argument, or "". Of "a|b", the first that is not empty."""
        for name in str(key).split("|"):
            if name in self.arguments and (value := self.arguments[name].strip(_PADDING)):
                return value
        return ""

    @property
    def unnamed(self) -> list[str]:
        """The unnamed arguments that are not empty."""
        values = (value.strip(_PADDING) for key, value in self.arguments.items() if key.isdecimal())
        return [value for value in values if value]


Rule = str | Callable[[Call], str]


def apply(rule: Rule, call: Call) -> str:
    """The text that the rule gives for this call."""
    if not isinstance(rule, str):
        return rule(call)
    if "{" not in rule:
        return rule
    text = ""
    for optional, pieces in _parse(rule):
        filled = [call[piece] if index % 2 else piece for index, piece in enumerate(pieces)]
        if all(filled[1::2]):
            text += "".join(filled)
        elif not optional:
            return ""
    return text


def content(call: Call) -> str:
    """The rule of a template that only wraps its text. Spaces at its ends may part words, and stay."""
    return call.arguments.get("1") or call["text"]


def last(call: Call) -> str:
    """The rule of a template whose text follows any number of settings."""
    return "".join(call.unnamed[-1:]) or call["text"]


def joined(separator: str, around: str = "{}") -> Rule:
    """A rule that gives all unnamed arguments: joined("-", "[{}]") gives "[a-b-c]"."""
    before, _, after = around.partition("{}")
    return lambda call: before + separator.join(call.unnamed) + after if call.unnamed else ""


def listed(names: str) -> list[str]:
    """The lower-case names in a list such as "See also, References"."""
    return [name.strip().lower() for name in names.split(", ") if name.strip()]


def pairs(table: str) -> dict[str, str]:
    """Read a compact table: "en English, grc Ancient Greek"."""
    return dict(entry.strip().split(" ", 1) for entry in table.split(","))


@cache
def _parse(pattern: str) -> list[tuple[bool, list[str]]]:
    """Each part of a pattern: whether it is optional, and its texts and fields by turns."""
    parts = enumerate(_OPTIONAL.split(pattern))
    return [(index % 2 == 1, _FIELD.split(part)) for index, part in parts if part]


@dataclass(frozen=True)
class Language:
    """Lists of names are strings, with ", " between the names, and their case does not matter."""

    end_sections: str = ""  # titles of the sections of references and links
    source_sections: str = ""  # titles that may also head prose, like "Sources": dropped if they do not
    files: str = ""  # names of the File namespace; a dump gives only the main one
    categories: str = ""
    style: Mapping[str, Any] = field(default_factory=dict)  # fields of `Locale` that differ from CLDR
    templates: Mapping[str, Rule] = field(default_factory=dict)  # a list of names -> their rule
    families: Mapping[str, Rule] = field(default_factory=dict)  # a regular expression for names -> their rule

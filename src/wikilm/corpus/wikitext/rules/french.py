"""The French Wikipedia's ways with dates, centuries, quantities and rulers."""

import re

from wikilm.corpus.wikitext.calls import Call, Rule
from wikilm.corpus.wikitext.digits import superscript
from wikilm.corpus.wikitext.rules import dates, foreign, numbers

ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"

_DATE = re.compile(
    r"(?:(?P<day>[0-9]{1,2})(?:er)? +(?=\S+ |\D))?(?P<month>[^\W\d]+\.?|[0-9]{1,2}(?= ))? *"
    r"(?P<year>-?[0-9]{1,5})?(?P<hidden>-)?(?: .*)?"
)
_RULER = re.compile(r"(.*?\b(?:[IVXL]+|Ier|Ire))\b(.*?)(?: \(.*\))?")
_NUMERAL = re.compile(rf"\b({ROMAN})(?=(?:e|er|re)?s?\b)")
_JOINTS = {"à": " à ", "et": " et ", "ou": " ou ", "–": "–", "-": "–", "×": " × ", "x": " × ", "±": " ± "}


def date(call: Call) -> str:
    """{{date|1|mars|-44|en musique}}, in any number of arguments. A year that ends in a dash is not shown."""
    words = [
        word for word in call.unnamed[:3] if word[0] in "-0123456789" or " " not in word or word == call[1]
    ]
    parts = _DATE.fullmatch(" ".join(words))
    if not parts or not words:
        return dates.day_month_year(call)
    year = "" if parts["hidden"] else parts["year"] or ""
    if year.startswith("-"):
        year = year[1:] + ("" if call["avJC"] == "non" else " av. J.-C.")
    elif call["apJC"]:
        year += " apr. J.-C."
    return dates.write_date(call, year, (parts["month"] or "").lower(), parts["day"] or "")


def ordinal(number: str) -> str:
    numeral = numbers.roman(number)
    return numeral + ("er" if numeral.upper() == "I" else "e")


def period(unit: str, era: str = "") -> Rule:
    """{{s|XII}} is "XIIe siècle"."""
    return lambda call: " ".join(filter(None, [ordinal(call[1]), unit, era]))


def periods(unit: str, era: str = "", has_own_joint: bool = False) -> Rule:
    """{{s2|XII|XIII}} is "XIIe et XIIIe siècles"; {{sp|XII|au|XV}} has its own word between them."""

    def rule(call: Call) -> str:
        words = [word for word in call.unnamed if word not in ("e", "er")] + ["", "", "", ""]
        first, joint, second, plural = words[:4] if has_own_joint else (words[0], "et", words[1], "s")
        joint = "–" if joint == "-" else joint
        return f"{ordinal(first)} {joint} {ordinal(second)} {unit}{'s' if plural else ''} {era}".strip()

    return rule


def own_name(call: Call) -> str:
    """{{XIXe siècle}}, {{Ve République}} and {{Louis XIV}} say their own names."""
    name = _NUMERAL.sub(lambda numeral: numeral[0].upper(), call.name)
    name = re.sub(r"(?<=e) s\.?$", "", name).replace("j.-c.", "J.-C.").replace("répub", "Répub")
    return re.sub(r"^\w+(?:-\w+)?(?= [IVXL])", lambda first: first[0].title(), name)


def ruler(shows_realm: bool) -> Rule:
    """{{souverain2|Henri IV (roi de France)}} shows only part of the title that it links to."""

    def rule(call: Call) -> str:
        parts = _RULER.fullmatch(call[1][:200])
        if not parts and _RULER.fullmatch(call[2][:5]):  # the number stands apart
            return f"{call[1]} {call[2]}"
        if not parts:
            return call[2] or call[1].partition(" (")[0]
        if call[2].startswith(parts[1]):
            return call[2]
        return f"{parts[1]} {call[2]}" if call[2] else parts[1] + (parts[2] if shows_realm else "")

    return rule


def monarch(call: Call) -> str:
    """{{monarque|Marie|Ire|d'Angleterre}}"""
    return " ".join(call.unnamed[: 2 if call["pays"] in ("non", "n") else 3])


def quantity(call: Call) -> str:
    """{{unité|10000|km|2|à=40000}} is "10 000 à 40 000 km2"."""
    text = _number(call[1], call)
    text += "".join(joint + _number(call[key], call) for key, joint in _JOINTS.items() if call[key])
    return _with_units(text + ("×10" + superscript(call["e"]) if call["e"] else ""), call, first=2)


def dimensions(count: int) -> Rule:
    """{{dunité|20|30|m}} is "20 × 30 m"."""
    return lambda call: _with_units(
        " × ".join(_number(call[index + 1], call) for index in range(count)), call, first=count + 1
    )


def _number(text: str, call: Call) -> str:
    return numbers.localise(re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text), call.locale)


def _with_units(text: str, call: Call, first: int) -> str:
    for word in filter(None, (call[index] for index in range(first, first + 8))):
        text += f" {word}" if numbers.read_integer(word) is None else f"<sup>{word}</sup>"
    return text.strip()


def time_of_day(call: Call) -> str:
    """{{heure|9|5}} is "9 h 5", and {{heure||3|30}} is "3 min 30 s"."""
    hours, minutes, seconds = (call[index].lstrip("0") or call[index][:1] for index in (1, 2, 3))
    if hours and not seconds:
        return f"{hours} h {minutes}".strip()
    parts = zip((hours, minutes, seconds, call[4]), (" h", " min", " s", ""), strict=True)
    return " ".join(number + unit for number, unit in parts if number)


def temperature(call: Call) -> str:
    """{{tmp|5|11|°C}} is "5 à 11 °C"."""
    figures = [_number(word, call) for word in call.unnamed if word[0] in "-−+0123456789"]
    unit = next((word for word in call.unnamed if word in ("K", "°F")), "°C")
    return f"{' à '.join(figures)} {unit}" if figures else ""


def arabic(call: Call) -> str:
    """{{arabe|Tunis|تونس|tūnis}} is "Tunis (en arabe : تونس, tūnis)"."""
    original = "en arabe : " + ", ".join(filter(None, [call[2], call[3], call[4]]))
    return (f"{call[1]} ({original})" if call[1] else original) if call[2] else call[1]


def district(call: Call) -> str:
    """{{arrondissement|8|Paris}} is "Paris 8e"."""
    number = call[1] + ("er" if call[1] == "1" else "e")
    return f"{call[2]} {number}" if call[2] else f"{number} arrondissement"


def in_named_language(call: Call) -> str:
    """{{en russe|Майор|maïor}}"""
    return f"{call.name} : {', '.join(call.unnamed)}" if call.unnamed else ""


def in_language(call: Call) -> str:
    """{{lang-de|Hafen}}, before which the writer puts "en"."""
    return foreign.language_in_name(call).removeprefix("en ")

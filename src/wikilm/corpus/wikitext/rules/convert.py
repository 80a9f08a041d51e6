"""{{convert|12|km|mi}}, with the wording and the rounding of the English Wikipedia.

Other languages get unit symbols and their own way of writing numbers.
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from wikilm.corpus.wikitext.calls import Call
from wikilm.corpus.wikitext.characters import superscript
from wikilm.corpus.wikitext.rules.numbers import english_words, localise, read_integer, read_number, rounded
from wikilm.corpus.wikitext.rules.units import UNITS, Unit, find_unit

# What stands between the numbers of a range, as given and as converted.
_RANGES = {
    "-": ("–", "–"),
    "–": ("–", "–"),
    "to": (" to ", " to "),
    "to(-)": (" to ", "–"),
    "and": (" and ", " and "),
    "and(-)": (" and ", "–"),
    "or": (" or ", " or "),
    ",": (", ", ", "),
    "by": (" by ", " by "),
    "x": (" by ", " × "),
    "×": (" by ", " × "),
    "+/-": (" ± ", " ± "),
    "±": (" ± ", " ± "),
}
_LAYOUTS = {
    "or": "{} or {}",
    "comma": "{}, {}",
    "semicolon": "{}; {}",
    "sqbr": "{} [{}]",
    "out": "{1}",
    "output only": "{1}",
    "number": "{1}",
    "output number only": "{1}",
}
_TWO_UNITS = {"ftin": ("ft", "in"), "lboz": ("lb", "oz"), "stlb": ("st", "lb")}
_FRACTION = re.compile(r"(?:([0-9]{1,9})\+)?([0-9]{1,9})/+([1-9][0-9]{0,8})")
_RANGE_IN_ONE = re.compile(r"([0-9][0-9.,]*+) ?(-|–|to|and|or|by|x|×) ?([0-9][0-9.,]*+)")
_NEVER_FRACTIONS = ("mm", "cm", "m", "km", "g", "kg")
_MAX_PARTS = 12


@dataclass(frozen=True)
class _Number:
    text: str
    value: float
    decimals: int  # below zero for round numbers: -2 for 1500


@dataclass(frozen=True)
class _Given:
    """The quantity as the editor gave it."""

    numbers: list[_Number]
    joints: list[str]
    unit: Unit
    larger_part: str = ""  # the "5 feet" of 5 feet 6 inches
    larger_value: float = 0.0  # the same in the smaller unit: 60


def convert(call: Call) -> str:
    """The quantity, and its conversion in brackets. One in an unknown unit is only repeated."""
    words = call.unnamed[:_MAX_PARTS]
    if words and (in_one := _RANGE_IN_ONE.fullmatch(words[0])):
        words[:1] = in_one.groups()
    numbers, joints, words = _read_numbers(words)
    unit = find_unit(words[0]) if numbers and words else None
    if unit is None:
        unread = 1 if numbers else 2
        return " ".join(
            filter(None, [_join([number.text for number in numbers], joints, call), *words[:unread]])
        )
    abbreviate_first, abbreviate_second = _abbreviations(call, unit)
    given, words = _Given(numbers, joints, unit), words[1:]
    if len(words) > 1 and (part := _read_number(words[0])) and (smaller := find_unit(words[1])):
        larger = _write([numbers[0].text], [], unit, abbreviate_first, call)
        given = _Given([part], [], smaller, larger, numbers[0].value * unit.size / smaller.size)
        words = words[2:]
    suffix = words.pop() if call["adj"] == "mid" and words else ""
    decimals = next((value for value in map(read_integer, words) if value is not None), None)
    targets = words[0] if words and read_integer(words[0]) is None else unit.default_target

    flipped = "flip" in (call["order"], call["disp"])
    converted = [
        text
        for code in targets.replace("+", " ").split()[:_MAX_PARTS]
        if (text := _convert(given, code, decimals, abbreviate_first if flipped else abbreviate_second, call))
    ]
    original = _write_given(given, abbreviate_second if flipped else abbreviate_first, call)
    if call["order"] == "out" and converted:
        first, *others = converted
    else:
        first, *others = [*converted, original] if flipped else [original, *converted]
    first += suffix if suffix.startswith("-") or not suffix else f" {suffix}"
    return _LAYOUTS.get(call["disp"], "{} ({})").format(first, "; ".join(others)) if others else first


def _read_number(text: str) -> _Number | None:
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below = fraction.groups()
        exact = int(whole or 0) + int(above) / int(below)
        return _Number(f"{whole or ''}+{above}⁄{below}".lstrip("+"), exact, math.ceil(math.log10(int(below))))
    value = read_number(text)
    if value is None:
        return None
    text = text.replace(",", "")
    decimals = len(text.partition(".")[2]) or (len(text.rstrip("0")) - len(text) if value else 0)
    return _Number(text, value, decimals)


def _read_numbers(words: list[str]) -> tuple[list[_Number], list[str], list[str]]:
    """The numbers at the start, the words between them, and the rest."""
    numbers: list[_Number] = []
    joints = []
    while words and (number := _read_number(words[0])):
        numbers.append(number)
        words = words[1:]
        if len(words) < 2 or words[0] not in _RANGES or not _read_number(words[1]):
            break
        joints.append(words[0])
        words = words[1:]
    return numbers, joints, words


def _abbreviations(call: Call, unit: Unit) -> tuple[bool, bool]:
    """Whether the first and the second quantity have symbols for their units."""
    if not call.locale.is_english:
        return True, True
    default = "on" if call.name == "cvt" or unit.kind.startswith("temperature") else "out"
    choice = call["abbr"] or default
    return choice in ("on", "in", "yes", "unit"), choice not in ("off", "in", "none", "no")


def _convert(given: _Given, code: str, decimals: int | None, abbreviate: bool, call: Call) -> str:
    unit = given.unit
    if code == "ft" and unit.symbol == "m" and "3" not in call.arguments and 0 < given.numbers[-1].value < 3:
        code = "ftin"  # a person's height
    target = find_unit(_TWO_UNITS[code][1] if code in _TWO_UNITS else code)
    if target is None or target.kind != unit.kind:
        return ""
    values = [
        (number.value + given.larger_value - unit.zero) * unit.size / target.size + target.zero
        for number in given.numbers
    ]
    if code in _TWO_UNITS:
        texts = [_in_two_units(value, code, abbreviate, call) for value in values]
        return _join(texts, given.joints, call, converted=True)
    if step := read_number(call["round"]):
        values, decimals = [math.floor(value / step + 0.5) * step for value in values], int(step < 1)
    if decimals is None and (figures := read_integer(call["sigfig"])):
        places = [figures - 1 - _magnitude(value) for value in values]
    elif decimals is None:
        pairs = zip(given.numbers, values, strict=True)
        places = [max(_default_decimals(given, number, target, value) for number, value in pairs)] * len(
            values
        )
    else:
        places = [decimals] * len(values)
    texts = [_write_number(value, place, target, call) for value, place in zip(values, places, strict=True)]
    if call["disp"] in ("number", "output number only"):
        return _join(texts, given.joints, call, converted=True)
    return _write(texts, given.joints, target, abbreviate, call, converted=True)


def _write_number(value: float, decimals: int, unit: Unit, call: Call) -> str:
    """With frac=4, in the nearest quarters, unless that would be none."""
    parts = read_integer(call["frac"]) or 0
    if parts > 1 and (count := math.floor(value * parts + 0.5)) > 0 and unit.symbol not in _NEVER_FRACTIONS:
        whole, rest = divmod(Fraction(count, parts), 1)
        terms = [whole and localise(str(whole), call.locale), rest and f"{rest.numerator}⁄{rest.denominator}"]
        return "+".join(term for term in terms if isinstance(term, str))
    if 0 < abs(value) < 1e-4:
        power = _magnitude(value)
        return f"{rounded(value / 10**power, decimals + power, call.locale)}×10{superscript(str(power))}"
    return rounded(value, 0 if call["round"] and value.is_integer() else decimals, call.locale)


def _default_decimals(given: _Given, number: _Number, target: Unit, result: float) -> int:
    """About as precise as the number given, but with two significant figures at least."""
    unit = given.unit
    if unit.kind == "temperature":  # three significant figures in kelvins
        return max(number.decimals, 2 - _magnitude((number.value - unit.zero) * unit.size))
    if not result or not (number.value or given.larger_part):
        return 0
    decimals, shift = number.decimals, math.log10(target.size / unit.size)
    if given.larger_part:
        decimals = max(decimals, 0)
        shift = math.log10(target.size) + 2 if unit.symbol == "in" else shift
    elif target.symbol in ("ft", "lb") and number.value.is_integer():  # whole metres give whole feet
        shift = -math.log10(unit.size)
    return max(math.floor(decimals + shift + math.log10(2)), 1 - _magnitude(result))


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)) + 1e-14) if value else 0


def _in_two_units(value: float, code: str, abbreviate: bool, call: Call) -> str:
    """67 inches as 5 ft 7 in."""
    larger, smaller = (UNITS[part] for part in _TWO_UNITS[code])
    counts = divmod(round(value), round(larger.size / smaller.size))
    parts = zip(counts, (larger, smaller), strict=True)
    return " ".join(_write([str(count)], [], unit, abbreviate, call) for count, unit in parts)


def _write_given(given: _Given, abbreviate: bool, call: Call) -> str:
    texts = [localise(number.text, call.locale) for number in given.numbers]
    if call["spell"] and call.locale.is_english:
        texts = [english_words(text) for text in texts]
        texts[0] = texts[0].capitalize() if call["spell"][0].isupper() else texts[0]
    return f"{given.larger_part} {_write(texts, given.joints, given.unit, abbreviate, call)}".strip()


def _write(
    texts: list[str], joints: list[str], unit: Unit, abbreviate: bool, call: Call, converted: bool = False
) -> str:
    """Numbers and their unit."""
    numbers = " ".join(filter(None, [_join(texts, joints, call, converted), unit.multiple]))
    if abbreviate and unit.symbol:
        symbol = call.locale.unit_symbols.get(unit.symbol, unit.symbol)
        if joints and joints[0] in ("x", "×"):
            return " × ".join(f"{text} {symbol}" for text in texts)
        return numbers + symbol if symbol.startswith("/") else f"{numbers} {symbol}"
    is_adjective = call["adj|sing"] in ("on", "mid", "yes") and not abbreviate
    is_one = numbers in ("1", "one", "One") or re.fullmatch("[0-9]+⁄[0-9]+", numbers)
    name = unit.singular if is_adjective or is_one else unit.plural
    if call["sp"] == "us":
        name = name.replace("metre", "meter").replace("litre", "liter")
    return f"{numbers} {name}".replace(" ", "-") if is_adjective else f"{numbers} {name}"


def _join(texts: list[str], joints: list[str], call: Call, converted: bool = False) -> str:
    written = texts[:1]
    for joint, text in zip(joints, texts[1:], strict=True):
        words = _RANGES[joint][converted]
        written += words if call.locale.is_english or not words.strip().isalpha() else "–", text
    return "".join(written)

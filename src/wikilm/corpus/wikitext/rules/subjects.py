"""Rules for the notation of some subjects: places, ships, chemistry, music, quotations."""

import re

from wikilm.corpus.wikitext.calls import Call, pairs
from wikilm.corpus.wikitext.characters import SEAM
from wikilm.corpus.wikitext.rules.numbers import read_number

_MUSIC = pairs("flat ♭, b ♭, sharp ♯, # ♯, natural ♮, n ♮, doubleflat 𝄫, doublesharp 𝄪")
_GAUGES = {
    "sg": "4 ft 8+1⁄2 in (1,435 mm)",
    "ussg": "4 ft 8+1⁄2 in (1,435 mm)",
    "uksg": "4 ft 8+1⁄2 in (1,435 mm)",
    "1435mm": "1,435 mm (4 ft 8+1⁄2 in)",
    "1520mm": "1,520 mm (4 ft 11+27⁄32 in)",
    "1067mm": "1,067 mm (3 ft 6 in)",
    "1000mm": "1,000 mm (3 ft 3+3⁄8 in)",
    "3ft6in": "3 ft 6 in (1,067 mm)",
    "3ft": "3 ft (914 mm)",
    "2ft": "2 ft (610 mm)",
}


def quotation(call: Call) -> str:
    """A block quotation is a paragraph of its own, and so is the name under it."""
    text = call["text|quote|quotetext|texte|testo|texto|cita|tekst|текст|1"]
    source = ", ".join(filter(None, [call["author|sign|2"], call["title"], call["source|3"]]))
    has_source = source and call.locale.is_english and call.name != "cquote"
    return f"\n\n{text}\n\n" + (f"— {source}\n\n" if has_source else "")


def verse(call: Call) -> str:
    return quotation(call).replace("\n", "\n\n")


def items(call: Call) -> str:
    """A list, one item a line."""
    return "".join(f"\n* {item}" for item in call.unnamed) + "\n"


def coordinates(call: Call) -> str:
    """{{coord|54|12|N|3|5|W}} is 54°12′N 3°5′W, unless it only shows beside the page's title."""
    if call["display"] in ("title", "t"):
        return ""
    text, marks = "", "°′″"
    for word in call.unnamed:
        if word in ("N", "S", "E", "W", "O"):
            text, marks = f"{text}{word} ", "°′″"
        elif marks and read_number(word) is not None:
            text, marks = text + word + marks[0], marks[1:]
    if text.endswith(" "):
        return text.strip()
    if read_number(call[1]) is None or read_number(call[2]) is None:
        return ""
    return f"{_signed(call[1], 'N', 'S')} {_signed(call[2], 'E', 'W')}"


def _signed(degrees: str, positive: str, negative: str) -> str:
    return f"{degrees.lstrip('-−')}°{negative if degrees[0] in '-−' else positive}"


def ship(call: Call) -> str:
    """{{USS|Iowa|BB-61}} and {{ship|HMS|Dreadnought|1906}}. A last number picks the parts to show."""
    words = [call[index] for index in range(1, 5)]
    prefix, name, number, style = words if call.name == "ship" else [call.name.upper(), *words[:3]]
    bracketed = number and f"({number})"
    parts = {"1": [number], "2": [name], "3": [name, bracketed], "6": [prefix, name]}
    return " ".join(filter(None, parts.get(style, [prefix, name, bracketed])))


def ship_class(call: Call) -> str:
    """{{sclass|Iowa|battleship}} is "Iowa-class battleship"."""
    shorter = {"4": f"{call[1]} class", "5": call[1]}
    return shorter.get(call[3], f"{call[1]}-class {call[2]}")


def track_gauge(call: Call) -> str:
    code = call[1].replace(" ", "").lower()
    return _GAUGES.get(code) or re.sub(r"(?<=[0-9])(?=[a-z])|(?<=[a-z])(?=[0-9])", " ", code)


def chemical_formula(call: Call) -> str:
    """{{chem2|SO4(2-)}} and {{chem2|CH3\\sCH3}}."""
    text = "".join(call.unnamed)
    for code, sign in {"\\s": "−", "\\d": "=", "\\t": "≡", "*": "·", "<->": "⇌", "->": "→"}.items():
        text = text.replace(code, sign)
    text = re.sub(r"\(([0-9]?[-+])\)|\^\{?([0-9]*[-+]?)\}?", r"<sup>\1\2</sup>", text)
    return re.sub("[{}_]", "", text)


def formula_in_parts(call: Call) -> str:
    """{{chem|SO|4|2-}}, in which a count and a charge may follow each other."""
    parts = (f"<sup>{part}</sup>" if re.fullmatch("[0-9]*[-+−]", part) else part for part in call.unnamed)
    return SEAM.join(parts)


def music_sign(call: Call) -> str:
    return f"{call[2]}/{call[3]}" if call[1] == "time" else _MUSIC.get(call[1], "")


def sic(call: Call) -> str:
    words = "".join(word for word in call.unnamed if word != "?")
    return words if call["hide"] else f"{words} [sic]".strip()

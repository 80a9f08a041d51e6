"""Single characters: the marks of a removal, escapes and entities; raised and lowered digits.

Numbers must stay true once they stand on one line: 2<sup>10</sup> must not become 210.
"""

import re
from collections.abc import Callable
from html.entities import html5

# Stands where something was removed, until `lines` has repaired the punctuation around it.
GAP = "\x01"
# Stands for a number that the dump does not hold, such as today's date or a price after inflation.
UNKNOWN = "\x02"
# Stands where a reader sees two things side by side. It becomes a space if it is between digits.
SEAM = "\x03"

_ESCAPES = {ord(character): f"&#{ord(character)};" for character in "[]{}<>|'=*#:;_!-"}
_ENTITY = re.compile(r"&(?:#([0-9]{1,8})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z][A-Za-z0-9]{1,31}));")
_ENTITY_OR_MARKUP = re.compile(r"&#?\w{1,32};|[\[\]{}<>|'=*#:;_!-]")
_CONTROLS = {GAP: "", UNKNOWN: "", SEAM: "", "\r\n": "\n", "\r": "\n", "\t": " "}
# Controls, soft hyphens and marks of direction. Joiners (U+200C, U+200D) are spelling, and stay.
_INVISIBLE = re.compile(
    "[\x00\x03-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)


def without_controls(wikitext: str) -> str:
    """Plain line ends, no tabs, and nothing that could be taken for one of our marks."""
    for control, replacement in _CONTROLS.items():
        if control[0] in wikitext:  # looking for one character is ten times as quick as replacing none
            wikitext = wikitext.replace(control, replacement)
    return wikitext


def escape(text: str) -> str:
    """Write markup characters as entities, so that every later step takes them for text."""
    return _ENTITY_OR_MARKUP.sub(lambda found: _ESCAPES.get(ord(found[0][0]), found[0]), text)


def without_stray_closers(text: str, opener: str, closer: str) -> str:
    """Remove each ]] or }} that closes nothing on its line. Those of grid[row[2]] are text."""
    if closer not in text or closer * 2 not in text:
        return text
    first, *pieces = text.split(closer * 2)
    kept, before, depth = [first], first, 0
    for piece in pieces:
        _, line_end, line = before.rpartition("\n")
        depth = max((0 if line_end else depth) + line.count(opener) - line.count(closer), 0)
        closed = 2 if depth >= 2 else 0
        kept += closer * closed, piece
        before, depth = piece, depth - closed
    return "".join(kept)


def plain(line: str) -> str:
    """Decode entities, remove what has no width, and leave single, ordinary spaces."""
    if "&" in line:  # html.unescape would also decode the "&copy" of "a=1&copy=2"
        line = _ENTITY.sub(_decode, line.replace("&nbsp;", " "))
    if not line.isprintable():
        line = line.replace("\xa0", " ")  # by far the commonest
        if not line.replace(GAP, "").isprintable():
            return " ".join(_INVISIBLE.sub("", line).split())
    while "  " in line:
        line = line.replace("  ", " ")
    return line.strip()


def _decode(entity: re.Match[str]) -> str:
    decimal, hexadecimal, name = entity.groups()
    if name:
        decoded = html5.get(name + ";", entity[0])
    else:
        code = int(decimal) if decimal else int(hexadecimal, 16)
        if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            return ""
        decoded = bytes([code]).decode("cp1252", "ignore") if 0x80 <= code < 0xA0 else chr(code)
    return " " if decoded < " " else decoded


_RAISED = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyz",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
        strict=True,
    )
)
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_ONE_TERM = re.compile(r"[-−]?(?:\d++(?:[., ]\d++)*+|[^\W\d]\w*+)|\d++[⁰¹²³⁴-⁹]++|\([^()]*+\)|√\w++|\W")
_SCRIPT = re.compile(r"<(su[pb])\b[^<>]*+>([^<\n]*+(?:<(?!/?su[pb]\b)[^<\n]*+)*+)</\1 ?>", re.IGNORECASE)
_STACKED_FRACTION = re.compile(r"<sup>(\w{1,9}+)</sup>(?:[⁄/]|&frasl;)<sub>(\w{1,9}+)</sub>")
_UNSEEN = re.compile(rf"<[^<>]*+>|[{GAP}{SEAM}]")
# Letters that end an ordinal, as in 1st, 2e and 3ª, and are no exponent.
_ENDING = re.compile(r"[^\W\d]{2,}\.?|[eoa°]|[^\x00-\x7f\dα-ω]|[^\w+−-]*+|\[.*\]")
_SUM = re.compile(r"\w ?[-+−/] ?\w")
_JOINTS = {
    mark: re.compile(rf"{mark}(?:(?<=\d{mark})[{GAP}{SEAM}]*+([.,]?)|(?<=\d[.,]{mark})[{GAP}{SEAM}]*+)(?=\d)")
    for mark in (GAP, SEAM)
}


def part_digits(text: str, mark: str) -> str:
    """Put a space for each of these marks that alone keeps two numbers apart."""
    return _JOINTS[mark].sub(r"\1 ", text) if mark in text else text


def grouped(term: str) -> str:
    """Brackets keep a sum together once it has lost its bar or its height."""
    return (
        term
        if not term or _ONE_TERM.fullmatch(plain(_UNSEEN.sub("", term).replace("''", "")))
        else f"({term})"
    )


def superscript(text: str) -> str:
    """10⁶ where Unicode has the raised signs, and otherwise 10^1.5."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def root_sign(degree: str) -> str:
    return {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree) or superscript(degree).lstrip("^") + "√"


def _shifted(text: str, signs: dict[str, str], prefix: str) -> str:
    text = plain(text.replace(SEAM, "")) if "&" in text else text.strip(f" {SEAM}")
    unspaced = re.sub(r" (?=\W)|(?<=\W) ", "", text)
    if all(character in signs for character in unspaced):
        return "".join(signs[character] for character in unspaced)
    is_product = len(text) > 1 and text.isalpha()
    return prefix + (f"({text})" if is_product else grouped(text)) + SEAM


def resolve_scripts(text: str, strip_tags: Callable[[str], str]) -> str:
    """Resolve <sup> and <sub>. They stay on the line where that misleads nobody: km2, H2O, 1st."""

    def resolve(script: re.Match[str]) -> str:
        inner = strip_tags(script[2]).replace(GAP, "")
        words = plain(inner.replace(SEAM, ""))
        before = script.string[max(script.start() - 120, 0) : script.start()]
        before = _UNSEEN.sub("", before)[-1:] if before[-1:] in f">{GAP}{SEAM}" else before[-1:]
        is_raised = script[1].lower() == "sup"
        if before.isdigit() or (before == ")" and is_raised):
            misleads = not _ENDING.fullmatch(words)
        else:
            misleads = before.isalpha() and len(words) < 12 and bool(_SUM.search(words))
        return (superscript if is_raised else subscript)(inner) + SEAM if misleads else SEAM + inner + SEAM

    text = _STACKED_FRACTION.sub(rf"{SEAM}\1⁄\2{SEAM}", text)
    for _ in range(3):  # a power of a power
        text, found = _SCRIPT.subn(resolve, text)
        if not found:
            break
    return text

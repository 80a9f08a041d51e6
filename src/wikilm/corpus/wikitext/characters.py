"""Single characters: the mark of a removal, escapes, entities and invisible ones."""

import re
from html.entities import html5

# Stands where something was removed, until `gaps` has mended the punctuation around it.
GAP = "\x01"
# Stands for a figure that the dump does not hold, such as today's date or a price after inflation.
UNKNOWN = "\x02"
# Stands where a reader sees two things side by side. `digits` makes it a space if it is between digits.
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

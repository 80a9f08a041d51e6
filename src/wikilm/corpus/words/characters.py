"""What kind of character each code point is: all that the tokenizer knows about Unicode."""

from collections.abc import Iterator
from functools import cache

from wikilm.corpus.words.unicode_ranges import DIGITS, LETTERS, MARKS

# Each kind has a sign, so that the kinds of a text are a string that a short pattern can match.
LETTER = "a"
DIGIT = "0"
CHARACTER = "c"  # a letter of a script that puts no spaces between words
MARK = "m"  # belongs to the character before it
INVISIBLE = "i"  # likewise, but is passed over where there is none
JOINER = "j"  # an invisible that also ties emoji together
LINK = "-"  # stays inside a word: don't, well-known, 3.14, R&B
SEPARATOR = ","  # stays between digits: 1,000 and 12:30
FLAG = "f"  # half of a country's flag
# From the second version of the rules on, these are told apart too.
HEBREW = "h"  # a letter, between two of which a quotation mark makes an abbreviation
POINT = "."  # a link that may also begin a word: .312
HYPHEN = "="  # a link that may also begin or end a word: -ish, Kunst- und
APOSTROPHE = "'"  # a link that may also end a word: po'
QUOTE = '"'  # may end a word: 7"
CURRENCY = "$"  # may end a word: US$
OPENER = "("  # a word may begin after it as after a space
SYMBOL = "s"  # everything else
SPACE = " "
GAP = "_"  # any other white space
NEWLINE = "\n"

# Thai and Lao, Tibetan, Myanmar, Khmer, the Tai scripts, Balinese, Javanese, kana, Bopomofo, Han, Yi, Tangut
UNSPACED_SCRIPTS = """
E00-EFF F00-FFF 1000-109F A9E0-A9FF AA60-AADF 1780-17FF 1950-19DF 1A20-1AAF 1B00-1B7F A980-A9DF
3000-30FF 31F0-31FF FF66-FF9F 1AFF0-1B2FF 3100-312F 31A0-31BF 3400-9FFF F900-FAFF A000-A4CF 17000-18D7F
"""
_IDEOGRAPHIC_PLANES = "20000-3FFFF"  # whatever Unicode adds here is Han
_WHITE_SPACE = "9-D 1C-20 85 A0 1680 2000-200A 2028-2029 202F 205F 3000"  # that of str.split
_CONTROLS = "0-1F 7F-9F 200B"  # with the zero-width space
_OTHER_MARKS = "E33 EB3 FF9E-FF9F 1F3FB-1F3FF E0020-E007F"  # vowel am, narrow dakuten, skin tones, tags
_SPELLING_INVISIBLES = "180E 200C"  # the Mongolian vowel separator and the zero-width non-joiner
_LAYOUT_INVISIBLES = "AD 61C 200E-200F 202A-202E 2060-2064 2066-2069 FEFF"  # soft hyphen, direction marks
_LINKS = "'’-‐‑.&·׳״־"
_SEPARATORS = ",:٫٬"

# What the second version changes. The first five follow Unicode's word boundaries (UAX 29).
_SECOND_VERSION = {
    LETTER: "B8 2C2-2C5 2D2-2D7 2DE-2DF 2E5-2EB 2ED 2EF-2FF 55A-55C 55E 58A 5F3 A708-A716 A720-A721 "
    "A789-A78A AB5B 203F-2040 2054 FE33-FE34 FE4D-FE4F FF3F",  # tones, Armenian signs, the geresh, ties
    HEBREW: "5D0-5EA 5EF-5F2 FB1D FB1F-FB28 FB2A-FB36 FB38-FB3C FB3E FB40-FB41 FB43-FB44 FB46-FB4F",
    MARK: "600-605 6DD 70F 890-891 8E2 206A-206F FFF9-FFFB 110BD 110CD 13430-13438 1BCA0-1BCA3 1D173-1D17A "
    "E0001",  # signs that format their neighbours
    LINK: "3A 387 55F 2018 2024 2027 FE52 FF07 FF0E",  # the colon of FN:s, the ‘ of o‘rta
    SEPARATOR: "3B 37E 589 60C-60D 7F8 2044",
    POINT: "2E",
    HYPHEN: "2D 2010-2011",
    APOSTROPHE: "27",
    QUOTE: "22",
    CURRENCY: "24 A3 A5 20AC",
    OPENER: "28 2F 5B 7B",
}
_OWN_LETTERS = {"uz": "2018"}  # o‘ and g‘ are letters, at the end of a word too


def spans(ranges: str) -> Iterator[range]:
    """Read hexadecimal ranges such as "41-5A AA"."""
    for item in ranges.split():
        first, _, last = item.partition("-")
        yield range(int(first, 16), int(last or first, 16) + 1)


LAYOUT_CHARACTERS = "".join(chr(code) for span in spans(_LAYOUT_INVISIBLES) for code in span)


@cache
def kinds(mode: str, version: int = 1, language: str | None = None) -> str:
    """The kind of every code point, so that `text.translate(kinds(mode))` gives those of a text."""
    table = bytearray((SYMBOL if mode == "words" else LETTER).encode()) * 0x110000

    def assign(kind: str, ranges: str) -> None:
        for span in spans(ranges):
            table[span.start : span.stop] = kind.encode() * len(span)

    if mode == "words":
        assign(LETTER, f"{LETTERS} 5F")
        for span in spans(UNSPACED_SCRIPTS):
            script = slice(span.start, span.stop)
            table[script] = table[script].replace(LETTER.encode(), CHARACTER.encode())
        assign(CHARACTER, _IDEOGRAPHIC_PLANES)
        assign(DIGIT, DIGITS)
        assign(MARK, f"{MARKS} {_OTHER_MARKS}")
        assign(INVISIBLE, f"{_SPELLING_INVISIBLES} {_LAYOUT_INVISIBLES}")
        assign(JOINER, "200D")
        assign(FLAG, "1F1E6-1F1FF")
        assign(GAP, _CONTROLS)
        for kind, members in (LINK, _LINKS), (SEPARATOR, _SEPARATORS):
            for member in members:
                table[ord(member)] = ord(kind)
        if version >= 2:
            for kind, ranges in _SECOND_VERSION.items():
                assign(kind, ranges)
            assign(LETTER, _OWN_LETTERS.get(language or "", ""))
    assign(GAP, _WHITE_SPACE)
    assign(SPACE, "20")
    assign(NEWLINE, "A")
    return table.decode()

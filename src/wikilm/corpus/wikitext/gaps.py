"""Mend the punctuation around what was removed: "(; born 1950)", "a, , b", "word .".

A figure or formula that is unknown takes with it the remark in brackets, or else the sentence, that it is in.
"""

import re

from wikilm.corpus.wikitext.characters import GAP, UNKNOWN
from wikilm.corpus.wikitext.digits import part_digits

_SEPARATORS = ",;、，；"
_STOPS = ".。"
_LEAD_INS = {"", "or", "and", "also", "pronounced", "see", "from", "ou", "o", "oder", "или"}

# Nearly all gaps are footnotes, which follow a word or its punctuation and leave nothing to mend.
_HARMLESS = re.compile(
    rf"""{GAP} (?: (?<=[^\s(\[（"“«„「『《:：{_SEPARATORS}{GAP}]{GAP}) {GAP}*+ (?![.,]?\d)
                 | (?<=[^\s{GAP}][",;:]{GAP}) {GAP}*+ (?=[ ]\w|\n) )""",
    re.VERBOSE,
)
_RUN = re.compile(rf"{GAP}(?:[ /{_SEPARATORS}]*+{GAP})+")
_EMPTY_QUOTES = re.compile(rf"""(?:(?<![^ (])["“«„]|[「『《\[]) ?{GAP} ?["”»“」』》\]]""")
_BRACKETS = re.compile(r"([(（])([^()（）]*+)([)）])")
_SENTENCE_END = re.compile(r"(?:(?<=[^\s.]{2}[.!?։।؟])|(?<=[.!?][\"”»)]))(?= [^a-z])|(?<=[。！？])")
_PART = re.compile(rf"([{_SEPARATORS}])(?!(?<=[0-9],)[0-9])")


def drop_harmless_gaps(text: str) -> str:
    """Remove, from a whole page at once, the gaps that need no mending."""
    return _HARMLESS.sub("", text)


def mend(line: str) -> str:
    """Close the gaps of one line, which has no two spaces in a row."""
    line = _EMPTY_QUOTES.sub(GAP, _RUN.sub(GAP, line))
    if "(" in line or "（" in line:
        line = _BRACKETS.sub(_mend_brackets, line)
    if UNKNOWN in line:
        line = "".join(sentence for sentence in _SENTENCE_END.split(line) if UNKNOWN not in sentence)
    line = part_digits(_RUN.sub(GAP, line), GAP)
    if line.startswith(GAP):
        line = line.lstrip(f"{GAP} :–—{_SEPARATORS}{_STOPS}")
        if _BRACKETS.fullmatch(line):  # a remark on something that is gone
            return ""
    pieces = line.split(GAP)
    for index in range(1, len(pieces)):
        after = pieces[index].lstrip(" ")
        if after and after[0] in _SEPARATORS + _STOPS + ")":
            before = pieces[index - 1].rstrip(f" :{_SEPARATORS}")
            twice = after[0] in _STOPS and before.endswith(after[0])
            pieces[index - 1], pieces[index] = before, after[1:] if twice else after
    return "".join(pieces).replace("  ", " ").strip(" ")


def without_last_sentence(line: str) -> str:
    """Remove a sentence that only introduced something which is gone: "Its area is:"."""
    return line if line.endswith(tuple(_STOPS)) else "".join(_SENTENCE_END.split(line)[:-1])


def _mend_brackets(brackets: re.Match[str]) -> str:
    opening, content, closing = brackets.groups()
    if GAP not in content and UNKNOWN not in content:
        return brackets[0]
    pieces = _PART.split(content)
    kept = [
        part + separator
        for part, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True)
        if not _is_remnant(part)
    ]
    content = "".join(kept).strip(f" {GAP}{_SEPARATORS}")
    return opening + content + closing if content else GAP


def _is_remnant(part: str) -> bool:
    """Whether this is all that is left of "Greek: ...", "pronounced ..." or "... or ..."."""
    if GAP not in part or UNKNOWN in part:
        return UNKNOWN in part
    rest = part.replace(GAP, "").strip(" \"'/-–—=.")
    return rest in _LEAD_INS or (len(rest) < 40 and rest.endswith((":", "：")))

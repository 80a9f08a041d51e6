"""The last step: one paragraph, heading or list item a line, with the punctuation repaired.

A removal can leave "(; born 1950)", "a, , b" or "word .". A number or formula that is unknown takes
with it the remark in brackets, or else the sentence, that it is in.
"""

import re
from collections.abc import Iterator

from wikilm.corpus.wikitext.characters import GAP, SEAM, UNKNOWN, part_digits, plain

_PROSE = 7  # the level of all that is no heading: below the deepest one
_LIST_MARKS = "*#:;"
_TABLE_MARKS = ("|", "!", "{|", "}", "&#124;")
_MAY_START_MARKUP = "=*#:;|!{}-&"
_MARK_INSIDE_MARKUP = re.compile(r"\n(?=['\[]{2,7}+(?:[*#!=;]|[^\[\]|\n]{1,80}+\|[*#!=;]))")
_LETTER = re.compile(r"[^\W_]")
_CODE_OR_DRAWING = re.compile(r"[{}=|\\]|\S {3}")


def protect_line_starts(text: str) -> str:
    """Keep a paragraph that starts with [[*NSYNC]] from looking like a list once its link is gone."""
    return _MARK_INSIDE_MARKUP.sub("\n&#8203;", text)


def assemble(text: str) -> str:
    """Join the lines of each paragraph, and leave out the headings that have nothing under them."""
    lines: list[str] = []
    headings: list[tuple[int, str]] = []  # which wait for their first line of prose
    for level, block in _blocks(drop_harmless_gaps(part_digits(text, SEAM).replace(SEAM, ""))):
        line = _finish(block)
        if level < _PROSE:
            headings = [heading for heading in headings if heading[0] < level] + [(level, line)]
        elif line:
            if headings:
                lines += [title for _, title in headings if title]
                headings = []
            lines.append(line)
        elif lines and not headings and block.strip(" .,") == UNKNOWN:
            lines[-1] = without_last_sentence(lines[-1])
    return "\n".join(filter(None, lines))


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yield each heading with its level, and each paragraph and list item."""
    paragraph: list[str] = []
    for source in text.split("\n"):
        line = source.strip(f" {GAP}")
        if line and line[0] not in _MAY_START_MARKUP and source[0] != " ":
            paragraph.append(source)
            continue
        if source and not line and paragraph and paragraph[-1][-1].islower():
            continue  # something was removed from the middle of a sentence
        if paragraph:
            yield _PROSE, " ".join(paragraph)
            paragraph = []
        if not line or line.startswith(_TABLE_MARKS):
            continue
        if line[0] == "=":
            level = min(len(line) - len(line.lstrip("=")), _PROSE - 1)
            yield level if line[-1] == "=" else _PROSE, line.strip("= ")
        elif line[0] in _LIST_MARKS:
            yield _PROSE, line.lstrip(_LIST_MARKS + " ")
        elif line.startswith("----"):
            yield _PROSE, line.lstrip("-")
        elif source[0] != " " or not _CODE_OR_DRAWING.search(line):
            paragraph.append(line)  # an indented line is set like code, but is often a slip
    if paragraph:
        yield _PROSE, " ".join(paragraph)


def _finish(line: str) -> str:
    line = plain(line)
    if GAP in line or UNKNOWN in line:
        line = close_gaps(line)
    return line if line[:1].isalnum() or _LETTER.search(line) else ""


_SEPARATORS = ",;、，；"
_STOPS = ".。"
_LEAD_INS = {"", "or", "and", "also", "pronounced", "see", "from", "ou", "o", "oder", "или"}

# Nearly all gaps are footnotes, which follow a word or its punctuation and leave nothing to repair.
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
    """Remove, from a whole page at once, the gaps that need no repair."""
    return _HARMLESS.sub("", text)


def close_gaps(line: str) -> str:
    """Close the gaps of one line, which has no two spaces in a row."""
    line = _EMPTY_QUOTES.sub(GAP, _RUN.sub(GAP, line))
    if "(" in line or "（" in line:
        line = _BRACKETS.sub(_repair_brackets, line)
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


def _repair_brackets(brackets: re.Match[str]) -> str:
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

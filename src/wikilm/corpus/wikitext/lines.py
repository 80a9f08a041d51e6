"""The last step: from lines of wikitext to one paragraph, heading or list item a line."""

import re
from collections.abc import Iterator

from wikilm.corpus.wikitext.characters import GAP, SEAM, UNKNOWN, plain
from wikilm.corpus.wikitext.digits import part_digits
from wikilm.corpus.wikitext.gaps import drop_harmless_gaps, mend, without_last_sentence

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
        line = mend(line)
    return line if line[:1].isalnum() or _LETTER.search(line) else ""

"""Whole blocks that are no prose: tables, and the sections of references and links."""

import re
from collections.abc import Collection
from itertools import pairwise

from wikilm.corpus.wikitext.characters import GAP
from wikilm.corpus.wikitext.tags import FOOTNOTE_LIST

MAX_NESTING = 40  # tables within tables

_TABLE_EDGE = re.compile(
    rf"""\n (?=[ \t:<{{{GAP}=]|\|\}})  # rules out most lines at once
    [ \t:{GAP}]*+ (?:<(?:center|div)[^<>\n]*+>[ ]*+)?
    (?: (?P<opener> \{{\| )
      | (?P<closer> \|\}}(?!\}}) | \{{\{{(?:[Ee]nd|[Ss]-end|[Ee]nd[ ]box|!\))\}}\}} )
      | ==[^=] )""",
    re.VERBOSE,
)
# Rows whose table was opened by a template, up to its end.
_END_BY_TEMPLATE = r"\{\{(?:[^{}|\n]{0,40}[ -])?[Ee]nd\}\}"
_ROWS = re.compile(
    rf"""\}}\}} [ ]*+ (?=\n[|!])
    (?: \n(?! == | \|\}} | \{{\| | \}}\}} | {_END_BY_TEMPLATE} ) [^\n]*+ ){{1,2000}}+
    (?: \n\|\}}(?!\}}) | \n{_END_BY_TEMPLATE} | (?P<open>) )""",
    re.VERBOSE,
)
_ROW_OR_END = re.compile(r"\n\|[-}]")
_HTML = re.compile(r"<[Tt][AaDdHhRr]")
_HTML_ROW = re.compile(r"\n *+<(?i:t[dhr])\b[^\n]*+")
_HTML_TABLE_EDGE = re.compile(r"<(?:(?P<opener>(?i:table)\b[^<>]*+>)|(?P<closer>/(?i:table)>))")


class PageRefused(Exception):
    """A page past one of the limits. `reason` is the key under which it is counted."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def drop_tables(text: str) -> str:
    """Remove tables. Of one that is never closed only the rows go, later, line by line."""
    text = _drop_between(_TABLE_EDGE, text) if "{|" in text else text
    if _ROW_OR_END.search(text):
        text = _ROWS.sub(_without_rows, text)
    return _HTML_ROW.sub("\n", _drop_between(_HTML_TABLE_EDGE, text)) if _HTML.search(text) else text


def _without_rows(rows: re.Match[str]) -> str:
    """The arguments of an infobox look like rows too, but have no end of a table after them."""
    is_table = rows["open"] is None and rows[0].count("{{") + 1 == rows[0].count("}}")
    return "}}\n\n" if is_table else rows[0]


def _drop_between(edges: re.Pattern[str], text: str) -> str:
    openers: list[int] = []
    tables: list[tuple[int, int]] = []
    for edge in edges.finditer(text):
        if edge.lastgroup == "opener":
            openers.append(edge.start())
            if len(openers) > MAX_NESTING:
                raise PageRefused("nested_too_deep")
        elif edge.lastgroup is None:  # a main heading: what is still open was never closed
            openers.clear()
        elif openers:
            start = openers.pop()
            while tables and tables[-1][0] > start:
                tables.pop()
            tables.append((start, edge.end()))
    kept = []
    position = 0
    for start, end in tables:
        kept.append(text[position:start])
        position = end
    return "\n\n".join([*kept, text[position:]])


_JOINT = r"(?:,? (?:and|&|und|et|y|e|en|i|и|та|і|och|og) |\s?[,/・、]\s?)"
_SECTION_END = {level: re.compile(rf"\n={{1,{max(level, 2)}}}+(?!=)") for level in range(1, 7)}
_PARAGRAPH = re.compile(rf"\n[^\W\d](?![^\n]*?(?:ISBN|http))[^\n]{{150,}}+(?<=[.。:{GAP}])")

_HEADING = re.compile(r"\n=[^\n]*+")
_LONG_LINE = re.compile(r"\n(?:\w|\[\[|'')[^\n]{300}")
_UNSEEN = re.compile(r"<[^<>]*+>|\[\[[^\[\]|]*+\||\[\[|\]\]|''+")
_OUTSIDE_LINK = re.compile(
    r"\[(?:https?:)?//[^\s\[\]]++ [^\[\]]++\]|^\[?(?:https?:)?//\S++|(?<!\[)https?://\S++|^www\."
)
_AUTHOR_AND_YEAR = re.compile(r"[^\W\d][\w'’ -]{1,30},? [^\W\da-z]\.[^\n]{0,80}?\([12]\d{3}\w?\)[.:,]")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_CITED = re.compile(
    r"""(?<!\w) (?: (?:pp?|pg|[Ss]|[Сс]|стр|str|lpp|pp?ág|pag|[Vv]ol|Bd|[Тт])\.[ ]?\d  # pages and volumes
                  | \d++[ ](?:pp?|s|с|lpp|lk|old)\. | \d++[ ]?\(\d++\)[:,][ ]?\d )
      | [.,—–][ ][^\W\d][\w .-]{1,25}?[ ]?:[ ][^\W\d][^:\n]{1,50}?,[ ][12]\d{3}  # Riga: Zinatne, 1990
      | ^[^\W\d][\w'’-]++(?:,[ ][^\W\d][\w .-]{0,30}?(?:[.:][ ]|[ ]\([12])|[ ][^\W\d]\.)  # Reed, Ann.""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"ISBN|ISSN|\bdoi:|<cite\b|class=\"citation")
_SENTENCE_ENDS = tuple(".!?。।։؟")


class Sections:
    """Drops sections by their lower-case titles, and by titles made of those: "Notes and references"."""

    def __init__(self, always: Collection[str], unless_prose: Collection[str]) -> None:
        self._unless_prose = frozenset(unless_prose)
        title = "(?i:{})".format("|".join(map(re.escape, sorted({*always, *unless_prose}))))
        padding = rf"[ \t:'\[\]{GAP}]*+"
        self._heading = re.compile(rf"\n(=={{0,5}}+){padding}({title}(?:{_JOINT}{title}){{0,3}}){padding}=")

    def drop(self, text: str) -> str:
        """Remove those sections, with their subsections."""
        kept = []
        position = searched = 0
        while heading := self._heading.search(text, searched):
            searched = heading.end()
            following = _SECTION_END[len(heading[1])].search(text, searched)
            end = following.start() if following else len(text)
            if heading[2].lower() not in self._unless_prose or not _PARAGRAPH.search(text, searched, end):
                kept.append(text[position : heading.start()])
                position = searched = end
        return "".join([*kept, text[position:]])


def drop_references(text: str) -> str:
    """Empty each section that holds footnote lists, citations or outside links, and no paragraph of prose."""
    kept: list[str] = []
    position = 0
    for heading, following in pairwise([*_HEADING.finditer(text), None]):
        start, end = heading.end() if heading else 0, following.start() if following else len(text)
        if not _LONG_LINE.search(text, start, end) and _holds_references(text[start:end]):
            kept += text[position:start], "\n"
            position = end
    return "".join([*kept, text[position:]])


def _holds_references(section: str) -> bool:
    if "." not in section and "<" not in section and "IS" not in section:  # as in most lists of names
        return False
    cited = other = 0
    follows_footnotes = False
    lines = [line for line in section.split("\n") if line.strip(GAP)]
    for source in lines:
        if 2 * other >= len(lines) and not follows_footnotes:
            return False
        follows_footnotes = follows_footnotes or (FOOTNOTE_LIST in source and not other)
        line = _UNSEEN.sub("", source).strip(f" *#:;{GAP}")
        if source[0] not in "*#":
            if _AUTHOR_AND_YEAR.match(line) or (line and len(_OUTSIDE_LINK.sub("", line)) < len(line) / 4):
                cited += 1
            elif len(line) > 60 or line.endswith(_SENTENCE_ENDS):
                return False
        elif _IDENTIFIER.search(source) or _is_citation(line):
            cited += 1
        elif len(line) > 200:
            return False
        elif line.strip(f" .,{GAP}"):
            other += 1
    return follows_footnotes or cited > other


def _is_citation(item: str) -> bool:
    if "." not in item:
        return False
    if link := _OUTSIDE_LINK.search(item):
        return link.start() < 10 or len(item) - len(link[0]) < 80
    return len(item) < 500 and bool(_YEAR.search(item) and _CITED.search(item))

"""Tables, in wikitext and in HTML."""

import re

from wikilm.corpus.wikitext.characters import GAP
from wikilm.corpus.wikitext.refusal import MAX_NESTING, PageRefused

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

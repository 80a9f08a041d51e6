"""A wiki's own template pages: what each gives to an article, and whether that is words or a box."""

import re
from collections.abc import Callable

from wikilm.corpus.wikitext.braces import Braces, Nodes, parse
from wikilm.corpus.wikitext.characters import GAP, without_controls
from wikilm.corpus.wikitext.tags import FOOTNOTE_LIST, resolve_opaque_tags

MAX_DEFINITION = 300_000  # characters; a longer one is a table of data
MAX_REDIRECTS = 3
MAX_BOX_DEPTH = 4  # a template is known for a box if it gets one through no more than so many others
CACHED_CHARACTERS = 2_000_000

_REDIRECT = re.compile(r"\s*+[#＃] ?[^\s\[:#]{2,30}+\s*+:?\s*+\[\[:?[^\[\]|:]*+:([^\[\]|#]++)")
_COMMENT = re.compile(r"\n *+<!--[^\n>]*+(?<=--)> *+(?=\n)|<!--.*?(?:-->|\Z)", re.S)
_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.S)
_NOT_INCLUDED = re.compile(
    r"<noinclude\s*+>.*?(?:</noinclude\s*+>|\Z)|</?(?:includeonly|noinclude) ?/?>", re.S | re.I
)
_LUA_BOX = re.compile(r"(?:safesubst:)?#invoke:.*(?:box|sidebar|hatnote|banner|table|ficha|карточка)", re.I)
_LISTS_FOOTNOTES = re.compile(r"<references|#tag:\s*references", re.I)
_EDGE = re.compile(
    r"""(?P<table> (?:^|(?<=[|=]))[ :]*+ (?: \{\| | \{\{\{!\}\} | \{\{\(!\}\} ) )
      | (?P<end> ^[ ]*+ (?: \|\}(?!\}) | \{\{!\}\}\} | \{\{!\)\}\} ) )
      | < (?P<closes>/?) (?P<tag>table|div|span|sup|small|strong|p) \b (?P<attributes>[^<>]*+) >""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_NOT_READ = re.compile(r"noprint|metadata|\berror\b|\breference\b|coordinates|sortkey|display: ?none|hatnote")
_FRAMED = re.compile(r"\b(?:class|id|role) ?=|float|border|background|position|font-style")
_HOLDS_WORDS = re.compile(r"quot|[cz]ita|poem|cent(?:er|re)|list|column", re.I)


class Definitions:
    """Reads each template page once, when an article first calls it."""

    def __init__(self, page_of: Callable[[str], str | None]) -> None:
        self._page_of = page_of
        self._known: dict[str, Nodes | None] = {}
        self._size = 0

    def get(self, written: str, has_rule: Callable[[str], bool], depth: int = 0) -> Nodes | None:
        """The template's body without its boxes, so nothing for an infobox. None if it has no page."""
        if written not in self._known:
            if self._size > CACHED_CHARACTERS:
                self._known, self._size = {}, 0
            page = self._follow(written)[1]
            text = "" if page is None else _words_of(page)
            nodes = [node for node in parse(text) if not self._calls_box(node, has_rule, depth)]
            is_blank = all(isinstance(node, str) and not node.strip(f" \n{GAP}") for node in nodes)
            self._known[written] = None if page is None else [] if is_blank else nodes
            self._size += len(text) + 100
        return self._known[written]

    def _calls_box(self, node: str | Braces, has_rule: Callable[[str], bool], depth: int) -> bool:
        if isinstance(node, str) or node.is_parameter or depth >= MAX_BOX_DEPTH:
            return False
        name = "".join(part for part in node.parts[0] if isinstance(part, str)).strip()
        if _LUA_BOX.match(name):
            return True
        return len(node.parts[0]) == 1 and not has_rule(name) and self.get(name, has_rule, depth + 1) == []

    def target(self, written: str) -> str:
        """The name of the template to which this one redirects, or else its own."""
        return self._follow(written)[0]

    def _follow(self, name: str) -> tuple[str, str | None]:
        for _ in range(MAX_REDIRECTS + 1):
            name = " ".join(name.replace("_", " ").split())
            page = self._page_of(name)
            if page is None:  # on most wikis the first letter's case does not matter
                page = self._page_of(name[:1].upper() + name[1:])
            if page is None or not (redirect := _REDIRECT.match(page)):
                return name, page
            name = redirect[1]
        return name, None


def included_part(page: str) -> str:
    """What a call sees of a template's page: no comments and no documentation."""
    page = _COMMENT.sub("", page)
    if "<onlyinclude>" in page:
        page = "".join(_ONLY_INCLUDED.findall(page))
    page = _NOT_INCLUDED.sub("", page)
    return page if len(page) <= MAX_DEFINITION else ""


def _words_of(page: str) -> str:
    text = included_part(without_controls(page))
    if _LISTS_FOOTNOTES.search(text):
        return FOOTNOTE_LIST
    return without_boxes(resolve_opaque_tags(text))


def without_boxes(text: str) -> str:
    """Remove tables, framed blocks and what is not meant to be read, such as "citation needed"."""
    kept = []
    position, start, box, depth = 0, 0, "", 0
    for edge in _EDGE.finditer(text) if "<" in text or "{" in text else ():
        tag = (edge["tag"] or "{|").lower()
        closes = edge["end"] or edge["closes"]
        if depth and tag == box:
            depth += -1 if closes else 1
            if not depth:
                if text.count("{{", start, edge.end()) != text.count("}}", start, edge.end()):
                    return ""  # it is opened and closed by different conditions
                kept.append(text[position:start])
                position = edge.end()
        elif not depth and not closes and _is_box(tag, edge["attributes"]):
            start, box, depth = edge.start(), tag, 1
    if depth and text.count("{{", position, start) != text.count("}}", position, start):
        return ""
    return "".join([*kept, text[position : start if depth else None]])


def _is_box(tag: str, attributes: str) -> bool:
    if tag in ("{|", "table"):
        return True
    if attributes.endswith("/"):
        return False
    is_framed = tag == "div" and _FRAMED.search(attributes) and not _HOLDS_WORDS.search(attributes)
    return bool(is_framed or _NOT_READ.search(attributes))

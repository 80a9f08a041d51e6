"""What a template's name means on one wiki: a rule of ours, or the wiki's own template page."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache

from wikilm.corpus.wikitext.braces import Braces, Nodes, parse
from wikilm.corpus.wikitext.calls import Language, Locale, Rule, listed
from wikilm.corpus.wikitext.characters import GAP, without_controls
from wikilm.corpus.wikitext.functions import BRANCHING, FUNCTIONS
from wikilm.corpus.wikitext.languages.magic_words import LOCAL_NAMES
from wikilm.corpus.wikitext.tags import FOOTNOTE_LIST, resolve_opaque_tags


@dataclass(frozen=True, slots=True)
class Meaning:
    name: str  # in lower case; that of a parser function ends in a colon
    rule: Rule | None = None
    title: str = ""  # of the page that may define it, if that goes before the rule


class Rulebook:
    """The templates of one wiki.

    The rules of its language come first, then its own definitions, and last the rules for the English
    templates that it may have copied.
    """

    def __init__(
        self, languages: list[Language], locale: Locale, definitions: "Definitions", prefixes: Collection[str]
    ) -> None:
        self.locale, self._definitions = locale, definitions
        self._prefixes = {*prefixes, "subst", "safesubst", "msg"}
        self._built_in = {name: rule for names, rule in FUNCTIONS.items() for name in listed(names)}
        self._rules = {
            name: (rule, language is not languages[0] or self.locale.is_english)
            for language in languages
            for names, rule in language.templates.items()
            for name in listed(names)
        }
        self._families = [
            (re.compile(pattern), rule, language is not languages[0] or self.locale.is_english)
            for language in reversed(languages)
            for pattern, rule in language.families.items()
        ]
        self._meaning = lru_cache(maxsize=20_000)(self._find)

    def look_up(self, written: str) -> tuple[Meaning, str]:
        """The meaning of what precedes a call's first bar, and a parser function's first argument."""
        for _ in range(3):  # {{safesubst:Template:Name}}
            prefix, colon, rest = written.partition(":")
            if not colon:
                break
            if (function := self._meaning(prefix[:255] + colon)).name[:-1] not in self._prefixes:
                if not function.title:
                    return function, rest
                break
            written = rest
        return self._meaning(written[:255]), ""

    def definition(self, meaning: Meaning) -> Nodes | None:
        """The body of the template's own page: empty for a box, and None if there is none to use."""
        return self._definitions.get(meaning.title, self._has_rule) if meaning.title else None

    def _has_rule(self, written: str) -> bool:
        return bool(self.look_up(written)[0].rule)

    def _find(self, written: str) -> Meaning:
        title = " ".join(written.replace("_", " ").replace(GAP, "").split())
        name = title.lower()
        name = (
            LOCAL_NAMES.get(name, name) if title.isupper() or ":" in name or name == title.upper() else name
        )
        if name in self._built_in or name in BRANCHING or name.startswith("#"):
            return Meaning(name, self._built_in.get(name))
        rule, is_own = self._rule(name)
        if rule is None and (target := self._definitions.target(title).lower()) != name:
            rule, is_own = self._rule(target)
            name = name if rule is None else target
        return Meaning(name, rule, "" if is_own or rule == "" else title)

    def _rule(self, name: str) -> tuple[Rule | None, bool]:
        """The rule, and whether it was written for this wiki."""
        if name in self._rules:
            return self._rules[name]
        found = ((rule, is_own) for pattern, rule, is_own in self._families if pattern.fullmatch(name))
        return next(found, (None, False))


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

    def trim(self) -> None:
        """Keep the cache small. Only between pages, or one page could have it filled again and again."""
        if self._size > CACHED_CHARACTERS:
            self._known, self._size = {}, 0

    def get(self, written: str, has_rule: Callable[[str], bool], depth: int = 0) -> Nodes | None:
        """The template's body without its boxes, so nothing for an infobox. None if it has no page."""
        if written not in self._known:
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
        name = "".join(part for part in node.name if isinstance(part, str)).strip()
        if _LUA_BOX.match(name):
            return True
        return len(node.name) == 1 and not has_rule(name) and self.get(name, has_rule, depth + 1) == []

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

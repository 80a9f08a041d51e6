"""Expand one call of a template: by its rule, by the wiki's own definition, or as a parser function."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from wikilm.corpus.wikitext.braces import Braces, Nodes
from wikilm.corpus.wikitext.calls import Call, Rule, apply
from wikilm.corpus.wikitext.characters import GAP, SEAM, UNKNOWN
from wikilm.corpus.wikitext.functions import BRANCHING
from wikilm.corpus.wikitext.inline import HiddenLinks, label_internal_links, strip_emphasis
from wikilm.corpus.wikitext.rulebook import Meaning, Rulebook, without_boxes

MAX_DEPTH = 100  # templates and parameters within each other, as in MediaWiki
MAX_RULE_GROWTH = 300  # characters that a rule may add, so that nested rules cannot multiply a page
CALL_GROWTH, PAGE_GROWTH = 20_000, 500_000  # characters that definitions may add
CALL_STEPS, PAGE_STEPS = 20_000, 100_000  # templates, parameters and cases that definitions may look at
SPARE = 100  # the steps and characters that a call still has when those of its page are spent

_SPACE = f" \n{GAP}"
_NOT_GIVEN = SEAM + GAP + SEAM  # MediaWiki leaves such a parameter as it is written, so it is not empty
_UNSEEN = re.compile(r"<[^<>]*+>|&#?\w++;|[\W_]")
_NOTICE = re.compile(
    r"\s*+:++ *+(?:<small>)?''|\s*+<sup\b[^<>]*+>\W{0,9}?(?:&#91;|\[(?!\[)|\[\[[^\]|]*+\|\W*&#91;)"
)
# Such as "This article is a stub".
_IN_ITALICS = re.compile(rf"[\s{GAP}]*+(?:<[^<>]*+>\s*+)*+''(?!')(?:[^'\n]|'(?!')){{60}}")
_LUA_THAT_SHOWS_NOTHING = re.compile(r"check|track|categor|parameter|anchor", re.IGNORECASE)


class CallRefused(Exception):
    """A call that loops or is past one of the limits. It is dropped, and the rest of its page stays."""


@dataclass(slots=True)
class _Frame:
    """The arguments of a definition that is being expanded. Each is expanded once, if it is asked for."""

    title: str
    body: Nodes
    caller: "_Frame | None"
    arguments: dict[str, tuple[Nodes, bool]]  # the value, and whether it is named
    values: dict[str, str] = field(default_factory=dict)


class Expansion:
    """The calls of one page, which share its limits."""

    def __init__(
        self, rulebook: Rulebook, hidden_links: HiddenLinks, counts: Counter[str], title: str
    ) -> None:
        self._rulebook, self._hidden_links, self._counts, self._title = rulebook, hidden_links, counts, title
        self._page_steps, self._page_growth = PAGE_STEPS, PAGE_GROWTH
        self._steps = self._longest = self._length = 0  # of the present call
        self._depth = 0
        self._in_definition = False
        self.missing = 0  # the templates met that are written in Lua, or have no page

    def expand(self, nodes: Nodes, length: int) -> str:
        """The wikitext that a call gives, which was `length` characters as it was written."""
        self._depth, self._length = 0, length
        try:
            return self._text(nodes, None)
        except CallRefused:
            self._counts["refused"] += 1
            return ""

    def by_rule(self, name: str, rule: Rule, arguments: dict[str, str]) -> str:
        words = apply(rule, Call(name, arguments, self._rulebook.locale, self._title))
        if len(words) > MAX_RULE_GROWTH and (
            len(words) > MAX_RULE_GROWTH + sum(len(value) + 1 for value in arguments.values())
        ):
            raise CallRefused
        if not self._in_definition:
            self._counts["by_rule"] += 1
        return strip_emphasis(words) if "''" in words else words  # or they would merge with marks around it

    def _text(self, nodes: Nodes, frame: _Frame | None) -> str:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise CallRefused
        self._spend(1 + len(nodes) // 8)
        text = ""
        for node in nodes:
            if isinstance(node, str):
                text += node
                continue
            text += self._parameter(node, frame) if node.is_parameter else self._template(node, frame)
            if self._in_definition and len(text) > self._longest:
                raise CallRefused
        self._spend(len(text) // 200)
        self._depth -= 1
        return text

    def _spend(self, steps: int) -> None:
        """Pay for work before it is done, so that a refused call costs nothing."""
        self._steps -= steps
        if self._in_definition and self._steps < 0:
            raise CallRefused

    def _parameter(self, node: Braces, frame: _Frame | None) -> str:
        name = self._text(node.name, frame).strip(_SPACE)
        if frame is None or name not in frame.arguments:
            return self._text(node.parts[0], frame) if node.parts else _NOT_GIVEN
        if name not in frame.values:
            nodes, is_named = frame.arguments[name]
            value = self._text(nodes, frame.caller)
            frame.values[name] = value.strip() if is_named else value
        return frame.values[name]

    def _template(self, node: Braces, frame: _Frame | None) -> str:
        meaning, first = self._rulebook.look_up(self._text(node.name, frame))
        if meaning.name in BRANCHING:
            return BRANCHING[meaning.name](first.strip(_SPACE), node, partial(self._branch, frame))
        if meaning.name == "#invoke:":
            return self._lua(first, node, frame)
        if body := self._rulebook.definition(meaning):
            missing = self.missing
            words = self._by_definition(meaning.title, body, node, frame)
            if meaning.rule is None or (words and self.missing == missing and UNKNOWN not in words):
                return words or ("" if frame else GAP)
        if meaning.rule:
            return self._by_rule(meaning, first, node, frame) or ("" if frame else GAP)
        is_unknown = meaning.rule is None and body is None
        self.missing += is_unknown
        return GAP if is_unknown or frame is None else ""

    def _branch(self, frame: _Frame | None, nodes: Nodes) -> str:
        return self._text(nodes, frame).strip(_SPACE)

    def _lua(self, module: str, node: Braces, frame: _Frame | None) -> str:
        """Lua is not run: what it would write is missing."""
        if _LUA_THAT_SHOWS_NOTHING.search(module):
            return ""
        arguments = self._arguments(node, frame)
        if "$B" in arguments:  # Module:Unsubst only passes this on
            return self._text(arguments["$B"][0], frame)
        self.missing += 1
        return GAP

    def _arguments(self, node: Braces, frame: _Frame | None) -> dict[str, tuple[Nodes, bool]]:
        self._spend(len(node.parts) // 8)
        arguments = {}
        unnamed = 0
        for name, value in node.arguments:
            unnamed += name is None
            arguments[self._branch(frame, name) if name else str(unnamed)] = value, name is not None
        return arguments

    def _by_rule(self, meaning: Meaning, first: str, node: Braces, frame: _Frame | None) -> str:
        if meaning.name.endswith(":"):  # the arguments of a parser function have no names
            texts = [first, *(self._text(part, frame) for part in node.parts)]
            arguments = {str(number): text for number, text in enumerate(texts, 1)}
        else:
            arguments = {}
            for key, (nodes, is_named) in self._arguments(node, frame).items():
                text = self._text(nodes, frame)
                arguments[key] = label_internal_links(text.strip() if is_named else text)
        return self.by_rule(meaning.name, meaning.rule or "", arguments)

    def _by_definition(self, title: str, body: Nodes, node: Braces, caller: _Frame | None) -> str:
        frame = _Frame(title, body, caller, self._arguments(node, caller))
        while caller:
            if caller.title == title:  # a loop
                raise CallRefused
            caller = caller.caller
        return self._text(body, frame) if self._in_definition else self._outermost(frame)

    def _outermost(self, frame: _Frame) -> str:
        """Expand a definition within limits of its own, and leave only its words."""
        steps = self._steps = min(CALL_STEPS, self._page_steps) + SPARE
        growth = min(CALL_GROWTH, self._page_growth) + SPARE
        self._longest, depth, missing = self._length + growth, self._depth, self.missing
        self._in_definition = True
        try:
            words = self._text(frame.body, frame)
        except CallRefused:
            self._counts["refused"] += 1
            return ""
        finally:
            self._in_definition, self._depth = False, depth
            self._page_steps = max(self._page_steps - (steps - self._steps), 0)
        self._page_growth = max(self._page_growth - max(len(words) - self._length, 0), 0)
        words = self._hidden_links.drop(without_boxes(words.replace(_NOT_GIVEN, GAP)))
        is_notice = _NOTICE.match(words) or (not frame.values and _IN_ITALICS.match(words))
        if is_notice or not words.strip(f"\n{GAP}"):
            return ""
        if self.missing > missing and not _shows_any(words, frame.values):
            return ""  # only the text around its arguments is left
        self._counts["by_definition"] += 1
        if words.endswith(GAP) and self.missing == missing:
            words = words.rstrip(_SPACE) + GAP  # a category takes the line end before it
        return strip_emphasis(words) if "''" in words else words


def _shows_any(words: str, values: dict[str, str]) -> bool:
    seen = _UNSEEN.sub("", words)
    return any(
        letters and letters in seen for letters in (_UNSEEN.sub("", value) for value in values.values())
    )

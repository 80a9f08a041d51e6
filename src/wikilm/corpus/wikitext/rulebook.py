"""Finding what a template's name means on one wiki, however it is written."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from wikilm.corpus.wikitext.braces import Nodes
from wikilm.corpus.wikitext.calls import Rule, listed
from wikilm.corpus.wikitext.characters import GAP
from wikilm.corpus.wikitext.definitions import Definitions
from wikilm.corpus.wikitext.functions import BRANCHING, FUNCTIONS
from wikilm.corpus.wikitext.languages.language import Language
from wikilm.corpus.wikitext.languages.magic_words import LOCAL_NAMES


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
        self, languages: list[Language], definitions: Definitions, prefixes: Collection[str]
    ) -> None:
        self.locale, self._definitions = languages[-1].locale, definitions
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

"""From a page of wikitext to its prose, in a fixed order of passes over the whole page.

There is no parse tree, which would cost several times as much as decompressing the dump. Each pass
takes linear time, and those that remove the most come first.
"""

import re
from collections.abc import Callable, Mapping

from wikilm.corpus.wikitext.blocks import PageRefused, Sections, drop_references, drop_tables
from wikilm.corpus.wikitext.calls import Language, listed, locale_of
from wikilm.corpus.wikitext.characters import without_controls
from wikilm.corpus.wikitext.inline import (
    HiddenLinks,
    label_external_links,
    label_internal_links,
    resolve_variants,
    strip_emphasis,
)
from wikilm.corpus.wikitext.languages import languages_for
from wikilm.corpus.wikitext.lines import assemble, protect_line_starts
from wikilm.corpus.wikitext.rulebook import Definitions, Rulebook
from wikilm.corpus.wikitext.tags import drop_switches, resolve_opaque_tags, strip_html
from wikilm.corpus.wikitext.templates import Templates

MAX_CHARACTERS = 4_000_000  # about twice what MediaWiki lets anyone save
FILE, TEMPLATE, CATEGORY = 6, 10, 14
# The English names of namespaces, which every wiki accepts. Each has its talk pages under the next number.
CANONICAL = {
    "user": 2,
    "project": 4,
    "wikipedia": 4,
    "file": FILE,
    "image": FILE,
    "mediawiki": 8,
    "template": TEMPLATE,
    "help": 12,
    "category": CATEGORY,
    "portal": 100,
    "draft": 118,
    "module": 828,
}

# Every wiki has its own word for it, but only a redirect starts with "#word [[".
_REDIRECT = re.compile(r"\s*+[#＃](?:(?i: ?redirect)|(?P<word>[^\s\[:#]{2,30}+))\s*+:?\s*+\[\[[^\n]*+")


class Cleaner:
    """Cleans the pages of one wiki, given the language code and namespaces of its dump.

    `template_page` gives the wikitext of a template by its name, or None; a dict's `get` will do.
    """

    def __init__(
        self,
        language: str | None,
        namespaces: Mapping[int, str],
        template_page: Callable[[str], str | None] = lambda name: None,
    ) -> None:
        languages = languages_for(language)
        self._sections = Sections(
            always=[title for each in languages for title in listed(each.end_sections)],
            unless_prose=[title for each in languages for title in listed(each.source_sections)],
        )
        self._namespaces = _namespace_numbers(languages, namespaces)
        self._hidden_links = HiddenLinks(
            name for name, number in self._namespaces.items() if number in (FILE, CATEGORY)
        )
        prefixes = [name for name, number in self._namespaces.items() if number == TEMPLATE]
        self._definitions = Definitions(template_page)
        rulebook = Rulebook(
            languages, locale_of(language, **languages[-1].style), self._definitions, prefixes
        )
        self._templates = Templates(rulebook, self._hidden_links)
        self.calls = self._templates.counts  # of templates, by what became of them
        self.dropped = self._templates.dropped  # by name, the templates that left a hole in a sentence

    def clean(self, wikitext: str, title: str = "") -> str:
        """The page's prose: one paragraph, heading or list item a line. May raise `PageRefused`."""
        if len(wikitext) > MAX_CHARACTERS:
            raise PageRefused("too_long")
        self._definitions.trim()
        text = f"\n{without_controls(wikitext)}\n"  # so that every line has a line end on both sides
        text = resolve_opaque_tags(text)
        text = self._sections.drop(text)
        text = drop_tables(text)
        text = self._hidden_links.drop(text)
        text = self._templates.expand(text, title)
        text = resolve_variants(text)
        text = drop_references(text)
        text = protect_line_starts(text)
        text = strip_emphasis(text)
        text = label_internal_links(text)
        text = label_external_links(text)
        text = strip_html(text)
        text = drop_switches(text)
        return assemble(text)

    def is_redirect(self, wikitext: str) -> bool:
        """Whether the text makes the page a redirect, for dumps too old to say so."""
        found = _REDIRECT.match(wikitext)
        if found is None:
            return False
        # A numbered list can start with "#See [[" too, but then it goes on.
        return found["word"] is None or not wikitext.startswith("\n#", found.end())

    def namespace_of(self, title: str) -> int:
        """The number of the title's namespace, for dumps too old to give it. Articles are in 0."""
        prefix, colon, _ = title.partition(":")
        return self._namespaces.get(prefix.replace("_", " ").strip().lower(), 0) if colon else 0


def _namespace_numbers(languages: list[Language], from_dump: Mapping[int, str]) -> dict[str, int]:
    """The number of each namespace, by lower-case name."""
    numbers = {"media": -2, "special": -1, "talk": 1, **CANONICAL}
    numbers |= {f"{name} talk": number + 1 for name, number in CANONICAL.items()}
    for language in languages:
        numbers |= dict.fromkeys(listed(language.files), FILE)
        numbers |= dict.fromkeys(listed(language.categories), CATEGORY)
    return numbers | {name.lower(): number for number, name in from_dump.items() if name}

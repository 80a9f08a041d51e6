"""The names of namespaces: the dump's own, the English ones that every wiki accepts, and aliases."""

from collections.abc import Mapping

from wikilm.corpus.wikitext.calls import listed
from wikilm.corpus.wikitext.languages.language import Language

FILE = 6
TEMPLATE = 10
CATEGORY = 14

# Each has its talk pages under the next number.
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


def namespace_numbers(languages: list[Language], from_dump: Mapping[int, str]) -> dict[str, int]:
    """The number of each namespace, by lower-case name."""
    numbers = {"media": -2, "special": -1, "talk": 1, **CANONICAL}
    numbers |= {f"{name} talk": number + 1 for name, number in CANONICAL.items()}
    for language in languages:
        numbers |= dict.fromkeys(listed(language.files), FILE)
        numbers |= dict.fromkeys(listed(language.categories), CATEGORY)
    return numbers | {name.lower(): number for number, name in from_dump.items() if name}

"""Read {{templates}} and {{{parameters}}} into a tree, pairing braces the way MediaWiki does."""

import re
from dataclasses import dataclass
from functools import cached_property

_TOKEN = re.compile(r"(\{\{++|\}\}++|\[\[|\]\]|\|)")


@dataclass
class Braces:
    """What stands between a pair of braces, cut at its own bars: a name, then arguments or a default."""

    name: "Nodes"
    parts: list["Nodes"]
    is_parameter: bool

    @cached_property
    def arguments(self) -> list[tuple["Nodes | None", "Nodes"]]:
        """The name of each part, if it has one, and its value."""
        return list(map(_split_argument, self.parts))


class Linked(str):
    """Text inside [[...]], where an equals sign names no argument."""

    __slots__ = ()


Nodes = list[str | Braces]


@dataclass(slots=True)
class _Open:
    braces: int
    parts: list[Nodes]
    links: int = 0  # that are open in it


def parse(text: str) -> Nodes:
    """The text as strings and `Braces`. Braces without a partner stay text."""
    stack = [_Open(0, [[]])]
    for index, token in enumerate(_TOKEN.split(text)):
        top = stack[-1]
        if index % 2 == 0:
            if token:
                top.parts[-1].append(Linked(token) if top.links else token)
        elif token[0] == "{":
            stack.append(_Open(len(token), [[]]))
        elif token[0] == "}":
            _close(stack, len(token))
        elif token == "|" and top.braces and not top.links:
            top.parts.append([])
        else:
            top.links = max(top.links + (token == "[[") - (token == "]]"), 0)
            top.parts[-1].append(token)
    nodes: Nodes = []
    for unclosed in stack:
        for index, part in enumerate(unclosed.parts):
            nodes += ["|" if index else "{" * unclosed.braces, *part]
    return [node for node in nodes if node]


def _close(stack: list[_Open], braces: int) -> None:
    """Three braces make a parameter and two a template, so five are a parameter within a template."""
    while braces >= 2 and stack[-1].braces:
        top = stack.pop()
        used = min(braces, top.braces, 3)
        node, left = Braces(top.parts[0], top.parts[1:], used == 3), top.braces - used
        braces -= used
        if left >= 2:
            stack.append(_Open(left, [[node]]))
        else:
            stack[-1].parts[-1] += ["{", node] if left else [node]
    if braces:
        stack[-1].parts[-1].append("}" * braces)


def _split_argument(part: Nodes) -> tuple[Nodes | None, Nodes]:
    for index, node in enumerate(part):
        if type(node) is str and "=" in node:
            name, _, value = node.partition("=")
            return [*part[:index], name], [value, *part[index + 1 :]]
    return None, part

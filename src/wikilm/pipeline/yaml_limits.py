"""Limits on a YAML file. A few hundred bytes of aliases can stand for gigabytes, so they count too."""

import re
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML, events

from wikilm.errors import WikilmError

LARGEST = 256 << 10  # bytes of the file, and characters with each alias written out
DEEPEST = 16
LONG_NUMBER = re.compile(r"[-+]?[0-9][0-9a-fA-Fox_]{100,}")


@dataclass
class _Node:
    anchor: str | None
    size: int = 1
    depth: int = 0


def bounded_text(path: Path) -> str:
    """The file's text, if it is within the limits. Its other faults are raised as the parser raises them."""
    with path.open("rb") as file:
        content = file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise WikilmError(f"{path} is larger than the limit of {LARGEST >> 10} KiB; keep only params in it")
    text = content.decode("utf-8-sig").replace("\r\n", "\n")
    parents, anchored = [_Node(None)], dict[str | None, _Node]()
    for event in YAML().parse(text):
        fault, node = "", None
        if isinstance(event, events.CollectionStartEvent):
            parents.append(_Node(event.anchor))
            anchored.pop(event.anchor, None)
        elif isinstance(event, events.CollectionEndEvent):
            node = parents.pop()
            anchored[node.anchor] = node
        elif isinstance(event, events.ScalarEvent):
            node = anchored[event.anchor] = _Node(event.anchor, len(event.value) + 1)
            if not event.style and LONG_NUMBER.fullmatch(event.value):
                fault = "a number is too long; shorten it, or put it in quotes if it is text"
        elif isinstance(event, events.AliasEvent) and not (node := anchored.get(event.anchor)):
            fault = (
                f"*{event.anchor} names no finished value above it; write the value out, or quote the text"
            )
        if node:
            parents[-1].size += node.size
            parents[-1].depth = max(parents[-1].depth, node.depth + 1)
        if len(parents) + parents[-1].depth > DEEPEST:
            fault = f"values are nested deeper than the limit of {DEEPEST}; write blocks of `key: value`"
        if parents[-1].size > LARGEST:
            fault = f"with its aliases it passes the limit of {LARGEST >> 10} KiB; use fewer of them"
        if fault:
            raise WikilmError(f"{path}, line {event.start_mark.line + 1}: {fault}")
    return text

"""-{...}-, with which Chinese, Serbian and other wikis steer the conversion between scripts."""

import re

_SPAN = re.compile(r"-\{(?!\{)([^{}\n]*+(?:(?<=[;|])\n[^{}\n]*+)*+\n?)\}-")
MAX_NESTING = 10
_FLAGS = re.compile(r"\s*+([A-Za-z;\s-]{0,40}+)\|")
_FIRST_VARIANT = re.compile(
    r"(?:[^;=]{0,100}+=>)?\s*+(?:zh|sr|kk|ku|uz|gan|wuu|crh|sh)(?:-\w++)?\s*+:([^;]*+)"
)
_SHOW_NOTHING = {"H", "T", "-", "D"}


def resolve_variants(text: str) -> str:
    """Keep protected text, and the first spelling where there is one for each variant."""
    for _ in range(MAX_NESTING):
        if "}" not in text or "}-" not in text:
            break
        text = _SPAN.sub(_resolve, text)
    return text


def _resolve(span: re.Match[str]) -> str:
    text = span[1]
    if flags := _FLAGS.match(text):
        if _SHOW_NOTHING.intersection(flags[1].replace(" ", "").split(";")):
            return ""
        text = text[flags.end() :]
    variant = _FIRST_VARIANT.match(text)
    return variant[1].strip() if variant else text

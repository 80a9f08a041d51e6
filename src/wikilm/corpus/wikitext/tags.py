"""Comments, MediaWiki's own tags such as <ref>, and HTML."""

import re

from wikilm.corpus.wikitext.characters import GAP, SEAM, UNKNOWN, escape, resolve_scripts
from wikilm.corpus.wikitext.formulas import formula_text, reaction_text

FOOTNOTE_LIST = "<references/>"  # stays until `blocks` has seen it

NOTES = "ref|references"
LITERAL = "nowiki"
FORMULAS = "math|chem|ce"
CODE = "syntaxhighlight|source"
NOT_PROSE = (
    "gallery|imagemap|timeline|score|graph|mapframe|maplink|hiero|pre|includeonly|templatedata|inputbox|"
    "categorytree|indicator|charinsert|dynamicpagelist|phonos|style|script|pages|pagelist|pagequality|"
    "languages|quiz|poll|youtube|rss|chart|tabber|page-collection"
)
BLOCK_HTML = "div|p|blockquote|center|ul|ol|dl|li|dt|dd|hr|h[1-6]|poem|table|tbody|caption|tr|td|th"
# These change no digit's size or place, so "<b>1</b>2" is still twelve.
STYLE_HTML = "span|b|i|u|em|strong|font|abbr|mark|bdi|bdo|data|time|wbr|noinclude|onlyinclude|translate|tvar"
INLINE_HTML = (
    "small|big|sub|sup|s|code|tt|var|kbd|samp|cite|dfn|del|ins|strike|q|ruby|rb|rtc|section|templatestyles|"
    f"langconvert|link|meta|{NOTES}|{LITERAL}|{FORMULAS}|{CODE}|{NOT_PROSE}"
)

# No body runs past the next opener of its own kind. So a tag that is never closed neither swallows
# the text up to somebody else's closer, nor makes every opener search to the end of the page. It takes
# the rest of its line, and any rows with "|" that follow; an unclosed comment takes its paragraph.
_OPAQUE = re.compile(
    rf"""<(?:
        (?i:(?P<name>{NOTES}|{LITERAL}|{FORMULAS}|{CODE}|{NOT_PROSE})) (?P<attributes>[\s/][^<>]*+)? >
        (?: (?<=/>) | (?<=/[ ]>)
          | (?P<body> [^<]*+ (?: <(?!/?(?i:(?P=name))\b) [^<]*+ )* ) </(?i:(?P=name))\b[^<>]*+>
          | (?P<unclosed> [^<\n]*+ (?: \n(?![*#:;=]) [^<\n|]*+ \| [^<\n]*+ )* ) )
      | !-- (?: [^<>]*+ (?: (?: <(?!!--) | (?<!--)> ) [^<>]*+ )* (?<=--)>
              | [^<\n]*+ (?: \n(?![\n=]) [^<\n]*+ )* )
    )""",
    re.VERBOSE,
)
_POEM = re.compile(r"<poem\b[^<>]*+>([^<]*+(?:<(?!/?poem\b)[^<]*+)*)</poem>")
_HIDDEN = re.compile(
    r"<(?i:(rt|rp)>|(span|div)\b[^<>]{0,200}?display: ?none[^<>]*+>)[^<]*+</(?i:rt|rp|span|div)>"
)
_HTML = re.compile(
    rf"""</? (?i: (?P<line>br) | (?P<block>{BLOCK_HTML}) | (?P<style>{STYLE_HTML}) | {INLINE_HTML} )
    (?: [\s/\\.]*+ | \s [^<>=]{{0,40}}+ = [^<>]*+ | [ ]\w++[ ]?/ ) >
    | < [a-z][\w-]{{2,30}}+ (?: [ ][\w-]++=(?:"[^"<>]*+"|[^\s"<>/]++) )++ [ ]?/>  # of any other extension""",
    re.VERBOSE,
)
_SWITCH = re.compile(r"__([^\W\d_]{2,30}+(?:_[^\W\d_]{1,30}+){0,5})__")
_C_MACROS = {"FILE", "LINE", "DATE", "TIME", "STDC", "FUNCTION"}


def resolve_opaque_tags(text: str) -> str:
    """Remove or escape everything whose content is not wikitext. This must come first."""
    return _OPAQUE.sub(_resolve, text)


def strip_html(text: str) -> str:
    """Remove HTML tags and keep what they hold. Unknown names, as in "a <b and c> d", are text."""
    if "<" not in text:
        return text
    text = _HIDDEN.sub(SEAM, text)
    text = _POEM.sub(lambda poem: poem[0].replace("\n", "\n\n"), text)
    return _HTML.sub(
        _in_place_of_tag, resolve_scripts(text, lambda inner: _HTML.sub(_in_place_of_tag, inner))
    )


def _in_place_of_tag(tag: re.Match[str]) -> str:
    return {"block": "\n\n", "line": " ", "style": ""}.get(tag.lastgroup or "", SEAM)


def drop_switches(text: str) -> str:
    """Remove __NOTOC__ and its kin in any language, but not Python's __init__."""
    if "_" not in text:
        return text
    return _SWITCH.sub(lambda switch: "" if _is_switch(switch[1]) else switch[0], text)


def _is_switch(word: str) -> bool:
    return (not word.islower() and word not in _C_MACROS) or word.endswith("toc")


def _resolve(found: re.Match[str]) -> str:
    name = found["name"]
    if name == "ref":  # by far the commonest
        return GAP
    if name is None:
        return _in_place_of_comment(found)
    name, body = name.lower(), found["body"]
    if name == LITERAL:
        return escape(body.replace("\n", " ")) if body else GAP + (found["unclosed"] or "")
    if name == "references":
        return FOOTNOTE_LIST
    if body and name in FORMULAS.split("|"):
        return (
            GAP
            if _stands_apart(found)
            else in_sentence((formula_text if name == "math" else reaction_text)(body))
        )
    if body and name in CODE.split("|") and "inline" in (found["attributes"] or ""):
        return escape(body.replace("\n", " "))
    return GAP


def in_sentence(formula: str | None) -> str:
    """A formula as wikitext. One that cannot be written on a line takes its sentence with it."""
    return UNKNOWN if formula is None else SEAM + escape(formula) + SEAM


def _stands_apart(formula: re.Match[str]) -> bool:
    """Whether a formula has a line to itself, and ends no sentence that began before it."""
    before = formula.string[max(formula.start() - 20, 0) : formula.start()]
    if "\n" not in _around(formula)[1] or not before.rstrip(": ").endswith("\n"):
        return False
    return before.rstrip(": ").rstrip()[-1:] in ".。!?=>}"


def _in_place_of_comment(comment: re.Match[str]) -> str:
    """A comment on a line of its own must not turn into the blank line that ends a paragraph."""
    before, after = _around(comment)
    return GAP if before == "\n" and after.startswith("\n") else ""


def _around(found: re.Match[str]) -> tuple[str, str]:
    start, end = found.span()
    return found.string[start - 1 : start], found.string[end : end + 2]

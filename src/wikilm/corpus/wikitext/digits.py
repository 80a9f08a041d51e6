"""Keep numbers true once they stand on one line: 2<sup>10</sup> must not become 210."""

import re
from collections.abc import Callable

from wikilm.corpus.wikitext.characters import GAP, SEAM, plain

_RAISED = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyz",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
        strict=True,
    )
)
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_ONE_TERM = re.compile(r"[-−]?(?:\d++(?:[., ]\d++)*+|[^\W\d]\w*+)|\d++[⁰¹²³⁴-⁹]++|\([^()]*+\)|√\w++|\W")
_SCRIPT = re.compile(r"<(su[pb])\b[^<>]*+>([^<\n]*+(?:<(?!/?su[pb]\b)[^<\n]*+)*+)</\1 ?>", re.IGNORECASE)
_STACKED_FRACTION = re.compile(r"<sup>(\w{1,9}+)</sup>(?:[⁄/]|&frasl;)<sub>(\w{1,9}+)</sub>")
_UNSEEN = re.compile(rf"<[^<>]*+>|[{GAP}{SEAM}]")
# Letters that end an ordinal, as in 1st, 2e and 3ª, and are no exponent.
_ENDING = re.compile(r"[^\W\d]{2,}\.?|[eoa°]|[^\x00-\x7f\dα-ω]|[^\w+−-]*+|\[.*\]")
_SUM = re.compile(r"\w ?[-+−/] ?\w")
_JOINTS = {
    mark: re.compile(rf"{mark}(?:(?<=\d{mark})[{GAP}{SEAM}]*+([.,]?)|(?<=\d[.,]{mark})[{GAP}{SEAM}]*+)(?=\d)")
    for mark in (GAP, SEAM)
}


def part_digits(text: str, mark: str) -> str:
    """Put a space for each of these marks that alone keeps two numbers apart."""
    return _JOINTS[mark].sub(r"\1 ", text) if mark in text else text


def grouped(term: str) -> str:
    """Brackets keep a sum together once it has lost its bar or its height."""
    return (
        term
        if not term or _ONE_TERM.fullmatch(plain(_UNSEEN.sub("", term).replace("''", "")))
        else f"({term})"
    )


def superscript(text: str) -> str:
    """10⁶ where Unicode has the raised signs, and otherwise 10^1.5."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def root_sign(degree: str) -> str:
    return {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree) or superscript(degree).lstrip("^") + "√"


def _shifted(text: str, signs: dict[str, str], prefix: str) -> str:
    text = plain(text.replace(SEAM, "")) if "&" in text else text.strip(f" {SEAM}")
    unspaced = re.sub(r" (?=\W)|(?<=\W) ", "", text)
    if all(character in signs for character in unspaced):
        return "".join(signs[character] for character in unspaced)
    is_product = len(text) > 1 and text.isalpha()
    return prefix + (f"({text})" if is_product else grouped(text)) + SEAM


def resolve_scripts(text: str, strip_tags: Callable[[str], str]) -> str:
    """Resolve <sup> and <sub>. They stay on the line where that misleads nobody: km2, H2O, 1st."""

    def resolve(script: re.Match[str]) -> str:
        inner = strip_tags(script[2]).replace(GAP, "")
        words = plain(inner.replace(SEAM, ""))
        before = script.string[max(script.start() - 120, 0) : script.start()]
        before = _UNSEEN.sub("", before)[-1:] if before[-1:] in f">{GAP}{SEAM}" else before[-1:]
        is_raised = script[1].lower() == "sup"
        if before.isdigit() or (before == ")" and is_raised):
            misleads = not _ENDING.fullmatch(words)
        else:
            misleads = before.isalpha() and len(words) < 12 and bool(_SUM.search(words))
        return (superscript if is_raised else subscript)(inner) + SEAM if misleads else SEAM + inner + SEAM

    text = _STACKED_FRACTION.sub(rf"{SEAM}\1⁄\2{SEAM}", text)
    for _ in range(3):  # a power of a power
        text, found = _SCRIPT.subn(resolve, text)
        if not found:
            break
    return text

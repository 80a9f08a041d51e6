"""TeX that is short and flat enough to be read as part of a sentence: "x", "\\alpha = 2\\pi r"."""

import re
import unicodedata

from wikilm.corpus.wikitext.characters import SEAM, grouped, part_digits, root_sign, subscript, superscript

MAX_SOURCE, MAX_TEXT, MAX_DEPTH = 400, 100, 12

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_FUNCTIONS = (
    "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log lg ln exp min max det dim gcd deg "
    "ker lim liminf limsup sup inf arg hom Pr sgn mod"
)
_STYLES = (
    "mathrm mathbf mathit mathcal mathscr mathfrak mathsf mathtt boldsymbol bold bm pmb rm bf it cal sf tt "
    "emph displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits mathop mathbin mathrel "
    "underline !"
)
_SIZES = "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr"
_WORDS = "text textrm textit textbf textsf texttt mbox hbox operatorname"
_SIGNS = (
    "times × cdot · div ÷ pm ± plusmn ± mp ∓ le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ll ≪ gg ≫ "
    "ne ≠ neq ≠ approx ≈ sim ∼ simeq ≃ cong ≅ equiv ≡ propto ∝ infty ∞ infin ∞ in ∈ isin ∈ notin ∉ ni ∋ to → "
    "rightarrow → rarr → longrightarrow → leftarrow ← gets ← leftrightarrow ↔ Rightarrow ⇒ implies ⇒ "
    "Leftarrow ⇐ Leftrightarrow ⇔ iff ⇔ rightleftharpoons ⇌ uparrow ↑ downarrow ↓ mapsto ↦ subset ⊂ "
    "subseteq ⊆ subsetneq ⊊ supset ⊃ supseteq ⊇ cup ∪ cap ∩ bigcup ⋃ bigcap ⋂ setminus ∖ backslash ∖ "
    "partial ∂ nabla ∇ hbar ħ ell ℓ aleph ℵ Re ℜ Im ℑ wp ℘ circ ∘ bullet • ast * star ⋆ dagger † oplus ⊕ "
    "otimes ⊗ dots … ldots … cdots … dotsc … dotsb … varepsilon ε varphi φ vartheta θ varrho ρ varsigma ς "
    "varpi ϖ emptyset ∅ empty ∅ varnothing ∅ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lbrace { "
    "rbrace } lbrack [ rbrack ] vert | lvert | rvert | mid | nmid ∤ Vert ‖ lVert ‖ rVert ‖ | ‖ parallel ∥ "
    "perp ⊥ bot ⊥ top ⊤ angle ∠ triangle △ square □ Box □ forall ∀ exists ∃ neg ¬ lnot ¬ land ∧ wedge ∧ "
    "lor ∨ vee ∨ vdash ⊢ models ⊨ prec ≺ succ ≻ sum ∑ prod ∏ int ∫ iint ∬ oint ∮ colon : prime ′ degree ° "
    "R ℝ Reals ℝ N ℕ Z ℤ Q ℚ C ℂ Complex ℂ % % $ $ # # & & _ _ { { } }"
)
_ACCENTS = {
    "bar": "\u0304",
    "overline": "\u0305",
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "dot": "\u0307",
    "ddot": "\u0308",
    "not": "\u0338",
    "vec": "",
    "overrightarrow": "",
}
_DOUBLE_STRUCK = str.maketrans("CHNPQRZFE", "ℂℍℕℙℚℝℤ𝔽𝔼")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_ARROWS = {"<=>>": "⇌", "<<=>": "⇌", "<=>": "⇌", "<-->": "⇄", "<->": "↔", "->": "→", "<-": "←", "*": "·"}


def _greek(name: str, case: str) -> str:
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


COMMANDS = {
    **{name: _greek(name, "SMALL") for name in _GREEK.split()},
    **{name.title(): _greek(name, "CAPITAL") for name in _GREEK.split()},
    **{name: f" {name} " for name in _FUNCTIONS.split()},
    **dict.fromkeys(_STYLES.split() + _SIZES.split(), ""),
    **dict.fromkeys([",", ";", ":", " ", "quad", "qquad"], " "),
    **dict(zip(_SIGNS.split()[::2], _SIGNS.split()[1::2], strict=True)),
    "bmod": " mod ",
}


class _NotFlat(Exception):
    """The formula needs two dimensions, or has a command that is not known."""


def formula_text(tex: str) -> str | None:
    """The formula as one line of text, or None if it is too long or needs two dimensions."""
    if len(tex) > MAX_SOURCE:
        return None
    try:
        text = _sequence(_TOKEN.findall(tex)[::-1], 0)
    except _NotFlat:
        return None
    text = " ".join(part_digits(text, SEAM).replace(SEAM, "").split())
    return text if len(text) <= MAX_TEXT else None


def reaction_text(source: str) -> str | None:
    """The same for the notation of <chem>: "SO4^2- + 2H+ -> H2SO4"."""
    source = re.sub(r"(?<=[->])\[([^\[\]]*+)\](?:\[[^\[\]]*+\])?", r" (\1)", source[: MAX_SOURCE + 1])
    for written, sign in _ARROWS.items():
        source = source.replace(written, sign)
    source = re.sub(r" [v^](?= |$)", "", source)  # what settles, and what escapes as gas
    source = re.sub(r"\^([0-9]*+[-+]|[0-9]++)", r"^{\1}", source)
    source = re.sub(r"(?<=[A-Za-z)][0-9])([-+])(?= |$)", r"^{\1}", source)
    return formula_text(re.sub(r"(?<=[A-Za-z)])_(?:\{([0-9]++)\}|([0-9]))", r"\1\2", source))


def _sequence(tokens: list[str], depth: int, closer: str = "}") -> str:
    """Take tokens off the end of the list, up to the end of their group."""
    text = ""
    while tokens and (token := tokens.pop()) != closer:
        if token == "\\over":
            return _fraction(text, _sequence(tokens, depth + 1, closer))
        if token == "\\choose":
            return f"C({text.strip()}, {_sequence(tokens, depth + 1, closer).strip()})"
        if token in ("^", "_"):
            script = _argument(tokens, depth)
            as_it_is = {"∘": "°", "′": "′", "*": "*", "†": "†"}.get(script) if token == "^" else None
            is_operator = text.endswith(" ") or text.rstrip("₀₁₂₃₄₅₆₇₈₉").endswith(("∑", "∏", "∫"))
            text = text.rstrip() + (as_it_is or (superscript if token == "^" else subscript)(script))
            follows = tokens[-1] if tokens else "^"
            text += (
                " "
                if follows not in "^_(" and (is_operator or (text[-1:] == SEAM and follows.isalnum()))
                else ""
            )
        else:
            piece = _term(token, tokens, depth)
            if piece.startswith(SEAM) and "/" in piece and _is_factor(tokens):
                piece = f"({piece})"  # 1/2 x could be read as 1/(2x)
            text += piece
    return text


def _is_factor(tokens: list[str]) -> bool:
    following = next((token for token in reversed(tokens) if not token.isspace() and token != "\\,"), " ")
    opens_a_term = following in "^({" or following in ("\\frac", "\\sqrt")
    return opens_a_term or COMMANDS.get(following[1:], following).strip().isalnum()


def _argument(tokens: list[str], depth: int) -> str:
    """A group, or else one token: \\frac12 is a half."""
    while tokens:
        token = tokens.pop()
        if not token.isspace() and token[1:] not in _STYLES.split():
            return _term(token, tokens, depth + 1).strip()
    raise _NotFlat


def _term(token: str, tokens: list[str], depth: int) -> str:
    if depth > MAX_DEPTH or token == "&":
        raise _NotFlat
    if token == "{":
        return _sequence(tokens, depth + 1)
    if not token.startswith("\\"):
        return " " if token == "~" else token
    name = token[1:]
    if name in _SIZES.split() and tokens[-1:] == ["."]:
        tokens.pop()
    if name in COMMANDS:
        return COMMANDS[name]
    return _command(name, tokens, depth)


def _command(name: str, tokens: list[str], depth: int) -> str:
    """A command with arguments."""
    degree = ""
    while tokens and tokens[-1].isspace():
        tokens.pop()
    if name == "sqrt" and tokens[-1:] == ["["]:
        tokens.pop()
        degree = _sequence(tokens, depth + 1, "]").strip()
    if name in _WORDS.split() and tokens[-1:] == ["{"]:
        return _term(tokens.pop(), tokens, depth)  # with the spaces at its ends
    first = _argument(tokens, depth)
    match name:
        case "frac" | "tfrac" | "dfrac" | "cfrac":
            return _fraction(first, _argument(tokens, depth))
        case "binom" | "tbinom" | "dbinom":
            return f"C({first}, {_argument(tokens, depth)})"
        case "sqrt":
            is_clear = len(first) == 1 or first.isdecimal()
            operand = first if is_clear and not _is_factor(tokens) else f"({first})"
            return SEAM + root_sign(degree) + operand
        case "mathbb" | "Bbb":
            return first.translate(_DOUBLE_STRUCK)
        case "pmod":
            return f" (mod {first})"
        case "color":
            return ""
        case "ce":
            return reaction_text(first) or ""
        case _ if name in _ACCENTS:
            return "".join(character + _ACCENTS[name] for character in first)
        case _ if name in _WORDS.split():
            return first
    raise _NotFlat


def _fraction(above: str, below: str) -> str:
    return f"{SEAM}{grouped(above.strip())}/{grouped(below.strip())}{SEAM}"

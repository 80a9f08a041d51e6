"""Numbers as each language writes them: groups of digits, fractions, powers, money."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from wikilm.corpus.wikitext.calls import Call, Locale, Rule, pairs
from wikilm.corpus.wikitext.characters import SEAM, UNKNOWN, grouped, root_sign, superscript

_NUMBER = re.compile(r"([-−+]?)([0-9]{1,24})?(?:\.([0-9]{1,24}))?")
_DIGITS = re.compile(r"(?<![0-9.,])[0-9]{1,24}+(?:\.[0-9]{1,24}+)?(?![0-9])")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_ROMAN = pairs("M 1000, CM 900, D 500, CD 400, C 100, XC 90, L 50, XL 40, X 10, IX 9, V 5, IV 4, I 1")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def read_number(text: str) -> float | None:
    """The value of "1,234.5" or "−3", or None if it is no number."""
    found = _NUMBER.fullmatch(text.replace(",", "").replace("&minus;", "-"))
    return float(found[0].replace("−", "-")) if found and (found[2] or found[3]) else None


def read_integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else None


def localise(text: str, locale: Locale) -> str:
    """Write the plain numbers in a text, such as 12500.5, in the way of the language."""

    def write(number: re.Match[str]) -> str:
        whole, point, decimals = number[0].partition(".")
        if not whole.startswith("0"):
            whole = f"{int(whole):,}".replace(",", locale.thousands)
        return whole + (locale.decimal + decimals if point else "")

    text = _DIGITS.sub(write, text)
    return "−" + text[1:] if text.startswith("-") else text


def round_half_up(value: float, decimals: int) -> Decimal:
    """Round halves away from zero. With `decimals` below zero, to tens, hundreds and so on."""
    step = Decimal(1).scaleb(-max(-30, min(decimals, 30)))
    return Decimal(f"{value:.14g}").quantize(step, context=_ROUNDING)


def rounded(value: float, decimals: int, locale: Locale) -> str:
    number = round_half_up(value, decimals)
    return localise(f"{number or abs(number):f}", locale)


def number(call: Call) -> str:
    """{{formatnum:12500}}"""
    return (
        call[1].replace(call.locale.thousands, "").replace(call.locale.decimal, ".")
        if call[2] == "R"
        else localise(call[1], call.locale)
    )


def plural(call: Call) -> str:
    """{{PLURAL:3|0=no bridge|one bridge|bridges}}: the form for just that number, or else by CLDR's rules."""
    count = call[1].replace(call.locale.thousands, "").replace(call.locale.decimal, ".")
    if UNKNOWN in count:
        return UNKNOWN
    value, forms = read_number(count) or 0, []
    for form in (call[position] for position in range(2, len(call.arguments) + 1)):
        if not (explicit := re.fullmatch(r"([0-9]{1,24})=(.*)", form, re.S)):
            forms.append(form)
        elif int(explicit[1]) == value:
            return explicit[2]
    rule = call.locale.cldr.plural_form
    categories = [each for each in ("zero", "one", "two", "few", "many") if each in rule.tags] + ["other"]
    return forms[min(categories.index(rule(value)), len(forms) - 1)] if forms else ""


def amount(pattern: str) -> Rule:
    """A rule for a number with a fixed sign or unit: amount("US${}")."""
    return lambda call: pattern.format(localise(call[1], call.locale)).strip()


def rounding(call: Call) -> str:
    """{{round|3.14159|2}}"""
    value = read_number(call[1])
    return call[1] if value is None else rounded(value, read_integer(call[2]) or 0, call.locale)


def percentage(call: Call) -> str:
    """{{percentage|1|3|1}} is 33.3%."""
    part, whole = read_number(call[1]), read_number(call[2] or "100")
    if part is None or not whole:
        return UNKNOWN
    return rounded(100 * part / whole, read_integer(call[3]) or 0, call.locale) + "%"


def fraction(call: Call) -> str:
    """{{frac|2}}, {{frac|3|7}} and {{frac|1|1|2}}."""
    match [grouped(word) for word in call.unnamed]:
        case [below]:
            return f"{SEAM}1⁄{below}{SEAM}"
        case [above, below]:
            return f"{SEAM}{above}⁄{below}{SEAM}"
        case [whole, above, below]:  # Wikipedia's text has this plus too, hidden from the eye
            return f"{SEAM}{whole}{'−' if whole[0] in '-−' else '+'}{above}⁄{below}{SEAM}"
    return "⁄"


def root(call: Call) -> str:
    """{{radic|27|3}} is the cube root of 27."""
    return f"{SEAM}{root_sign(call[2])}{grouped(call[1])}{SEAM}"


def power_of_ten(call: Call) -> str:
    """{{e|6}}"""
    return "×10" + superscript(call[1]) if call[1] else "e"


def raised_and_lowered(call: Call) -> str:
    """{{su|p=2|b=1}}. Like {{sup}}, it is left to the pass for HTML, which sees what stands before it."""
    return "".join(f"<{tag}>{call[key]}</{tag}>" for tag, key in (("sup", "p"), ("sub", "b")) if call[key])


def raised(call: Call) -> str:
    return f"<sup>{call[1]}</sup>"


def lowered(call: Call) -> str:
    return f"<sub>{call[1]}</sub>"


def measurement(call: Call) -> str:
    """{{val|1.23|0.05|e=5|u=m}} is (1.23±0.05)×10⁵ m."""
    text, _, exponent = call[1].partition("e")
    exponent = call["e"] or exponent
    if call[2].startswith("("):
        text += call[2]
    elif call[3]:
        text += f"+{call[2].lstrip('+')}−{call[3].lstrip('-−')}"
    elif call[2]:
        text = f"({text}±{call[2]})" if exponent else f"{text}±{call[2]}"
    elif abs(read_number(text) or 0) >= 10_000:
        text = localise(text, call.locale)
    if exponent:
        text += ("×10" if text else "10") + superscript(exponent)
    unit = "/".join(filter(None, [call["u|ul"], call["up|upl"]]))
    return call["p"] + text + (unit if unit in ("", "%", "°") else f" {unit}") + call["s"]


def quantity(call: Call) -> str:
    """French {{unité|1500|km|2}}: a number, then units, each with its exponent."""
    first, *rest = call.unnamed or [""]
    text = localise(first, call.locale) + ("×10" + superscript(call["e"]) if call["e"] else "")
    for word in rest:
        text += f" {word}" if read_integer(word) is None else f"<sup>{word}</sup>"
    return text


def roman(text: str) -> str:
    """XIV for "14". Anything but a number from 1 to 3999 stays as it is."""
    rest = read_integer(text)
    if rest is None or not 0 < rest < 4000:
        return text
    numeral = ""
    for letters, value in _ROMAN.items():
        times, rest = divmod(rest, int(value))
        numeral += letters * times
    return numeral


def english_ordinal(call: Call) -> str:
    """{{ordinal|22}} is 22nd."""
    value = read_integer(call[1])
    if value is None:
        return call[1]
    suffix = "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return call[1] + suffix


def english_words(text: str) -> str:
    """A whole number below a hundred, spelt out. Anything else stays as it is."""
    value = read_integer(text)
    if value is None or not 0 <= value < 100:
        return text
    if value < 20:
        return _UNITS.split()[value]
    tens, units = divmod(value, 10)
    return _TENS.split()[tens - 2] + (f"-{_UNITS.split()[units]}" if units else "")

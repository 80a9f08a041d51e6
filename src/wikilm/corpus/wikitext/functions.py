"""What every wiki has: parser functions such as {{#if:}} and {{#expr:}}, and words such as {{PAGENAME}}."""

import math
import operator
import re
from collections.abc import Callable
from urllib.parse import quote_plus

from wikilm.corpus.wikitext.braces import Braces, Nodes
from wikilm.corpus.wikitext.calls import Call, Rule
from wikilm.corpus.wikitext.characters import GAP, UNKNOWN
from wikilm.corpus.wikitext.languages.magic_words import LOCAL_NAMES
from wikilm.corpus.wikitext.rules import dates, numbers
from wikilm.corpus.wikitext.tags import resolve_opaque_tags

Expand = Callable[[Nodes], str]

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?")
_TAG = re.compile(r"[A-Za-z]{1,20}")


def _choose(node: Braces, index: int, expand: Expand) -> str:
    return expand(node.parts[index]) if index < len(node.parts) else ""


def _are_equal(left: str, right: str) -> bool:
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return float(left) == float(right)
    return left == right


def _if(test: str, node: Braces, expand: Expand) -> str:
    return _choose(node, 0 if test else 1, expand)


def _if_equal(left: str, node: Braces, expand: Expand) -> str:
    right = _choose(node, 0, expand)
    return UNKNOWN if UNKNOWN in left + right else _choose(node, 1 if _are_equal(left, right) else 2, expand)


def _if_expression(test: str, node: Braces, expand: Expand) -> str:
    value = evaluate(test or "0")
    return UNKNOWN if value is None else _choose(node, 0 if value else 1, expand)


def _if_error(test: str, node: Braces, expand: Expand) -> str:
    if UNKNOWN in test or 'class="error"' in test:
        return _choose(node, 0, expand)
    return expand(node.parts[1]) if len(node.parts) > 1 else test


def _if_exists(_: str, node: Braces, expand: Expand) -> str:
    """Which pages exist is not known. The words for one that does not are mostly the same, without a link."""
    return _choose(node, 1, expand)


def _switch(key: str, node: Braces, expand: Expand) -> str:
    """The value of the case that matches. A case without a value shares that of the next one."""
    if UNKNOWN in key:
        return UNKNOWN
    default: Nodes = []
    matched = is_default = False
    for name, value in node.arguments:
        case = expand(name or value)
        matched = matched or _are_equal(case, key)
        is_default = is_default or LOCAL_NAMES.get(case, case) == "#default"
        if name and matched:
            return expand(value)
        if name and is_default:
            default, is_default = value, False
    return case if node.parts and name is None else expand(default)


# These expand only the branch that they take. Each is given its first argument, and the others as written.
BRANCHING: dict[str, Callable[[str, Braces, Expand], str]] = {
    "#if:": _if,
    "#ifeq:": _if_equal,
    "#ifexpr:": _if_expression,
    "#iferror:": _if_error,
    "#ifexist:": _if_exists,
    "#switch:": _switch,
}


def _expression(call: Call) -> str:
    value = evaluate(call[1])
    return (UNKNOWN if call[1] else "") if value is None else f"{value:.14g}"


def _tag(call: Call) -> str:
    """{{#tag:math|x^2}} is <math>x^2</math>."""
    name = call[1].lower()
    if name == "ref" or not _TAG.fullmatch(name):
        return GAP
    return resolve_opaque_tags(f"<{name}>{call[2]}</{name}>")


def _padding(call: Call) -> str:
    missing = max(min(numbers.read_integer(call[2]) or 0, 200) - len(call[1]), 0)
    filler = call[3] if "3" in call.arguments else "0"
    return (filler[:missing] * missing)[:missing]


def _title_parts(call: Call) -> str:
    count, first = (numbers.read_integer(call[index]) or 0 for index in (2, 3))
    return "/".join(call[1].split("/")[first - 1 if first > 0 else first :][: count or None])


def page_name(call: Call) -> str:
    return call[1] or call.title


FUNCTIONS: dict[str, Rule] = {
    "!": "|",
    "=": "&#61;",
    "#expr:": _expression,
    "#tag:": _tag,
    "#time:, #timel:": dates.formatted,
    "#dateformat:, #formatdate:": dates.reformatted,
    "#titleparts:": _title_parts,
    "#language:": lambda call: call.locale.language_names.get(call[1], GAP),
    "formatnum:": numbers.number,
    "lc:": lambda call: call[1].lower(),
    "uc:": lambda call: call[1].upper(),
    "lcfirst:": lambda call: call[1][:1].lower() + call[1][1:],
    "ucfirst:": lambda call: call[1][:1].upper() + call[1][1:],
    "padleft:": lambda call: _padding(call) + call[1],
    "padright:": lambda call: call[1] + _padding(call),
    "plural:": numbers.plural,
    "grammar:, gender:": "{2}",
    "urlencode:, anchorencode:": lambda call: quote_plus(call[1][:80], errors="replace"),
    "fullurl:, canonicalurl:, filepath:": "//wiki/",
    "ns:": lambda call: {"0": "", "6": "File", "14": "Category"}.get(call[1], call[1]),
    "pagename, fullpagename, basepagename, subpagename, rootpagename, pagename:": page_name,
    "namespacenumber": "0",
    "namespace, namespace:, defaultsort:, displaytitle:, #lst:, #section:, #coordinates:": "",
    "#property:, #statements:, numberofarticles, pagesincategory:": UNKNOWN,
}


MAX_TOKENS = 200

_TOKEN = re.compile(r"[0-9.]+|[a-z]+|[<>!]=|<>|\S")
_CONSTANTS = {"pi": math.pi, "e": math.e}
_UNARY: dict[str, tuple[int, Callable[[float], float]]] = {
    "-": (10, operator.neg),
    "+": (10, operator.pos),
    "not": (9, operator.not_),
    "abs": (9, abs),
    "ln": (9, math.log),
    **{
        name: (9, getattr(math, name))
        for name in ["sin", "cos", "tan", "asin", "acos", "atan", "exp", "sqrt", "floor", "ceil", "trunc"]
    },
}
_BINARY: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "e": (10, lambda left, right: left * math.pow(10, right)),
    "^": (8, math.pow),
    "*": (7, operator.mul),
    "/": (7, operator.truediv),
    "div": (7, operator.truediv),
    "mod": (7, lambda left, right: math.fmod(int(left), int(right))),
    "fmod": (7, math.fmod),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "round": (5, lambda left, right: float(numbers.round_half_up(left, int(right)))),
    "=": (4, operator.eq),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "<>": (4, operator.ne),
    "!=": (4, operator.ne),
    "and": (3, lambda left, right: bool(left and right)),
    "or": (2, lambda left, right: bool(left or right)),
}


def evaluate(expression: str) -> float | None:
    """The value of an {{#expr:}}, read by precedence climbing, or None if it has none."""
    for written, sign in {"−": "-", "&minus;": "-", "&lt;": "<", "&gt;": ">"}.items():
        expression = expression.replace(written, sign)
    tokens = _TOKEN.findall(expression.lower())[::-1]
    if len(tokens) > MAX_TOKENS:
        return None
    try:
        value = _read(tokens, 0)
    except (ValueError, ArithmeticError, IndexError):
        return None
    return value + 0.0 if not tokens and math.isfinite(value) else None


def _read(tokens: list[str], binding: int) -> float:
    """Take an operand off the end of `tokens`, with the operations that bind more tightly than this."""
    token = tokens.pop()
    if token == "(":
        value = _read(tokens, 0)
        if tokens.pop() != ")":
            raise ValueError("a bracket is not closed")
    elif token in _UNARY:
        value = float(_UNARY[token][1](_read(tokens, _UNARY[token][0])))
    else:
        value = _CONSTANTS.get(token) or float(token)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] > binding:
        precedence, operation = _BINARY[tokens.pop()]
        value = float(operation(value, _read(tokens, precedence)))
    return value

"""The expressions of {{#expr:}} and {{#ifexpr:}}, read by precedence climbing."""

import math
import operator
import re
from collections.abc import Callable

from wikilm.corpus.wikitext.calls import Locale
from wikilm.corpus.wikitext.rules.numbers import rounded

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
    "round": (
        5,
        lambda left, right: float(rounded(left, int(right), Locale(thousands="")).replace("−", "-")),
    ),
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
    """The value, or None if the expression has none."""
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

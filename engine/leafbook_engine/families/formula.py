"""A typed formula, such as `b1 * (1 - EXP(-b2 * [Days open]))`.

The text is cut into numbers, names and operators, and any other character is refused. Names become
placeholders, so none reaches Python's parser, and simpleeval works out the rest on arrays. Nothing is run.
"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.wording import listed
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.families.design import place_named
from leafbook_engine.families.linear_options import EXAMPLE, NonlinearOptions
from leafbook_engine.families.rules import Rule

_LONGEST = 500
_LARGEST = 1e60
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|\[(?P<column>(?:[^\]]|\]\])+)\]"
    r"|(?P<word>[^\W\d]\w*)(?P<call>\s*\()?|(?P<sign>\*\*|<=|>=|[-+*/^(),<>])|(?P<other>\S))"
)
_PARAMETER = re.compile(r"[^\W\d_]\d*")  # so that a mistyped column is not taken for one
_FUNCTIONS: dict[str, np.ufunc] = {
    "ABS": np.abs,
    "ATAN": np.arctan,
    "COS": np.cos,
    "EXP": np.exp,
    "LN": np.log,
    "LOG10": np.log10,
    "MAX": np.maximum,
    "MIN": np.minimum,
    "POWER": np.power,
    "SIN": np.sin,
    "SQRT": np.sqrt,
    "TANH": np.tanh,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: lambda left, right: np.less(left, right) * 1.0,
    ast.LtE: lambda left, right: np.less_equal(left, right) * 1.0,
    ast.Gt: lambda left, right: np.greater(left, right) * 1.0,
    ast.GtE: lambda left, right: np.greater_equal(left, right) * 1.0,
}
_NODES = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Name, ast.Load, *_OPERATORS)


class Formula:
    """Checked when it is made. `named` are the parameters that were given starting values."""

    def __init__(self, text: str, schema: Sequence[Predictor], named: Sequence[str] = ()) -> None:
        if len(text) > _LONGEST:
            raise InputError(f"The formula is longer than {_LONGEST} characters; shorten it.")
        self._schema, self._named = schema, named
        self._numbers: dict[str, float] = {}
        self.columns: list[int] = []
        self.parameters: list[str] = []
        self._tree = _parsed(" ".join(map(self._translated, _TOKEN.finditer(text.strip().lstrip("=")))))
        if not self.parameters or not self.columns:
            raise InputError(f"The formula needs a predictor and a parameter to fit, as in {EXAMPLE}.")
        if unused := [name for name in named if name not in self.parameters]:
            raise InputError(f"{unused[0]} has a starting value, but is not a parameter of the formula.")

    def values(self, matrix: Floats, parameters: Floats) -> Floats:
        """By row; NaN or infinite where the formula has no value."""
        from simpleeval import SimpleEval

        names: dict[str, object] = {f"x{place}": matrix[place] for place in self.columns}
        names |= {f"p{place}": value for place, value in enumerate(parameters)}
        evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, names | self._numbers)
        with np.errstate(all="ignore"):
            return np.asarray(evaluator.eval("", self._tree), np.float64)

    def _translated(self, token: re.Match[str]) -> str:
        if token["other"]:
            hint = "; type only what follows the equals sign" * (token["other"] == "=")
            raise InputError(f"The formula cannot hold {token['other']}{hint}, as in {EXAMPLE}.")
        if token["sign"]:
            return token["sign"].replace("^", "**")
        if token["number"]:  # as a float, so that 9^9^9 overflows at once and is not worked out
            self._numbers[name := f"n{len(self._numbers)}"] = float(token["number"])
            return name
        if not token["call"]:
            return self._placeholder(token["word"] or token["column"].replace("]]", "]"), bool(token["word"]))
        if token["word"].upper() not in _FUNCTIONS:
            raise InputError(f"The formula cannot use {token['word']}(); it has {listed(list(_FUNCTIONS))}.")
        return f"{token['word'].upper()}("

    def _placeholder(self, name: str, may_be_parameter: bool) -> str:
        names = [str(each.name) for each in self._schema]
        is_parameter = may_be_parameter and (name in self._named or bool(_PARAMETER.fullmatch(name)))
        if name not in names and is_parameter:
            self.parameters += [name] * (name not in self.parameters)
            return f"p{self.parameters.index(name)}"
        if (place := place_named(self._schema, name)) is None:
            raise InputError(
                f"'{name}' in the formula is not among the predictors; put a name with spaces in [brackets], "
                "and call parameters b1, b2 and so on."
            )
        if self._schema[place].has_levels:
            raise InputError(f"'{name}' holds categories, and a formula can use only numbers and dates.")
        self.columns += [place] * (place not in self.columns)
        return f"x{place}"


def _parsed(code: str) -> ast.expr:
    unreadable = InputError(f"The formula cannot be read; check its brackets and signs, as in {EXAMPLE}.")
    if code.count(" ") > 200:  # simpleeval recurses once for each operator
        raise InputError("The formula has more than 200 parts; shorten it.")
    try:
        tree = ast.parse(code, mode="eval").body
    except SyntaxError:
        raise unreadable from None
    for node in ast.walk(tree):
        if not isinstance(node, _NODES) or (isinstance(node, ast.Compare) and len(node.ops) > 1):
            raise unreadable
        if isinstance(node, ast.Call):
            if not isinstance(node.func, ast.Name) or node.func.id not in _FUNCTIONS:
                raise unreadable
            if len(node.args) != (count := _FUNCTIONS[node.func.id].nin):
                raise InputError(f"{node.func.id} takes {('one value', 'two values')[count - 1]}.")
    return tree


def starting_values(text: str | None) -> dict[str, float]:
    values = {}
    for piece in filter(str.strip, re.split("[,;]", text or "")):
        name, _, number = piece.partition("=")
        try:
            values[name.strip()] = float(number)
        except ValueError:
            values[name.strip()] = np.nan
    if not np.isfinite(list(values.values())).all():
        raise InputError("Starting values must be written like b1=100, b2=0.5.")
    return values


def is_usable(values: Floats) -> Flags:
    return np.abs(values) <= _LARGEST


@dataclass(frozen=True, eq=False)
class FormulaRule(Rule):
    text: str
    schema: tuple[Predictor, ...]
    names: tuple[str, ...]  # of the parameters
    parameters: Floats
    fills: Floats  # by predictor, for blanks
    fallback: float  # for a row where the formula has no value

    @cached_property
    def formula(self) -> Formula:
        return Formula(self.text, self.schema, self.names)

    def unguarded(self, matrix: Floats) -> Floats:
        return self.formula.values(np.where(np.isnan(matrix), self.fills[:, None], matrix), self.parameters)

    def of_block(self, matrix: Floats) -> Floats:
        values = self.unguarded(matrix)
        return np.where(is_usable(values), values, self.fallback)[:, None]


def typed_formula(options: NonlinearOptions, schema: Sequence[Predictor]) -> Formula:
    if not (options.formula or "").strip():
        raise InputError(f"Nonlinear regression needs a formula, such as {EXAMPLE}.")
    return Formula(str(options.formula), schema, list(starting_values(options.start)))

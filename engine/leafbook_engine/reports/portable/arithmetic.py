"""From the sums of the trees to probabilities and a class, as steps that any of the languages can spell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from leafbook_engine.model.base import TIE
from leafbook_engine.trees.sums import Link, TreeSumModel

# "first" is the position, from 1, of the first of its tests that holds; the last position if none does.
Operator = Literal["+", "-", "*", "/", ">=", "exp", "max", "first"]


@dataclass(frozen=True)
class Call:
    operator: Operator
    terms: tuple[Term, ...]


Term = Call | str | float  # a text names a score or an earlier step
Spellers = Mapping[Operator, Callable[[list[str]], str]]

CHOICE = "class number"  # from 1

INFIX: Spellers = {
    "+": lambda terms: f"({' + '.join(terms)})",
    "-": lambda terms: f"({' - '.join(terms)})",
    "*": " * ".join,
    "/": " / ".join,
    ">=": " >= ".join,
    "exp": lambda terms: f"EXP({terms[0]})",
}


def score_name(score: int) -> str:
    return f"score {score + 1}"


def probability_name(code: int) -> str:
    return f"probability {code + 1}"


def spelled(
    term: Term, spellers: Spellers, name: Callable[[str], str], number: Callable[[float], str]
) -> str:
    if isinstance(term, Call):
        return spellers[term.operator]([spelled(each, spellers, name, number) for each in term.terms])
    return name(term) if isinstance(term, str) else number(term)


def class_steps(model: TreeSumModel) -> list[dict[str, Term]]:
    """Stages of named steps, each using only earlier stages, that give every probability and CHOICE."""
    stages = _Stages()
    whole = model.tree_sum
    odds: list[Term] = [score_name(score) for score in range(len(whole.base))]
    if whole.link is Link.LOGISTIC:
        odds.insert(0, 0.0)
    if whole.link is not Link.IDENTITY:
        top = stages.add_one("top score", _call("max", *odds))  # taken off so that EXP cannot overflow
        odds = [_call("exp", _call("-", each, top)) for each in odds]
    if whole.class_factors is not None:
        odds = [_call("*", *pair) for pair in zip(odds, whole.class_factors.tolist(), strict=True)]
    if whole.link is not Link.IDENTITY or whole.class_factors is not None:
        odds = stages.add(lambda code: f"odds {code + 1}", odds)
        total = stages.add_one("all odds", _call("+", *odds))
        odds = [_call("/", each, total) for each in odds]
    _decide(model, stages.add(probability_name, odds), stages)
    return stages.made


class _Stages:
    def __init__(self) -> None:
        self.made: list[dict[str, Term]] = []

    def add(self, name: Callable[[int], str], terms: Sequence[Term]) -> list[Term]:
        self.made.append({name(place): term for place, term in enumerate(terms)})
        return list(self.made[-1])

    def add_one(self, name: str, term: Term) -> Term:
        return self.add(lambda _: name, [term])[0]


def _decide(model: TreeSumModel, probabilities: list[Term], stages: _Stages) -> None:
    """As `model.base.decide`: the class of interest if it qualifies, else the first with the most merit."""
    positive, merits = model.target.positive, probabilities
    if model.costs is not None:
        by_prediction = (-model.costs / model.costs.max()).T.tolist()
        sums = [
            _call("+", *(_call("*", *pair) for pair in zip(weights, probabilities, strict=True)))
            for weights in by_prediction
        ]
        merits = stages.add(lambda code: f"merit {code + 1}", sums)
    others = [code for code in range(len(merits)) if code != positive]
    best = stages.add_one("best other", _call("max", *(merits[code] for code in others)))
    if model.cutoff is None:
        qualifies = _call(">=", merits[positive], _call("-", best, TIE))
    else:
        qualifies = _call(">=", probabilities[positive], model.cutoff)
    stages.add_one(CHOICE, _call("first", qualifies, *(_call(">=", merits[code], best) for code in others)))


def classes_by_choice(model: TreeSumModel) -> list[int]:
    """The class codes in the order that CHOICE counts them."""
    return sorted(range(len(model.target.classes)), key=lambda code: code != model.target.positive)


def _call(operator: Operator, *terms: Term) -> Term:
    return terms[0] if operator == "max" and len(terms) == 1 else Call(operator, terms)

"""From encoded rows to the complete, standardised numbers that libraries need.

A *term* is one column of the result: a number, a 0/1 for one level, or a 0/1 for "is blank". Terms are
centred on their training means, so whatever training never saw becomes 0, which is an average row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.wording import counted, level_text
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.model.problem import Problem
from leafbook_engine.sheets.words import name_key

MOST_CELLS = 100_000_000  # rows × terms: 800 MB, which libraries copy
_FARTHEST = 1e30  # standard deviations; keeps the square of a wild value finite


class Term(IntEnum):
    NUMBER = 0
    LEVEL = 1
    BLANK = 2


@dataclass(frozen=True, eq=False)
class Design:
    """Each array is by term."""

    schema: tuple[Predictor, ...]
    predictor: Ints
    kind: Ints
    level: Ints  # of a LEVEL term
    mean: Floats
    scale: Floats  # a number's standard deviation; 1 for the other kinds

    def __len__(self) -> int:
        return len(self.predictor)

    def of(self, matrix: Floats) -> Floats:
        """[row, term]."""
        values = matrix[self.predictor]
        codes = np.flatnonzero(self.kind != Term.NUMBER)
        if len(codes):
            values[codes] = self._indicators(values[codes], codes)
        with np.errstate(over="ignore"):
            values -= self.mean[:, None]
            values /= self.scale[:, None]
        values[np.isnan(values)] = 0
        return np.ascontiguousarray(values.clip(-_FARTHEST, _FARTHEST, out=values).T)

    def _indicators(self, values: Floats, terms: Ints) -> Floats:
        """NaN for a new level, or a blank where training had none."""
        predictors = [self.schema[each] for each in self.predictor[terms]]
        ends = np.array([[len(each.levels) if each.has_levels else np.inf] for each in predictors])
        had_blanks = np.array([[each.has_blanks] for each in predictors])
        is_blank = np.isnan(values)
        is_set = np.where(self.kind[terms, None] == Term.BLANK, is_blank, values == self.level[terms, None])
        return np.where((values >= ends) | (is_blank & ~had_blanks), np.nan, is_set)

    def only(self, kept: Flags) -> Self:
        return type(self)(self.schema, *(getattr(self, each.name)[kept] for each in fields(self)[1:]))

    @property
    def names(self) -> list[str]:
        return [
            _term_name(self.schema[place], kind, level)
            for place, kind, level in zip(self.predictor, self.kind, self.level, strict=True)
        ]


def _term_name(predictor: Predictor, kind: int, level: int) -> str:
    if kind == Term.NUMBER:
        return predictor.name + " (per day)" * (predictor.type is ColumnType.DATE)
    if kind == Term.BLANK:
        return f"{predictor.name} is blank"
    return f"{predictor.name} = {level_text(predictor.levels[level])}"


def learn_design(
    problem: Problem, *, references: bool = False, without: Sequence[int] = (), most_terms: int = MOST_CELLS
) -> Design:
    """With `references`, each category's commonest level has no term, and the others are set against it."""
    rows = problem.training
    terms: list[tuple[int, Term, int, float, float]] = []
    for place, (predictor, values) in enumerate(zip(problem.schema, rows.matrix, strict=True)):
        is_known = ~np.isnan(values)
        if place in without or not is_known.any():
            continue
        known, weights, total = values[is_known], rows.weights[is_known], rows.weights.sum()
        if predictor.has_levels:
            shares = np.bincount(known.astype(np.int64), weights) / total
            levels = set(np.flatnonzero(shares).tolist())
            if references or len(levels) <= 2:  # of two levels, either tells all
                levels.remove(int(shares.argmax()))
            terms += [(place, Term.LEVEL, level, shares[level], 1) for level in sorted(levels)]
        elif known.min() < known.max():
            terms.append((place, Term.NUMBER, 0, *mean_and_spread(known, weights)))
        if not is_known.all():
            terms.append((place, Term.BLANK, 0, 1 - weights.sum() / total, 1))
    whole = np.array([term[:3] for term in terms], np.int64).reshape(-1, 3).T
    decimal = np.array([term[3:] for term in terms], np.float64).reshape(-1, 2).T
    design = Design(problem.schema, whole[0], whole[1], whole[2], decimal[0], decimal[1])
    _check_width(design, min(most_terms, MOST_CELLS // len(rows)), len(rows))
    return design


def place_named(schema: Sequence[Predictor], name: str) -> int | None:
    """Of the predictor that an option or a formula names: exactly, or else in another case or spacing."""
    names = [str(each.name) for each in schema]
    alike = (place for place, each in enumerate(names) if name_key(each) == name_key(name))
    return names.index(name) if name in names else next(alike, None)


def mean_and_spread(values: Floats, weights: Floats) -> tuple[float, float]:
    size = np.abs(values).max() or 1.0  # squares of huge or tiny values would leave float64's range
    mean = np.average(values / size, weights=weights)
    spread = np.sqrt(np.average((values / size - mean) ** 2, weights=weights))
    return float(mean * size), float(spread * size) or 1.0


def _check_width(design: Design, most: int, rows: int) -> None:
    if len(design) <= most:
        return
    widths = np.bincount(design.predictor)
    widest = design.schema[widths.argmax()]
    fix = "use fewer predictors or rows"
    if widths.max() > len(design) / 10 and widest.has_levels:
        fix = f"leave out {widest.name}, which has {len(widest.levels):,} levels"
    raise InputError(
        f"The predictors make {len(design):,} columns of numbers, and on {counted(rows, 'row')} this "
        f"method takes at most {most:,}; {fix}, or use a tree method."
    )


def independent_terms(values: Floats) -> Flags:
    """False for each column of [row, term] that is a sum of multiples of a constant and earlier ones."""
    centred = values - values.mean(axis=0)
    products = centred.T @ centred
    whole, kept = products.diagonal().copy(), np.zeros(len(products), bool)
    for term in range(len(products)):
        # Cholesky's elimination: what is left on the diagonal is what earlier terms cannot explain.
        if products[term, term] > 1e-10 * whole[term]:
            kept[term], later = True, products[term, term + 1 :]
            products[term + 1 :, term + 1 :] -= np.outer(later, later / products[term, term])
    return kept

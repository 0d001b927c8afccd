"""The values at which a predictor is tried, and where each of them lies along a chart's axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import cached_by_style
from leafbook_engine.core.wording import brief, counted, level_text, listed
from leafbook_engine.data.encoding import Predictor, as_numbers, column_of, date_of, level_codes
from leafbook_engine.data.schema import ColumnType

BLANK, NEW_LEVEL = "(blank)", "(new level)"
WHOLE_RANGE = "all"  # typed in place of points
OMITS = "The axis omits"
STEPS = 100
_FEW_VALUES = 32
_BLANK_GAP = 0.1  # of the range, between the last value and the place of blanks


@dataclass(frozen=True, eq=False)
class Grid:
    predictor: Predictor
    points: Floats  # encoded. For a chart, numbers ascend and a blank comes last.

    def __len__(self) -> int:
        return len(self.points)

    @property
    def name(self) -> str:
        return self.predictor.name

    @property
    def values(self) -> NDArray[Any]:
        """The points as the user's own numbers, dates or labels."""
        if self.predictor.has_levels:
            labels = np.fromiter([*self.predictor.levels, NEW_LEVEL, None], object)
            return labels[np.nan_to_num(self.points, nan=-1).astype(np.int64)]
        if self.predictor.type is ColumnType.DATE:
            return np.array([None if np.isnan(each) else date_of(each) for each in self.points], "M8[us]")
        return self.points

    @cached_by_style
    def labels(self) -> list[str]:
        return [value_text(each, self.predictor) for each in self.points.tolist()]

    @cached_property
    def joined(self) -> int:
        """How many points a line runs through: a blank is no neighbour of the largest number."""
        return len(self) if self.predictor.has_levels else int(np.count_nonzero(~np.isnan(self.points)))

    @cached_property
    def places(self) -> Floats:
        """Along an axis."""
        if self.predictor.has_levels:
            return np.arange(len(self), dtype=np.float64)
        known = self.points[: self.joined] if self.joined else np.zeros(1)
        gap = _BLANK_GAP * (np.ptp(known) or abs(known[0]) or 1)
        return np.where(np.isnan(self.points), known.max() + gap, self.points)

    @cached_property
    def edges(self) -> Floats:
        """Of the stretch of the axis that is nearest to each point."""
        places = self.places
        if len(places) == 1:
            return np.asarray(places[0] + np.array([-0.5, 0.5]) * (abs(places[0]) or 1))
        middles = (places[1:] + places[:-1]) / 2
        return np.concatenate([[2 * places[0] - middles[0]], middles, [2 * places[-1] - middles[-1]]])

    def place_of(self, values: Floats) -> Floats:
        """NaN for a level or a blank that is not on the axis, and a number that would pass for a blank."""
        if self.predictor.has_levels:
            by_code = np.full(len(self.predictor.levels) + 2, np.nan)
            by_code[np.nan_to_num(self.points, nan=-1).astype(np.int64)] = self.places
            return by_code[np.nan_to_num(values, nan=-1).astype(np.int64)]
        if self.joined == len(self):
            return values
        return np.where(np.isnan(values), self.places[-1], np.where(values > self.edges[-2], np.nan, values))

    def nearest(self, place: float) -> int:
        return int(np.abs(self.places - place).argmin())

    def taking(self, order: Ints) -> Self:
        return replace(self, points=self.points[order])


def value_text(value: float, predictor: Predictor) -> str:
    if np.isnan(value):
        return BLANK
    if predictor.has_levels:
        return level_text(predictor.levels[int(value)]) if value < len(predictor.levels) else NEW_LEVEL
    if predictor.type is ColumnType.DATE:
        return date_of(value).isoformat(" ", "minutes").removesuffix(" 00:00")
    return brief(value)


def predictor_place(schema: Sequence[Predictor], name: str) -> int:
    names = [each.name for each in schema]
    try:
        return int(column_of(pd.DataFrame([range(len(names))], columns=names), name).iloc[0])
    except InputError:
        raise InputError(f"'{name}' is not a predictor of this model; try {listed(names, 8)}.") from None


def default_grid(predictor: Predictor, values: Floats, steps: int = STEPS) -> Grid:
    """Even steps show the whole range, and quantiles keep the detail where the rows crowd."""
    known = values[~np.isnan(values)]
    if predictor.has_levels:
        points = np.arange(len(predictor.levels) + (known == len(predictor.levels)).any(), dtype=np.float64)
    elif len(points := np.unique(known)) > _FEW_VALUES:
        even = np.linspace(points[0], points[-1], steps)
        if not (points % 1).any():
            even = np.round(even)
        points = np.union1d(even, np.quantile(known, np.linspace(0, 1, steps + 1), method="nearest"))
    return Grid(predictor, np.append(points, [np.nan] * (len(known) < len(values))))


def _in_long_tail(predictor: Predictor, values: Floats) -> Flags:
    """The few far values, if any, that would squeeze all the others into less than half of an axis."""
    known, nowhere = values[~np.isnan(values)], np.zeros(len(values), np.bool_)
    if predictor.has_levels or len(pd.unique(known)) <= _FEW_VALUES:
        return nowhere
    least, low, lower, upper, high, most = np.quantile(known, [0, 0.05, 0.25, 0.75, 0.95, 1])
    fence = 3 * (upper - lower)  # Tukey's, for values that are far out
    low, high = max(least, min(low, lower - fence)), min(most, max(high, upper + fence))
    return (values < low) | (values > high) if 0 < high - low < (most - least) / 2 else nowhere


def without_tails(predictor: Predictor, values: Floats, typed: str = "") -> tuple[Floats, list[str]]:
    """The values that a chart's axis is to span, and a note if that is not all of them."""
    if typed.strip() or not (is_far := _in_long_tail(predictor, values)).any():
        return values, []
    kept, far = values[~is_far], values[is_far]
    low, high = np.nanmin(kept), np.nanmax(kept)
    sides = [f"below {value_text(low, predictor)}"] * bool(far.min() < low)
    sides += [f"above {value_text(high, predictor)}"] * bool(far.max() > high)
    return kept, [f"{OMITS} {counted(len(far), 'row')} with {predictor.name} {' or '.join(sides)}."]


def are_own_points(predictor: Predictor, typed: str) -> bool:
    """Whether the user has chosen the points, and not just asked for the whole range."""
    return bool(typed.strip()) and (predictor.has_levels or typed.strip().casefold() != WHOLE_RANGE)


def given_grid(predictor: Predictor, points: ArrayLike) -> Grid:
    """Exactly these points, in this order."""
    if not isinstance(points, pd.Series | pd.Index | pd.Categorical | np.ndarray | list | tuple | range):
        points = [points]  # type: ignore[assignment]
    if np.ndim(points) != 1 or not np.size(points):
        raise InputError(f"The points for '{predictor.name}' must be a list of one or more values.")
    given = pd.Series(points, name=predictor.name)
    if predictor.has_levels:
        return Grid(predictor, level_codes(given, predictor.levels))
    return Grid(predictor, np.array(as_numbers(given, predictor.type)))

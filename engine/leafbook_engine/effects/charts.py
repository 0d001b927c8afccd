"""The charts of effects, as plain data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.wording import percent, rounded
from leafbook_engine.effects.grids import Grid

AVERAGE = "Average"  # the name of a curve that needs no class to tell it from others
RISE_COLOUR, FALL_COLOUR = "#D55E00", "#0072B2"
_DASH = 0.012  # of the axis: half the mark that stands for a row's prediction at a blank


def amount_text(value: float, shares: bool, signed: bool = False) -> str:
    text = percent(abs(value)) if shares else rounded(abs(value))
    is_nothing = not text.strip("0.,%")
    return text if is_nothing else "−" + text if value < 0 else "+" * signed + text


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    grid: Grid
    values: Floats
    colour: str
    is_pinned: bool = False

    def on(self, grid: Grid) -> Self:
        """For another chart's axis. Levels match by name, and points with no place there are dropped."""
        points = self.grid.points
        if not grid.predictor.has_levels:
            kept = np.isfinite(grid.place_of(points))
            return replace(self, grid=Grid(grid.predictor, points[kept]), values=self.values[kept])
        by_label = dict(zip(self.grid.labels, self.values, strict=True))
        shared = grid.taking(np.flatnonzero(np.isin(grid.labels, self.grid.labels)))
        return replace(self, grid=shared, values=np.array([by_label[label] for label in shared.labels]))


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows sorted into a few colours."""

    title: str
    names: tuple[str, ...]
    colours: tuple[str, ...]
    of_rows: Ints


@dataclass(frozen=True, eq=False)
class Fan:
    """ICE curves. Arrays are by curve."""

    grid: Grid
    values: Floats  # [curve, point]
    own_places: Floats  # of each row's own value; NaN if that is not on the axis
    own_values: Floats
    rows: Ints  # positions in the table
    row_numbers: Ints
    groups: Groups

    @cached_property
    def paths(self) -> tuple[Floats, Floats]:
        """x and y [curve, corner], through each row's own point. NaN lifts the pen."""
        grid, count = self.grid, len(self.values)
        x, y = np.tile(grid.places[: grid.joined], (count, 1)), self.values[:, : grid.joined]
        if grid.joined and not grid.predictor.has_levels:
            is_between = (self.own_places > x[0, 0]) & (self.own_places < x[0, -1])
            x = np.column_stack([x, np.where(is_between, self.own_places, x[:, 0])])
            y = np.column_stack([y, np.where(is_between, self.own_values, y[:, 0])])
            order = np.argsort(x, axis=1, kind="stable")
            x, y = np.take_along_axis(x, order, 1), np.take_along_axis(y, order, 1)
        if grid.joined < len(grid):
            dash = grid.places[-1] + _DASH * np.ptp(grid.edges) * np.array([np.nan, -1, 1])
            x = np.column_stack([x, np.tile(dash, (count, 1))])
            y = np.column_stack([y, self.values[:, [-1] * 3]])
        return np.ascontiguousarray(x), np.ascontiguousarray(y)

    def at(self, place: float) -> Floats:
        """Each curve's height."""
        places = self.grid.places[: self.grid.joined]
        if len(places) < 2 or not places[0] < place < places[-1]:
            return self.values[:, self.grid.nearest(place)]
        after = int(np.searchsorted(places, place))
        part = (place - places[after - 1]) / (places[after] - places[after - 1])
        return np.asarray(self.values[:, after - 1] * (1 - part) + self.values[:, after] * part)

    def crossing(self, left: float, right: float, low: float, high: float) -> Ints:
        """The curves that pass through a box."""
        places = self.grid.places
        left, right = max(left, places[0]), min(right, places[-1])
        if left > right:
            return np.zeros(0, np.int64)
        inside = self.values[:, (places > left) & (places < right)]
        heights = np.column_stack([self.at(left), inside, self.at(right)])
        return np.flatnonzero((heights.max(axis=1) >= low) & (heights.min(axis=1) <= high))


@dataclass(frozen=True, eq=False)
class CurveChart:
    title: str
    x_label: str
    y_label: str
    measure: str  # what y is, whatever its label has been changed to
    grid: Grid
    curves: tuple[Curve, ...]
    rug: Floats  # the places of some rows' own values
    counts: Ints  # of the rows nearest to each point
    shares: bool  # values are fractions, shown as percentages
    fan: Fan | None = None
    scale: tuple[float, float] | None = None  # of y, where several charts share one

    @cached_property
    def reach(self) -> tuple[float, float]:
        """The least and the most y to show."""
        if self.scale is not None:
            return self.scale
        drawn = [each.values for each in self.curves]
        if self.fan is not None:
            drawn += [self.fan.values, self.fan.own_values[np.isfinite(self.fan.own_places)]]
        heights = np.concatenate([each.ravel() for each in drawn])
        return float(heights.min()), float(heights.max())


@dataclass(frozen=True, eq=False)
class SurfaceChart:
    title: str
    x_label: str
    y_label: str
    z_label: str
    x: Grid
    y: Grid
    values: Floats  # [x, y]
    rug: Floats  # [2, row]: the places of some rows
    shares: bool
    is_solid: bool  # drawn in three dimensions

    @property
    def reach(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())


@dataclass(frozen=True, eq=False)
class Waterfall:
    """From a base, by steps, to a total."""

    title: str
    value_label: str
    base_label: str
    total_label: str
    base: float
    labels: tuple[str, ...]
    steps: Floats
    shares: bool

    @property
    def running(self) -> Floats:
        """The base, then the total after each step."""
        return np.asarray(self.base + np.append(0, np.cumsum(self.steps)))


EffectChart = CurveChart | SurfaceChart | Waterfall

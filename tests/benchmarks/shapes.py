"""Made-up tables of every shape that is timed, all built on Friedman's first function."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

TARGET = "y"
TEST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Data:
    """Frames hold TARGET too: a number, or a class code from 0."""

    training: pd.DataFrame
    test: pd.DataFrame
    classes: int = 0
    validation: pd.DataFrame | None = None

    def error(self, outputs):
        """RMSE of numbers, or log loss of [row, class] probabilities, on the test rows."""
        actual, outputs = self.test[TARGET].to_numpy(), np.asarray(outputs, np.float64)
        if not self.classes:
            return float(np.sqrt(np.mean((actual - outputs) ** 2)))
        return float(-np.log(np.maximum(outputs[np.arange(len(actual)), actual], 1e-15)).mean())

    def error_rate(self, probabilities):
        return float(np.mean(np.asarray(probabilities).argmax(axis=1) != self.test[TARGET].to_numpy()))


def staircase(rows=5_000, columns=20):
    """Classes that alternate along every column, so that a full tree peels off one row at each level."""
    frame = pd.DataFrame({f"x{place}": np.arange(rows, dtype=float) for place in range(columns)})
    frame[TARGET] = np.arange(rows) % 2
    return Data(frame, frame, 2)


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int = 100_000
    columns: int = 20
    classes: int = 0
    distinct: int = 0  # values in each column; 0 is continuous
    levels: int = 0  # of every fourth column, which is then a category
    blank_share: float = 0
    top_share: float = 0  # of the last class, where the classes are not equal
    alter: Callable[[pd.DataFrame], pd.DataFrame] = pd.DataFrame.copy  # the finished training rows
    is_headline: bool = False  # has the higher target
    is_slow: bool = True  # and so is left out of a quick run

    @property
    def title(self):
        return f"{self.name}, {self.rows:,} × {self.columns}"

    def make(self):
        random = np.random.default_rng(0)
        x = random.random((self.columns, self.rows + TEST_ROWS))
        steps = np.full(self.columns, self.distinct)
        steps[::4] = self.levels or self.distinct
        for values, count in zip(x, steps, strict=True):
            if count:
                values[:] = np.floor(values * count) / count
        y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
        y += random.normal(size=len(y))
        if self.classes:
            edges = [1 - self.top_share] if self.top_share else np.arange(1, self.classes) / self.classes
            y = np.searchsorted(np.quantile(y, edges), y)
        if self.blank_share:
            x[random.random(x.shape) < self.blank_share] = np.nan
        frame = pd.DataFrame({f"x{place}": values for place, values in enumerate(x)} | {TARGET: y})
        if self.levels:
            for name in frame.columns[: self.columns : 4]:
                # Shuffled, so that the order of the levels tells nothing.
                codes = random.permutation(self.levels)[np.rint(frame[name] * self.levels).astype(int)]
                frame[name] = pd.Categorical.from_codes(codes, [f"L{code}" for code in range(self.levels)])
        return Data(self.alter(frame[: self.rows]), frame[self.rows :].copy(), self.classes)


def _in_order(frame):
    """Sorted by the first column, with half of the others rising or falling beside it."""
    line = np.linspace(0, 1, len(frame))
    return frame.sort_values("x0").assign(**{f"x{place}": line[:: (-1) ** place] for place in range(10, 20)})


def _mostly_constant(frame):
    return frame.assign(**{f"x{place}": 0.5 for place in range(5, 20)})


HEADLINE = Shape("regression", is_headline=True, is_slow=False)
SHAPES = (
    HEADLINE,
    Shape("million", rows=1_000_000, is_headline=True),
    Shape("small", rows=2_000, is_slow=False),
    Shape("wide", rows=5_000, columns=500, is_slow=False),
    Shape("two-class", classes=2),
    Shape("seven-class", classes=7, is_slow=False),
    Shape("few-valued", distinct=8),
    Shape("categorical", levels=200, is_slow=False),
    Shape("missing", blank_share=0.1),
    Shape("sorted", alter=_in_order),
    Shape("constant", alter=_mostly_constant),
    Shape("many-levels", levels=10_000),
    Shape("fifty-class", rows=20_000, classes=50),
    Shape("rare", classes=2, top_share=0.01),
)


def shapes_in(plan, usual=None):
    """Those asked for, or else those named in `usual`, or else all.

    A quick run keeps only the headline shape and the small one at their full size.
    """
    return [
        shape if shape.is_headline or shape.rows <= 2_000 else replace(shape, rows=plan.scaled(shape.rows))
        for shape in SHAPES
        if plan.includes(shape.name, shape.is_slow) and (plan.cases or usual is None or shape.name in usual)
    ]

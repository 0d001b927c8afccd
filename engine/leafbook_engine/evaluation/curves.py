"""Curves that judge a model's ranking and errors. None depends on the order of the rows."""

from dataclasses import dataclass

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.evaluation.metrics import tied_blocks

_POINTS = 300  # on a drawn curve
_BINS = 10


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows from the highest prediction down, in blocks of equal prediction.

    Running totals start at 0 and have an entry after each block. Reading between entries shares a block's
    outcomes evenly among its rows.
    """

    scores: Floats  # by block
    weight: Floats
    found: Floats  # of the class of interest, or of the target's values
    expected: Floats  # the same as predicted

    @classmethod
    def of(cls, predictions: Floats, actual: Floats, weights: Floats) -> Ranking:
        """`actual` holds the numbers, or 1 for the class of interest and 0 for others."""
        counts = weights > 0
        scores, weight, found = tied_blocks(predictions[counts], weights[counts], (weights * actual)[counts])
        return cls(scores, *(np.append(0.0, np.cumsum(each)) for each in (weight, found, weight * scores)))

    @property
    def average(self) -> float:
        return float(self.found[-1] / self.weight[-1])

    def depths(self) -> Floats:
        """Weights, down the ranking, at which to draw a curve."""
        return self.weight if len(self.weight) <= _POINTS else np.linspace(0, self.weight[-1], _POINTS + 1)

    def found_in(self, depths: Floats) -> Floats:
        return np.interp(depths, self.weight, self.found)

    def depth_at(self, cutoffs: Floats) -> Floats:
        """The weight of the rows that are predicted at each cutoff or above."""
        return self.weight[np.searchsorted(-self.scores, -cutoffs, side="right")]

    def deciles(self) -> tuple[Floats, Floats]:
        """Each tenth's predicted and actual average, the highest first. NaN for a tenth without rows."""
        edges = np.arange(_BINS + 1) * self.weight[-1] / _BINS
        if not (self.weight % 1).any():
            edges = np.floor(edges)
        sizes = np.where(np.diff(edges) > 0, np.diff(edges), np.nan)
        return np.diff(np.interp(edges, self.weight, self.expected)) / sizes, np.diff(
            self.found_in(edges)
        ) / sizes

    def roc(self, depths: Floats) -> tuple[Floats, Floats]:
        """The false and the true positive rates. NaN if the rows are all of one kind."""
        found, positives = self.found_in(depths), self.found[-1]
        return (depths - found) / (self.weight[-1] - positives or np.nan), found / (positives or np.nan)

    def profit(self, depths: Floats, payoffs: Floats) -> Floats:
        """Of choosing the rows down to each depth. payoffs [actual, predicted] has the chosen class first."""
        found, positives = self.found_in(depths), self.found[-1]
        outcomes = [found, positives - found, depths - found, self.weight[-1] - positives - depths + found]
        return np.asarray(payoffs.ravel() @ np.array(outcomes))

    def best_cutoff(self, payoffs: Floats) -> float:
        """A round number between the last block worth choosing and the next."""
        profits = self.profit(self.weight, payoffs)
        chosen = int(np.argmax(profits >= profits.max() - 1e-12 * np.abs(profits).max()))
        high, low = np.concatenate([[1.0], self.scores, [0.0]])[chosen : chosen + 2]
        rounded = (round(float(high + low) / 2, digits) for digits in range(2, 16))
        return next((cutoff for cutoff in rounded if low < cutoff <= high), float(high))


def rroc(residuals: Floats, weights: Floats, shifts: Floats | None = None) -> tuple[Floats, Floats]:
    """Total over-estimation, and under-estimation (negative), as every prediction is shifted alike.

    By default at the shifts that make some row exact, which are the curve's corners.
    """
    counts = weights > 0
    falling, weight = tied_blocks(residuals[counts], weights[counts])
    if shifts is None:
        shifts = falling[np.unique(np.linspace(0, len(falling) - 1, _POINTS).round().astype(np.int64))][::-1]
    above = np.searchsorted(-falling, -shifts)
    weight_above, sum_above = (np.append(0.0, np.cumsum(each))[above] for each in (weight, weight * falling))
    under = shifts * weight_above - sum_above
    return shifts * weight.sum() - (weight * falling).sum() - under, under


def evenly_sampled(x: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    """Points to draw, spread along x."""
    order = np.lexsort((y, x))
    chosen = order[np.unique(np.linspace(0, len(order) - 1, most).round().astype(np.int64))]
    return x[chosen], y[chosen]

"""Ranks pairs of predictors by how much of what is left to explain varies over their grid."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import Predictor

_RANGES = 8
_CELLS = _RANGES + 1  # the last is for blanks
_MOST_ROWS = 50_000


def ranked_pairs(
    schema: Sequence[Predictor],
    matrix: Floats,
    places: Sequence[int],
    responses: Floats,
    weights: Floats,
    progress: Progress,
) -> dict[tuple[int, int], float]:
    """Pairs of `places` and their p-values in a one-way F test, the lowest first.

    `responses` and `weights` are [score, row].
    """
    if matrix.shape[1] > _MOST_ROWS:
        sample = np.random.default_rng(0).choice(matrix.shape[1], _MOST_ROWS, replace=False)
        matrix, responses, weights = matrix[:, sample], responses[:, sample], weights[:, sample]
    centred = responses - np.average(responses, axis=1, weights=weights, keepdims=True)
    weighted = weights * centred
    total = float((weighted * centred).sum())
    cells = {place: _cells(schema[place], matrix[place]) for place in sorted(places)}
    pairs = list(combinations([place for place, each in cells.items() if np.ptp(each)], 2))

    tests, ties = [], []
    for done, (first, second) in enumerate(pairs):
        progress.report(done / len(pairs))
        between, occupied = _between_cells(cells[first] * _CELLS + cells[second], weighted, weights)
        among, within = occupied - len(weights), weights.size - occupied
        if between > 0 and within > 0:
            statistic = between / among / (max(total - between, total * 1e-15) / within)
            tests.append((among, within, statistic))
            ties.append((-between, first, second))
    # A large table takes many p-values down to 0, and then the share explained decides.
    ranked = sorted(zip(progress.silent().isolated(_p_values, tests), ties, strict=True))
    return {(first, second): p_value for p_value, (_, first, second) in ranked}


def _p_values(tests: Sequence[tuple[int, int, float]], progress: Progress) -> list[float]:
    """Apart from the window, which would freeze while SciPy's libraries load."""
    from scipy.special import fdtrc

    return [float(fdtrc(*test)) for test in tests]


def _between_cells(cells: Ints, weighted: Floats, weights: Floats) -> tuple[float, int]:
    """The sum of squares between cells, and the count of occupied ones, over all scores."""
    between, occupied = 0.0, 0
    for its_weighted, its_weights in zip(weighted, weights, strict=True):
        sums, sizes = np.bincount(cells, its_weighted), np.bincount(cells, its_weights)
        has_rows = sizes > 0
        between += float((sums[has_rows] ** 2 / sizes[has_rows]).sum())
        occupied += int(has_rows.sum())
    return between, occupied


def _cells(predictor: Predictor, values: Floats) -> Ints:
    """Octiles, closed on the right. A category's rarer levels share a cell."""
    is_known = ~np.isnan(values)
    known = values[is_known]
    distinct, codes, counts = np.unique(known, return_inverse=True, return_counts=True)
    if predictor.has_levels:
        codes = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _RANGES - 1)[codes]
    elif len(distinct) > _RANGES:
        codes = np.searchsorted(np.quantile(known, np.arange(1, _RANGES) / _RANGES, method="weibull"), known)
    cells = np.full(len(values), _RANGES)
    cells[is_known] = codes
    return cells

"""Cuts that are short enough to read, and that still send every row of the sheet the same way."""

from dataclasses import replace

import numpy as np

from leafbook_engine.analysis.results import Analysis
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.trees.tree import Tree

_SHORT_ENOUGH = 6  # significant digits
_FEWEST, _MOST = 4, 15  # a node's box shows the fewest, and the two should agree where they can
_MOST_DECIMALS = 22  # higher powers of ten are not exact


def with_short_cuts(tree: Tree, analysis: Analysis, progress: Progress) -> Tree:
    """Only for showing: a new row may fall between a cut and its short form."""
    schema, frame = analysis.model.schema, analysis.study.table.frame
    cuts, splits = tree.cut.copy(), tree.splits[np.isfinite(tree.cut[tree.splits])]
    splits = splits[_to_digits(cuts[splits], _SHORT_ENOUGH) != cuts[splits]]
    for place in np.unique(tree.predictor[splits]):
        progress.check()
        if schema[place].type is ColumnType.NUMBER:
            nodes = splits[tree.predictor[splits] == place]
            cuts[nodes] = _shortest(cuts[nodes], np.sort(encode(frame, (schema[place],))[0]))
    return replace(tree, cut=cuts)


def _shortest(cuts: Floats, ordered: Floats) -> Floats:
    shortest, rows_below = cuts, np.searchsorted(ordered, cuts)
    for digits in range(_MOST, _FEWEST - 1, -1):
        short = _to_digits(cuts, digits)
        shortest = np.where(np.searchsorted(ordered, short) == rows_below, short, shortest)
    return shortest


def _to_digits(numbers: Floats, digits: int) -> Floats:
    """Every whole digit stays."""
    size = np.floor(np.log10(np.where(numbers == 0, 1, np.abs(numbers))))
    decimals = np.maximum(digits - 1 - size, 0)
    scale = 10 ** np.minimum(decimals, _MOST_DECIMALS)
    return np.where(decimals > _MOST_DECIMALS, numbers, np.round(numbers * scale) / scale)

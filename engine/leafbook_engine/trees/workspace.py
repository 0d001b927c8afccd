"""What the kernels of exact growth work on. See keys.py and impurity.py for the terms.

While a tree grows its nodes live in slots. Children take the pair of slots that belongs to the boundary
between their rows, which no other split shares, so threads growing different branches need no lock.
Small trees are grown several at once, each on its own copy of the rows. The first slots are then their roots.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import CancelFlag
from leafbook_engine.trees.keys import MOST_DIGIT_BITS
from leafbook_engine.trees.subsets import Buckets, make_buckets

# Why a node is a leaf. One that was never searched ran into max_splits.
UNSEARCHED, PURE, TOO_DEEP, TOO_FEW_TO_SPLIT, LEAVES_TOO_SMALL, ALL_ALIKE = range(6)

Slots = NDArray[np.void]
SLOT = np.dtype(
    [
        ("start", np.int32),  # its range of keys
        ("end", np.int32),
        ("depth", np.int32),
        ("root", np.int32),
        ("left", np.int32),  # the right child is the next slot; 0 in a leaf
        ("predictor", np.int32),
        ("row_below", np.int32),  # the rows whose values lie either side of the cut
        ("row_above", np.int32),
        ("saw_blanks", np.bool_),
        ("blank_left", np.bool_),
        ("stop", np.int8),
        ("improvement", np.float64),  # the gain after the level penalty, as a share of the impurity
    ],
    align=True,
)


class Rules(NamedTuple):
    criterion: int
    min_leaf: int
    min_parent: int
    max_depth: int
    search: int
    max_exact_levels: int
    level_penalty: float
    needs_gain: bool = False  # whether a split must score above 0
    draws: int = 0  # how many predictors a node tries, in random order; 0 is all, in their own order


class Growing(NamedTuple):
    """A tree in progress, shared by all threads."""

    keys: Ints  # [predictor + 1, row with weight]
    # [predictor, row], or empty. With these, keys has two lines: room to sort in, and the rows.
    ranks: Codes
    has_levels: Flags  # [predictor]
    outcomes: Floats  # [row]
    weights: Floats  # [row]
    first_numbers: Ints  # [row]: its number before the branch was renumbered; empty if it has not been
    seeds: Ints  # [root]
    slots: Slots
    cancel: CancelFlag


class Scratch(NamedTuple):
    """One thread's working space."""

    pairs: Floats  # [row, 2]
    row_goes_left: NDArray[np.uint8]  # [row]
    spare_keys: Ints  # [row]
    totals: Floats  # [sum]
    left: Floats  # [sum]
    drawn: Ints  # the predictors, in the order that a node tries them
    scores: Floats  # [draw]: gain less the level penalty
    bucket_goes_left: Flags  # [draw, bucket]
    digit_counts: Ints
    stack: Ints


def make_scratch(rows: int, predictors: int, most_levels: int, sums: int) -> tuple[Scratch, Buckets]:
    scratch = Scratch(
        np.empty((rows, 2)),
        np.empty(rows, np.uint8),
        np.empty(rows, np.int64),
        np.empty(sums),
        np.empty(sums),
        np.empty(predictors, np.int64),
        np.empty(predictors),
        np.empty((predictors, most_levels + 1), np.bool_),
        np.empty(1 << MOST_DIGIT_BITS, np.int64),
        np.empty(rows + 1, np.int64),
    )
    return scratch, make_buckets(most_levels, sums)

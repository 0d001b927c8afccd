"""The arrays that the boosting kernels share.

score      A row's raw prediction: the number, the log-odds, or one of a softmax's inputs.
gradient   The direction in which the loss wants a score to move; `hessian` is the loss's curvature.
           Both are rounded to whole units, so that their sums are the same in any order and on any number
           of threads, and a histogram can be subtracted from another exactly.
packed     gradient << count_bits | rows, so that one addition sums both.
words      A row's packed word, and then its hessian, unless that is 1 for every row.
histogram  For each predictor and bin, the words summed over a node's rows in that bin and all before it.
judges     Validation or held-out rows. They come after the training rows, and never add to a histogram.
passengers Rows that a tree does not learn from but must still score: judges, and rows left out of its sample.
part       One thread's share of a step: a fixed block of the rows, or of the predictors.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.kernel import CancelFlag, inner_kernel
from leafbook_engine.ensembles.boosting.bins import BYTE_BINS, Bins, Bytes
from leafbook_engine.trees.choice import scramble

Records = NDArray[np.void]
Record = Any  # one element of Records, whose fields kernels reach as attributes
RowNumbers = NDArray[np.uint32]

SQUARED, ABSOLUTE, HUBER, LOGISTIC, SOFTMAX = range(5)
DEAL, SEARCH, DIVIDE, APPLY, MEASURE, FINISHED = range(6)
# A tree's seed is that of its rows; these are added to it for its other draws.
PREDICTOR_DRAWS, NOISE_DRAWS = 1 << 59, 1 << 60
LEARNERS, PASSENGERS = range(2)
SQUARES, WEIGHT = range(2)

CHUNK_ROWS = 512  # losses are summed over fixed chunks, so that their rounding owes nothing to the threads
SQUARE_SHIFT = 19  # keeps the sum of squared gradients within a word
LINE = 16  # words between two parts' entries, so that they never share a cache line
TALLY_STRIDE = BYTE_BINS + 8  # a power of two would crowd every predictor into the same few cache sets


def _record(whole: str, decimal: str, switches: str = "") -> np.dtype[np.void]:
    kinds = ((whole, np.int64), (decimal, np.float64), (switches, np.bool_))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


# Whole numbers, decimals, switches. `score` and `seed` change with each tree, and `clip` and `gradient_unit`
# with each round.
SETTINGS = _record(
    "loss parts training_rows count_bits hessian_mask fewest_to_tally "
    "min_leaf max_depth predictors_per_split score seed",
    "learning_rate row_share l2 level_penalty split_noise clip gradient_unit hessian_unit weight_unit",
    "needs_totals",
)
STATE = _record("step parent smaller nodes levels", "", "tallies_rows")
PREDICTOR = _record("first_bin bins direction", "", "has_levels")
NODE = _record(
    "left depth slot packed hessian squares weight level_start level_end", "value low high", "larger_left"
)
SPLIT = _record(
    "predictor bin left_packed left_hessian",  # `bin` is the last on the left, or a count of ordered levels
    "gain merit",  # the merit is the gain less any level penalty
    "blank_left saw_blanks",
)


class Workspace(NamedTuple):
    settings: Records  # [1]
    state: Records  # [1]: the step in hand
    signals: Ints  # [part × LINE]
    cancel: CancelFlag
    predictors: Records
    columns: Bins  # [predictor, row]
    by_row: Bytes  # [training row, predictor]
    outcomes: Floats
    weights: Floats  # empty if all are 1
    scores: Floats  # [score, row]
    fitted: Floats  # [score, row] probabilities; for numbers, the scores themselves
    losses: Floats  # [training or judges, chunk]
    words: Ints  # [training row, word]
    order: RowNumbers  # [depth % 2, place]: a node's rows lie together in each part's block
    ranges: Ints  # [part, node, LEARNERS or PASSENGERS, start or end] in `order`
    totals: Ints  # [part, LINE]: SQUARES and WEIGHT of the newest node
    tallies: Ints  # [part, (predictor × TALLY_STRIDE + bin) × words + word], not yet cumulative
    histograms: Ints  # [slot, word, a predictor's first_bin + bin]
    nodes: Records  # in the order of growth
    splits: Records  # by node: the best that it has
    found: Records  # [part, child]: the best among the part's predictors
    drawn: Flags  # [child, predictor]: whether the search may use it
    noise: Floats
    level_keys: Floats  # [part, level], scratch
    level_bins: Ints  # [part, 3, level], scratch
    goes_left: Bytes  # by bin, for the split in hand
    levels: Ints  # of each split's smaller child


@inner_kernel
def share_start(count: int, part: int, parts: int) -> int:
    return count * part // parts


@inner_kernel
def random_bits(seed: int, index: int) -> int:
    """32 bits that depend on nothing else, so any thread can draw them."""
    return int(np.int64(scramble(np.uint64(seed + index)) >> np.uint64(32)))


_OFFSET = 1.5 * 2**52  # near it, floats step by 1 as their bits do
_OFFSET_BITS = int(np.float64(_OFFSET).view(np.int64))


@inner_kernel
def rows_in(settings: Record, packed: int) -> int:
    return int(packed & (1 << settings.count_bits) - 1)


@inner_kernel
def gradient_in(settings: Record, packed: int) -> float:
    return float(as_float(packed >> settings.count_bits) * settings.gradient_unit)


@inner_kernel
def as_float(units: int) -> float:
    """Exact below 2**51. Unlike a plain conversion, it has vector instructions without AVX-512."""
    return float(np.int64(units + _OFFSET_BITS).view(np.float64)) - _OFFSET

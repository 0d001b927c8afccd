"""Finds a node's best split on one predictor, from its histogram.

`packed` and `hessians` [bin] are that predictor's cumulative sums. Where every hessian is 1 they are the same
array, and `mask` keeps only the count of rows.
"""

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.kernel import float_bits, inner_kernel
from leafbook_engine.ensembles.boosting.bins import BYTE_BINS
from leafbook_engine.ensembles.boosting.workspace import SQUARE_SHIFT, Record, as_float, gradient_in, rows_in
from leafbook_engine.trees.ordering import fill_order

_LAST_BIN = BYTE_BINS - 1
_ROUNDING = 1e-10  # of a node's own worth: any smaller gain is no gain


@inner_kernel
def best_step(settings: Record, node: Record, packed: int, hessian: int) -> float:
    """The Newton step for some of the node's rows, within the node's bounds."""
    step = gradient_in(settings, packed) / (as_float(hessian) * settings.hessian_unit + settings.l2)
    return float(min(max(step, node.low), node.high))


@inner_kernel
def _worth(settings: Record, packed: int, hessian: int, step: float) -> float:
    """Twice the loss that the step saves; for squared loss, the fall in the sum of squares."""
    return float(
        step
        * (
            2 * gradient_in(settings, packed)
            - step * (as_float(hessian) * settings.hessian_unit + settings.l2)
        )
    )


@inner_kernel
def _own_worth(settings: Record, node: Record) -> float:
    return _worth(settings, node.packed, node.hessian, node.value)


@inner_kernel
def _children_worth(settings: Record, node: Record, direction: int, packed: int, hessian: int) -> float:
    """Given the left child's sums. -inf if a child is too small, or the steps go against `direction`."""
    right_packed, right_hessian = node.packed - packed, node.hessian - hessian
    left_step = best_step(settings, node, packed, hessian)
    right_step = best_step(settings, node, right_packed, right_hessian)
    worth = _worth(settings, packed, hessian, left_step) + _worth(
        settings, right_packed, right_hessian, right_step
    )
    is_allowed = (min(rows_in(settings, packed), rows_in(settings, right_packed)) >= settings.min_leaf) & (
        direction * (right_step - left_step) >= 0
    )
    return worth if is_allowed else -np.inf


@inner_kernel
def spread(settings: Record, node: Record) -> float:
    """The gain that a split on nothing but chance would have, on average."""
    squares = node.squares * float(1 << SQUARE_SHIFT) * settings.gradient_unit**2
    about_mean = squares - gradient_in(settings, node.packed) ** 2 / rows_in(settings, node.packed)
    return float(max(about_mean, 0.0) / (node.hessian * settings.hessian_unit))


@inner_kernel
def _offer(
    settings: Record, node: Record, direction: int, packed: int, hessian: int, penalty: float, best: Record
) -> bool:
    """Make the split with these left sums the `best`, if it is."""
    own = _own_worth(settings, node)
    gain = _children_worth(settings, node, direction, packed, hessian) - own
    if not gain - penalty > max(best.merit, _ROUNDING * abs(own)):
        return False
    best.gain, best.merit, best.left_packed, best.left_hessian = gain, gain - penalty, packed, hessian
    return True


@inner_kernel
def _best_cut(
    settings: Record,
    node: Record,
    direction: int,
    packed: Ints,
    hessians: Ints,
    mask: int,
    less_packed: int,
    less_hessian: int,
    noise: Floats,
) -> int:
    """The last bin on the left, or 0 if no cut gains. The `less` sums are those of blanks that go right.

    Noise moves the cut among those that chance could have made the best. Later trees then cut nearby rather
    than at the very same place, which smooths the steps of the model.
    """
    own = _own_worth(settings, node)
    shake = settings.split_noise * np.sqrt(spread(settings, node)) if settings.split_noise else 0.0
    top = 0
    for each in range(1, len(packed) - 1):
        cell = np.uint64(each)
        left_packed, left_hessian = packed[cell] - less_packed, (hessians[cell] & mask) - less_hessian
        gain = _children_worth(settings, node, direction, left_packed, left_hessian) - own
        rank = np.sqrt(abs(gain)) + shake * noise[cell] if shake else gain
        # A rank's last bits make room for its bin, so that a plain maximum finds both, many bins at a time.
        top = max(top, (float_bits(rank) | _LAST_BIN) - each if gain > 0 else 0)
    return _LAST_BIN - (top & _LAST_BIN) if top else 0


@inner_kernel
def search_cuts(
    settings: Record,
    node: Record,
    direction: int,
    packed: Ints,
    hessians: Ints,
    mask: int,
    noise: Floats,
    best: Record,
) -> bool:
    """Returns whether it improved on `best`."""
    blank_packed, blank_hessian = packed[0], hessians[0] & mask
    has_blanks, last = blank_packed != 0, len(packed) - 1
    improved = False
    if has_blanks and _offer(
        settings, node, 0, node.packed - blank_packed, node.hessian - blank_hessian, 0.0, best
    ):
        best.bin, best.blank_left, improved = last, False, True

    for blank_left in range(1 + has_blanks):
        less_packed, less_hessian = blank_packed * (1 - blank_left), blank_hessian * (1 - blank_left)
        cut = _best_cut(settings, node, direction, packed, hessians, mask, less_packed, less_hessian, noise)
        if not cut:
            continue
        left_packed, left_hessian = packed[cut] - less_packed, (hessians[cut] & mask) - less_hessian
        if _offer(settings, node, direction, left_packed, left_hessian, 0.0, best):
            # Where the node has no rows in the next bins, the cut goes halfway across the gap.
            same = before = cut
            while same + 1 < last and packed[same + 1] == packed[cut]:
                same += 1
            while before > 1 and packed[before - 1] == packed[cut]:
                before -= 1
            best.bin, best.blank_left, improved = (before + same) // 2, blank_left == 1, True
    return improved


@inner_kernel
def in_bin(sums: Ints, which: int) -> int:
    return int(sums[which]) - (int(sums[which - 1]) if which else 0)


@inner_kernel
def list_levels(
    settings: Record, packed: Ints, hessians: Ints, mask: int, keys: Floats, present: Ints
) -> tuple[int, float]:
    """Fill in the bins that hold rows, and a key to order them by.

    Returns their count, and the worth of giving each a step of its own, which no split can pass.
    """
    count, utmost = 0, 0.0
    for each in range(len(packed)):
        own = in_bin(packed, each)
        if own != 0:
            gradient, hessian = (
                gradient_in(settings, own),
                (in_bin(hessians, each) & mask) * settings.hessian_unit,
            )
            keys[count], present[count] = gradient / hessian, each
            utmost += gradient * gradient / hessian
            count += 1
    return count, utmost


@inner_kernel
def search_levels(
    settings: Record,
    node: Record,
    packed: Ints,
    hessians: Ints,
    mask: int,
    keys: Floats,
    scratch: Ints,
    best: Record,
) -> bool:
    """Order the levels by their steps, and try each prefix. Returns whether it improved on `best`."""
    present, order = scratch[0], scratch[1]
    count, utmost = list_levels(settings, packed, hessians, mask, keys, present)
    penalty = settings.level_penalty * (count - 2) * spread(settings, node)
    if count < 2 or utmost * (1 + _ROUNDING) - _own_worth(settings, node) - penalty < best.merit:
        return False
    fill_order(keys, order[:count], scratch[2])
    left_packed = left_hessian = 0
    improved = False
    for place in range(count - 1):
        left_packed += in_bin(packed, present[order[place]])
        left_hessian += in_bin(hessians, present[order[place]]) & mask
        if _offer(settings, node, 0, left_packed, left_hessian, penalty, best):
            best.bin, improved = place + 1, True
    return improved

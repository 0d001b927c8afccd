"""Puts a category's levels in order, inside a kernel."""

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.kernel import float_bits, inner_kernel
from leafbook_engine.trees.keys import RANK_SHIFT, ROW, sort_by_digit

_SHELL_GAPS = (
    *(230_000, 102_000, 45_400, 20_200, 8_970, 3_985, 1_750),
    *(701, 301, 132, 57, 23, 10, 4, 1),
)
_DIGIT_BITS = 8
_FEWEST_FOR_RADIX_SORT = 48
ORDERING_ROOM = 1 << _DIGIT_BITS  # how much longer than the order its spare must be


@inner_kernel
def fill_order(sort_by: Floats, order: Ints, spare: Ints) -> None:
    """A stable argsort. A radix sort on the leading bits leaves a Shell sort little to mispredict."""
    for place in range(len(order)):
        order[place] = place
    if len(order) >= _FEWEST_FOR_RADIX_SORT:
        _order_roughly(sort_by, order, spare)
    for gap in _SHELL_GAPS:
        for start in range(gap, len(order)):
            moving, place = order[start], start
            value = sort_by[np.uint64(moving)]
            while place >= gap:
                other = order[np.uint64(place - gap)]
                others = sort_by[np.uint64(other)]
                if (others < value) | ((others == value) & (other < moving)):
                    break
                order[np.uint64(place)] = other
                place -= gap
            order[np.uint64(place)] = moving


@inner_kernel
def _order_roughly(sort_by: Floats, order: Ints, spare: Ints) -> None:
    for place in range(len(order)):
        bits = float_bits(sort_by[place])
        rising = bits ^ (bits >> 63 | -1 << 63)  # as an unsigned number
        order[place] = rising & ~ROW | place
    source, into, counts = order, spare[: len(order)], spare[len(order) : len(order) + ORDERING_ROOM]
    for shift in range(RANK_SHIFT, 64, _DIGIT_BITS):  # an even number of passes, so they end in `order`
        sort_by_digit(source, into, shift, counts)
        source, into = into, source
    for place in range(len(order)):
        order[place] &= ROW

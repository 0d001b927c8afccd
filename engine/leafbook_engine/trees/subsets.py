"""The best division of a category's levels. See impurity.py for the terms.

A bucket holds the sums of one level that is present in the node; blanks are one more bucket.
Every search but the exact one puts the buckets in some order and tries each prefix of it.
"""

from typing import NamedTuple

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.kernel import CancelFlag, inner_kernel, is_raised
from leafbook_engine.trees.impurity import MEANS, NO_GAIN, group_gain, split_gain
from leafbook_engine.trees.keys import ROW
from leafbook_engine.trees.ordering import ORDERING_ROOM, fill_order

AUTO, ORDERED, EXACT, PULL_LEFT, PCA, ONE_VS_ALL = range(6)
SEARCHES = {
    "auto": AUTO,
    "ordered": ORDERED,
    "exact": EXACT,
    "pull_left": PULL_LEFT,
    "pca": PCA,
    "one_vs_all": ONE_VS_ALL,
}

_POWER_ITERATIONS = 200


class Buckets(NamedTuple):
    """One thread's working space."""

    sums: Floats  # [bucket, sum]
    rows: Ints  # [bucket]
    sort_by: Floats  # [bucket]
    orders: Ints  # [sum, bucket]: line 0 is spare, and the others rise with that class's share
    vectors: Floats  # [sum + 3, sum]: three spare vectors, then a square matrix
    unmoved: Ints  # [sum]: how much of each order is still on the right
    spare: Ints  # for putting buckets in order


def make_buckets(most_levels: int, sums: int) -> Buckets:
    size = most_levels + 1
    return Buckets(
        np.empty((size, sums)),
        np.empty(size, np.int64),
        np.empty(size),
        np.empty((sums, size), np.int64),
        np.empty((sums + 3, sums)),
        np.empty(sums, np.int64),
        np.empty(size + ORDERING_ROOM, np.int64),
    )


@inner_kernel
def fill_buckets(criterion: int, keys: Ints, pairs: Floats, sums: Floats, rows: Ints) -> int:
    """Returns how many there are."""
    count = place = 0
    while place < len(keys):
        bucket, start, last_key = sums[count], place, keys[place] | ROW
        for each in range(len(bucket)):
            bucket[each] = 0.0
        weight = value = 0.0
        while place < len(keys) and keys[place] <= last_key:
            row = keys[place] & ROW
            weight += pairs[row, 0]
            if criterion == MEANS:
                value += pairs[row, 1]
            else:
                bucket[1 + int(pairs[row, 1])] += pairs[row, 0]
            place += 1
        bucket[0] = weight
        bucket[1] += value
        rows[count] = place - start
        count += 1
    return count


@inner_kernel
def gain_ceiling(criterion: int, sums: Floats, count: int, totals: Floats) -> float:
    """No division in two gains more than giving every level a child of its own."""
    ceiling = 0.0
    for bucket in range(count):
        ceiling += group_gain(criterion, sums[bucket], totals)
    return ceiling


@inner_kernel
def best_subset(
    criterion: int,
    search: int,
    max_exact_levels: int,
    buckets: Buckets,
    totals: Floats,
    min_leaf: int,
    tie: float,
    goes_left: Flags,
    cancel: CancelFlag,
) -> float:
    """Returns the gain, and sets `goes_left`, which has a place for each bucket."""
    count = len(goes_left)
    sums, rows, left = buckets.sums[:count], buckets.rows[:count], buckets.vectors[0]
    if search == AUTO and len(totals) <= 3:
        search = ORDERED
    if search == EXACT or (search == AUTO and count <= max_exact_levels):
        return _try_every_subset(criterion, sums, rows, totals, left, min_leaf, tie, goes_left, cancel)

    best = NO_GAIN
    sort_by, order = buckets.sort_by[:count], buckets.orders[0][:count]
    for each in range(len(totals) - 1 if search == ORDERED else 1, len(totals)):
        if search == PCA or (criterion != MEANS and totals[each] == 0):
            continue
        for bucket in range(count):
            sort_by[bucket] = sums[bucket, each] / sums[bucket, 0]
        by_share = buckets.orders[each][:count]
        fill_order(sort_by, by_share, buckets.spare)
        if search != PULL_LEFT:
            best = _try_prefixes(
                criterion, by_share, sums, rows, totals, left, min_leaf, best, tie, goes_left
            )
    if search in (AUTO, PULL_LEFT):
        _order_by_pulling_left(criterion, buckets, totals, order)
        best = _try_prefixes(criterion, order, sums, rows, totals, left, min_leaf, best, tie, goes_left)
    if search in (AUTO, PCA):
        _project_on_first_component(sums, totals, buckets.vectors, sort_by)
        fill_order(sort_by, order, buckets.spare)
        best = _try_prefixes(criterion, order, sums, rows, totals, left, min_leaf, best, tie, goes_left)
    return best


@inner_kernel
def _try_prefixes(
    criterion: int,
    order: Ints,
    sums: Floats,
    rows: Ints,
    totals: Floats,
    left: Floats,
    min_leaf: int,
    best: float,
    tie: float,
    goes_left: Flags,
) -> float:
    """Returns the better of `best` and the best prefix, which then takes over `goes_left`."""
    left_rows = right_rows = best_length = 0
    for bucket in order:
        right_rows += rows[bucket]
    for each in range(len(left)):
        left[each] = 0.0
    for place in range(len(order) - 1):
        bucket = order[place]
        left_rows += rows[bucket]
        right_rows -= rows[bucket]
        for each in range(len(left)):
            left[each] += sums[bucket, each]
        if min(left_rows, right_rows) >= min_leaf:
            gain = split_gain(criterion, left, totals)
            if gain > best + tie:
                best, best_length = gain, place + 1
    if best_length:
        for place in range(len(order)):
            goes_left[order[place]] = place < best_length
    return best


@inner_kernel
def _try_every_subset(
    criterion: int,
    sums: Floats,
    rows: Ints,
    totals: Floats,
    left: Floats,
    min_leaf: int,
    tie: float,
    goes_left: Flags,
    cancel: CancelFlag,
) -> float:
    """In Gray code order, so that each subset is one move from the last. The last bucket stays right."""
    left_rows = all_rows = subset = best_subset = 0
    for bucket in range(len(rows)):
        all_rows += rows[bucket]
    for each in range(len(left)):
        left[each] = 0.0
    best = NO_GAIN
    for step in range(1, 1 << (len(rows) - 1)):
        bucket = 0
        while not step >> bucket & 1:
            bucket += 1
        if bucket > 12 and is_raised(cancel):
            return NO_GAIN
        subset ^= 1 << bucket
        direction = 1 if subset >> bucket & 1 else -1
        left_rows += direction * rows[bucket]
        for each in range(len(left)):
            left[each] += direction * sums[bucket, each]
        if min(left_rows, all_rows - left_rows) >= min_leaf:
            gain = split_gain(criterion, left, totals)
            if gain > best + tie:
                best, best_subset = gain, subset
    for bucket in range(len(rows)):
        goes_left[bucket] = best_subset >> bucket & 1
    return best


@inner_kernel
def _order_by_pulling_left(criterion: int, buckets: Buckets, totals: Floats, order: Ints) -> None:
    """Each class offers the unmoved bucket with most of it, and the offer that gains most moves next."""
    left, trial, is_moved = buckets.vectors[0], buckets.vectors[1], buckets.sort_by
    for each in range(len(totals)):
        left[each] = 0.0
        buckets.unmoved[each] = len(order)
    for bucket in range(len(order)):
        is_moved[bucket] = 0.0
    for place in range(len(order)):
        best, pulled = NO_GAIN, 0
        for offering in range(1, len(totals)):
            if criterion != MEANS and totals[offering] == 0:
                continue
            while is_moved[buckets.orders[offering, buckets.unmoved[offering] - 1]]:
                buckets.unmoved[offering] -= 1
            bucket = buckets.orders[offering, buckets.unmoved[offering] - 1]
            for each in range(len(totals)):
                trial[each] = left[each] + buckets.sums[bucket, each]
            gain = split_gain(criterion, trial, totals)
            if gain > best or best == NO_GAIN:
                best, pulled = gain, bucket
        order[place] = pulled
        is_moved[pulled] = 1.0
        for each in range(len(totals)):
            left[each] += buckets.sums[pulled, each]


@inner_kernel
def _project_on_first_component(sums: Floats, totals: Floats, vectors: Floats, scores: Floats) -> None:
    """Each bucket's class shares, along the direction in which buckets differ most."""
    size = len(totals)
    direction, product, covariance = vectors[1], vectors[2], vectors[3:]
    for one in range(1, size):
        direction[one] = np.sqrt(one + 1.0)  # uneven, so as not to start at right angles to the answer
        for other in range(1, size):
            covariance[one, other] = 0.0
    for bucket in range(len(sums)):
        for one in range(1, size):
            product[one] = sums[bucket, one] / sums[bucket, 0] - totals[one] / totals[0]
        for one in range(1, size):
            for other in range(1, size):
                covariance[one, other] += sums[bucket, 0] * product[one] * product[other]

    for _ in range(_POWER_ITERATIONS):
        length = change = 0.0
        for one in range(1, size):
            product[one] = 0.0
            for other in range(1, size):
                product[one] += covariance[one, other] * direction[other]
            length += product[one] ** 2
        if length == 0:
            break
        for one in range(1, size):
            unit = product[one] / np.sqrt(length)
            change += abs(unit - direction[one])
            direction[one] = unit
        if change < 1e-9:
            break

    for bucket in range(len(sums)):
        scores[bucket] = 0.0
        for one in range(1, size):
            scores[bucket] += direction[one] * sums[bucket, one] / sums[bucket, 0]

"""Splits nodes: the hot loop of exact growth. See keys.py and impurity.py for the terms."""

import numpy as np
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Flags, Ints
from leafbook_engine.core.kernel import inner_kernel, is_raised, kernel
from leafbook_engine.trees.choice import NO_DRAW, TIE, best_cut, choose_predictor, sorted_line
from leafbook_engine.trees.impurity import prepare_node
from leafbook_engine.trees.keys import BLANK_RANK, RANK_SHIFT, ROW
from leafbook_engine.trees.subsets import Buckets
from leafbook_engine.trees.workspace import (
    ALL_ALIKE,
    LEAVES_TOO_SMALL,
    PURE,
    TOO_DEEP,
    TOO_FEW_TO_SPLIT,
    UNSEARCHED,
    Growing,
    Rules,
    Scratch,
)

LOOK_ONLY, ONE_SPLIT, WHOLE_BRANCH = range(3)


@kernel
def grow_branch(
    top: int, tops: int, reach: int, tree: Growing, rules: Rules, scratch: Scratch, buckets: Buckets
) -> None:
    """Work on the nodes in `tops` slots from `top` on, as far as `reach` says."""
    for place in range(tops):
        scratch.stack[place] = top + place
    waiting = tops
    while waiting and not is_raised(tree.cancel):
        waiting -= 1
        left = _split(scratch.stack[waiting], reach, tree, rules, scratch, buckets)
        if left and reach == WHOLE_BRANCH:
            scratch.stack[waiting], scratch.stack[waiting + 1] = left + 1, left
            waiting += 2


@inner_kernel
def _limit_reached(rows: int, depth: int, rules: Rules) -> int:
    if depth >= rules.max_depth:
        return TOO_DEEP
    if rows < 2 * rules.min_leaf:
        return LEAVES_TOO_SMALL
    return TOO_FEW_TO_SPLIT if rows < rules.min_parent else UNSEARCHED


@inner_kernel
def _split(slot: int, reach: int, tree: Growing, rules: Rules, scratch: Scratch, buckets: Buckets) -> int:
    """Returns the left child's slot, or 0."""
    node = tree.slots[slot]
    start, end, depth = node["start"], node["end"], node["depth"]
    rows = tree.keys[-1][start:end]
    impurity = prepare_node(rules.criterion, rows, tree.outcomes, tree.weights, scratch.pairs, scratch.totals)
    node["stop"] = PURE if impurity <= 0 else _limit_reached(len(rows), depth, rules)
    if node["stop"] or reach == LOOK_ONLY:
        return 0

    draw, varies = choose_predictor(slot, impurity, tree, rules, scratch, buckets)
    if draw == NO_DRAW:
        node["stop"] = LEAVES_TOO_SMALL if varies else ALL_ALIKE
        return 0

    predictor, score = scratch.drawn[draw], scratch.scores[draw]
    keys = tree.keys[sorted_line(predictor, start, end, tree, scratch)][start:end]
    if tree.has_levels[predictor]:
        left_rows = _mark_by_level(keys, scratch.bucket_goes_left[draw], scratch.row_goes_left)
    else:
        _, below, blanks_left = best_cut(keys, score - TIE * impurity, np.bool_(True), rules, scratch)
        left_rows = below + blanks_left
        _mark(keys[:below], np.True_, scratch.row_goes_left)
        _mark(keys[below : len(keys) - blanks_left], np.False_, scratch.row_goes_left)
        _mark(keys[len(keys) - blanks_left :], np.True_, scratch.row_goes_left)
        node["row_below"], node["row_above"] = (
            _first_number(keys[below - 1], tree),
            _first_number(keys[below], tree),
        )
    node["predictor"] = predictor
    node["improvement"] = score / impurity
    node["saw_blanks"] = keys[-1] >> RANK_SHIFT == BLANK_RANK
    node["blank_left"] = scratch.row_goes_left[keys[-1] & ROW]

    # Predictors need partitioning only if a child will be searched.
    is_last = _limit_reached(max(left_rows, len(keys) - left_rows), depth + 1, rules) != UNSEARCHED
    for line in range(len(tree.keys) - 1 if is_last or len(tree.ranks) else 0, len(tree.keys)):
        if is_raised(tree.cancel):
            return 0
        keys = tree.keys[line][start:end]
        # A constant predictor stays constant below, so no one will look at which rows its keys name.
        if keys[0] ^ keys[-1] > ROW or line == len(tree.keys) - 1:
            _partition(keys, scratch.row_goes_left, scratch.spare_keys)

    boundary = start + left_rows
    left = len(tree.seeds) + 2 * (boundary // rules.min_leaf - 1)
    for side in range(2):
        child = tree.slots[left + side]
        child["start"], child["end"] = (boundary, end) if side else (start, boundary)
        child["depth"], child["root"] = depth + 1, node["root"]
    node["left"] = left
    return int(left)


@inner_kernel
def _first_number(key: int, tree: Growing) -> int:
    return int(tree.first_numbers[key & ROW]) if len(tree.first_numbers) else key & ROW


@inner_kernel
def _mark(keys: Ints, goes_left: np.bool_, row_goes_left: NDArray[np.uint8]) -> None:
    for place in range(len(keys)):
        row_goes_left[keys[place] & ROW] = goes_left


@inner_kernel
def _mark_by_level(keys: Ints, bucket_goes_left: Flags, row_goes_left: NDArray[np.uint8]) -> int:
    bucket = left_rows = 0
    previous = keys[0]
    for key in keys:
        bucket += key ^ previous > ROW
        row_goes_left[key & ROW] = bucket_goes_left[bucket]
        left_rows += bucket_goes_left[bucket]
        previous = key
    return left_rows


@inner_kernel
def _partition(keys: Ints, row_goes_left: NDArray[np.uint8], spare: Ints) -> None:
    """Stable, and without a branch to mispredict: write each key to both sides, and advance one."""
    left = np.uint64(0)
    for place in range(len(keys)):
        key = keys[place]
        keys[left] = key
        spare[np.uint64(place) - left] = key
        left += np.uint64(row_goes_left[key & ROW])
    right = keys[left:]
    for place in range(len(right)):
        right[place] = spare[place]

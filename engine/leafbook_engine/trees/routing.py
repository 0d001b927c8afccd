"""Sends rows down trees. The rule for which way a row goes is written here and nowhere else.

Rows go in tiles, and neither way of moving a tile has a branch that depends on the row.
A small tree is swept: every split is tried on the whole tile, which compiles to vector instructions.
A large one is walked: each row steps down a level in turn, so that their waits for memory overlap.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import inner_kernel, kernel
from leafbook_engine.core.progress import Progress

if TYPE_CHECKING:
    from leafbook_engine.trees.tree import Tree

WALKS_PER_CALL = 262_144  # of one row down one tree; few enough to let Cancel through
_TILE = 256
_MOST_PREDICTORS_TO_FETCH = 64  # with more, a walk reads too few of them to gain by it
_VALUES_PER_CACHE_LINE = 8
_MOST_NODES_TO_SWEEP = 160
_FEWEST_ROWS_TO_SWEEP = 24
_OTHER_BIT, _BLANK_BIT = 62, 63  # of a mask; the bits below stand for the levels with those codes
_WORD_BITS, _MOST_WORDS_PER_LEVEL = 64, 4

# All that a step reads, side by side. A leaf's `right` is itself, and nothing passes its cut.
_STEP = np.dtype([("cut", np.float64), ("right", np.uint32), ("predictor_and_blank", np.uint32)])


class Routes(NamedTuple):
    """Some trees end to end. Arrays are by node unless they say otherwise."""

    first_node: Ints  # [tree + 1]
    can_sweep: Flags  # [tree]
    steps: NDArray[np.void]
    masks: NDArray[np.uint64]  # what goes left at a split by levels; 0 if it names a level too high to fit
    blank_left: Flags
    larger_left: Flags
    level_start: Ints
    levels: Codes
    # Where a mask is too short: a bit for each level up to the last listed, unless that would waste memory.
    word_start: Ints
    words: NDArray[np.uint64]


class _Tile(NamedTuple):
    """One thread's working space."""

    nodes: NDArray[np.uint32]  # where each row has got to
    small_nodes: NDArray[np.uint8]  # the same during a sweep, which is quicker on narrow numbers
    moving: NDArray[np.uint32]  # the rows that are not yet in a leaf
    fetched: Floats  # [1]: somewhere to put what `_fetch` reads, or the compiler would drop the reads


def _new_tile() -> _Tile:
    return _Tile(
        np.empty(_TILE, np.uint32), np.empty(_TILE, np.uint8), np.empty(_TILE, np.uint32), np.empty(1)
    )


def end_to_end(trees: Sequence[Tree], field: str) -> NDArray[Any]:
    arrays = [getattr(tree, field) for tree in trees]
    return np.ascontiguousarray(arrays[0]) if len(arrays) == 1 else np.concatenate(arrays)


def make_routes(trees: Sequence[Tree]) -> Routes:
    level_start = trees[0].level_start
    if len(trees) > 1:
        offsets = np.cumsum([0, *(len(tree.levels) for tree in trees)])
        starts = [tree.level_start[:-1] + offset for tree, offset in zip(trees, offsets, strict=False)]
        level_start = np.concatenate([*starts, offsets[-1:]])
    first_node = np.cumsum([0, *map(len, trees)])
    levels = end_to_end(trees, "levels")
    word_start = _word_starts(level_start, levels)
    routes = Routes(
        first_node,
        np.empty(len(trees), np.bool_),
        np.empty(first_node[-1], _STEP),
        np.empty(first_node[-1], np.uint64),
        end_to_end(trees, "blank_left"),
        end_to_end(trees, "larger_left"),
        level_start,
        levels,
        word_start,
        np.zeros(word_start[-1], np.uint64),
    )
    _fill_routes(end_to_end(trees, "left"), end_to_end(trees, "predictor"), end_to_end(trees, "cut"), routes)
    return routes


def _word_starts(level_start: Ints, levels: Codes) -> Ints:
    starts = np.zeros(len(level_start), np.int64)
    if levels.max(initial=0) >= _OTHER_BIT:
        listed, last = np.diff(level_start), levels[level_start[1:] - 1]
        words = last // _WORD_BITS + 2  # the last stays empty, and stands for all higher levels
        np.cumsum(words * ((last >= _OTHER_BIT) & (words <= _MOST_WORDS_PER_LEVEL * listed)), out=starts[1:])
    return starts


def move_to_leaves(routes: Routes, matrix: Floats, leaves: Codes, progress: Progress) -> None:
    """In the first tree. `leaves` holds, to begin with, a node that each row is known to reach."""
    tile = _new_tile()
    for start in range(0, len(leaves), WALKS_PER_CALL):
        progress.check()
        _find_leaves(routes, 0, matrix, start, min(start + WALKS_PER_CALL, len(leaves)), tile, leaves)


def add_leaf_values(
    routes: Routes,
    values: Floats,
    scales: Floats,
    first_score: Ints,
    matrix: Floats,
    rows: range,
    raw: Floats,
) -> None:
    """Tree by tree, so that a row's sum does not depend on which rows are with it."""
    _add_leaf_values(routes, values, scales, first_score, matrix, rows.start, rows.stop, _new_tile(), raw)


@inner_kernel
def left_by_cut(x: float, cut: float, blank_left: bool) -> bool:
    return bool((x < cut) | (np.isnan(x) & blank_left))


@inner_kernel
def left_by_mask(x: float, mask: np.uint64) -> bool:
    bit = _BLANK_BIT if np.isnan(x) else min(x, _OTHER_BIT)
    return bool(mask >> np.uint64(np.int32(bit)) & np.uint64(1))


@inner_kernel
def left_by_list(x: float, routes: Routes, node: int) -> bool:
    if np.isnan(x):
        return bool(routes.blank_left[node])
    if routes.word_start[node] < routes.word_start[node + 1]:
        words = routes.words[routes.word_start[node] : routes.word_start[node + 1]]
        return bool(routes.larger_left[node] != _is_listed(x, words))
    low, count = routes.level_start[node], routes.level_start[node + 1] - routes.level_start[node]
    while count > 1:
        low += (count >> 1) * (routes.levels[low + (count >> 1)] <= x)
        count -= count >> 1
    return bool(routes.larger_left[node] != (count > 0 and routes.levels[low] == x))


@inner_kernel
def _is_listed(level: float, words: NDArray[np.uint64]) -> bool:
    bit = np.uint64(min(int(level), len(words) * _WORD_BITS - 1))
    return bool(words[bit // np.uint64(_WORD_BITS)] >> bit % np.uint64(_WORD_BITS) & np.uint64(1))


@kernel
def _fill_routes(left: Codes, predictor: Codes, cut: Floats, routes: Routes) -> None:
    for tree in range(len(routes.can_sweep)):
        first, end = routes.first_node[tree], routes.first_node[tree + 1]
        routes.can_sweep[tree] = end - first <= _MOST_NODES_TO_SWEEP
        for node in range(first, end):
            step, is_split = routes.steps[node], left[node] != 0
            step["cut"] = cut[node] if is_split else -np.inf
            step["right"] = left[node] + 1 if is_split else node - first
            step["predictor_and_blank"] = (2 * predictor[node] + routes.blank_left[node]) * is_split
            if np.isnan(step["cut"]):
                routes.masks[node] = _mask_of(routes, node)
                words = routes.words[routes.word_start[node] : routes.word_start[node + 1]]
                if len(words):
                    for level in routes.levels[routes.level_start[node] : routes.level_start[node + 1]]:
                        words[level // _WORD_BITS] |= np.uint64(1 << level % _WORD_BITS)
                routes.can_sweep[tree] &= routes.masks[node] != 0 or len(words) > 0


@inner_kernel
def _mask_of(routes: Routes, node: int) -> np.uint64:
    to_smaller = (routes.blank_left[node] != routes.larger_left[node]) << _BLANK_BIT
    for place in range(routes.level_start[node], routes.level_start[node + 1]):
        if routes.levels[place] >= _OTHER_BIT:
            return np.uint64(0)
        to_smaller |= 1 << routes.levels[place]
    return np.uint64(~to_smaller if routes.larger_left[node] else to_smaller)


@inner_kernel
def _sweep(routes: Routes, tree: int, matrix: Floats, start: int, end: int, tile: _Tile) -> None:
    first, nodes = routes.first_node[tree], tile.small_nodes
    for row in range(end - start):
        nodes[row] = tile.nodes[row]
    for node in range(routes.first_node[tree + 1] - first):
        step = routes.steps[first + node]
        if step["right"] == node:
            continue
        x = matrix[step["predictor_and_blank"] >> 1][start:end]
        here, right, left = np.uint8(node), np.uint8(step["right"]), np.uint8(step["right"] - 1)
        cut, blank_left, mask = step["cut"], routes.blank_left[first + node], routes.masks[first + node]
        if np.isnan(cut) and not mask:
            words = routes.words[routes.word_start[first + node] : routes.word_start[first + node + 1]]
            larger_left = routes.larger_left[first + node]
            for row in range(len(x)):
                goes_left = blank_left if np.isnan(x[row]) else larger_left != _is_listed(x[row], words)
                nodes[row] += (nodes[row] == here) * (right - goes_left - here)
        elif np.isnan(cut):
            for row in range(len(x)):
                child = left if left_by_mask(x[row], mask) else right
                nodes[row] = child if nodes[row] == here else nodes[row]
        else:
            for row in range(len(x)):
                child = left if left_by_cut(x[row], cut, blank_left) else right
                nodes[row] = child if nodes[row] == here else nodes[row]
    for row in range(end - start):
        tile.nodes[row] = nodes[row]


@inner_kernel
def _walk(routes: Routes, tree: int, matrix: Floats, start: int, end: int, tile: _Tile) -> None:
    first, nodes, moving = routes.first_node[tree], tile.nodes, tile.moving
    steps, masks = routes.steps[first:], routes.masks[first:]
    for row in range(end - start):
        moving[row] = row
    count = np.uint64(end - start)
    while count:
        still_moving = np.uint64(0)
        for place in range(count):
            its_row = moving[place]
            node = nodes[its_row]
            step = steps[node]
            right, asked = step["right"], step["predictor_and_blank"]
            x = matrix[asked >> np.uint32(1), np.uint64(start) + its_row]
            if not np.isnan(step["cut"]):
                goes_left = left_by_cut(x, step["cut"], bool(asked & 1))
            elif masks[node]:
                goes_left = left_by_mask(x, masks[node])
            else:
                goes_left = left_by_list(x, routes, first + node)
            nodes[its_row] = right - np.uint32(goes_left)
            moving[still_moving] = its_row
            still_moving += np.uint64(right != node)
        count = still_moving


@inner_kernel
def _fetch(routes: Routes, matrix: Floats, start: int, end: int, tile: _Tile) -> None:
    """Read the tile's values in order, which is far quicker than waiting for each as a walk comes to it."""
    if not routes.can_sweep[0] and len(matrix) <= _MOST_PREDICTORS_TO_FETCH:
        total = 0.0
        for predictor in range(len(matrix)):
            for row in range(start, end, _VALUES_PER_CACHE_LINE):
                total += matrix[predictor, np.uint64(row)]
        tile.fetched[0] = total


@inner_kernel
def _route(routes: Routes, tree: int, matrix: Floats, start: int, end: int, tile: _Tile) -> None:
    """Moves `tile.nodes` down to leaves, for the rows from `start` to `end` of matrix [predictor, row]."""
    if routes.can_sweep[tree] and end - start >= _FEWEST_ROWS_TO_SWEEP:
        _sweep(routes, tree, matrix, start, end, tile)
    else:
        _walk(routes, tree, matrix, start, end, tile)


@kernel
def _find_leaves(
    routes: Routes, tree: int, matrix: Floats, first_row: int, end_row: int, tile: _Tile, leaves: Codes
) -> None:
    for start in range(first_row, end_row, _TILE):
        end = min(start + _TILE, end_row)
        _fetch(routes, matrix, start, end, tile)
        for row in range(end - start):
            tile.nodes[row] = leaves[start + row]
        _route(routes, tree, matrix, start, end, tile)
        for row in range(end - start):
            leaves[start + row] = tile.nodes[row]


@kernel
def _add_leaf_values(
    routes: Routes,
    values: Floats,
    scales: Floats,
    first_score: Ints,
    matrix: Floats,
    first_row: int,
    end_row: int,
    tile: _Tile,
    raw: Floats,
) -> None:
    """values [node, value]; adds to raw [row, score]."""
    for start in range(first_row, end_row, _TILE):
        end = min(start + _TILE, end_row)
        _fetch(routes, matrix, start, end, tile)
        for tree in range(len(scales)):
            for row in range(end - start):
                tile.nodes[row] = 0
            _route(routes, tree, matrix, start, end, tile)
            its_values, scale, sums = values[routes.first_node[tree] :], scales[tree], raw[start:end]
            for each in range(values.shape[1]):
                score = np.uint64(first_score[tree] + each)
                for row in range(len(sums)):
                    sums[row, score] += scale * its_values[tile.nodes[row], each]

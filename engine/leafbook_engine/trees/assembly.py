"""Turns the slots of a finished growth into a Tree."""

from dataclasses import dataclass

import numpy as np

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import kernel
from leafbook_engine.core.progress import Progress
from leafbook_engine.model.problem import Problem
from leafbook_engine.trees.impurity import ENTROPY
from leafbook_engine.trees.keys import RANK_SHIFT, ROW
from leafbook_engine.trees.tallies import Tallies, tally
from leafbook_engine.trees.tree import LEAF, Tree
from leafbook_engine.trees.workspace import Growing, Slots

_DIGITS = 15  # what Excel keeps
_EXACT_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


@dataclass(frozen=True, eq=False)
class Grown:
    tree: Tree  # its values are plain means or class shares; several grown at once lie end to end in it
    tallies: Tallies
    leaf_of_rows: Codes  # the root for a row that was left out
    stops: frozenset[int]  # the reasons why its leaves are leaves
    root_improvement: float
    first_nodes: Ints  # [root + 1]


def assemble(
    problem: Problem, growing: Growing, weights: Floats, criterion: int, progress: Progress
) -> Grown:
    matrix, outcomes, rows = problem.training.matrix, problem.training.outcomes, growing.keys[-1]
    order = np.zeros(len(growing.slots), np.int32)
    left = np.zeros(len(growing.slots), np.int32)
    leaf_of_rows = np.empty(len(outcomes), np.int32)
    first_nodes = np.zeros(len(growing.seeds) + 1, np.int64)
    count = _number_breadth_first(growing.slots, rows, first_nodes, order, left, leaf_of_rows)
    slots, left = growing.slots.take(order[:count]), left[:count].copy()
    progress.check()
    tallies = tally(left, leaf_of_rows, outcomes, weights, len(problem.target.classes))
    progress.check()

    predictor = slots["predictor"].copy()
    is_split = left != LEAF
    larger_left = tallies.weight[left] >= tallies.weight[left + is_split] * (1 - 1e-12)
    by_levels = is_split & growing.has_levels[predictor]
    by_cut = np.flatnonzero(is_split & ~by_levels)
    cut = np.full(count, np.nan)
    cut[by_cut] = cuts_between(
        matrix[predictor[by_cut], slots["row_below"][by_cut]],
        matrix[predictor[by_cut], slots["row_above"][by_cut]],
        problem.whole_days[predictor[by_cut]],
    )
    progress.check()
    level_start, levels = _smaller_childrens_levels(problem, slots, rows, by_levels, left + larger_left)
    value, impurity = values_and_impurity(tallies, criterion)
    tree = Tree(
        left=left,
        predictor=predictor,
        cut=cut,
        blank_left=np.where(slots["saw_blanks"], slots["blank_left"], larger_left),
        saw_blanks=slots["saw_blanks"].copy(),
        larger_left=larger_left,
        level_start=level_start,
        levels=levels,
        rows=tallies.rows,
        weight=tallies.weight,
        value=value,
        impurity=impurity,
    )
    stops = frozenset(np.flatnonzero(np.bincount(slots["stop"][~is_split])).tolist())
    return Grown(tree, tallies, leaf_of_rows, stops, float(slots["improvement"][0]), first_nodes)


def cuts_between(below: Floats, above: Floats, whole_days: Flags) -> Floats:
    """Midpoints, as short as a worksheet can hold. Where `above` is blank the split is "is blank"."""
    is_blank = np.isnan(above)
    above = np.where(is_blank, below, above)
    middle = below / 2 + above / 2
    cuts = above
    for nicer in (middle, _round_to_digits(middle), np.where(whole_days, np.ceil(middle), np.nan)):
        cuts = np.where((below < nicer) & (nicer <= above), nicer, cuts)
    return np.where(is_blank, np.inf, cuts)


def _round_to_digits(values: Floats) -> Floats:
    decimals = _DIGITS - 1 - np.floor(np.log10(np.where(values == 0, 1, np.abs(values)))).astype(np.int64)
    is_usual = (decimals >= 0) & (decimals < len(_EXACT_POWERS_OF_TEN))
    # A whole number over an exact power of ten is the very float that its digits would be read as.
    scale = _EXACT_POWERS_OF_TEN[decimals * is_usual]
    rounded: Floats = np.rint(values * scale) / scale
    rounded[~is_usual] = [float(f"{value:.{_DIGITS}g}") for value in values[~is_usual]]
    return rounded


def values_and_impurity(tallies: Tallies, criterion: int) -> tuple[Floats, Floats]:
    if not tallies.class_weights.size:
        return tallies.mean[:, None], tallies.squares
    shares = tallies.class_weights[:, :-1] / tallies.weight[:, None]
    surprise = -np.log(np.where(shares > 0, shares, 1)) if criterion == ENTROPY else 1 - shares
    return shares, np.einsum("nk,nk->n", shares, surprise) * tallies.weight


def _smaller_childrens_levels(
    problem: Problem, slots: Slots, rows: Ints, by_levels: Flags, smaller_child: Codes
) -> tuple[Ints, Codes]:
    """Listing the smaller side alone keeps the lists short however many levels a predictor has."""
    level_start = np.zeros(len(slots) + 1, np.int64)
    if not len(nodes := np.flatnonzero(by_levels)):
        return level_start, np.empty(0, np.int32)
    level_counts = problem.level_counts
    predictors = slots["predictor"][nodes]
    starts, ends = slots["start"][smaller_child[nodes]], slots["end"][smaller_child[nodes]]
    found = np.empty(np.minimum(ends - starts, level_counts[predictors]).sum(), np.int64)
    last_seen_in = np.full(level_counts.max(), -1, np.int64)
    count = _find_levels(problem.training.matrix, rows, nodes, predictors, starts, ends, last_seen_in, found)
    found = np.sort(found[:count])
    np.cumsum(np.bincount(found >> RANK_SHIFT, minlength=len(slots)), out=level_start[1:])
    return level_start, (found & ROW).astype(np.int32)


@kernel
def _number_breadth_first(
    slots: Slots, rows: Ints, first_nodes: Ints, order: Codes, left: Codes, leaf_of_rows: Codes
) -> int:
    """Fills each node's slot and left child, and each row's leaf. Returns the number of nodes."""
    node, rows_each = 0, len(leaf_of_rows) // (len(first_nodes) - 1)
    for root in range(len(first_nodes) - 1):
        order[node], count = root, node + 1
        for row in range(root * rows_each, (root + 1) * rows_each):
            leaf_of_rows[np.uint64(row)] = node
        while node < count:
            slot = slots[order[node]]
            if slot["left"]:
                left[node] = count
                order[count], order[count + 1] = slot["left"], slot["left"] + 1
                count += 2
            else:
                for place in range(slot["start"], slot["end"]):
                    leaf_of_rows[np.uint64(rows[place])] = node
            node += 1
        first_nodes[root + 1] = node
    return node


@kernel
def _find_levels(
    matrix: Floats,
    rows: Ints,
    nodes: Ints,
    predictors: Codes,
    starts: Codes,
    ends: Codes,
    last_seen_in: Ints,
    found: Ints,
) -> int:
    """Fills `found` with `node << 32 | level`, once for each level in each range of rows."""
    count = 0
    for each in range(len(nodes)):
        for place in range(starts[each], ends[each]):
            level = matrix[predictors[each], rows[place]]
            if not np.isnan(level) and last_seen_in[int(level)] != each:
                last_seen_in[int(level)] = each
                found[count] = nodes[each] << RANK_SHIFT | int(level)
                count += 1
    return count

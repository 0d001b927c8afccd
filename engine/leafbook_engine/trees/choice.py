"""Which predictor splits a node. See keys.py and impurity.py for the terms."""

import numpy as np

from leafbook_engine.core.arrays import Flags, Ints
from leafbook_engine.core.kernel import inner_kernel, is_raised
from leafbook_engine.trees.cuts import count_blanks, scan_classes, scan_means
from leafbook_engine.trees.impurity import MEANS, NO_GAIN
from leafbook_engine.trees.keys import ROW, sort_rows
from leafbook_engine.trees.subsets import Buckets, best_subset, fill_buckets, gain_ceiling
from leafbook_engine.trees.workspace import Growing, Rules, Scratch

TIE = 1e-12  # of the node's impurity
NO_DRAW = -1


@inner_kernel
def choose_predictor(
    slot: int, impurity: float, tree: Growing, rules: Rules, scratch: Scratch, buckets: Buckets
) -> tuple[int, bool]:
    """The first draw that ties with the best, and whether any predictor varied."""
    start, end, root = tree.slots[slot]["start"], tree.slots[slot]["end"], tree.slots[slot]["root"]
    tie, drawn, scores = TIE * impurity, scratch.drawn, scratch.scores
    for place in range(len(drawn)):
        drawn[place] = place
    wanted = rules.draws or len(drawn)
    floor = tie if rules.needs_gain else NO_GAIN
    # The range of rows names the node, so its draws do not depend on the order in which nodes are split.
    origin = tree.slots[root]["start"]
    state = np.uint64(tree.seeds[root]) ^ np.uint64(start - origin << 32 | end - origin)
    best, used, varies = NO_GAIN, 0, False
    draws = len(drawn[:0])  # a literal 0 would have Numba compile the level search a second time
    while draws < len(drawn) and (used < wanted or best == NO_GAIN):
        if is_raised(tree.cancel):
            return NO_DRAW, varies
        if rules.draws:
            state = scramble(state)
            pick = draws + np.int64((state >> np.uint64(32)) * np.uint64(len(drawn) - draws) >> np.uint64(32))
            drawn[draws], drawn[pick] = drawn[pick], drawn[draws]
        keys = tree.keys[sorted_line(drawn[draws], start, end, tree, scratch)][start:end]
        score, bar = NO_GAIN, max(best - 2 * tie, floor)
        if keys[0] ^ keys[-1] > ROW:
            varies = True
            if tree.has_levels[drawn[draws]]:
                # A category that is no better than chance is not a draw, so that must be found out too.
                bar = floor if wanted < len(drawn) else bar
                score = _score_levels(keys, draws, bar, impurity, tree, rules, scratch, buckets)
                used += score != NO_GAIN
            else:
                score, _, _ = best_cut(keys, max(bar, -impurity), np.bool_(False), rules, scratch)
                used += 1
        scores[draws] = score
        best = max(best, score)
        draws += 1
    if best == NO_GAIN:
        return NO_DRAW, varies
    first = 0
    while scores[first] < best - tie:
        first += 1
    return first, varies


@inner_kernel
def scramble(state: np.uint64) -> np.uint64:
    """The SplitMix64 mix."""
    state += np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@inner_kernel
def sorted_line(predictor: int, start: int, end: int, tree: Growing, scratch: Scratch) -> int:
    """The line of `tree.keys` that holds the node's keys for the predictor, until the next call."""
    if not len(tree.ranks):
        return predictor
    rows, keys = tree.keys[-1][start:end], tree.keys[0][start:end]
    sort_rows(tree.ranks[predictor], rows, keys, scratch.spare_keys, scratch.digit_counts)
    return 0


@inner_kernel
def _score_levels(
    keys: Ints,
    draw: int,
    bar: float,
    impurity: float,
    tree: Growing,
    rules: Rules,
    scratch: Scratch,
    buckets: Buckets,
) -> float:
    totals = scratch.totals
    count = fill_buckets(rules.criterion, keys, scratch.pairs, buckets.sums, buckets.rows)
    penalty = rules.level_penalty * (count - 2) * impurity / totals[0]
    if gain_ceiling(rules.criterion, buckets.sums, count, totals) - penalty <= bar:
        return NO_GAIN
    goes_left = scratch.bucket_goes_left[draw][:count]
    gain = best_subset(
        rules.criterion,
        rules.search,
        rules.max_exact_levels,
        buckets,
        totals,
        rules.min_leaf,
        TIE * impurity,
        goes_left,
        tree.cancel,
    )
    _put_fewer_levels_left(goes_left)
    return gain - penalty if gain - penalty > bar else NO_GAIN


@inner_kernel
def _put_fewer_levels_left(goes_left: Flags) -> None:
    """A node's question lists the levels on its left, and reads best when they are few."""
    excess = 0
    for is_left in goes_left:
        excess += 1 if is_left else -1
    for bucket in range(len(goes_left) if excess > 0 else 0):
        goes_left[bucket] = not goes_left[bucket]


@inner_kernel
def best_cut(
    keys: Ints, bar: float, lowest: np.bool_, rules: Rules, scratch: Scratch
) -> tuple[float, int, int]:
    """The gain, and how many values and blanks go left, at the best cut or the `lowest` over the bar."""
    pairs, totals = scratch.pairs, scratch.totals
    best, best_below, best_blanks = NO_GAIN, len(keys), 0
    blanks = count_blanks(keys)
    for side in range(2 if blanks else 1):
        sent = side * blanks
        if rules.criterion == MEANS:
            gain, below = scan_means(keys, pairs, totals[0], sent, rules.min_leaf, bar, lowest)
        else:
            gain, below = scan_classes(
                rules.criterion, keys, pairs, totals, scratch.left, sent, rules.min_leaf, bar, lowest
            )
        if below and (below < best_below if lowest else gain > best):
            best, best_below, best_blanks = gain, below, sent
    return best, best_below, best_blanks

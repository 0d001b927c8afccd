"""Grows a tree best-first, as a series of steps.

    DEAL → SEARCH → (DIVIDE → SEARCH)… → FINISHED        and then        APPLY → MEASURE → FINISHED

The parts of a step are independent, and `do_part` does one. Between steps, `advance` decides on the next.
"""

from leafbook_engine.core.arrays import Flags
from leafbook_engine.core.kernel import inner_kernel, is_raised
from leafbook_engine.ensembles.boosting import histograms, row_passes
from leafbook_engine.ensembles.boosting.bins import BYTE_BINS
from leafbook_engine.ensembles.boosting.search import best_step, list_levels, search_cuts, search_levels
from leafbook_engine.ensembles.boosting.workspace import (
    APPLY,
    DEAL,
    DIVIDE,
    FINISHED,
    LEARNERS,
    MEASURE,
    NOISE_DRAWS,
    PREDICTOR_DRAWS,
    SEARCH,
    SQUARES,
    WEIGHT,
    Record,
    Workspace,
    random_bits,
    rows_in,
    share_start,
)
from leafbook_engine.trees.ordering import fill_order


@inner_kernel
def do_part(space: Workspace, part: int) -> None:
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    if state.step == SEARCH:
        _search(space, part)
        return
    ranges = space.ranges[part]
    if state.step == MEASURE:
        row_passes.measure(
            settings, part, space.outcomes, space.weights, space.scores, space.fitted, space.losses
        )
        return
    if state.step == APPLY:
        nodes, scores = space.nodes[: state.nodes], space.scores[settings.score]
        row_passes.apply_leaves(settings.learning_rate, nodes, ranges, space.order, scores)
        return

    newest: Record = space.nodes[state.smaller]
    order = space.order[newest.depth & 1]
    if state.step == DEAL:
        fitted = space.fitted[settings.score]
        row_passes.fill_words(settings, part, space.outcomes, space.weights, fitted, space.words)
        row_passes.deal(settings, part, order, ranges[0])
    else:
        column, source = (
            space.columns[space.splits[state.parent]["predictor"]],
            space.order[~newest.depth & 1],
        )
        left = state.nodes - 2
        for kind in range(2):
            start, end = ranges[state.parent, kind, 0], ranges[state.parent, kind, 1]
            middle = row_passes.divide(column, space.goes_left, source, order, start, end)
            ranges[left, kind, 0], ranges[left, kind, 1] = start, middle
            ranges[left + 1, kind, 0], ranges[left + 1, kind, 1] = middle, end
    rows = order[ranges[state.smaller, LEARNERS, 0] : ranges[state.smaller, LEARNERS, 1]]
    if settings.needs_totals:
        row_passes.add_up(settings, rows, space.words, space.weights, space.totals[part])
    if state.tallies_rows:
        histograms.tally_rows(rows, space.by_row, space.words, space.tallies[part])


@inner_kernel
def _search(space: Workspace, part: int) -> None:
    """For the part's predictors, make the histograms of the newest nodes and find their best splits."""
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    smaller: Record = space.nodes[state.smaller]
    first_node = max(state.nodes - 2, 0)
    histogram, order = space.histograms[smaller.slot], space.order[smaller.depth & 1]
    parents = space.histograms[space.nodes[state.parent]["slot"]]
    mask, count = settings.hessian_mask, len(space.predictors)
    space.found[part, 0]["merit"] = space.found[part, 1]["merit"] = 0.0

    for place in range(
        share_start(count, part, settings.parts), share_start(count, part + 1, settings.parts)
    ):
        predictor: Record = space.predictors[place]
        first_bin, bins = predictor.first_bin, predictor.bins
        histograms.clear(histogram, first_bin, bins)
        if state.tallies_rows and bins <= BYTE_BINS:
            histograms.merge_tallies(space.tallies, place, histogram, first_bin, bins)
        else:
            column = space.columns[place]
            histograms.sum_column(
                column, order, space.ranges, state.smaller, space.words, histogram, first_bin
            )
        histograms.accumulate(histogram, parents, state.nodes > 1, first_bin, bins)

        for child in range(state.nodes - first_node):
            if not space.drawn[child, place]:
                continue
            node: Record = space.nodes[first_node + child]
            best: Record = space.found[part, child]
            packed = space.histograms[node.slot, 0][first_bin : first_bin + bins]
            hessians = space.histograms[node.slot, -1][first_bin : first_bin + bins]
            if predictor.has_levels:
                keys, scratch = space.level_keys[part], space.level_bins[part]
                improved = search_levels(settings, node, packed, hessians, mask, keys, scratch, best)
            else:
                luck = random_bits(settings.seed + NOISE_DRAWS, (first_node + child) * count + place)
                noise = space.noise[luck * (len(space.noise) - BYTE_BINS) >> 32 :]
                improved = search_cuts(
                    settings, node, predictor.direction, packed, hessians, mask, noise, best
                )
            if improved:
                best.predictor, best.saw_blanks = place, packed[0] != 0


@inner_kernel
def advance(space: Workspace) -> None:
    """Take in the step that is done, and set up the next."""
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    if state.step == APPLY:
        state.step = MEASURE if settings.score == len(space.scores) - 1 else FINISHED
    elif state.step == MEASURE or is_raised(space.cancel):
        state.step = FINISHED
    elif state.step == SEARCH:
        state.parent = _best_leaf(space)
        state.step = DIVIDE if space.splits[state.parent]["merit"] > 0 else FINISHED
        if state.step == DIVIDE:
            _split(space)
    else:
        _take_totals(space)
        state.step = SEARCH if state.nodes < len(space.nodes) else FINISHED
        for number in range(max(state.nodes - 2, 0), state.nodes):
            _draw_predictors(
                settings, space.nodes[number], number, space.drawn[number - max(state.nodes - 2, 0)]
            )


@inner_kernel
def _take_totals(space: Workspace) -> None:
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    smaller: Record = space.nodes[state.smaller]
    smaller.squares = smaller.weight = 0
    for part in range(settings.parts):
        smaller.squares += space.totals[part, SQUARES]
        smaller.weight += space.totals[part, WEIGHT]
    if state.step == DIVIDE:
        parent: Record = space.nodes[state.parent]
        larger: Record = space.nodes[2 * parent.left + 1 - state.smaller]
        larger.squares, larger.weight = parent.squares - smaller.squares, parent.weight - smaller.weight
        return
    # Any one predictor's tallies hold every row of the root.
    width = space.words.shape[1]
    packed = hessian = 0
    for part in range(settings.parts):
        for each in range(BYTE_BINS):
            packed += space.tallies[part, each * width]
            hessian += space.tallies[part, each * width + width - 1] & settings.hessian_mask
    smaller.packed, smaller.hessian = packed, hessian
    smaller.value = best_step(settings, smaller, packed, hessian) if packed else 0.0


@inner_kernel
def _draw_predictors(settings: Record, node: Record, number: int, drawn: Flags) -> None:
    """None, if the node may not split."""
    may_split = node.depth < settings.max_depth and rows_in(settings, node.packed) >= 2 * settings.min_leaf
    wanted = settings.predictors_per_split * may_split
    for place in range(len(drawn)):
        luck = random_bits(settings.seed + PREDICTOR_DRAWS, number * len(drawn) + place)
        drawn[place] = luck * (len(drawn) - place) >> 32 < wanted
        wanted -= drawn[place]


@inner_kernel
def _best_leaf(space: Workspace) -> int:
    """Ties go to the first predictor, and to the oldest leaf."""
    state: Record = space.state[0]
    first_node = max(state.nodes - 2, 0)
    for child in range(state.nodes - first_node):
        winner = 0
        for part in range(len(space.found)):
            if space.found[part, child]["merit"] > space.found[winner, child]["merit"]:
                winner = part
        space.splits[first_node + child] = space.found[winner, child]
    best = 0
    for number in range(state.nodes):
        if space.splits[number]["merit"] > space.splits[best]["merit"]:
            best = number
    return best


@inner_kernel
def _split(space: Workspace) -> None:
    """Give the chosen leaf its children."""
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    parent: Record = space.nodes[state.parent]
    split: Record = space.splits[state.parent]
    split.merit = 0.0  # so that it is not chosen again
    parent.larger_left = 2 * rows_in(settings, split.left_packed) >= rows_in(settings, parent.packed)
    _route_bins(space, parent, split)

    space.nodes[state.nodes] = space.nodes[state.nodes + 1] = parent
    parent.left = state.nodes
    state.nodes += 2
    left: Record = space.nodes[parent.left]
    right: Record = space.nodes[parent.left + 1]
    left.depth = right.depth = parent.depth + 1
    left.packed, right.packed = split.left_packed, parent.packed - split.left_packed
    left.hessian, right.hessian = split.left_hessian, parent.hessian - split.left_hessian
    left.value = best_step(settings, parent, left.packed, left.hessian)
    right.value = best_step(settings, parent, right.packed, right.hessian)

    predictor: Record = space.predictors[split.predictor]
    if predictor.direction and split.bin < predictor.bins - 1:
        # No later split may carry a step on one side past those on the other.
        middle = (left.value + right.value) / 2
        if predictor.direction > 0:
            left.high = right.low = middle
        else:
            left.low = right.high = middle

    state.smaller = parent.left + parent.larger_left
    smaller: Record = space.nodes[state.smaller]
    smaller.slot = state.nodes // 2  # the larger child keeps its parent's
    is_last = state.nodes == len(space.nodes)
    state.tallies_rows = not is_last and rows_in(settings, smaller.packed) >= settings.fewest_to_tally


@inner_kernel
def _route_bins(space: Workspace, node: Record, split: Record) -> None:
    """Fill `goes_left`, and list the smaller child's levels."""
    settings: Record = space.settings[0]
    state: Record = space.state[0]
    predictor: Record = space.predictors[split.predictor]
    goes_left, first_bin, bins = space.goes_left, predictor.first_bin, predictor.bins
    last_left = split.bin
    if predictor.has_levels:
        last_left = bins if node.larger_left else -1
    for each in range(bins):
        goes_left[each] = each <= last_left
    node.level_start = state.levels
    if predictor.has_levels:
        packed = space.histograms[node.slot, 0][first_bin : first_bin + bins]
        hessians = space.histograms[node.slot, -1][first_bin : first_bin + bins]
        keys, present, order = space.level_keys[0], space.level_bins[0, 0], space.level_bins[0, 1]
        count, _ = list_levels(settings, packed, hessians, settings.hessian_mask, keys, present)
        fill_order(keys, order[:count], space.level_bins[0, 2])
        for place in range(count):
            goes_left[present[order[place]]] = place < split.bin
        split.blank_left = goes_left[0]
        for each in range(1, bins):
            if goes_left[each] != node.larger_left:
                space.levels[state.levels] = each - 1
                state.levels += 1
    elif not split.saw_blanks:
        split.blank_left = node.larger_left
    goes_left[0] = split.blank_left
    node.level_end = state.levels

"""Lays out the workspace for one fit, and says beforehand whether there is room for it."""

import math
from collections.abc import Sequence

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.kernel import cancel_flag
from leafbook_engine.core.progress import Progress
from leafbook_engine.ensembles.boosting import workspace as layout
from leafbook_engine.ensembles.boosting.bins import BYTE_BINS, Binned
from leafbook_engine.ensembles.boosting.options import GradientBoostingOptions
from leafbook_engine.ensembles.boosting.workspace import Records, Workspace
from leafbook_engine.ensembles.memory import require_memory, tree_bytes
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.ordering import ORDERING_ROOM

_AS_IN_OPTIONS = "min_leaf predictors_per_split learning_rate row_share l2 level_penalty split_noise"
_ROWS_WORTH_A_TALLY = 200
_NOISE_VALUES = 4096  # each search reads its own stretch of them


def require_room(problem: Problem, options: GradientBoostingOptions) -> None:
    rows, classes = len(problem.training), len(problem.target.classes)
    leaves, scores = options.leaves_for(rows), classes if classes > 2 else 1
    bins = sum(len(each.levels) or BYTE_BINS for each in problem.schema)
    all_rows = rows + len(problem.validation or ())
    growing = 16 * leaves * bins + all_rows * (3 * len(problem.schema) + 16 * scores + 40)
    # Assembly holds the trees in three forms at once.
    trees = 5 * (options.trees or 1) * scores * tree_bytes(leaves, 1)
    require_memory(growing + trees, options, "trees" if trees > growing else "max_leaves")


def allocate(
    groups: Sequence[Rows],
    binned: Binned,
    predictors: Records,
    loss: int,
    starts: Sequence[Floats],
    options: GradientBoostingOptions,
    parts: int,
    progress: Progress,
) -> Workspace:
    """`groups` are the training rows and any judges, and `starts` the scores that each begins with."""
    training_rows, rows = len(groups[0]), binned.columns.shape[1]
    weights = np.concatenate([each.weights for each in groups])
    is_weighted = bool((weights != 1).any())
    width = 2 if is_weighted or loss >= layout.LOGISTIC else 1
    leaves, most_bins = options.leaves_for(training_rows), int(binned.counts.max())
    count_bits = training_rows.bit_length()

    settings = np.zeros(1, layout.SETTINGS)
    for name in _AS_IN_OPTIONS.split():
        settings[name] = getattr(options, name)
    for name, value in {
        "loss": loss,
        "parts": parts,
        "training_rows": training_rows,
        "count_bits": count_bits,
        "hessian_mask": -1 if width == 2 else (1 << count_bits) - 1,
        "hessian_unit": 1,
        "weight_unit": 2.0 ** (math.frexp(groups[0].weights.sum())[1] - 61),
        "clip": np.inf,
        "fewest_to_tally": _ROWS_WORTH_A_TALLY * parts,
        "max_depth": options.max_depth or leaves,
        "needs_totals": is_weighted or bool(options.split_noise) or predictors["has_levels"].any(),
    }.items():
        settings[name] = value

    scores = np.repeat(np.column_stack(starts), [len(each) for each in groups], axis=1)
    return Workspace(
        settings=settings,
        state=np.zeros(1, layout.STATE),
        signals=np.zeros(parts * layout.LINE, np.int64),
        cancel=cancel_flag(progress),
        predictors=predictors,
        columns=binned.columns,
        by_row=binned.by_row,
        outcomes=np.concatenate([each.outcomes for each in groups]),
        weights=weights if is_weighted else np.empty(0),
        scores=scores,
        fitted=np.empty_like(scores) if loss >= layout.LOGISTIC else scores,
        losses=np.zeros((2, rows // layout.CHUNK_ROWS + 1)),
        words=np.empty((training_rows, width), np.int64),
        order=np.empty((2, rows), np.uint32),
        # `ranges` and `found` have spare room, to keep the parts out of each other's cache lines.
        ranges=np.zeros((parts, 2 * leaves + 2, 2, 2), np.int64),
        totals=np.zeros((parts, layout.LINE), np.int64),
        tallies=np.empty((parts, len(predictors) * layout.TALLY_STRIDE * width), np.int64),
        histograms=np.empty((leaves, width, binned.counts.sum()), np.int64),
        nodes=np.zeros(2 * leaves - 1, layout.NODE),
        splits=np.zeros(2 * leaves - 1, layout.SPLIT),
        found=np.zeros((parts, 4), layout.SPLIT),
        drawn=np.zeros((2, len(predictors)), np.bool_),
        noise=np.random.default_rng(options.seed).normal(size=_NOISE_VALUES),
        level_keys=np.empty((parts, most_bins)),
        level_bins=np.empty((parts, 3, most_bins + ORDERING_ROOM), np.int64),
        goes_left=np.zeros(most_bins, np.uint8),
        levels=np.empty(leaves * most_bins, np.int64),
    )

"""What bagging, forests and AdaBoost share: growing a tree on reweighted rows, and keeping count."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leafbook_engine.core.arrays import Codes, Floats
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted
from leafbook_engine.ensembles.history import TRAINING, VALIDATION
from leafbook_engine.ensembles.memory import require_memory, tree_bytes
from leafbook_engine.ensembles.options import MemberOptions
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.growth import grow_tree
from leafbook_engine.trees.keys import keys_of_weighted_rows, ranks_of_rows, sort_keys
from leafbook_engine.trees.learner import search_rules
from leafbook_engine.trees.tree import Tree

_PREDICTORS_PER_DRAW_TO_SORT = 7  # from here on, sorting those drawn beats keeping all in order
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 16_384, 500_000
_IN_BAG_SHARE = 0.632
_WORKING_BYTES_PER_ROW = 160  # of one growing tree, apart from its keys
_MEASURES = 16  # evenly spaced, after the first few


class Member(NamedTuple):
    tree: Tree  # of plain means or class shares
    leaves: dict[str, Codes]  # of each named set of rows


class Nursery:
    """Sorts the predictors once, and grows any number of trees from them, on any threads.

    A small tree costs less to grow than Python takes to ask for it, so they can be grown `at_once`.
    """

    def __init__(
        self,
        problem: Problem,
        options: MemberOptions,
        threads: int,
        progress: Progress,
        draws: int = 0,
        at_once: int = 1,
    ) -> None:
        self._options, self._progress = options, progress.silent()
        self._rules = search_rules(problem, options.of_one_tree())._replace(needs_gain=True, draws=draws)
        require_memory(_bytes_needed(problem, options, threads), options, raise_="min_leaf")
        keys = sort_keys(problem.training.matrix, threads, progress)
        if at_once > 1:
            keys = np.hstack([keys + copy * len(problem.training) for copy in range(at_once)])
            problem = _repeated(problem, at_once)
        self._problem, self._keys, self._ranks = problem, keys, None
        if draws and len(problem.schema) >= _PREDICTORS_PER_DRAW_TO_SORT * draws:
            self._keys, self._ranks = keys[-2:].copy(), ranks_of_rows(keys, progress)

    def grow(
        self, weights: Floats, threads: int = 1, seeds: Sequence[int] = (0,), penalty_scale: float = 1
    ) -> list[Member]:
        """`at_once` trees, each on the rows with weight in its line of `weights` [tree, row]."""
        weights = weights.ravel()
        grown = grow_tree(
            self._problem,
            keys_of_weighted_rows(self._keys, weights, self._progress),
            self._rules._replace(level_penalty=self._rules.level_penalty * penalty_scale),
            split_weights=weights,
            weights=weights,
            max_splits=self._options.max_splits,
            threads=threads,
            progress=self._progress,
            ranks=self._ranks,
            seeds=seeds,
        )
        roots, leaves = grown.first_nodes[:-1].astype(np.int32), {}
        for name, rows in named_rows(self._problem).items():
            known = grown.leaf_of_rows if name == TRAINING else roots.repeat(len(rows) // len(roots))
            found = grown.tree.leaf_of_rows(rows.matrix, self._progress, known)
            leaves[name] = found.reshape(len(roots), -1) - roots[:, None]
        return [
            Member(tree, {name: each[place] for name, each in leaves.items()})
            for place, tree in enumerate(grown.tree.apart(grown.first_nodes))
        ]


def trees_at_once(problem: Problem, options: MemberOptions, threads: int) -> int:
    """It changes only how long a fit takes, and never the trees."""
    if options.max_splits is not None:
        return 1
    rows = sum(map(len, named_rows(problem).values()))
    most = max(1, min(_ROWS_AT_ONCE // rows, _CELLS_AT_ONCE // (rows * len(problem.schema))))
    turns = threads * math.ceil(options.trees / (most * threads))
    return math.ceil(options.trees / turns)


def _repeated(problem: Problem, times: int) -> Problem:
    def repeated(rows: Rows) -> Rows:
        return Rows(*(np.tile(each, times) for each in (rows.matrix, rows.outcomes, rows.weights)))

    validation = problem.validation and repeated(problem.validation)
    return replace(problem, training=repeated(problem.training), validation=validation)


def _bytes_needed(problem: Problem, options: MemberOptions, threads: int) -> float:
    training, classes = problem.training, len(problem.target.classes)
    leaves = _IN_BAG_SHARE * len(training) / (options.min_leaf or 1)
    if classes:
        # Pure nodes are not split, so it is the rows outside the largest class that make leaves.
        leaves = min(leaves, 0.6 * (len(training) - np.bincount(training.outcomes.astype(np.int64)).max()))
    leaves = min(leaves, 2 ** min(options.max_depth or 31, 31))
    if options.max_splits is not None:
        leaves = min(leaves, options.max_splits + 1)
    working = training.matrix.nbytes + _WORKING_BYTES_PER_ROW * len(training)
    return options.trees * tree_bytes(leaves, classes or 1) + (threads + 1) * working


def named_rows(problem: Problem) -> dict[str, Rows]:
    return {TRAINING: problem.training} | ({VALIDATION: problem.validation} if problem.validation else {})


def is_worth_measuring(trees: int, of: int) -> bool:
    """Often at first, when the error falls fastest."""
    return trees & (trees - 1) == 0 or trees % -(-of // _MEASURES) == 0


def plain_ending(trees: int, of: int) -> str:
    if trees < of:
        return f"You stopped the fit after {counted(trees, 'tree')} of {of:,}."
    return f"The fit grew the {counted(of, 'tree')} asked for."

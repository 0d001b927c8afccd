"""Bagging and random forests: the average of trees grown on bootstrap samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import cast

import numpy as np

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.kernel import kernel
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import pool
from leafbook_engine.ensembles.calibration import natural_factors, training_shares
from leafbook_engine.ensembles.history import OUT_OF_BAG, TRAINING, VALIDATION, Recorder
from leafbook_engine.ensembles.members import (
    Nursery,
    is_worth_measuring,
    named_rows,
    plain_ending,
    trees_at_once,
)
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.ensembles.options import BaggingOptions, ForestOptions
from leafbook_engine.model.classes import with_odds_scaled
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.sums import TreeSum
from leafbook_engine.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class _Bagged:
    tree: Tree
    left_out: Flags  # by training row
    leaves: dict[str, Codes]  # of each named set of rows


def fit_bagged(problem: Problem, options: BaggingOptions, threads: int, progress: Progress) -> EnsembleModel:
    options = options.resolved(problem)
    progress = progress.part(0, 1, "Growing the trees")
    progress.report(0)
    at_once = trees_at_once(problem, options, threads)
    nursery = Nursery(problem, options, threads, progress, options.draws(len(problem.schema)), at_once)
    grow = partial(_grow_members, problem, nursery, options.seed)
    turns = [range(first, first + at_once) for first in range(0, options.trees, at_once)]
    average, recorder = _Average(problem, options.smoothing), Recorder(problem.target, progress)
    with pool(threads) as workers:
        grown = workers.map(grow, turns, buffersize=2 * threads)
        # They are added in order, which makes the sums the same on any number of threads.
        for count, member in enumerate(chain.from_iterable(grown), 1):
            average.add(member, progress)
            is_last = progress.stopping or count == options.trees
            if is_last or is_worth_measuring(count, options.trees):
                outputs, factors = average.outputs(progress)
                recorder.measure(count, outputs)
            progress.report(count / options.trees)
            if is_last:
                break
    return EnsembleModel(
        schema=problem.schema,
        target=problem.target,
        options=options,
        members=average.tree_sum(factors),
        noun="random forest" if isinstance(options, ForestOptions) else "bagged model",
        history=recorder.history,
        rounds=count,
        ending=plain_ending(count, options.trees),
        out_of_bag=outputs[OUT_OF_BAG][1],
    )


def draw_sample(rows: int, seed: int, member: int) -> tuple[Ints, int]:
    """How often that tree's sample holds each training row, and the seed for its choice of predictors."""
    random = np.random.default_rng([seed, member])
    return np.bincount(random.integers(rows, size=rows), minlength=rows), int(random.integers(2**63))


def out_of_bag_predictor(
    model: EnsembleModel, training_rows: int, rows: Ints, progress: Progress
) -> Callable[[Floats, Progress], Floats]:
    """Outputs for altered copies of those training rows, from only the trees whose samples missed them."""
    members, seed = model.members, cast(BaggingOptions, model.options).seed
    missed = []
    for place in range(len(members.trees)):
        progress.check()
        missed.append(draw_sample(training_rows, seed, place)[0][rows] == 0)
    heard = np.mean(missed, axis=0)[:, None]

    def predict(matrix: Floats, progress: Progress) -> Floats:
        sums = np.zeros((len(rows), len(members.base)))
        for tree, counts in zip(members.trees, missed, strict=True):
            _add_values(np.ascontiguousarray(tree.value), tree.leaf_of_rows(matrix, progress), counts, sums)
        return members.outputs(members.base + members.scales[0] * sums / np.where(heard > 0, heard, np.nan))

    return predict


def _grow_members(problem: Problem, nursery: Nursery, seed: int, places: range) -> list[_Bagged]:
    counts, seeds = zip(*(draw_sample(len(problem.training), seed, place) for place in places), strict=True)
    members = nursery.grow(np.multiply(counts, problem.training.weights), seeds=seeds)
    return [
        _Bagged(tree, its_counts == 0, leaves | {OUT_OF_BAG: leaves[TRAINING]})
        for (tree, leaves), its_counts in zip(members, counts, strict=True)
    ]


class _Average:
    """Running sums of the trees' values, for the training, out-of-bag and validation rows."""

    def __init__(self, problem: Problem, smoothing: float) -> None:
        classes = len(problem.target.classes)
        self._problem = problem
        self._trees: list[Tree] = []
        self._imaginary_trees = smoothing if classes else 0
        self._imaginary_sum = smoothing * training_shares(problem) if classes else np.zeros(1)
        self._rows = named_rows(problem) | {OUT_OF_BAG: problem.training}
        self._sums = {name: np.zeros((len(rows), classes or 1)) for name, rows in self._rows.items()}
        self._times_left_out = np.zeros(len(problem.training), np.int32)

    def add(self, member: _Bagged, progress: Progress) -> None:
        self._trees.append(member.tree)
        self._times_left_out += member.left_out
        for name, sums in self._sums.items():
            progress.check()
            counts = member.left_out if name == OUT_OF_BAG else np.ones(len(sums), np.bool_)
            _add_values(np.ascontiguousarray(member.tree.value), member.leaves[name], counts, sums)

    def outputs(self, progress: Progress) -> tuple[dict[str, tuple[Rows, Floats]], Floats | None]:
        """For each set of rows, and the factors in them that undo oversampling."""
        count, outputs = len(self._trees), {}
        # Scaled up to the whole count, out-of-bag votes are smoothed no more than the model's own.
        heard = np.where(self._times_left_out > 0, self._times_left_out / count, np.nan)[:, None]
        for name, sums in self._sums.items():
            progress.check()
            of_all = sums / heard if name == OUT_OF_BAG else sums
            outputs[name] = (of_all + self._imaginary_sum) / (count + self._imaginary_trees)
        unseen = VALIDATION if VALIDATION in outputs else OUT_OF_BAG
        factors = natural_factors(self._problem, self._rows[unseen], outputs[unseen])
        if factors is not None:
            outputs = {name: with_odds_scaled(each, factors) for name, each in outputs.items()}
        return {name: (self._rows[name], each) for name, each in outputs.items()}, factors

    def tree_sum(self, class_factors: Floats | None) -> TreeSum:
        count = len(self._trees)
        share = 1 / (count + self._imaginary_trees)
        return TreeSum(
            tuple(self._trees),
            np.full(count, share),
            np.zeros(count, np.int64),
            self._imaginary_sum * share,
            class_factors=class_factors,
        )


@kernel
def _add_values(values: Floats, leaves: Codes, counts: Flags, sums: Floats) -> None:
    """values [node, value]; adds to sums [row, value] for the rows that count."""
    for row in range(len(leaves)):
        for each in range(sums.shape[1]):
            sums[row, each] += counts[row] * values[np.uint32(leaves[row]), each]

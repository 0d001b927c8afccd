"""AdaBoost: M1 and SAMME for classes, and R2 for numbers.

say     A tree's weight in the vote: α.
focus   Each training row's weight for the next tree, adding up to 1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from leafbook_engine.core.arrays import Codes, Floats
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted
from leafbook_engine.data.partition import stratified_order
from leafbook_engine.ensembles.calibration import natural_factors, sharpness, training_shares
from leafbook_engine.ensembles.history import TRAINING, VALIDATION, Recorder
from leafbook_engine.ensembles.members import Member, Nursery, is_worth_measuring, named_rows, plain_ending
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.ensembles.options import AdaBoostOptions
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.sums import Link, TreeSum
from leafbook_engine.trees.tree import Tree

_HELD_OUT_SHARE = 0.25
_LEAST_FOCUS = 1e-30  # so that no row's weight underflows and drops it for good
_NEAR_CHANCE = 1e-10
_R2_LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "linear": np.positive,
    "square": np.square,
    "exponential": lambda share: -np.expm1(-share),
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AdaBoostModel(EnsembleModel):
    """For classes, a node's value is its vote: 1 for its heaviest class, and 0 for the others."""

    alphas: Floats


def fit_adaboost(
    problem: Problem, options: AdaBoostOptions, threads: int, progress: Progress
) -> AdaBoostModel:
    options = options.resolved(problem)
    progress = progress.part(0, 1, "Growing the trees")
    progress.report(0)
    nursery = Nursery(problem, options, threads, progress)
    run = _Run(problem, options, nursery, problem.training.weights, progress)
    # The training rows flatter the votes. Failing validation rows, a second run leaves some out to judge by.
    rehearsal = None
    if problem.target.classes and problem.validation is None:
        weights = _with_some_held_out(problem.training, options.seed)
        rehearsal = _Run(problem, options, nursery, weights, progress)

    recorder = Recorder(problem.target, progress)
    is_last = False
    while not is_last:
        run.add_tree(threads)
        if rehearsal and not rehearsal.ending:
            rehearsal.add_tree(threads)
        count = len(run.trees)
        is_last = bool(run.ending) or progress.stopping or count == options.trees
        if count not in recorder.history.trees and (is_last or is_worth_measuring(count, options.trees)):
            scale, base, link = _scaling(problem, run, rehearsal)
            for_rows = {
                name: (run.rows[name], link.apply(base + scale * each)) for name, each in run.sums.items()
            }
            progress.check()
            recorder.measure(count, for_rows)
        progress.report(count / options.trees)

    alphas = np.array(run.says)
    return AdaBoostModel(
        schema=problem.schema,
        target=problem.target,
        options=options,
        members=TreeSum(tuple(run.trees), scale * alphas, np.zeros(count, np.int64), base, link),
        noun="AdaBoost model",
        history=recorder.history,
        rounds=count,
        ending=run.ending or plain_ending(count, options.trees),
        alphas=alphas,
    )


def _with_some_held_out(training: Rows, seed: int) -> Floats:
    rows = np.random.default_rng(seed).permutation(len(training))
    rows = rows[stratified_order(training.outcomes[rows], are_classes=True)]
    weights = training.weights.copy()
    weights[rows[-math.ceil(_HELD_OUT_SHARE * len(rows)) :]] = 0
    return weights


def _scaling(problem: Problem, run: _Run, rehearsal: _Run | None) -> tuple[float, Floats, Link]:
    """Outputs are link(base + scale × the sum of say × value)."""
    if not problem.target.classes:
        return 1 / sum(run.says), np.zeros(1), Link.IDENTITY
    if rehearsal is None:
        held_out, votes = run.rows[VALIDATION], run.sums[VALIDATION]
    else:
        held_out = problem.training
        votes = np.where(rehearsal.weights[:, None] > 0, np.nan, rehearsal.sums[TRAINING])
    scale = sharpness(held_out, votes, None if problem.natural_shares is None else training_shares(problem))
    factors = natural_factors(problem, held_out, Link.SOFTMAX.apply(scale * votes))
    return scale, np.zeros(votes.shape[1]) if factors is None else np.log(factors), Link.SOFTMAX


class _Run:
    """A sequence of trees, on the training rows that have `weights`."""

    def __init__(
        self,
        problem: Problem,
        options: AdaBoostOptions,
        nursery: Nursery,
        weights: Floats,
        progress: Progress,
    ) -> None:
        self._options, self._nursery, self._progress = options, nursery, progress
        self._classes = len(problem.target.classes)
        self._random = np.random.default_rng(options.seed)
        self._focus = weights / weights.sum()
        self.weights = weights
        self.trees: list[Tree] = []
        self.says: list[float] = []
        self.ending = ""  # why there can be no more trees
        self.rows = named_rows(problem)
        self.sums = {
            name: np.zeros((len(rows), self._classes or 1), order="F") for name, rows in self.rows.items()
        }

    def add_tree(self, threads: int) -> None:
        tree, leaves = self._voter(threads) if self._classes else self._estimator(threads)
        losses = self._losses(tree, leaves[TRAINING])
        error, count = float((self._focus * losses).sum()), len(self.trees)
        if error == 0:
            # Its say would be infinite. This is enough to outvote all the others.
            say = sum(self.says) + math.log(2 * len(losses))
            self.ending = f"Tree {count + 1:,} is right about every training row, so no more were needed."
        elif (say := self._say(error)) > _NEAR_CHANCE:
            self._refocus(say, losses)
        elif count:
            self.ending = f"The fit ended after {counted(count, 'tree')}, as the next {self._failing}."
            return
        else:
            say = 1.0
            self.ending = f"The first tree {self._failing}, so it is the only one."
        self.trees.append(tree)
        self.says.append(say)
        for name, sums in self.sums.items():
            self._progress.check()
            for column, values in zip(sums.T, say * tree.value.T, strict=True):
                column += values.take(leaves[name])

    @property
    def _failing(self) -> str:
        if self._classes > 2 and self._options.variant != "samme":
            return "was wrong on half of the weighted rows, which M1 does not allow but SAMME does"
        return "did no better than chance on the weighted rows"

    def _voter(self, threads: int) -> Member:
        weights = self._focus * self.weights.sum()
        ((tree, leaves),) = self._nursery.grow(weights, threads, penalty_scale=self._unevenness())
        return Member(replace(tree, value=np.eye(self._classes)[tree.value.argmax(axis=1)]), leaves)

    def _estimator(self, threads: int) -> Member:
        counts = self._random.multinomial(len(self._focus), self._focus)
        # Sampling alone doubles the gains that come by chance, which the automatic penalty allows for.
        return self._nursery.grow(
            counts.astype(np.float64), threads, penalty_scale=(1 + self._unevenness()) / 2
        )[0]

    def _unevenness(self) -> float:
        """How many times larger chance gains are under this focus than under the rows' own weights."""
        return float((self._focus**2 / self.rows[TRAINING].weights).sum() * self.weights.sum())

    def _losses(self, tree: Tree, leaves: Codes) -> Floats:
        """Each training row's, from 0 to 1."""
        outcomes = self.rows[TRAINING].outcomes
        if self._classes:
            return np.asarray(tree.value.argmax(axis=1).take(leaves) != outcomes, np.float64)
        misses = np.abs(outcomes - tree.value[:, 0].take(leaves))
        return _R2_LOSSES[self._options.loss](misses / (misses.max() or 1))

    def _say(self, error: float) -> float:
        if error >= 1:
            return 0
        say = math.log((1 - error) / error)
        if self._options.variant == "samme" and self._classes:
            say += math.log(self._classes - 1)
        return say * self._options.learning_rate / (2 if self._options.variant == "breiman" else 1)

    def _refocus(self, say: float, losses: Floats) -> None:
        focus = self._focus * np.exp(say * (losses - 1))
        self._focus = np.maximum(focus / focus.sum(), _LEAST_FOCUS * (self.weights > 0))

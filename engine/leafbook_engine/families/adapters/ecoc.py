"""One model for each pair of classes: an SVM, or one of our pruned trees."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted
from leafbook_engine.data.target import Target
from leafbook_engine.families.adapters.svm import support_vectors
from leafbook_engine.families.learner_options import EcocOptions, SvmOptions
from leafbook_engine.families.rules import Learned, Rule
from leafbook_engine.model.problem import Problem
from leafbook_engine.trees.fitting import fit_tree
from leafbook_engine.trees.options import TreeOptions

_MOST_CLASSES = 20
_LEAST_CHANCE = 1e-9


@dataclass(frozen=True, eq=False)
class _Coupled(Rule):
    """If a beats b with chance p_a / (p_a + p_b), then 1 / p_a = 1 + Σ_b (the odds of b against a)."""

    classes: int
    pairs: dict[tuple[int, int], Callable[[Floats], Floats]]

    def of_block(self, matrix: Floats) -> Floats:
        inverses = np.ones((matrix.shape[1], self.classes))
        for (first, second), predict in self.pairs.items():
            chances = np.maximum(predict(np.ascontiguousarray(matrix)), _LEAST_CHANCE)
            inverses[:, [first, second]] += chances[:, ::-1] / chances
        return np.asarray(1 / inverses / (1 / inverses).sum(axis=1, keepdims=True))


def one_versus_one(problem: Problem, options: EcocOptions, progress: Progress) -> Learned:
    target, rows = problem.target, problem.training
    if len(target.classes) > _MOST_CLASSES:
        raise InputError(
            f"ECOC takes at most {_MOST_CLASSES} classes, and '{target.name}' has {len(target.classes)}; "
            "group them, or use Random forest."
        )
    machine = SvmOptions(kernel=options.kernel, cost=options.cost, width=options.width, seed=options.seed)
    pairs = list(combinations(range(len(target.classes)), 2))
    fitted: dict[tuple[int, int], Callable[[Floats], Floats]] = {}
    notices: dict[Notice, None] = {}
    for first, second in pairs:
        progress.report(len(fitted) / len(pairs))
        own = rows.take(np.flatnonzero(np.isin(rows.outcomes, (first, second))), progress)
        two = Target(target.name, (target.classes[first], target.classes[second]), 1)
        pair = Problem(problem.schema, two, replace(own, outcomes=(own.outcomes == second) * 1.0))
        if options.learner == "tree":
            fitted[first, second] = fit_tree(
                pair, TreeOptions(seed=options.seed), 1, progress.silent()
            ).outputs
        else:
            learned = support_vectors(pair, machine, progress)
            fitted[first, second] = learned.rule.of_block
            notices |= dict.fromkeys(learned.notices)
    noun = f"ECOC model of {counted(len(pairs), 'tree' if options.learner == 'tree' else 'SVM')}"
    return Learned(_Coupled(len(target.classes), fitted), options, noun, (), tuple(notices))

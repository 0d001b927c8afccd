"""Changing a tree by hand. A change is first a Trial, which says what it would cost, and only then made."""

import math
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads
from leafbook_engine.core.wording import in_a_phrase
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.conditions import Condition, rule_of, rule_text
from leafbook_engine.trees.fitting import fit_tree, prune_tree
from leafbook_engine.trees.grafting import branch_at, grafted, refitted, stump, translated
from leafbook_engine.trees.learner import Learner
from leafbook_engine.trees.model import Change, TreeModel
from leafbook_engine.trees.rivals import rival_splits
from leafbook_engine.trees.tree import LEAF, Tree
from leafbook_engine.trees.typed_splits import typed_condition


class Below(Enum):
    """What becomes of the questions under a forced split."""

    KEEP = "Keep, if the predictor is the same"
    LEAVES = "None: end in two leaves"
    REGROW = "Grow and prune afresh"


@dataclass(frozen=True, eq=False)
class Trial:
    title: str
    branch: Tree
    change: Change
    condition: Condition | None = None  # of a forced split
    improvement: float | None = None  # of a predictor's best split


class Steering:
    """The changes that can be made at one node of the tree in use."""

    def __init__(self, problem: Problem, model: TreeModel, node: int) -> None:
        self.model, self.node = model, node
        self._learner = learner = Learner(problem, model.options)
        self._branch, tree = branch_at(model.tree, node), model.tree
        training = judges = _training(learner)
        if problem.validation is not None:
            judges = replace(problem.validation, weights=learner.with_priors(problem.validation))
        self._rule, under = rule_of(tree, model.schema, node), tree.is_under(node)
        self._in_node = under[tree.leaf_of_rows(training.matrix)]
        are_judged_here = under[tree.leaf_of_rows(judges.matrix)]
        self._rows, self._judges = _some(training, self._in_node), _some(judges, are_judged_here)
        # A change touches only the node's rows, so the loss of all others is worked out once.
        self._loss_elsewhere = self._loss(tree, _some(judges, ~are_judged_here))
        self._weight = judges.weights.sum()
        self._error_now = self._error(self._branch)

    def offers(self, below: Below, progress: Progress) -> list[Trial]:
        """Pruning and growing, where they would change something, then each predictor's best split."""
        trials = [self.pruned()] if len(self._branch) > 1 else []
        deeper = self.deepened(progress.part(0, 0.1))
        trials += [deeper] * (len(deeper.branch) > len(self._branch))
        afresh = self.regrown(progress.part(0.1, 0.3))
        trials += [afresh] * (len(afresh.branch) > 1)
        problem = self._learner.problem
        rivals = rival_splits(problem, self.model.options, self._in_node, progress.part(0.3, 0.5))
        for place, rival in enumerate(rivals):
            progress.report(0.5 + place / len(rivals) / 2)
            trial = self.split(rival.condition, below, progress.silent())
            trials.append(replace(trial, improvement=max(rival.improvement, 0)))
        return trials

    def pruned(self) -> Trial:
        return self._trial("Prune here", "Pruned", self._branch.pruned(np.zeros(len(self._branch), bool)))

    def deepened(self, progress: Progress) -> Trial:
        """Every leaf at or under the node takes its best split."""
        branch = self._grown(self._branch, progress, max_depth=1)
        return self._trial("Grow one level further", "Grew one level", branch)

    def regrown(self, progress: Progress) -> Trial:
        return self._trial(Below.REGROW.value, "Grew afresh", self._grown(self.pruned().branch, progress))

    def split(self, condition: Condition, below: Below, progress: Progress) -> Trial:
        branch = self._stump(condition)
        if len(branch) == 1:
            raise InputError(f"{condition.text} sends every training row here the same way; try another.")
        if below is Below.REGROW:
            branch = self._grown(branch, progress)
        elif (
            below is Below.KEEP and len(self._branch) > 1 and self._branch.predictor[0] == branch.predictor[0]
        ):
            branch = grafted(branch, {side: branch_at(self._branch, side) for side in (1, 2)})
        if condition.predictor.has_levels and (earlier := self._rule.get(condition.predictor.name)):
            condition &= earlier  # so as not to name levels that cannot reach the node
        trial = self._trial(condition.brief, f"Split on {condition.text}", branch)
        return replace(trial, condition=condition)

    def typed(self, like: Condition, text: str, below: Below, progress: Progress) -> Trial:
        """A split on the same predictor, at a typed cut or by typed levels. Blanks take the better side."""
        condition = typed_condition(like.predictor, text)
        values = self._rows.matrix[self.model.schema.index(like.predictor)]
        is_blank = np.isnan(values)
        goes_left = np.isin(values, list(condition.levels)) | (values < condition.high) * (
            not condition.levels
        )
        weights = self._rows.weights
        is_larger = bool(weights[goes_left].sum() >= weights[~goes_left & ~is_blank].sum())
        if (
            condition.levels and is_larger
        ):  # as everywhere, levels that the node never saw join the larger side
            others = frozenset(values[~goes_left & ~is_blank].astype(int).tolist())
            condition = replace(condition, levels=others, takes_unlisted=True)
        sides = [is_larger, not is_larger] if is_blank.any() else [is_larger]
        candidates = [replace(condition, takes_blanks=side) for side in sides]
        return self.split(min(candidates, key=self._impurity_after), below, progress)

    def made(self, trial: Trial) -> TreeModel:
        tree = grafted(self.model.tree, {self.node: trial.branch})
        return _as_model(
            tree, self._learner, replace(self.model, steering=(*self.model.steering, trial.change))
        )

    def _stump(self, condition: Condition) -> Tree:
        place = self.model.schema.index(condition.predictor)
        saw_blanks = bool(np.isnan(self._rows.matrix[place]).any())
        tree = self._fitted(stump(place, condition, saw_blanks, self._branch.value.shape[1]))
        if condition.predictor.has_levels or len(tree) == 1:
            return tree
        return replace(tree, larger_left=np.full(3, tree.weight[1] >= tree.weight[2]))

    def _impurity_after(self, condition: Condition) -> float:
        tree = self._stump(condition)
        return float(tree.impurity[tree.leaves].sum())

    def _grown(self, branch: Tree, progress: Progress, max_depth: int | None = None) -> Tree:
        """Each leaf becomes a tree of its own rows: `max_depth` deep, or else best pruned."""
        problem = self._learner.problem
        # The rows' weights already allow for priors and oversampling.
        options = replace(
            self.model.options,
            priors=None,
            max_splits=None,
            max_depth=max_depth,
            pruning="none" if max_depth else "best",
        )
        leaves, judged_at = (branch.leaf_of_rows(each.matrix) for each in (self._rows, self._judges))
        branches, fewest = {}, 2 * self._learner.rules.min_leaf
        for leaf in branch.leaves.tolist():
            progress.check()
            if branch.rows[leaf] >= fewest and branch.impurity[leaf] > 0:
                judges = _some(self._judges, judged_at == leaf)
                validation = judges if problem.validation is not None and judges.weights.any() else None
                its_own = Problem(
                    problem.schema, problem.target, _some(self._rows, leaves == leaf), validation
                )
                branches[leaf] = fit_tree(its_own, options, default_threads(), progress.silent()).tree
        return grafted(branch, branches)

    def _fitted(self, branch: Tree) -> Tree:
        return refitted(branch_at(branch, 0), self._learner, self._rows, self.model.full.value[0]).tree

    def _trial(self, title: str, deed: str, branch: Tree) -> Trial:
        branch, tree = self._fitted(branch), self.model.tree
        judged_on = "Training" if self._learner.problem.validation is None else "Validation"
        measure = self._learner.measure if self.model.target.classes else "RMSE"
        change = Change(
            f"{deed} where {rule_text(self._rule)}" if self._rule else f"{deed} at the root",
            f"{judged_on} {in_a_phrase(measure)}",
            self._error_now,
            self._error(branch),
            len(tree.leaves),
            len(tree.leaves) - len(self._branch.leaves) + len(branch.leaves),
        )
        return Trial(title, branch, change)

    def _error(self, branch: Tree) -> float:
        mean = float((self._loss_elsewhere + self._loss(branch, self._judges)) / self._weight)
        return mean if self.model.target.classes else math.sqrt(mean)

    def _loss(self, tree: Tree, rows: Rows) -> float:
        if not len(rows):
            return 0
        losses, leaves = self._learner.losses(tree.value), tree.leaf_of_rows(rows.matrix)
        by_row: Floats
        if self.model.target.classes:
            by_row = losses[leaves, rows.outcomes.astype(np.int64)]
        else:
            by_row = (rows.outcomes - losses[leaves, 0]) ** 2
        return float((by_row * rows.weights).sum())


def steered_like(old: TreeModel, new: TreeModel, problem: Problem) -> TreeModel:
    """The questions of a steered tree, with the figures of the data that `new` was fitted on."""
    tree = translated(old.tree, old.schema, new.schema)
    tree = replace(tree, value=np.zeros((len(tree), new.full.value.shape[1])))
    return _as_model(tree, Learner(problem, new.options), replace(new, steering=old.steering))


def _as_model(tree: Tree, learner: Learner, like: TreeModel) -> TreeModel:
    """The steered tree is the new full tree, so its prune log holds the trees inside it."""
    model = prune_tree(learner, refitted(tree, learner, _training(learner)), None, 1, Progress())
    return replace(
        like,
        full=model.full,
        growth_errors=model.growth_errors,
        path=model.path,
        step=model.path.full_step,
        limits=(),
    )


def _training(learner: Learner) -> Rows:
    return replace(learner.problem.training, weights=learner.weights)


def _some(rows: Rows, chosen: Flags) -> Rows:
    if chosen.all():
        return rows
    return Rows(rows.matrix.compress(chosen, axis=1), rows.outcomes[chosen], rows.weights[chosen])


def same_node(old: Tree, node: int, new: Tree) -> int:
    """The node of `new` that the same answers lead to, or the leaf at which they run out."""
    found = 0
    for child in old.path_to(node)[1:]:
        if new.left[found] == LEAF:
            break
        found = int(new.left[found] + child - old.left[old.parent[child]])
    return found

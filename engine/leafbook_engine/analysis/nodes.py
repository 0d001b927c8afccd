"""Every part's rows dropped through a full tree, so that any node or pruned size is read off at once."""

from dataclasses import dataclass, replace

import numpy as np

from leafbook_engine.analysis.results import Analysis
from leafbook_engine.core.arrays import Codes, Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import percent, rounded
from leafbook_engine.data.partition import Part
from leafbook_engine.ensembles.boosting.options import GradientBoostingOptions
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.evaluation.metrics import (
    Metrics,
    confusion,
    confusion_metrics,
    measure,
    squared_error_metrics,
)
from leafbook_engine.model.classes import log_losses
from leafbook_engine.trees.model import TreeModel
from leafbook_engine.trees.rivals import Rival, rival_splits
from leafbook_engine.trees.tallies import Tallies, tally
from leafbook_engine.trees.tree import Tree

_MOST_CLASSES_RANKED = 10  # AUC sorts the leaves once for each class; with more, it could not follow a drag


@dataclass(frozen=True, eq=False)
class NodeFacts:
    analysis: Analysis
    full: Tree
    leaves: dict[Part, Codes]  # each row's leaf in the full tree
    tallies: dict[Part, Tallies]
    # A boosted tree predicts nothing by itself: its values, times `scale`, are added to this.
    adds_to: str = ""
    scale: float = 1

    @classmethod
    def of(cls, analysis: Analysis, full: Tree) -> NodeFacts:
        classes = len(analysis.model.target.classes)
        leaves = {part: full.leaf_of_rows(analysis.matrix(part)) for part in analysis.scores}
        tallies = {
            part: tally(full.left, leaves[part], scores.outcomes, scores.weights, classes)
            for part, scores in analysis.scores.items()
        }
        return cls(analysis, full, leaves, tallies)

    @classmethod
    def if_single_tree(cls, analysis: Analysis) -> NodeFacts | None:
        return cls.of(analysis, model.full) if isinstance(model := analysis.model, TreeModel) else None

    @classmethod
    def of_member(cls, analysis: Analysis, model: EnsembleModel, place: int) -> NodeFacts:
        members, target = model.members, model.target
        facts = cls.of(analysis, members.trees[place])
        if not isinstance(model.options, GradientBoostingOptions):
            return facts
        adds_to = target.name
        if len(target.classes) == 2:
            # The raw score is the second class's log-odds; the analyst wants those of the class of interest.
            sign = 1 if target.positive else -1
            return replace(
                facts,
                adds_to=f"the log-odds of {target.class_names[target.positive]}",
                scale=sign * members.scales[place],
            )
        if target.classes:
            adds_to = f"the score of {target.class_names[members.first_score[place]]}"
        return replace(facts, adds_to=adds_to, scale=members.scales[place])

    def following(self, analysis: Analysis) -> NodeFacts:
        """After a change to a single tree. Only steering makes a new full tree, to be tallied afresh."""
        model = analysis.model
        if isinstance(model, TreeModel) and model.full is not self.full:
            return self.of(analysis, model.full)
        return replace(self, analysis=analysis)

    def verdict(self, node: int) -> str:
        """What the tree says of the rows that end there."""
        model, value = self.analysis.model, self.full.value[node]
        if self.adds_to:
            return f"add {rounded(self.scale * value[0])} to {self.adds_to}"
        if not model.target.classes:
            return f"{model.target.name} is {rounded(value[0], 6)}"
        code = self.predicted_class(node)
        chance = f" (probability {percent(value[code], 0)})" if isinstance(model, TreeModel) else ""
        return f"{model.target.name} is {model.target.class_names[code]}{chance}"

    @property
    def is_smoothed(self) -> bool:
        """Whether the probability in a verdict is drawn a little towards the average."""
        model = self.analysis.model
        if not isinstance(model, TreeModel) or not model.target.classes:
            return False
        return bool(model.options.resolved(int(self.full.rows[0])).smoothing)

    def predicted_class(self, node: int) -> int:
        """An ensemble's cutoff is for its combined vote, and not for each tree."""
        model = self.analysis.model
        return int(
            (model if isinstance(model, TreeModel) else model.without_cutoff()).decide(
                self.full.value[node][None]
            )[0]
        )

    def results(self, part: Part, nodes: Ints) -> Floats:
        """The actual mean, or rate of the class of interest; NaN where no rows arrive."""
        tallies, target = self.tallies[part], self.analysis.model.target
        weight = np.where(tallies.weight[nodes] > 0, tallies.weight[nodes], np.nan)
        if target.classes:
            return np.asarray(tallies.class_weights[nodes, target.positive] / weight)
        return np.where(np.isnan(weight), np.nan, tallies.mean[nodes])

    def rows_under(self, node: int) -> Ints:
        """Positions in the table."""
        under = self.full.is_under(node)
        found = [scores.rows[under[self.leaves[part]]] for part, scores in self.analysis.scores.items()]
        return np.sort(np.concatenate(found))

    def metrics(self, tree: Tree, part: Part) -> Metrics:
        """Of a pruned form of the tree, from its leaves alone. For numbers, only those of squared error."""
        tallies, model, leaves = self.tallies[part], self.analysis.model, tree.leaves
        if not model.target.classes:
            misses = tallies.weight[leaves] * (tallies.mean[leaves] - tree.value[leaves, 0]) ** 2
            sse = (tallies.squares[leaves] + misses).sum()
            return squared_error_metrics(sse, tallies.weight[0], tallies.squares[0])
        # A leaf's rows of one class are all alike, so they count as one heavy row.
        places, classes = np.nonzero(tallies.class_weights[leaves])
        weights = tallies.class_weights[leaves[places], classes]
        values, count = tree.value[leaves], len(model.target.classes)
        if count <= _MOST_CLASSES_RANKED:
            return measure(classes.astype(np.float64), values[places], weights, model)
        cells = confusion(classes, model.decide(values)[places], weights, count)
        log_loss = float(np.average(log_losses(values)[places, classes], weights=weights))
        return confusion_metrics(cells, model) | {"log_loss": log_loss}

    def rivals(self, model: TreeModel, node: int, progress: Progress) -> list[Rival]:
        problem = self.analysis.problem
        in_node = self.full.is_under(node)[self.leaves[Part.TRAINING]]
        has_weight = self.analysis.scores[Part.TRAINING].weights > 0
        return rival_splits(problem, model.options, in_node[has_weight], progress)

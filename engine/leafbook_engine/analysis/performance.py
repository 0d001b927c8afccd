"""One part's ranking, and what any cutoff makes of it, quickly enough to follow a slider."""

from dataclasses import dataclass

import numpy as np

from leafbook_engine.analysis.results import Analysis, Scores
from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.partition import Part
from leafbook_engine.data.target import Target
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.evaluation.curves import Ranking
from leafbook_engine.evaluation.importance import Shuffled, permutation_importance
from leafbook_engine.evaluation.metrics import confusion
from leafbook_engine.model.base import decide
from leafbook_engine.model.problem import Rows


@dataclass(frozen=True, eq=False)
class Performance:
    target: Target
    part: Part
    scores: Scores
    ranking: Ranking
    by_default: Ints  # each row's class when no cutoff is set
    otherwise: Ints  # and when its probability is below the cutoff

    @classmethod
    def of(cls, analysis: Analysis, part: Part) -> Performance:
        model, scores = analysis.model, analysis.scores[part]
        target, outputs = model.target, scores.outputs
        if not target.classes:
            none = np.empty(0, np.int64)
            return cls(
                target, part, scores, Ranking.of(outputs[:, 0], scores.outcomes, scores.weights), none, none
            )
        is_positive = (scores.outcomes == target.positive).astype(np.float64)
        ranking = Ranking.of(outputs[:, target.positive], is_positive, scores.weights)
        by_default, otherwise = (decide(outputs, target, model.costs, cutoff) for cutoff in (None, np.inf))
        return cls(target, part, scores, ranking, by_default, otherwise)

    def predicted(self, cutoff: float | None) -> Ints:
        if cutoff is None:
            return self.by_default
        positive = self.target.positive
        return np.where(self.scores.outputs[:, positive] >= cutoff, positive, self.otherwise)

    def confusion(self, cutoff: float | None) -> Floats:
        actual = self.scores.outcomes.astype(np.int64)
        return confusion(actual, self.predicted(cutoff), self.scores.weights, len(self.target.classes))

    def rows_in_cell(self, actual: int, predicted: int, cutoff: float | None) -> Ints:
        """Positions in the table."""
        in_cell: Flags = (self.scores.outcomes == actual) & (self.predicted(cutoff) == predicted)
        return self.scores.rows[in_cell]


def choosing_part(analysis: Analysis) -> Part:
    """The rows on which to choose a cutoff: never the test rows."""
    return Part.VALIDATION if Part.VALIDATION in analysis.scores else Part.TRAINING


def shuffle_predictors(analysis: Analysis, progress: Progress) -> tuple[Shuffled, str]:
    """Permutation importance on the best rows to be had, and their name."""
    model, part = analysis.model, analysis.main_part
    if part is not Part.VALIDATION and isinstance(model, EnsembleModel) and model.out_of_bag is not None:
        return permutation_importance(
            model, analysis.problem.training, progress, out_of_bag=True
        ), "out-of-bag"
    scores = analysis.scores[part]
    rows = Rows(analysis.matrix(part), scores.outcomes, scores.weights)
    return permutation_importance(model, rows, progress), part.title.lower()

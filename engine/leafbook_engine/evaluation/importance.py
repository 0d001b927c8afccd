"""Permutation importance: how much worse a model does when one predictor's values are shuffled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.ensembles.bagging import out_of_bag_predictor
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.model.base import Model
from leafbook_engine.model.losses import error_on
from leafbook_engine.model.problem import Rows
from leafbook_engine.trees.sums import TreeSumModel

REPEATS = 5
_MOST_ROWS = 10_000
_MOST_CELLS = 2_000_000  # rows × predictors, so that a wide table takes no longer than a long one
_FEWEST_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Shuffled:
    measure: str
    rows: int
    rises: Floats  # [predictor, repeat]

    @property
    def mean(self) -> Floats:
        return np.asarray(self.rises.mean(axis=1))

    @property
    def spread(self) -> Floats:
        """The standard deviation over repeats."""
        return np.asarray(self.rises.std(axis=1, ddof=1))


def permutation_importance(
    model: Model, rows: Rows, progress: Progress, out_of_bag: bool = False
) -> Shuffled:
    """With `out_of_bag`, `rows` are a bagged model's own, each judged by the trees that missed it."""
    random = np.random.default_rng(0)
    most = min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // len(model.schema)))
    chosen = np.sort(random.permutation(np.flatnonzero(rows.weights))[:most])
    sample = rows.take(chosen, progress)
    # All repeats of a predictor go through the model in one call.
    stacked = np.tile(sample.matrix, REPEATS)
    predict: Callable[[Floats, Progress], Floats] = model.outputs
    if out_of_bag and isinstance(model, EnsembleModel):
        predict = out_of_bag_predictor(model, len(rows), np.tile(chosen, REPEATS), progress)

    def errors() -> Floats:
        return np.array([error_on(sample, each) for each in np.split(predict(stacked, progress), REPEATS)])

    unshuffled, rises = errors(), np.zeros((len(model.schema), REPEATS))
    used = _used_predictors(model)
    for done, predictor in enumerate(used):
        progress.report(done / len(used))
        values = stacked[predictor].reshape(REPEATS, -1)
        random.permuted(values, axis=1, out=values)
        rises[predictor] = errors() - unshuffled
        values[:] = sample.matrix[predictor]
    return Shuffled("log loss" if model.target.classes else "RMSE", len(sample), rises)


def _used_predictors(model: Model) -> Ints:
    if not isinstance(model, TreeSumModel):
        return np.arange(len(model.schema))
    return np.unique(
        np.concatenate([np.unique(tree.predictor[tree.splits]) for tree in model.tree_sum.trees])
    ).astype(np.int64)

"""Measures an ensemble's error as trees are added, for the error-by-trees chart."""

from collections.abc import Mapping

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.target import Target
from leafbook_engine.ensembles.model import History
from leafbook_engine.model.losses import error_on
from leafbook_engine.model.problem import Rows

TRAINING, VALIDATION, OUT_OF_BAG, HELD_OUT = "Training", "Validation", "Out-of-bag", "Held-out"


class Recorder:
    """Keeps the errors of named sets of rows, and publishes the History after each addition.

    Entries are only ever appended, so a History is a view of those so far and costs no copy.
    """

    def __init__(self, target: Target, progress: Progress, measure: str = "") -> None:
        """`measure` names what will be passed to `record`, if that is not RMSE or log loss."""
        self._progress = progress
        self._trees = np.empty(0, np.int64)
        self._errors: dict[str, Floats] = {}
        self.history = History(measure or ("Log loss" if target.classes else "RMSE"), self._trees, {})

    def measure(self, trees: int, outputs: Mapping[str, tuple[Rows, Floats]]) -> None:
        """Record the error of each named set of rows, given the outputs of the first `trees` for them."""
        self.record(trees, {name: error_on(*pair) for name, pair in outputs.items()})

    def record(self, trees: int, errors: Mapping[str, float]) -> None:
        """For errors that are known already. Every call must give the same names."""
        count = len(self.history.trees)
        if count == len(self._trees):
            room = max(256, 2 * count)
            self._trees = np.resize(self._trees, room)
            self._errors = {name: np.resize(self._errors.get(name, np.nan), room) for name in errors}
        self._trees[count] = trees
        for name, error in errors.items():
            self._errors[name][count] = error
        so_far = {name: line[: count + 1] for name, line in self._errors.items()}
        self.history = History(self.history.measure, self._trees[: count + 1], so_far)
        self._progress.publish(self.history)

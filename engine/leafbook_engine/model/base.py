"""The face that every model shows to evaluation, scoring and reports."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.options import Options
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import Predictor, encode
from leafbook_engine.data.target import Target
from leafbook_engine.model.tables import RISK_REDUCTION, ImportanceBasis, ModelTable

TIE = 1e-12  # classes whose merits are this close are tied


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(ABC):
    schema: tuple[Predictor, ...]
    target: Target
    options: Options  # as used, with automatic values filled in
    costs: Floats | None = None  # [actual, predicted]
    cutoff: float | None = (
        None  # set by the user: the probability from which the class of interest is predicted
    )
    notices: tuple[Notice, ...] = ()
    tables: tuple[ModelTable, ...] = ()  # such as coefficients

    importance_basis: ClassVar[ImportanceBasis] = RISK_REDUCTION

    @abstractmethod
    def outputs(self, matrix: Floats, progress: Progress | None = None) -> Floats:
        """[row, class] probabilities, or [row, 1] numbers, for encoded rows."""

    @abstractmethod
    def importance(self) -> Floats:
        """Each predictor's share of what the model explains."""

    @property
    @abstractmethod
    def description(self) -> str:
        """A noun phrase, such as '7-leaf tree'."""

    @property
    def facts(self) -> Mapping[str, object]:
        """What the fit found, by label, to show beside its settings."""
        return {}

    @property
    def optional_terms(self) -> tuple[str, ...]:
        """Parts of the model that its effects can leave out, such as 'intercept'."""
        return ()

    def without(self, *names: str) -> Self:
        """Less those of its `optional_terms`."""
        if names:
            raise InputError(f"This {self.description} has no '{names[0]}' to leave out.")
        return self

    @property
    def first_effect_rows(self) -> int | None:
        """How many rows to work out effects on at first, if it is much slower at them than trees are."""
        return None

    @property
    def caveats(self) -> tuple[Notice, ...]:
        """Doubts that arose after fitting. Ask after predicting, and show them with the predictions."""
        return ()

    def __repr__(self) -> str:
        return f"<{self.description} for {self.target.name}>"

    def decide(self, probabilities: Floats) -> Ints:
        return decide(probabilities, self.target, self.costs, self.cutoff)

    def without_cutoff(self) -> Self:
        """As the baseline decides, which would look foolish at a cutoff chosen for the model."""
        return replace(self, cutoff=None)

    @property
    def default_cutoff(self) -> float | None:
        """What deciding without a cutoff comes to. With more than two classes, it comes to none."""
        if len(self.target.classes) != 2:
            return None
        positive = self.target.positive
        return 0.5 if self.costs is None else float(self.costs[1 - positive, positive] / self.costs.sum())

    def predict(self, rows: pd.DataFrame) -> NDArray[np.generic]:
        """A number or a class label for each row."""
        outputs = self.outputs(encode(rows, self.schema))
        if not self.target.classes:
            return outputs[:, 0]
        return np.asarray(pd.Series(self.target.classes).to_numpy()[self.decide(outputs)])

    def predict_proba(self, rows: pd.DataFrame) -> pd.DataFrame:
        """One column of probabilities per class."""
        if not self.target.classes:
            raise TypeError(f"'{self.target.name}' is a number, so it has no class probabilities.")
        outputs = self.outputs(encode(rows, self.schema))
        return pd.DataFrame(outputs, index=rows.index, columns=list(self.target.classes))


def decide(probabilities: Floats, target: Target, costs: Floats | None, cutoff: float | None = None) -> Ints:
    """The class of least expected cost. The class of interest wins ties, as at a cutoff of 0.5."""
    merit = probabilities if costs is None else -(probabilities @ costs) / costs.max()
    if cutoff is not None:
        of_others = np.where(np.arange(merit.shape[1]) == target.positive, -np.inf, merit)
        return np.where(
            probabilities[:, target.positive] >= cutoff, target.positive, of_others.argmax(axis=1)
        )
    is_tied = merit[:, target.positive] >= merit.max(axis=1) - TIE
    return np.where(is_tied, target.positive, merit.argmax(axis=1))

"""What a method is given to learn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.target import Target


@dataclass(frozen=True, eq=False)
class Rows:
    matrix: Floats  # [predictor, row]
    outcomes: Floats  # the target's number or class code
    weights: Floats

    def __len__(self) -> int:
        return len(self.outcomes)

    def take(self, chosen: Ints, progress: Progress) -> Rows:
        matrix = np.empty((len(self.matrix), len(chosen)))
        for values, taken in zip(self.matrix, matrix, strict=True):
            progress.check()
            values.take(chosen, out=taken, mode="clip")
        return Rows(matrix, self.outcomes[chosen], self.weights[chosen])


@dataclass(frozen=True, eq=False)
class Problem:
    """Test rows are not here, so nothing learned can depend on them."""

    schema: tuple[Predictor, ...]
    target: Target
    training: Rows
    validation: Rows | None = None
    natural_shares: Floats | None = None  # of the classes, where training was oversampled

    @cached_property
    def level_counts(self) -> Ints:
        """By predictor; 0 for a number or a date."""
        return np.array([len(each.levels) for each in self.schema])

    @cached_property
    def whole_days(self) -> Flags:
        return np.array([each.whole_days for each in self.schema])

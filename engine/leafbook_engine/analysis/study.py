"""A table with its roles and partition settled: what all models of one target share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from leafbook_engine.analysis.fitting import encoded_rows, make_problem
from leafbook_engine.analysis.screening import ID_LIKE, screen
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.core.number_style import PLAIN, writing_in
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.encoding import column_of
from leafbook_engine.data.partition import Part, Partition, make_partition
from leafbook_engine.data.table import Table
from leafbook_engine.data.target import OUTLIER_SCORE, Target, learn_target
from leafbook_engine.evaluation.metrics import ratio
from leafbook_engine.model.base import Model
from leafbook_engine.model.problem import Problem

# Encoded rows are as large as the table, so the models of one study share them.
_problems_in_use: WeakValueDictionary[object, Problem] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    settings: Settings
    target: Target  # with the classes of every row; a model has those of its training rows
    partition: Partition
    reserved: frozenset[str]  # the target, weights and partition columns
    doubts: dict[str, str]  # column -> why it is left out unless kept

    @property
    def predictors(self) -> list[str]:
        unused = self.reserved | self.settings.unused(self.doubts)
        return [name for name in self.table.frame.columns if name not in unused]

    @property
    def id_columns(self) -> list[str]:
        return [name for name, why in self.doubts.items() if why == ID_LIKE]

    @cached_property
    @writing_in(PLAIN)
    def row_notices(self) -> tuple[Notice, ...]:
        if not len(rows := self.partition.rows(Part.NO_TARGET)):
            return ()
        text = f"Left out {counted(len(rows), 'row')} with no {self.target.name}."
        return (Notice(text, Remedy.SHOW_ROWS, self.target.name, tuple(rows.tolist())),)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.row_notices, *left_out_notices(self.doubts, self.settings))

    @cached_property
    def target_averages(self) -> dict[Part, float]:
        """Each part's mean, or rate of the class of interest."""
        outcomes = self.target.outcomes(self.table.frame)
        if not self.target.is_known:
            return dict.fromkeys(Part, np.nan)
        if self.target.classes:
            outcomes = np.where(np.isnan(outcomes), np.nan, outcomes == self.target.positive)
        sums = np.bincount(self.partition.parts, outcomes, minlength=len(Part))
        return {part: ratio(sums[part], self.partition.count(part)) for part in Part}

    @property
    def lack_of_predictors(self) -> str:
        """Empty if there are some."""
        if self.predictors:
            return ""
        reasons = [f"{name} {why}" for name, why in self.doubts.items() if name not in self.settings.ignored]
        why = f": {listed(reasons, 3)}" if reasons else ""
        return f"No column is left to predict '{self.target.name}' from{why}."

    def problem(self, progress: Progress | None = None) -> Problem:
        if self.lack_of_predictors:
            raise InputError(self.lack_of_predictors)
        key = self.table, self.settings, self.target, tuple(self.predictors), self.partition.parts.tobytes()
        if (problem := _problems_in_use.get(key)) is None:
            _problems_in_use[key] = problem = self._encoded(progress)
        return problem

    def _encoded(self, progress: Progress | None) -> Problem:
        frame, target, shares = self.table.frame, self.target, self.partition.natural_shares
        training = frame.iloc[self.partition.rows(Part.TRAINING)]
        positive = None
        if target.classes and (
            self.settings.positive_class is not None
            or np.any(target.encode(training[target.name]) == target.positive)
        ):
            positive = target.classes[target.positive]
        problem = make_problem(
            training,
            target.column,
            validation=frame.iloc[self.partition.rows(Part.VALIDATION)],
            predictors=self.predictors,
            task="classification" if target.classes else "regression",
            weights=self.settings.weights,
            positive_class=positive,
            natural_shares=None if shares is None else dict(zip(target.classes, shares, strict=True)),
            progress=progress,
        )
        rules = self.table.rules
        schema = tuple(replace(each, rules=rules.get(each.name, each.rules)) for each in problem.schema)
        return replace(problem, schema=schema)

    def problem_of(self, model: Model) -> Problem:
        """For a model that was fitted earlier: the rows go through its schema, and nothing is learned."""
        training, validation = (
            encoded_rows(
                self.table.frame.iloc[self.partition.rows(part)],
                model.schema,
                model.target,
                self.settings.weights,
            )
            for part in (Part.TRAINING, Part.VALIDATION)
        )
        if training is None:
            raise InputError("There are no rows to learn from.")
        shares = self.partition.natural_shares
        if shares is not None:
            shares = shares[[self.target.classes.index(each) for each in model.target.classes]]
        return Problem(model.schema, model.target, training, validation, shares)


def left_out_notices(doubts: Mapping[str, str], settings: Settings) -> list[Notice]:
    """For the doubts that the user has not settled either way."""
    return [
        Notice(f"{name} {why}, so it is left out.", Remedy.USE_COLUMN, name)
        for name, why in doubts.items()
        if name not in settings.kept | settings.ignored
    ]


def prepare(table: Table, settings: Settings, progress: Progress) -> Study:
    frame = table.frame
    if len(table.excluded) == len(frame):
        raise InputError("Every row is excluded; include some to learn from.")
    target = OUTLIER_SCORE
    if settings.target:
        outcomes = column_of(frame, settings.target)
        if len(table.excluded):
            outcomes = outcomes.iloc[np.delete(np.arange(len(frame)), table.excluded)]
        target = learn_target(outcomes, settings.task, settings.positive_class)
    partition = make_partition(frame, target, settings.partition, table.excluded)
    named = (target.column, settings.weights, settings.assigning_column)
    roles = [str(column_of(frame, name).name) for name in named if name]
    if len(set(roles)) < len(roles):
        raise InputError("The target, the weights and the partition must be different columns.")
    candidates = [name for name in frame.columns if name not in roles]
    doubts = screen(frame, candidates, settings.ignored, target, partition.rows(Part.TRAINING), progress)
    return Study(table, settings, target, partition, frozenset(roles), doubts)

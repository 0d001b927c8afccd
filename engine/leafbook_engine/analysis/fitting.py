"""From DataFrames to a fitted model."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from leafbook_engine.analysis.methods import method_of
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.options import Options
from leafbook_engine.core.progress import Listener, Progress
from leafbook_engine.core.threads import default_threads
from leafbook_engine.core.wording import counted
from leafbook_engine.data.encoding import Predictor, column_of, encode, learn_schema
from leafbook_engine.data.profile import varies
from leafbook_engine.data.target import (
    OUTLIER_SCORE,
    Target,
    Task,
    as_row_counts,
    has_value,
    learn_target,
    read_weights,
)
from leafbook_engine.model.base import Model
from leafbook_engine.model.problem import Problem, Rows
from leafbook_engine.trees.options import TreeOptions


def fit(
    training: pd.DataFrame,
    target: str | None,
    options: Options | None = None,
    *,
    validation: pd.DataFrame | None = None,
    predictors: Sequence[str] | None = None,
    task: Task | None = None,
    weights: str | ArrayLike | None = None,
    positive_class: object = None,
    natural_shares: Mapping[Hashable, float] | None = None,
    threads: int | None = None,
    progress: Progress | Listener | None = None,
) -> Model:
    """Fit the method that `options` belong to; a pruned tree by default.

    `weights` is a column's name, or one number per training row. `natural_shares` are the classes' true
    shares where `training` was oversampled. `progress` is called with the share done and the stage.
    Rows without a target are set aside, and counted in the model's `notices`. A method that scores outliers
    needs no `target`, and leaves out any that it is given.
    """
    options = options or TreeOptions()
    method = method_of(options)
    if threads is not None and threads < 1:
        raise InputError("The number of threads must be 1 or more.")
    progress = progress if isinstance(progress, Progress) else Progress(progress)
    if target is None and method.needs_target:
        raise InputError(f"{method.title} needs a target: the column to predict.")
    if target is not None and not method.needs_target:
        predictors, target = _predictor_names(training, target, predictors, weights), None
    problem = make_problem(
        training, target, validation, predictors, task, weights, positive_class, natural_shares, progress
    )
    model = method.fit(problem, options, threads or default_threads(), progress)
    progress.report(1)

    if target is None:
        return model
    frames = [training] if validation is None else [training, validation]
    if blanks := sum(int((~has_value(column_of(frame, target))).sum()) for frame in frames):
        notice = Notice(f"Left out {counted(blanks, 'row')} with no {model.target.name}.")
        return replace(model, notices=(notice, *model.notices))
    return model


def make_problem(
    training: pd.DataFrame,
    target: str | None,
    validation: pd.DataFrame | None = None,
    predictors: Sequence[str] | None = None,
    task: Task | None = None,
    weights: str | ArrayLike | None = None,
    positive_class: object = None,
    natural_shares: Mapping[Hashable, float] | None = None,
    progress: Progress | None = None,
) -> Problem:
    if not len(training):
        raise InputError("There are no rows to learn from.")
    names = _predictor_names(training, target, predictors, weights)
    training, row_weights = _usable_rows(training, target, weights)
    learned = OUTLIER_SCORE
    if target is not None:
        learned = learn_target(column_of(training, target), task, positive_class, "training row")
    schema, matrix = learn_schema(training, names, progress)
    if not any(map(varies, matrix)):
        raise InputError("No predictor varies among the training rows, so there is nothing to split on.")

    held_weights = weights if isinstance(weights, str) else None
    held_out = None if validation is None else encoded_rows(validation, schema, learned, held_weights)
    shares = None if natural_shares is None else np.array([natural_shares[each] for each in learned.classes])
    return Problem(
        schema, learned, Rows(matrix, learned.outcomes(training).copy(), row_weights), held_out, shares
    )


def encoded_rows(
    frame: pd.DataFrame, schema: Sequence[Predictor], target: Target, weights: str | None
) -> Rows | None:
    """None if no row has a target and some weight."""
    frame, row_weights = _usable_rows(frame, target.column, weights)
    if not len(frame):
        return None
    return Rows(encode(frame, schema), target.outcomes(frame).copy(), row_weights)


def _predictor_names(
    frame: pd.DataFrame, target: str | None, predictors: Sequence[str] | None, weights: object
) -> list[str]:
    target_name = None if target is None else column_of(frame, target).name
    if predictors is None:
        taken = (target_name, column_of(frame, weights).name if isinstance(weights, str) else target_name)
        names = [name for name in frame.columns if name not in taken]
    else:
        names = list(dict.fromkeys(cast(str, column_of(frame, name).name) for name in predictors))
    if target_name in names:
        raise InputError(f"'{target_name}' is the target, so it cannot also be a predictor.")
    if not names:
        raise InputError(f"There is no column left to predict '{target_name or OUTLIER_SCORE.name}' from.")
    return names


def _usable_rows(
    frame: pd.DataFrame, target: str | None, weights: str | ArrayLike | None
) -> tuple[pd.DataFrame, Floats]:
    """The rows that have a target and some weight, and their weights."""
    usable = np.ones(len(frame), bool) if target is None else has_value(column_of(frame, target))
    if weights is None:
        return (frame if usable.all() else frame[usable]), np.ones(int(usable.sum()))
    given = (
        column_of(frame, weights)
        if isinstance(weights, str)
        else pd.Series(np.ravel(weights), name="weights")
    )
    if len(given) != len(frame):
        raise InputError(f"There are {len(given):,} weights for {counted(len(frame), 'row')}.")
    numbers = read_weights(given[usable])
    if len(numbers) and not numbers.any():
        raise InputError(f"Every weight in '{given.name}' is 0; some rows need a weight above 0.")
    return frame.iloc[np.flatnonzero(usable)[numbers > 0]], as_row_counts(numbers[numbers > 0])

"""The one call behind both the window's Finish and `leafbook fit`, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from leafbook_engine.analysis.methods import method_of
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.analysis.study import Study, prepare
from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice, Remedy
from leafbook_engine.core.number_style import PLAIN, writing_in
from leafbook_engine.core.options import Options
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads
from leafbook_engine.core.wording import counted
from leafbook_engine.data.encoding import column_of, encode
from leafbook_engine.data.partition import SCORED_PARTS, Part
from leafbook_engine.data.table import Table
from leafbook_engine.data.target import read_weights
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.evaluation.metrics import Metrics, confusion, measure
from leafbook_engine.model.base import Model
from leafbook_engine.model.problem import Problem


@dataclass(frozen=True, eq=False)
class Scores:
    """One part's rows, and how the model did on them."""

    rows: Ints  # positions in the table
    outcomes: Floats
    weights: Floats
    outputs: Floats
    metrics: Metrics
    baseline: Metrics  # of always predicting the training average


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study
    problem: Problem
    options: Options  # as given, automatic values and all
    model: Model
    scores: dict[Part, Scores]  # of the parts that have rows
    average: Floats  # the training mean, or class shares
    given_payoffs: Floats | None = None
    # Slow for a large ensemble, so they are worked out with the rest, and not when first shown.
    importance: Floats = field(init=False)
    out_of_bag: Metrics | None = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "importance", self.model.importance())
        object.__setattr__(self, "out_of_bag", _out_of_bag(self.model, self.problem))

    @property
    def payoffs(self) -> Floats:
        """What each outcome is worth, [actual, predicted]: the class of interest, then all others."""
        costs, positive = self.model.costs, self.model.target.positive
        if self.given_payoffs is not None:
            return self.given_payoffs
        if costs is None or len(costs) > 2:
            return np.eye(2)
        return 0.0 - costs[np.ix_([positive, 1 - positive], [positive, 1 - positive])]

    @property
    def main_part(self) -> Part:
        return next(part for part in (Part.VALIDATION, Part.TEST, Part.TRAINING) if part in self.scores)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self.model.caveats, *self._notices_of_fitting)

    @cached_property
    @writing_in(PLAIN)
    def _notices_of_fitting(self) -> tuple[Notice, ...]:
        notices = [*self.study.notices, *self.model.notices]
        target = self.model.target
        for part, scores in self.scores.items():
            if target.classes and len(rows := scores.rows[scores.outcomes == len(target.classes)]):
                count = counted(len(rows), f"{part.title.lower()} row")
                text = f"Training never saw the {target.name} of {count}, so the model gets them wrong."
                notices.append(Notice(text, Remedy.SHOW_ROWS, target.name, tuple(rows.tolist())))
        return tuple(notices)

    def matrix(self, part: Part) -> Floats:
        return _matrix(self.study, self.problem, part)

    def confusion(self, part: Part) -> Floats:
        scores, model = self.scores[part], self.model
        actual = scores.outcomes.astype(np.int64)
        return confusion(actual, model.decide(scores.outputs), scores.weights, len(model.target.classes))

    def with_cutoff(self, cutoff: float | None, payoffs: Floats | None) -> Analysis:
        model = replace(self.model, cutoff=cutoff)
        scores = {
            part: _scores(each.rows, each.outcomes, each.weights, each.outputs, model, self.average)
            for part, each in self.scores.items()
        }
        return replace(self, model=model, scores=scores, given_payoffs=payoffs)

    def with_model(self, model: Model, progress: Progress) -> Analysis:
        """The same study scored by another model, such as the tree at another size."""
        return replace(
            self, model=model, scores=_score(self.study, self.problem, model, self.average, progress)
        )


def analyse(
    table: Table,
    settings: Settings,
    options: Options,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Analysis:
    progress = progress or Progress()
    method = method_of(options)
    if not method.needs_target:
        named = settings.target and str(column_of(table.frame, settings.target).name)
        settings = replace(settings, target=named).without_target()
    elif not settings.target:
        raise InputError(f"{method.title} needs a target: the column to predict.")
    study = prepare(table, settings, progress.part(0, 0.1, "Checking the columns"))
    problem = study.problem(progress)
    model = method.fit(problem, options, threads or default_threads(), progress.part(0.1, 0.9))
    return scored(study, problem, options, model, progress.part(0.9, 1, "Scoring"))


def scored(study: Study, problem: Problem, options: Options, model: Model, progress: Progress) -> Analysis:
    average = _training_average(problem)
    return Analysis(study, problem, options, model, _score(study, problem, model, average, progress), average)


def reassembled(
    study: Study,
    problem: Problem,
    options: Options,
    model: Model,
    outputs: Mapping[Part, Floats],
    payoffs: Floats | None,
) -> Analysis:
    """From a project file, which holds each part's outputs, so that nothing need be predicted."""
    average = _training_average(problem)
    scores = _score(study, problem, model, average, Progress(), outputs)
    return Analysis(study, problem, options, model, scores, average, payoffs)


def _out_of_bag(model: Model, problem: Problem) -> Metrics | None:
    if not isinstance(model, EnsembleModel) or model.out_of_bag is None:
        return None
    rows, is_judged = problem.training, ~np.isnan(model.out_of_bag[:, 0])
    if not is_judged.any():
        return None
    return measure(rows.outcomes[is_judged], model.out_of_bag[is_judged], rows.weights[is_judged], model)


def _training_average(problem: Problem) -> Floats:
    training = problem.training
    if not problem.target.classes:
        return np.array([np.average(training.outcomes, weights=training.weights)])
    if problem.natural_shares is not None:
        return problem.natural_shares
    return np.asarray(
        np.bincount(training.outcomes.astype(np.int64), training.weights) / training.weights.sum()
    )


def _matrix(study: Study, problem: Problem, part: Part) -> Floats:
    rows = study.partition.rows(part)
    encoded = {Part.TRAINING: problem.training, Part.VALIDATION: problem.validation}.get(part)
    if encoded is not None and len(encoded) == len(rows):  # else the problem lacks the rows without weight
        return encoded.matrix
    return encode(study.table.frame.iloc[rows], problem.schema)


def _score(
    study: Study,
    problem: Problem,
    model: Model,
    average: Floats,
    progress: Progress,
    known: Mapping[Part, Floats] | None = None,
) -> dict[Part, Scores]:
    frame, target = study.table.frame, model.target
    all_outcomes = target.outcomes(frame)
    scores = {}
    for part in SCORED_PARTS:
        progress.report(part / len(SCORED_PARTS))
        rows = study.partition.rows(part)
        name = study.settings.weights
        weights = read_weights(column_of(frame, name).iloc[rows]).copy() if name else np.ones(len(rows))
        if not weights.any():
            continue
        outputs = model.outputs(_matrix(study, problem, part), progress) if known is None else known[part]
        scores[part] = _scores(rows, all_outcomes[rows], weights, outputs, model, average)
    return scores


def _scores(
    rows: Ints, outcomes: Floats, weights: Floats, outputs: Floats, model: Model, average: Floats
) -> Scores:
    guesses = np.broadcast_to(average, outputs.shape)
    metrics = measure(outcomes, outputs, weights, model)
    baseline = measure(outcomes, guesses, weights, model.without_cutoff())
    return Scores(rows, outcomes, weights, outputs, metrics, baseline)

"""Runs an adapter: the part of a fit that is spent inside a library, and so may run in another process."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.partition import stratified_order
from leafbook_engine.families.catalogue import family_of
from leafbook_engine.families.options import FamilyOptions
from leafbook_engine.families.rules import Corrected, Learned, LinearRule, class_factors
from leafbook_engine.model.losses import usual_losses
from leafbook_engine.model.problem import Problem, Rows

_FOLDS = 5
_MOST_JUDGING_ROWS = 3_000
_PATIENCE = 3  # candidates in a row that do worse than the best so far


def width_of(problem: Problem) -> int:
    return len(problem.target.classes) or 1


def spread_evenly(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(np.int64)


def learn(problem: Problem, options: FamilyOptions, progress: Progress) -> Learned:
    """The adapter sees only training rows, so they and the returned options give the same rule again."""
    from threadpoolctl import threadpool_limits

    family_of(options).load()  # first, since only the thread pools of loaded libraries can be limited
    # Sums split among threads round differently, and an iterative fit magnifies that.
    with threadpool_limits(1):
        if len(candidates := options.candidates()) > 1:
            options = _choose(problem, candidates, progress.part(0, 0.85, "Choosing the settings"))
            progress = progress.part(0.85, 1)
        progress = progress.part(0, 1, "Fitting")
        progress.report(0)
        return _learn_once(problem, options, progress)


def _learn_once(problem: Problem, options: FamilyOptions, progress: Progress) -> Learned:
    family = family_of(options)
    # Adapters read convergence from the results, and say it in the analyst's words.
    with warnings.catch_warnings(record=True), np.errstate(all="ignore"):
        try:
            warnings.simplefilter("ignore")
            learned = family.load()(replace(problem, validation=None), options, progress)
            some = problem.training.matrix[:, :100]
            if not np.isfinite(learned.rule.outputs(some, width_of(problem), progress)).all():
                raise FloatingPointError("its predictions are not numbers")
        except InputError:
            raise
        except (ValueError, ArithmeticError) as error:  # NumPy's LinAlgError is a ValueError
            raise InputError(
                f"{family.title} found no stable fit to these rows; try fewer predictors, other options "
                "or another method."
            ) from error
        except MemoryError:
            raise InputError(f"{family.title} ran out of memory; use fewer rows or predictors.") from None
    if (factors := class_factors(problem)) is None or isinstance(learned.rule, LinearRule):
        return learned
    return replace(learned, rule=Corrected(learned.rule, factors))


def unsettled(
    has_settled: bool, fix: str = "raise Most steps, or use fewer predictors"
) -> tuple[Notice, ...]:
    text = f"The fit did not converge, so it may not be the best one; {fix}."
    return () if has_settled else (Notice(text),)


def _choose(problem: Problem, candidates: list[FamilyOptions], progress: Progress) -> FamilyOptions:
    trials = list(_trials(problem, progress))
    if not trials:
        return candidates[len(candidates) // 2]
    losses: list[float] = []
    for options in candidates:
        progress.report(len(losses) / len(candidates))
        losses.append(sum(_loss(trial, rows, options, progress.silent()) for trial, rows in trials))
        # Equal losses are no reason to stop: heavy penalties all give the empty model.
        if len(losses) > _PATIENCE and min(losses[-_PATIENCE:]) > min(losses) * (1 + 1e-4):
            break
    return candidates[int(np.argmin(losses))]


def _trials(problem: Problem, progress: Progress) -> Iterator[tuple[Problem, Rows]]:
    """What to learn from, and what to judge on."""
    if (validation := problem.validation) is not None:
        yield problem, validation.take(spread_evenly(len(validation), _MOST_JUDGING_ROWS), progress)
        return
    rows, classes = problem.training, len(problem.target.classes)
    order = np.random.default_rng(0).permutation(len(rows))
    order = order[stratified_order(rows.outcomes[order], bool(classes))]
    folds = np.array_split(order, min(_FOLDS, len(rows)))
    for fold in folds[: -(-_MOST_JUDGING_ROWS // len(folds[0]))]:
        rest = rows.take(np.setdiff1d(order, fold), progress)
        if len(np.unique(rest.outcomes)) >= max(classes, 2):
            # A fold has the training mix of classes, so it is judged without the correction.
            yield replace(problem, training=rest, natural_shares=None), rows.take(fold, progress)


def _loss(problem: Problem, rows: Rows, options: FamilyOptions, progress: Progress) -> float:
    try:
        rule = _learn_once(problem, options, progress).rule
    except InputError:  # if no candidate can be fitted, the final fit says why
        return np.inf
    outputs = rule.outputs(rows.matrix, width_of(problem), progress)
    return float(rows.weights @ usual_losses(rows.outcomes, outputs))


def learn_and_probe(
    problem: Problem, options: FamilyOptions, progress: Progress
) -> tuple[Learned, Floats, Floats]:
    """Also each predictor's share of the movement in predictions, and the outputs for `probe_rows`."""
    learned = learn(problem, options, progress.part(0, 0.9))
    weighing, rows = progress.part(0.9, 1, "Weighing the predictors"), problem.training
    count = len(problem.schema)
    # Each predictor costs a prediction of the whole sample, so a wide table gets a small one.
    sample = rows.take(spread_evenly(len(rows), int(np.clip(8_000 / count, 30, 500))), progress)
    matrix, shuffle = sample.matrix, np.random.default_rng(0).permutation(len(sample))
    before, moves = learned.rule.outputs(matrix, width_of(problem), weighing), np.zeros(count)
    for place, values in enumerate(matrix):
        weighing.report(place / count)
        own = values.copy()
        values[:] = own[shuffle]
        after = learned.rule.outputs(matrix, width_of(problem), weighing)
        moves[place] = sample.weights @ np.abs(after - before).sum(axis=1)
        values[:] = own
    probed = learned.rule.outputs(probe_rows(problem), width_of(problem), weighing)
    return learned, moves / (moves.sum() or 1), probed


def probe_rows(problem: Problem) -> Floats:
    """Those on which a refit must agree with the original."""
    return problem.training.matrix[:, spread_evenly(len(problem.training), 1_000)]

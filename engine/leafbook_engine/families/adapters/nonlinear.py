"""Least squares on a typed formula, from SciPy."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.optimize import least_squares

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.families.adapters.coefficients import figures_table, inference
from leafbook_engine.families.design import mean_and_spread
from leafbook_engine.families.formula import FormulaRule, is_usable, starting_values, typed_formula
from leafbook_engine.families.learning import unsettled
from leafbook_engine.families.linear_options import NonlinearOptions
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.problem import Problem
from leafbook_engine.model.tables import ModelTable

_GUESSES = 300
_SEARCHES = 8  # from the best of the guesses


def nonlinear(problem: Problem, options: NonlinearOptions, progress: Progress) -> Learned:
    rows, formula = problem.training, typed_formula(options, problem.schema)
    names, freedom = tuple(formula.parameters), rows.weights.sum() - len(formula.parameters)
    if len(rows) <= len(names):
        raise InputError(f"{counted(len(rows), 'training row')} cannot settle {len(names)} parameters.")
    fills, is_blank = np.zeros(len(problem.schema)), np.isnan(rows.matrix)
    for place in formula.columns:
        if (is_known := ~is_blank[place]).any():
            fills[place] = mean_and_spread(rows.matrix[place, is_known], rows.weights[is_known])[0]
    matrix, roots = np.where(is_blank, fills[:, None], rows.matrix), np.sqrt(rows.weights)
    mean, unit = mean_and_spread(rows.outcomes, rows.weights)

    def residuals(parameters: Floats) -> Floats:
        values = formula.values(matrix, parameters)
        return np.where(is_usable(values), roots * (values - rows.outcomes) / unit, np.nan)

    sizes = np.array([1, abs(mean) + unit, *(abs(fills[place]) or 1 for place in formula.columns)])
    fits = []
    for done, start in enumerate(_starts(names, options, sizes, residuals)):
        progress.report(done / _SEARCHES)
        with suppress(ValueError):  # the search met the edge of where the formula has values
            fits.append(least_squares(residuals, start, x_scale="jac", max_nfev=options.max_steps))
    if not fits:
        raise InputError(
            "The formula has no value for some training rows, as with LN(0) or a division by 0; "
            "change it, or give other starting values."
        )
    least = min(each.cost for each in fits)
    fit = next(each for each in fits if each.cost <= least * (1 + 1e-6))

    notices = unsettled(fit.success, "give starting values nearer the answer, or raise Most steps")
    lengths = np.linalg.norm(fit.jac, axis=0)
    _, singular, directions = np.linalg.svd(fit.jac / np.where(lengths > 0, lengths, 1), full_matrices=False)
    errors = np.sqrt(((directions.T / singular) ** 2).sum(axis=1) * 2 * fit.cost / freedom) / lengths
    if singular.min() < 1e-6:
        errors[:] = np.nan
        text = "The rows cannot tell some parameters apart, so there are no standard errors; drop one."
        notices += (Notice(text),)
    if gappy := [problem.schema[place].name for place in formula.columns if is_blank[place].any()]:
        notices += (Notice(f"Blanks in {listed(gappy, 5)} count as the training average."),)
    note = f"{problem.target.name} = {options.formula}. Where that has no value, a row gets the average."
    numbers = {"Estimate": fit.x} | inference(fit.x, errors, options.confidence, freedom)
    figures = {
        "Standard error of the estimate": unit * np.sqrt(2 * fit.cost / freedom),
        "Residual degrees of freedom": freedom,
        "Residual sum of squares": 2 * fit.cost * unit**2,
    }
    tables = ModelTable("Coefficients", note, {"Parameter": names}, numbers), figures_table(figures)
    rule = FormulaRule(str(options.formula), problem.schema, names, fit.x, fills, mean)
    return Learned(rule, options, "nonlinear regression", tables, notices)


def _starts(
    names: tuple[str, ...], options: NonlinearOptions, sizes: Floats, residuals: Callable[[Floats], Floats]
) -> list[Floats]:
    """All ones, then the best of some guesses on the scales of the data. Given values stay as they are."""
    given, random = starting_values(options.start), np.random.default_rng(options.seed)
    shape = (0 if len(given) == len(names) else _GUESSES, len(names))
    guesses = random.choice([*sizes, *1 / sizes], shape) * random.choice([1, 1, -1], shape)
    guesses = np.vstack([np.ones(len(names)), guesses * random.lognormal(size=shape)])
    for name, value in given.items():
        guesses[:, names.index(name)] = value
    costs = np.array([np.square(residuals(each)).sum() for each in guesses])
    order = [0, *(1 + np.argsort(costs[1:]))]
    return [guesses[each] for each in order if np.isfinite(costs[each])][:_SEARCHES]

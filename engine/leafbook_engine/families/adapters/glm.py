"""Least squares and generalised linear models, from statsmodels."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import WLS

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import rounded
from leafbook_engine.families.adapters.coefficients import (
    coefficient_table,
    figures_table,
    linear_rule,
    modelled_classes,
    separation,
    unpenalised_design,
)
from leafbook_engine.families.learning import unsettled
from leafbook_engine.families.linear_options import GlmOptions, LinearOptions
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.losses import error_on
from leafbook_engine.model.problem import Problem

_MOST_MULTINOMIAL_COEFFICIENTS = 2_000
_NOTABLE_DISPERSION = 1.5
_TOLERATED_ERROR_RATIO = 2


def least_squares(problem: Problem, options: LinearOptions, progress: Progress) -> Learned:
    design, values, notices = unpenalised_design(problem)
    rows = problem.training
    count = rows.weights.sum()
    model = WLS(rows.outcomes, values, rows.weights)
    model.df_resid = count - values.shape[1]  # weights count as repeated rows
    fit = model.fit()
    rule = linear_rule(problem, design, fit.params[:, None])
    figures = {
        "R²": fit.rsquared,
        "Adjusted R²": 1 - (1 - fit.rsquared) * (count - 1) / fit.df_resid,
        "Standard error of the estimate": np.sqrt(fit.scale),
        "F": fit.fvalue,
        "p-value of F": fit.f_pvalue,
        "Residual degrees of freedom": fit.df_resid,
        "Residual sum of squares": fit.ssr,
    }
    table = coefficient_table(problem, rule, [fit.cov_params()], options.confidence, fit.df_resid)
    return Learned(rule, options, "linear regression", (table, figures_table(figures)), notices)


def generalised(problem: Problem, options: GlmOptions, progress: Progress) -> Learned:
    name = _distribution(problem, options.distribution)
    learned = _with_distribution(problem, options, name)
    if options.distribution is not None or name not in ("poisson", "gamma"):
        return learned
    # Under a log link a predictor's long tail gives astronomical predictions, which no default should make.
    straight, rows = _with_distribution(problem, options, "normal"), problem.training
    curved_error, straight_error = (
        error_on(rows, each.rule.outputs(rows.matrix, 1, progress)) for each in (learned, straight)
    )
    return learned if curved_error <= _TOLERATED_ERROR_RATIO * straight_error else straight


def _with_distribution(problem: Problem, options: GlmOptions, name: str) -> Learned:
    target, rows = problem.target, problem.training
    options = replace(options, distribution=name)
    if len(target.classes) > 2:
        return _multinomial(problem, options)
    design, values, notices = unpenalised_design(problem)
    family, noun = {
        "logistic": (families.Binomial(), "logistic regression"),
        "poisson": (families.Poisson(), "Poisson regression"),
        "gamma": (families.Gamma(families.links.Log()), "gamma regression"),
        "normal": (families.Gaussian(), "linear regression"),
    }[name]
    outcomes = (rows.outcomes == target.positive) * 1.0 if target.classes else rows.outcomes
    scale = "X2" if name == "poisson" and options.extra_spread else None
    model = GLM(outcomes, values, family, freq_weights=rows.weights)
    fit, has_settled = _fitted(model, options.max_steps, scale)
    rule = linear_rule(problem, design, fit.params[:, None], "identity" if name == "normal" else "log")
    covariances, dispersion = [fit.cov_params()], fit.pearson_chi2 / fit.df_resid

    separated = separation(problem, rule, covariances) if target.classes else ()
    notices += separated or unsettled(has_settled)
    if name == "poisson" and not options.extra_spread and dispersion > _NOTABLE_DISPERSION:
        text = (
            f"{target.name} varies {rounded(dispersion, 2)} times as much as Poisson's distribution allows, "
            "so the p-values are too small; tick Allow for extra spread in counts."
        )
        notices += (Notice(text),)
    figures = {
        "Deviance": fit.deviance,
        "Deviance with no predictors": fit.null_deviance,
        "Share of deviance explained": 1 - fit.deviance / fit.null_deviance,
        "AIC": fit.aic,
        "Dispersion": dispersion,
        "Residual degrees of freedom": fit.df_resid,
    }
    freedom = fit.df_resid if scale or name in ("gamma", "normal") else None
    table = coefficient_table(problem, rule, covariances, options.confidence, freedom)
    return Learned(rule, options, noun, (table, figures_table(figures)), notices)


def _fitted(model: Any, steps: int, scale: str | None) -> tuple[Any, bool]:
    """The result, and whether it converged."""
    with suppress(ValueError):
        fit = model.fit(maxiter=steps, scale=scale)
        if fit.converged or not isinstance(model.family, families.Gamma | families.Poisson):
            return fit, fit.converged
    # Under a log link, one far-out row can throw reweighted least squares off. A line search cannot be.
    start = np.zeros(model.exog.shape[1])
    start[0] = model.family.link(np.average(model.endog, weights=model.freq_weights))
    weight = model.freq_weights.sum()
    search = minimize(
        lambda each: -model.loglike(each, 1) / weight,
        start,
        jac=lambda each: -model.score(each, 1) / weight,
        options={"maxiter": 10 * steps, "gtol": 1e-6},
    )
    # No steps: this only has the library work out its statistics there.
    fit = model.fit(
        search.x, method="bfgs", maxiter=0, max_start_irls=0, scale=scale, disp=False, cov_type="eim"
    )
    return fit, search.success


def are_counts(outcomes: Floats) -> bool:
    return bool(outcomes.min() >= 0 and not (outcomes % 1).any())


def _distribution(problem: Problem, chosen: str | None) -> str:
    target, outcomes = problem.target, problem.training.outcomes
    lowest = outcomes.min()
    if chosen is None:
        if target.classes:
            return "logistic"
        return "poisson" if are_counts(outcomes) and lowest <= 1 else "gamma" if lowest > 0 else "normal"
    if bool(target.classes) != (chosen == "logistic"):
        holds = "categories" if target.classes else "numbers"
        raise InputError(f"The {chosen} distribution does not suit '{target.name}', which holds {holds}.")
    if (chosen == "poisson" and lowest < 0) or (chosen == "gamma" and lowest <= 0):
        wanted = "above 0" if chosen == "gamma" else "of 0 or more"
        raise InputError(
            f"The {chosen} distribution needs values {wanted}, but '{target.name}' goes down to "
            f"{rounded(lowest)}; choose another."
        )
    return chosen


def _multinomial(problem: Problem, options: GlmOptions) -> Learned:
    rows, modelled = problem.training, modelled_classes(problem.target)
    if (rows.weights != 1).any():
        raise InputError("Logistic regression cannot use weights with over two classes; use Ridge or lasso.")
    design, values, notices = unpenalised_design(problem)
    width = values.shape[1]
    if width * len(modelled) > _MOST_MULTINOMIAL_COEFFICIENTS:
        raise InputError(
            f"Logistic regression would need {width * len(modelled):,} coefficients for these classes and "
            f"predictors, and takes at most {_MOST_MULTINOMIAL_COEFFICIENTS:,}; use Ridge or lasso."
        )
    codes = sum(place * (rows.outcomes == code) for place, code in enumerate(modelled, 1))
    model = MNLogit(codes, values)
    # Newton's method is exact where there is a peak, but overflows or wanders where classes separate.
    try:
        fit = model.fit(method="newton", maxiter=min(options.max_steps, 25), disp=False, skip_hessian=True)
    except np.linalg.LinAlgError:
        fit = None
    if fit is None or not (fit.mle_retvals["converged"] and np.isfinite(fit.llf)):
        fit = model.fit(method="bfgs", maxiter=10 * options.max_steps, disp=False, skip_hessian=True)
    # A flat direction must give a huge standard error, and not stop the inverse.
    curvatures, directions = np.linalg.eigh(-model.hessian(fit.params.ravel(order="F")))
    whole = directions / np.maximum(curvatures, 1e-12) @ directions.T
    covariances = [whole[at : at + width, at : at + width] for at in range(0, len(whole), width)]
    rule = linear_rule(problem, design, fit.params)
    notices += separation(problem, rule, covariances) or unsettled(fit.mle_retvals["converged"])
    counts = np.bincount(rows.outcomes.astype(np.int64))
    null = -2 * counts @ np.log(counts / len(rows))
    figures = {
        "Deviance": -2 * fit.llf,
        "Deviance with no predictors": null,
        "Share of deviance explained": 1 + 2 * fit.llf / null,
        "AIC": fit.aic,
    }
    tables = coefficient_table(problem, rule, covariances, options.confidence), figures_table(figures)
    return Learned(rule, options, "multinomial logistic regression", tables, notices)

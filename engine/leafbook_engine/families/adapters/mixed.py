"""Mixed effects, from statsmodels, whose own predictions leave out the groups' effects."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from statsmodels.genmod.bayes_mixed_glm import BinomialBayesMixedGLM, PoissonBayesMixedGLM
from statsmodels.regression.mixed_linear_model import MixedLM

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import cell_text, level_text
from leafbook_engine.data.encoding import Predictor, date_of
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.families.adapters.coefficients import (
    coefficient_table,
    figures_table,
    linear_rule,
    separation,
    unpenalised_design,
)
from leafbook_engine.families.adapters.glm import are_counts
from leafbook_engine.families.design import Design, Term, mean_and_spread, place_named
from leafbook_engine.families.learning import unsettled
from leafbook_engine.families.linear_options import GlmmOptions, MixedOptions
from leafbook_engine.families.rules import GroupEffects, Learned, group_keys
from leafbook_engine.model.problem import Problem
from leafbook_engine.model.tables import ModelTable

_MOST_GROUPS = 5_000
_PRIOR_SPREAD = 5  # of a coefficient, per standard deviation or per level: wide, yet it tames separation


@dataclass(frozen=True, eq=False)
class _Grouped:
    """The training rows, ready for either model."""

    place: int
    keys: Floats
    codes: Ints  # each row's group
    design: Design
    fixed: Floats  # [row, 1 + term]
    sloped: Ints  # terms
    notices: tuple[Notice, ...]

    @classmethod
    def of(cls, problem: Problem, options: MixedOptions) -> Self:
        if options.group is None and not problem.level_counts.any():
            raise InputError("Choose the Group column (group), whose values say which rows belong together.")
        place = (
            int(problem.level_counts.argmax()) if options.group is None else _place(problem, options.group)
        )
        name = problem.schema[place].name
        keys, codes = np.unique(group_keys(problem.training.matrix[place]), return_inverse=True)
        if not 2 <= len(keys) <= min(_MOST_GROUPS, len(codes) - 1):
            raise InputError(
                f"'{name}' has {len(keys):,} different values in {len(codes):,} training rows; a group "
                f"column needs from 2 to {_MOST_GROUPS:,} values that repeat."
            )
        design, fixed, notices = unpenalised_design(problem, without=[place])
        if options.group is None:
            notices += (Notice(f"The groups are those of {name}, the category with the most levels."),)
        sloped = np.empty(0, np.int64)
        if options.slope is not None:
            is_sloped = design.predictor == _place(problem, options.slope)
            if not len(sloped := np.flatnonzero(is_sloped & (design.kind == Term.NUMBER))):
                raise InputError(
                    f"'{options.slope}' cannot have a slope by group; choose a numeric predictor."
                )
        return cls(place, keys, codes, design, fixed, sloped, notices)

    @property
    def varying(self) -> Floats:
        """[row, 1 + sloped term]."""
        return self.fixed[:, [0, *(self.sloped + 1)]]

    @property
    def column(self) -> Predictor:
        return self.design.schema[self.place]

    @property
    def _effect_scales(self) -> dict[str, float]:
        names = self.design.names
        return {"intercept": 1.0} | {
            f"slope of {names[each]}": self.design.scale[each] for each in self.sloped
        }

    def effects(self, by_group: Floats, output: int = 0) -> GroupEffects:
        return GroupEffects(self.place, self.keys, self.sloped, by_group, output)

    def table(self, by_group: Floats) -> ModelTable:
        numbers = {"Training rows": np.bincount(self.codes).astype(np.float64)}
        for (name, scale), values in zip(self._effect_scales.items(), by_group.T, strict=True):
            numbers[f"Added to the {name}"] = values / scale
        note = f"How each {self.column.name} differs from the average one. A new one gets no addition."
        note += " An added slope turns about its predictor's training average." * len(self.sloped)
        return ModelTable("Group effects", note, {"Group": tuple(map(self._label, self.keys))}, numbers)

    def spreads(self, standardised: Floats) -> dict[str, float]:
        return {"Groups": len(self.keys)} | {
            f"Standard deviation of the {name} among groups": spread / scale
            for (name, scale), spread in zip(self._effect_scales.items(), standardised, strict=True)
        }

    def _label(self, key: float) -> str:
        if np.isinf(key):
            return "(blank)"
        if self.column.has_levels:
            return level_text(self.column.levels[int(key)])
        return cell_text(date_of(key) if self.column.type is ColumnType.DATE else float(key))


def _place(problem: Problem, name: str) -> int:
    if (place := place_named(problem.schema, name)) is None:
        raise InputError(f"'{name}' is not among the predictors; make it one, or choose another column.")
    return place


def linear_mixed(problem: Problem, options: MixedOptions, progress: Progress) -> Learned:
    grouped, rows = _Grouped.of(problem, options), problem.training
    unit = mean_and_spread(rows.outcomes, rows.weights)[1]  # the library's tolerances assume a modest scale
    model = MixedLM(rows.outcomes / unit, grouped.fixed, grouped.codes, grouped.varying)
    # Its default, gradient methods, can stop at a variance of 0 and call that convergence.
    fit = model.fit(method=["powell", "lbfgs"], maxiter=options.max_steps)
    spreads, notices = np.sqrt(np.diagonal(fit.cov_re)), grouped.notices + unsettled(fit.converged)
    try:
        by_group = unit * np.array([fit.random_effects[code] for code in range(len(grouped.keys))])
    except ValueError:  # the library refuses where the groups' variance is 0
        by_group = np.zeros((len(grouped.keys), len(spreads)))
    if spreads.max() < 1e-3 * np.sqrt(fit.scale):
        text = f"The groups of {grouped.column.name} differ no more than chance, so they add nothing."
        notices += (Notice(text),)
    rule = linear_rule(problem, grouped.design, unit * fit.fe_params[:, None])
    width = grouped.fixed.shape[1]
    figures = grouped.spreads(unit * spreads) | {
        "Standard deviation within groups": unit * np.sqrt(fit.scale)
    }
    tables = (
        coefficient_table(problem, rule, [unit**2 * fit.cov_params()[:width, :width]], options.confidence),
        grouped.table(by_group),
        figures_table(figures),
    )
    rule, options = (
        replace(rule, groups=grouped.effects(by_group)),
        replace(options, group=grouped.column.name),
    )
    return Learned(rule, options, "mixed-effects regression", tables, notices)


def generalised_mixed(problem: Problem, options: GlmmOptions, progress: Progress) -> Learned:
    target, rows = problem.target, problem.training
    if len(target.classes) > 2 or not are_counts(rows.outcomes):
        raise InputError(
            f"Mixed GLM predicts two classes or whole counts, and '{target.name}' is neither; use "
            f"{'Logistic or GLM' if target.classes else 'Mixed effects'} instead."
        )
    grouped = _Grouped.of(problem, options)
    count, width, varying = len(grouped.keys), grouped.fixed.shape[1], grouped.varying
    places = np.arange(len(rows)), grouped.codes
    indicators = sparse.hstack([sparse.csr_array((each, places)) for each in varying.T], format="csr")
    kind = BinomialBayesMixedGLM if target.classes else PoissonBayesMixedGLM
    outcomes = (rows.outcomes == target.positive) * 1.0 if target.classes else rows.outcomes
    components = np.repeat(np.arange(varying.shape[1]), count)
    model = kind(outcomes, grouped.fixed, indicators, components, fe_p=_PRIOR_SPREAD)
    # The library would start from random values, and from a mean count of 1.
    start = np.zeros(width + varying.shape[1] * (1 + count))
    start[0] = 0 if target.classes else np.log(outcomes.mean())
    search = {"maxiter": options.max_steps, "ftol": 1e-12}
    fit = model.fit_vb(start, np.full(len(start), 0.4), "L-BFGS-B", search)

    by_group = fit.vc_mean.reshape(-1, count).T
    rule = linear_rule(problem, grouped.design, fit.fe_mean[:, None], "log")
    covariances = [_fixed_covariance(model, fit, indicators, components)]
    remark = "The estimates are approximate Bayesian ones, so the p-values are only a guide."
    tables = (
        coefficient_table(problem, rule, covariances, options.confidence, remark=remark),
        grouped.table(by_group),
        figures_table(grouped.spreads(np.exp(fit.vcp_mean))),
    )
    rule = replace(rule, groups=grouped.effects(by_group, target.positive))
    notices = grouped.notices + unsettled(fit.optim_retvals.success)
    if target.classes:
        notices += separation(problem, rule, covariances)
    noun = f"mixed-effects {'logistic' if target.classes else 'Poisson'} regression"
    return Learned(rule, replace(options, group=grouped.column.name), noun, tables, notices)


def _fixed_covariance(model: Any, fit: Any, indicators: Any, components: Ints) -> Floats:
    """From the curvature at the estimates. The library's own spreads ignore that estimates are correlated,
    and so are several times too small for the intercept and for whatever is constant within groups."""
    fixed = model.exog
    means = model.family.link.inverse(fixed @ fit.fe_mean + indicators @ fit.vc_mean)
    weighted = sparse.diags_array(model.family.variance(means))
    shared = indicators.T @ (weighted @ fixed)
    among = indicators.T @ weighted @ indicators + sparse.diags_array(np.exp(-2 * fit.vcp_mean)[components])
    precision = fixed.T @ (weighted @ fixed) - shared.T @ splu(sparse.csc_array(among)).solve(shared)
    return np.asarray(np.linalg.inv(precision + np.eye(len(precision)) / _PRIOR_SPREAD**2), np.float64)

"""Linear and quadratic discriminant analysis, from scikit-learn."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.families.adapters.coefficients import coefficient_table, scikit_rule
from leafbook_engine.families.adapters.estimators import Standardised
from leafbook_engine.families.learner_options import DiscriminantOptions
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.problem import Problem

_MOST_TERMS = 2_000


def discriminant(problem: Problem, options: DiscriminantOptions, progress: Progress) -> Learned:
    rows = Standardised.of(problem, _MOST_TERMS)
    if options.kind == "linear":
        rows.fit(estimator := LinearDiscriminantAnalysis(solver="lsqr", shrinkage=options.shrinkage))
        rule = scikit_rule(problem, rows.design, estimator)
        return Learned(rule, options, "linear discriminant", (coefficient_table(problem, rule),))
    estimator = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=options.shrinkage, tol=1e-10)
    try:
        rows.fit(estimator)
    except ValueError, np.linalg.LinAlgError:
        raise InputError(
            "Within some class the predictors are collinear or the rows too few for a quadratic "
            "discriminant; raise the shrinkage, or choose Linear."
        ) from None
    return Learned(rows.rule(estimator), options, "quadratic discriminant")

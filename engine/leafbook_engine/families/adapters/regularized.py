"""Ridge, lasso and elastic net, from scikit-learn. The penalty is per unit of weight, as in glmnet."""

from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge

from leafbook_engine.core.progress import Progress
from leafbook_engine.families.adapters.coefficients import coefficient_table, scikit_rule
from leafbook_engine.families.adapters.estimators import Standardised
from leafbook_engine.families.learning import unsettled
from leafbook_engine.families.linear_options import RegularizedOptions
from leafbook_engine.families.rules import Learned
from leafbook_engine.model.problem import Problem


def regularized(problem: Problem, options: RegularizedOptions, progress: Progress) -> Learned:
    rows, target, penalty = Standardised.of(problem), problem.target, options.penalty or 0
    share = {"ridge": 0.0, "lasso": 1.0}.get(options.kind, options.lasso_share)
    if target.classes:
        estimator = LogisticRegression(
            alpha=penalty * rows.weights.sum(),
            l1_ratio=share,
            solver="saga" if share else "lbfgs",
            tol=1e-3 if share else 1e-6,
            max_iter=options.max_steps,
            random_state=options.seed,
        )
    elif share:
        estimator = ElasticNet(penalty, l1_ratio=share, max_iter=options.max_steps)
    else:
        estimator = Ridge(penalty * rows.weights.sum())
    has_settled = rows.fit(estimator)
    rule = scikit_rule(problem, rows.design, estimator, rows.target_scale)
    remark = (
        f"{rule.coefficients[1:].any(axis=1).sum():,} of {len(rows.design):,} terms are in use. Standardised "
        "coefficients are per standard deviation of a number. Shrunken ones have no p-values."
    )
    kind = options.specs()["kind"].choices[options.kind].lower()
    noun = f"{kind}{' logistic' * bool(target.classes)} regression"
    notices = unsettled(has_settled, "raise Most steps or the penalty")
    return Learned(rule, options, noun, (coefficient_table(problem, rule, remark=remark),), notices)

"""Test error with default options on real files, each model choosing its size on the same validation rows."""

from dataclasses import replace
from statistics import geometric_mean

import numpy as np
from sklearn import ensemble, tree

from leafbook_engine.analysis.methods import METHODS
from leafbook_engine.core.wording import rounded
from tests.benchmarks import THREADS, learners
from tests.benchmarks.real_files import PUBLIC_DATA, REAL_FILES
from tests.benchmarks.tables import print_heading, print_row, yes_or_no

PATIENCE = 50


def pruned_scikit_learn_tree():
    def pruned(complexity):
        return learners.scikit_learn(
            tree.DecisionTreeRegressor,
            tree.DecisionTreeClassifier,
            min_samples_leaf=5,
            ccp_alpha=complexity,
            random_state=0,
        )

    def fit(data):
        judged = replace(data, test=data.validation)
        impurity = 0.5 if data.classes else data.training[learners.TARGET].var()
        fitted = [pruned(impurity * share).fit(data) for share in np.geomspace(1e-6, 0.1, 21)]
        return min(fitted, key=lambda predict: judged.error(predict(judged.test)))

    return [learners.Learner("scikit-learn", fit)]


def scikit_learn_ensemble(regressor, classifier):
    return lambda: [
        learners.scikit_learn(regressor, classifier, n_estimators=200, n_jobs=THREADS, random_state=0)
    ]


def boosting_libraries():
    return [
        learners.catboost(),
        learners.lightgbm(n_estimators=1000, early_stopping_round=PATIENCE),
        learners.xgboost(n_estimators=1000, learning_rate=0.1, early_stopping_rounds=PATIENCE),
    ]


# By method. The first peer is the one to match.
PEERS = {
    "tree": pruned_scikit_learn_tree,
    "bagging": scikit_learn_ensemble(ensemble.BaggingRegressor, ensemble.BaggingClassifier),
    "forest": scikit_learn_ensemble(ensemble.RandomForestRegressor, ensemble.RandomForestClassifier),
    "boosting": boosting_libraries,
}


def run(plan):
    """The cases are methods."""
    if not PUBLIC_DATA.is_dir():
        print("\nAccuracy is skipped: the public data is not beside this checkout.")
        return
    seeds = range(1 if plan.quick else 3)
    files = {
        each.name: list(each.partitions(seeds)) for each in REAL_FILES if not (plan.quick and each.is_slow)
    }
    for method in METHODS:
        if method.name in PEERS and plan.includes(method.name, slow=method.name == "bagging"):
            entrants = [learners.leafbook(method.options()), *PEERS[method.name]()]
            _compare(f"{method.title}, default options (test RMSE or log loss)", entrants, files)


def _compare(title, entrants, files):
    print_heading(title, ["File", *(each.name for each in entrants), f"Over {entrants[1].name}", "Met"])
    by_file = []
    for name, partitions in files.items():
        by_file.append([geometric_mean(map(each.error_on, partitions)) for each in entrants])
        _print_errors(name, by_file[-1], "")
    means = [geometric_mean(errors) for errors in zip(*by_file, strict=True)]
    _print_errors("**Geometric mean**", means, yes_or_no(means[0] <= means[1]))


def _print_errors(name, errors, verdict):
    print_row([name, *map(rounded, errors), f"{errors[0] / errors[1]:.3f}", verdict])

"""Bagging, against scikit-learn's."""

from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leafbook_engine import BaggingOptions
from tests.benchmarks import THREADS, learners
from tests.benchmarks.shapes import shapes_in
from tests.benchmarks.timing import SpeedTable

TREES, MIN_LEAF = 20, 5


def run(plan):
    trees = plan.scaled(TREES)
    table = SpeedTable(f"Bagging, {trees} trees, leaves of {MIN_LEAF} rows (RMSE or log loss)", plan)
    for shape in shapes_in(plan, ["regression"] if plan.quick else ["regression", "two-class", "small"]):
        data = shape.make()
        member = (DecisionTreeClassifier if data.classes else DecisionTreeRegressor)(
            min_samples_leaf=MIN_LEAF
        )
        ours = learners.leafbook(BaggingOptions(trees=trees, min_leaf=MIN_LEAF))
        peer = learners.scikit_learn(
            BaggingRegressor,
            BaggingClassifier,
            estimator=member,
            n_estimators=trees,
            n_jobs=THREADS,
            random_state=0,
        )
        table.add(shape.title, ours.contender(data), [peer.contender(data)], target=10)

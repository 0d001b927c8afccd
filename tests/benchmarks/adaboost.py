"""AdaBoost, against scikit-learn's: SAMME at depth 3, and R2 at depth 8."""

from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leafbook_engine import AdaBoostOptions
from tests.benchmarks import learners
from tests.benchmarks.shapes import shapes_in
from tests.benchmarks.timing import SpeedTable

TREES = 20


def run(plan):
    trees = plan.scaled(TREES)
    table = SpeedTable(f"AdaBoost, {trees} trees (RMSE or error rate)", plan)
    for shape in shapes_in(plan, ["regression"] if plan.quick else ["regression", "two-class", "small"]):
        data = shape.make()
        member = DecisionTreeClassifier(max_depth=3) if data.classes else DecisionTreeRegressor(max_depth=8)
        entrants = [
            learners.leafbook(AdaBoostOptions(trees=trees, min_leaf=1)),
            learners.scikit_learn(
                AdaBoostRegressor, AdaBoostClassifier, estimator=member, n_estimators=trees, random_state=0
            ),
        ]
        # The peer's probabilities all lie near 1/K, so its log loss would be too easy to beat.
        ours, peer = (each.contender(data, data.error_rate if data.classes else None) for each in entrants)
        table.add(shape.title, ours, [peer], target=10)

"""Growing one exact tree in full."""

from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leafbook_engine import TreeOptions
from tests.benchmarks import learners
from tests.benchmarks.real_files import real_files_in
from tests.benchmarks.shapes import shapes_in, staircase
from tests.benchmarks.timing import SpeedTable

MIN_LEAF = 5


def run(plan):
    table = SpeedTable(f"Exact tree, leaves of {MIN_LEAF} rows (RMSE or error rate)", plan)
    for shape in (*shapes_in(plan), *real_files_in(plan)):
        _add(table, shape.title, shape.make(), MIN_LEAF, target=4 if shape.is_headline else 2)
    if plan.includes("deep", slow=True):
        data = staircase()
        _add(table, f"deep, {len(data.training) - 1:,} levels, leaves of 1 row", data, 1, target=2)


def _add(table, title, data, min_leaf, target):
    entrants = [
        learners.leafbook(TreeOptions(min_leaf=min_leaf, pruning="none")),
        learners.scikit_learn(
            DecisionTreeRegressor, DecisionTreeClassifier, min_samples_leaf=min_leaf, random_state=0
        ),
        learners.ydf("CartLearner", min_examples=min_leaf, max_depth=-1, validation_ratio=0.0),
    ]
    # The peers' pure leaves have a log loss that says more about clipping than about the tree.
    error = data.error_rate if data.classes else data.error
    ours, *peers = (each.contender(data, error) for each in entrants)
    table.add(title, ours, peers, target)

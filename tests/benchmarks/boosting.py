"""Gradient boosting with the same settings in every library."""

from leafbook_engine import GradientBoostingOptions
from tests.benchmarks import learners
from tests.benchmarks.real_files import real_files_in
from tests.benchmarks.shapes import shapes_in
from tests.benchmarks.timing import SpeedTable

TREES, LEAVES, RATE, MIN_LEAF = 100, 31, 0.1, 20


# All rows and predictors, 255 bins, an L2 of 1 and no early stopping.
OPTIONS = GradientBoostingOptions(
    trees=TREES,
    max_leaves=LEAVES,
    learning_rate=RATE,
    min_leaf=MIN_LEAF,
    l2=1,
    early_stopping=False,
    row_share=1,
    predictors_per_split=10**6,
    split_noise=0,
)


def matched_learners():
    """Leafbook first."""
    return [
        learners.leafbook(OPTIONS),
        learners.scikit_learn_boosting(
            max_iter=TREES,
            max_leaf_nodes=LEAVES,
            learning_rate=RATE,
            min_samples_leaf=MIN_LEAF,
            l2_regularization=1,
            early_stopping=False,
        ),
        learners.lightgbm(
            n_estimators=TREES,
            num_leaves=LEAVES,
            learning_rate=RATE,
            min_child_samples=MIN_LEAF,
            reg_lambda=1,
        ),
        learners.xgboost(
            n_estimators=TREES, max_leaves=LEAVES, learning_rate=RATE, max_depth=0, grow_policy="lossguide"
        ),
    ]


def run(plan):
    table = SpeedTable(f"Boosting, {TREES} rounds of {LEAVES} leaves (RMSE or log loss)", plan)
    for shape in (*shapes_in(plan), *real_files_in(plan)):
        data = shape.make()
        levels = [len(column.cat.categories) for _, column in data.training.select_dtypes("category").items()]
        refusing = {"scikit-learn"} if max(levels, default=0) > 255 else set()
        ours, *peers = (each.contender(data) for each in matched_learners() if each.name not in refusing)
        table.add(shape.title, ours, peers, target=2 if shape.is_headline else 1)

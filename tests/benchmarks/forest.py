"""A random forest with the same settings in every library."""

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from leafbook_engine import ForestOptions
from tests.benchmarks import THREADS, learners
from tests.benchmarks.real_files import real_files_in
from tests.benchmarks.shapes import shapes_in
from tests.benchmarks.timing import SpeedTable

TREES, MIN_LEAF, DRAWS = 50, 5, 6


def options(draws, trees):
    """Without smoothing, which the peers do not have."""
    return ForestOptions(trees=trees, predictors_per_split=draws, min_leaf=MIN_LEAF, smoothing=0)


def matched_learners(draws, trees):
    """Leafbook first."""
    return [
        learners.leafbook(options(draws, trees)),
        learners.scikit_learn(
            RandomForestRegressor,
            RandomForestClassifier,
            n_estimators=trees,
            max_features=draws,
            min_samples_leaf=MIN_LEAF,
            n_jobs=THREADS,
            random_state=0,
        ),
        learners.ydf(
            "RandomForestLearner",
            num_trees=trees,
            num_candidate_attributes=draws,
            min_examples=MIN_LEAF,
            max_depth=-1,
            winner_take_all=False,
            compute_oob_performances=False,
        ),
    ]


def run(plan):
    usual = plan.scaled(TREES)
    title = f"Random forest, {usual} trees, leaves of {MIN_LEAF} rows (RMSE or log loss)"
    table = SpeedTable(title, plan, error_peer="scikit-learn")
    for shape in (*shapes_in(plan), *real_files_in(plan)):
        data = shape.make()
        rows, columns = len(data.training), data.training.shape[1] - 1
        draws = DRAWS if columns == 20 else round(columns**0.5)
        trees = usual if rows < 10**6 else 6  # the peers take minutes otherwise
        ours, *peers = (each.contender(data) for each in matched_learners(draws, trees))
        case = shape.title + f", {draws} per split" * (draws != DRAWS) + f", {trees} trees" * (trees != usual)
        table.add(case, ours, peers, target=6 if shape.is_headline else 2)

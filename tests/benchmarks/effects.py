"""ICE and partial dependence of the forest that is timed elsewhere."""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import partial_dependence as their_dependence

from leafbook_engine import fit, ice, partial_dependence
from tests.benchmarks import THREADS, forest
from tests.benchmarks.learners import predictors
from tests.benchmarks.shapes import HEADLINE, TARGET
from tests.benchmarks.timing import OURS, Contender, SpeedTable

ROWS = 2_000
# Each case's predictors, points on each, and target. x0 and x1 are the pair that the trees split on most.
CASES = {"ice": (["x0"], 100, 40), "pd": (["x0"], 100, 40), "pair": (["x0", "x1"], 20, 100)}


def run(plan):
    """The cases are ice, pd and pair."""
    trees = plan.scaled(forest.TREES)
    table = SpeedTable(f"Effects of a {trees}-tree forest on {ROWS:,} rows", plan)
    data = HEADLINE.make()
    ours = fit(data.training, TARGET, forest.options(forest.DRAWS, trees))
    theirs = RandomForestRegressor(
        trees, max_features=forest.DRAWS, min_samples_leaf=forest.MIN_LEAF, n_jobs=THREADS, random_state=0
    ).fit(predictors(data.training), data.training[TARGET])
    rows = predictors(data.training[:ROWS])
    for case in filter(plan.includes, CASES):
        names, points, target = CASES[case]
        grid = dict.fromkeys(names, np.linspace(0, 1, points))
        our_work = partial(ice if case == "ice" else partial_dependence, ours, rows, names, grid=grid)
        kind = "individual" if case == "ice" else "average"
        their_work = partial(
            their_dependence, theirs, rows, names, custom_values=grid, method="brute", kind=kind
        )
        title = f"{case}, {' × '.join([str(points)] * len(names))} points"
        table.add(title, Contender(OURS, our_work), [Contender("scikit-learn", their_work)], target)

"""Predicting 100,000 rows with the forest and the boosting that are timed elsewhere."""

from functools import partial

from tests.benchmarks import boosting, forest
from tests.benchmarks.shapes import HEADLINE
from tests.benchmarks.timing import Contender, SpeedTable


def run(plan):
    """The cases are forest and boosting."""
    table = SpeedTable(f"Predicting {HEADLINE.rows:,} × {HEADLINE.columns} (RMSE)", plan)
    data, trees = HEADLINE.make(), plan.scaled(forest.TREES)
    for name, title, entrants in (
        ("forest", f"forest, {trees} trees", forest.matched_learners(forest.DRAWS, trees)),
        ("boosting", f"boosting, {boosting.TREES} trees", boosting.matched_learners()),
    ):
        if plan.includes(name):
            ours, *peers = (_contender(each.name, each.fit(data), data) for each in entrants)
            table.add(title, ours, peers, target=2)


def _contender(name, predict, data):
    return Contender(name, partial(predict, data.training), lambda _: data.error(predict(data.test)))

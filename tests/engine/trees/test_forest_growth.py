"""The exact grower as the ensembles use it."""

import numpy as np
import pandas as pd
import pytest

from leafbook_engine import BaggingOptions, ForestOptions, TreeOptions, fit
from leafbook_engine.ensembles import members
from leafbook_engine.ensembles.bagging import draw_sample
from leafbook_engine.trees import growth
from tests.engine.naive import Sample, friedman, random_table, rows_by_node, same_tree


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_bagged_tree_takes_the_best_penalised_split_of_its_sample(classes):
    frame = random_table(0, 120, classes, 0.1, "any")
    model = fit(frame, "y", BaggingOptions(trees=2, min_leaf=1, seed=3), weights="w")
    for place, tree in enumerate(model.members.trees):
        counts, _ = draw_sample(len(frame), 3, place)
        sample = Sample.of(model, frame.assign(w=frame["w"] * counts)[counts > 0])
        for node, rows in rows_by_node(tree, sample.matrix).items():
            impurity, weights = sample.impurity(rows), sample.w[rows]
            values = np.eye(classes)[sample.y[rows].astype(int)] if classes else sample.y[rows, None]
            assert (tree.rows[node], tree.weight[node], tree.impurity[node]) == pytest.approx(
                (len(rows), weights.sum(), impurity)
            )
            assert tree.value[node] == pytest.approx(np.average(values, axis=0, weights=weights))
            scores = sample.best_scores(rows, model.schema, level_penalty=2)
            if tree.left[node]:
                assert scores[tree.predictor[node]] == pytest.approx(max(scores))
            assert bool(tree.left[node]) == (max(scores) > 1e-12)


@pytest.mark.parametrize(("classes", "rows"), [(0, 20_000), (3, 600)])
def test_sorting_at_each_node_grows_the_same_trees(classes, rows, monkeypatch):
    frame = random_table(1, rows, classes, 0.1, levels=40).assign(constant=1.0, blank=np.nan)
    forests = []
    for ratio in (1, 100):
        monkeypatch.setattr(members, "_PREDICTORS_PER_DRAW_TO_SORT", ratio)
        forests.append(fit(frame, "y", ForestOptions(trees=3, predictors_per_split=2)).members.trees)
    assert all(map(same_tree, *forests, strict=True))


@pytest.mark.parametrize(("classes", "draws"), [(0, 1), (2, 2), (3, 3)])
def test_trees_grown_at_once_are_those_grown_one_by_one(classes, draws, monkeypatch):
    frame = random_table(2, 400, classes, 0.1, "any", levels=70).assign(a=1.0, b=np.nan, c=2.0, d=3.0)
    options = ForestOptions(trees=7, predictors_per_split=draws)
    together = fit(frame[:300], "y", options, validation=frame[300:], weights="w", threads=2)
    monkeypatch.setattr(members, "_ROWS_AT_ONCE", 1)
    alone = fit(frame[:300], "y", options, validation=frame[300:], weights="w", threads=2)
    assert all(map(same_tree, together.members.trees, alone.members.trees, strict=True))
    np.testing.assert_equal(together.history.errors, alone.history.errors)
    np.testing.assert_equal(together.out_of_bag, alone.out_of_bag)


@pytest.mark.parametrize("classes", [0, 3])
def test_gathering_a_branchs_rows_grows_the_same_trees(classes, monkeypatch):
    frame = random_table(3, 4000, classes, 0.1, "any", levels=40).assign(constant=1.0)

    def trees():
        forest = fit(frame, "y", BaggingOptions(trees=2), weights="w").members.trees
        return [*forest, *(fit(frame, "y", TreeOptions(pruning="none"), threads=n).full for n in (1, 2))]

    expected = trees()
    for name, value in (("_CACHED_ROWS", 150), ("_FEWEST_TO_GATHER", 20), ("_SCATTERED", 2)):
        monkeypatch.setattr(growth, name, value)
    assert all(map(same_tree, trees(), expected, strict=True))


def roots(frame, draws):
    model = fit(frame, "y", ForestOptions(trees=400, max_depth=1, predictors_per_split=draws))
    return np.bincount([tree.predictor[0] for tree in model.members.trees], minlength=len(model.schema)) / 400


def test_predictors_are_drawn_evenly_and_afresh_at_each_split():
    frame = friedman(0, 300, 5)
    assert roots(frame, 1) == pytest.approx([0.2] * 5, abs=0.07)
    assert roots(frame.assign(y=frame["x3"]), 2)[3] == pytest.approx(0.4, abs=0.07)
    (tree,) = fit(frame, "y", ForestOptions(trees=1, predictors_per_split=1)).members.trees
    assert set(tree.predictor[tree.splits]) == set(range(5))


def test_useless_predictors_do_not_use_up_a_draw():
    frame = friedman(0, 300, 5)[["x3", "x4"]].assign(y=lambda rows: rows["x3"], constant=1.0)
    frame["name"] = pd.Series(range(300)).astype(str)  # a level per row, which the penalty always rejects
    assert roots(frame, 2).tolist() == [1, 0, 0, 0]

"""The fast effects and reasons, against brute force."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from math import comb

import numpy as np
import pytest

from leafbook_engine import fit, ice, partial_dependence
from leafbook_engine.analysis.methods import METHODS, method_named
from leafbook_engine.core.errors import Cancelled, InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.effects import dependence
from leafbook_engine.effects.interactions import rank_pairs
from leafbook_engine.effects.reasons import reasons
from leafbook_engine.effects.response import Response
from leafbook_engine.model.base import Model
from leafbook_engine.trees import sums
from tests.engine.naive import goes_left, random_table

PREDICTORS = ["smooth", "steps", "group", "twin"]
every_model = pytest.mark.parametrize(
    ("method", "classes"), list(product([each.name for each in METHODS[:5]], [0, 2, 6]))
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Opaque(Model):
    """Predicts as another model does, without showing its trees."""

    inner: Model
    description = "opaque model"

    def outputs(self, matrix, progress=None):
        return self.inner.outputs(matrix)

    def importance(self):
        return self.inner.importance()


def opaque(model):
    return Opaque(inner=model, schema=model.schema, target=model.target, options=model.options)


@cache
def fitted(method, classes, seed):
    """And new rows. Seeds differ in blanks, weights, number of levels, pruning and oversampling."""
    levels, blanks = (5, 70, 9)[seed % 3], (0.15, 0.1, 0)[seed % 3]
    frame = random_table(seed, 400, classes, blanks, "any" if seed % 2 else None, levels)
    chosen = {"pruning": "none" if seed else "best"} if method == "tree" else {"trees": 6}
    if method != "adaboost" or seed != 1:
        chosen["level_penalty"] = 0
    shares = {f"c{code}": (code + 1) / sum(range(classes + 1)) for code in range(classes)}
    options = method_named(method).options(**chosen)
    model = fit(frame, "y", options, weights="w", natural_shares=shares if classes and seed == 2 else None)
    return model, random_table(seed + 100, 45, classes, 0.2, levels=levels + 3)


def brute_force(model, rows, grid):
    """[row, point, (point,) class], by predicting every combination."""
    shape = [len(points) for points in grid.values()]
    copies = rows.loc[rows.index.repeat(np.prod(shape))].reset_index(drop=True)
    for name, points in zip(grid, np.meshgrid(*grid.values(), indexing="ij"), strict=True):
        copies[name] = np.tile(points.ravel(), len(rows))
    if model.target.classes:
        return model.predict_proba(copies).to_numpy().reshape(len(rows), *shape, -1)
    return model.predict(copies).reshape(len(rows), *shape)


def assert_exact(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= 1e-9 * np.abs(expected).max()


@every_model
@pytest.mark.parametrize("seed", range(3))
def test_fast_paths_equal_brute_force(method, classes, seed):
    model, rows = fitted(method, classes, seed)
    for name in PREDICTORS[:3]:
        curves = ice(model, rows, name)
        expected = brute_force(model, rows, curves.grid)
        assert_exact(curves.values, expected)
        assert_exact(partial_dependence(model, rows, [name]).values, expected.mean(axis=0))
        if classes:
            assert np.allclose(curves.values.sum(axis=-1), 1, rtol=0, atol=1e-12)
    for pair in (["smooth", "steps"], ["group", "smooth"], ["twin", "group"]):
        surface = partial_dependence(model, rows[:12], pair)
        assert_exact(surface.values, brute_force(model, rows[:12], surface.grid).mean(axis=0))


@every_model
def test_points_may_be_in_any_order_repeated_or_on_a_cut(method, classes):
    model, rows = fitted(method, classes, 1)
    cuts = np.concatenate([tree.cut[tree.splits] for tree in model.tree_sum.trees])
    points = [np.nan, 9, *cuts[np.isfinite(cuts)][:20], 9, np.nan, -9]
    grid = {"smooth": np.array(points), "group": np.array(["g03", "never seen", None, "g01", "g03"])}
    found = partial_dependence(model, rows, list(grid), grid=grid)
    assert_exact(found.values, brute_force(model, rows, grid).mean(axis=0))
    assert np.array_equal(found.grid["smooth"], points, equal_nan=True)


@pytest.mark.parametrize(("method", "classes"), [("forest", 0), ("boosting", 6)])
def test_the_general_path_agrees(method, classes):
    model, rows = fitted(method, classes, 0)
    assert_exact(ice(opaque(model), rows, "smooth").values, ice(model, rows, "smooth").values)
    pair = ["group", "steps"]
    assert_exact(*(partial_dependence(each, rows, pair).values for each in (opaque(model), model)))
    if not classes:
        matrix = encode(rows, model.schema)
        slow, fast = (rank_pairs(each, matrix, range(3), 0, Progress()) for each in (opaque(model), model))
        assert [each.h for each in slow] == pytest.approx([each.h for each in fast])


@pytest.mark.parametrize(("method", "classes"), [("forest", 0), ("boosting", 2)])
def test_blocks_packs_and_threads_change_nothing(method, classes, monkeypatch):
    model, rows = fitted(method, classes, 1)
    whole = partial_dependence(model, rows, "smooth").values
    monkeypatch.setattr(sums, "_NODES_PER_PACK", 20)
    monkeypatch.setattr(dependence, "_ROWS_PER_TOTAL", 7)
    monkeypatch.setattr(dependence, "_MOST_ROWS_PER_BLOCK", 7)
    model, found = replace(model, members=replace(model.members)), []
    for cores in (1, 3):
        monkeypatch.setattr(dependence, "default_threads", lambda cores=cores: cores)
        found.append(partial_dependence(model, rows, "smooth").values)
    assert np.array_equal(*found)
    assert_exact(found[0], whole)


@pytest.mark.parametrize("classes", [2, 6])
def test_raw_scores_are_the_log_odds_behind_the_probabilities(classes):
    model, rows = fitted("boosting", classes, 2)
    scores, chances = (ice(model, rows, "smooth", raw=raw).values for raw in (True, False))
    against_first = scores[..., 1] - (scores[..., 0] if classes > 2 else 0)
    assert_exact(against_first, np.log(chances[..., 1] / chances[..., 0]))
    assert_exact(partial_dependence(model, rows, "smooth", raw=True).values, scores.mean(axis=0))
    with pytest.raises(InputError, match="raw score"):
        partial_dependence(model, rows, "smooth", method="traversal")


def test_an_effect_can_be_cancelled():
    model, rows = fitted("forest", 0, 0)
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        partial_dependence(model, rows, "smooth", progress=progress)


def expected_sums(trees, row, known):
    """Raw scores when only the `known` predictors are followed, and the rest go by training shares."""

    def below(tree, node):
        if not (left := tree.left[node]):
            return tree.value[node]
        if tree.predictor[node] in known:
            return below(tree, left + 1 - int(goes_left(tree, node, row[tree.predictor[node]])))
        weights = tree.weight[left : left + 2]
        return (weights[0] * below(tree, left) + weights[1] * below(tree, left + 1)) / weights.sum()

    total = trees.base.copy()
    for tree, scale, score in zip(trees.trees, trees.scales, trees.first_score, strict=True):
        total[score : score + tree.value.shape[1]] += scale * below(tree, 0)
    return total


def coalition_value(model, row, known):
    return Response(model, raw=True).of_sums(model.tree_sum, expected_sums(model.tree_sum, row, known))


@every_model
def test_traversal_follows_training_shares(method, classes):
    model, rows = fitted(method, classes, 1)
    grid = {"smooth": [-1, 0.3, np.nan], "group": ["g01", "g66"]}
    found = partial_dependence(model, rows, list(grid), grid=grid, method="traversal", raw=True).values
    for (a, smooth), (b, group) in product(*map(enumerate, grid.values())):
        row = encode(rows[:1].assign(smooth=smooth, group=group), model.schema)[:, 0]
        assert found[a, b] == pytest.approx(coalition_value(model, row, {0, 2}).squeeze(), abs=1e-12)


@every_model
@pytest.mark.parametrize("seed", range(3))
def test_reasons_are_shapley_values_and_add_up(method, classes, seed):
    model, rows = fitted(method, classes, seed)
    matrix, count = encode(rows[:2], model.schema), len(PREDICTORS)
    response = Response(model, raw=True)
    totals = response.of_rows(matrix, Progress()) if response.is_score else model.outputs(matrix)
    for row, total in zip(matrix.T, totals, strict=True):
        subsets = [frozenset(some) for size in range(count + 1) for some in combinations(range(count), size)]
        value = {known: coalition_value(model, row, known) for known in subsets}
        shapley = np.array(
            [
                sum(
                    (value[s | {j}] - value[s]) / (count * comb(count - 1, len(s)))
                    for s in subsets
                    if j not in s
                )
                for j in range(count)
            ]
        )
        for code in range(classes or 1):
            found = reasons(model, row, code, matrix, Progress())
            assert found.amounts == pytest.approx(shapley[:, code], abs=1e-10)
            assert found.total == pytest.approx(total[code], abs=1e-10)


def test_reasons_add_up_for_any_model():
    model, rows = fitted("forest", 0, 0)
    matrix = encode(rows, model.schema)
    found = reasons(opaque(model), matrix[:, 3], 0, matrix, Progress())
    assert found.total == pytest.approx(model.predict(rows)[3])
    assert found.amounts.any()

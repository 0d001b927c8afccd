"""The fast routing of rows, against following each split in turn."""

from dataclasses import replace

import numpy as np
import pytest

from leafbook_engine.core.errors import Cancelled
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.trees import sums
from leafbook_engine.trees.sums import TreeSum
from tests.engine.naive import grow, leaf_of_rows, random_table


@pytest.mark.parametrize("levels", [3, 61, 62, 63, 64, 128, 200, 2000])
@pytest.mark.parametrize("max_splits", [0, 1, 30, 79, 80, None])
@pytest.mark.parametrize("blanks", [0, 0.2])
def test_rows_reach_their_leaves(levels, max_splits, blanks):
    model = grow(random_table(0, 800, 0, blanks, levels=levels), max_splits=max_splits)
    matrix = encode(random_table(1, 700, 0, 0.2, levels=levels + 5), model.schema)
    expected = leaf_of_rows(model.full, matrix)
    assert (model.full.leaf_of_rows(matrix) == expected).all()
    assert (model.full.leaf_of_rows(matrix[:, :9].copy()) == expected[:9]).all()


@pytest.fixture(scope="module")
def mixed_sum():
    """Small and large trees that take turns at three scores, and rows for them."""
    frame = random_table(0, 9000, 0, 0.1, levels=70)
    models = [
        grow(frame.assign(y=frame["y"] ** (1 + n % 2)), max_splits=size)
        for n, size in enumerate([5, None, 40, 0, None, 9])
    ]
    trees = tuple(each.full for each in models) * 3
    scales = np.random.default_rng(0).normal(size=len(trees))
    tree_sum = TreeSum(trees, scales, np.arange(len(trees)) // 2 % 3, np.array([1.0, 2, 3]))
    return tree_sum, encode(random_table(1, 5001, 0, 0.1, levels=75), models[0].schema)


def test_a_sum_of_trees(mixed_sum):
    tree_sum, matrix = mixed_sum
    leaves = [leaf_of_rows(tree, matrix) for tree in tree_sum.trees[:6]] * 3
    expected = np.tile(tree_sum.base, (matrix.shape[1], 1))
    for tree, reached, scale, score in zip(
        tree_sum.trees, leaves, tree_sum.scales, tree_sum.first_score, strict=True
    ):
        expected[:, score] += scale * tree.value[reached, 0]
    assert np.array_equal(tree_sum.raw(matrix), expected)
    assert (replace(tree_sum, trees=(), scales=np.zeros(0)).raw(matrix) == tree_sum.base).all()


@pytest.mark.parametrize("cores", [1, 3])
def test_a_row_scores_the_same_alone_or_in_a_batch(mixed_sum, cores, monkeypatch):
    tree_sum, matrix = mixed_sum
    alone = [tree_sum.raw(matrix[:, [row]].copy())[0] for row in range(0, 5001, 50)]
    monkeypatch.setattr(sums, "default_threads", lambda: cores)
    assert np.array_equal(tree_sum.raw(matrix)[::50], alone)


def test_scoring_can_be_cancelled(mixed_sum):
    tree_sum, matrix = mixed_sum
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        tree_sum.raw(matrix, progress)

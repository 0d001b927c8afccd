"""The sorts that order a predictor's rows and a category's levels."""

import numpy as np
import pytest

from leafbook_engine.core.kernel import kernel
from leafbook_engine.core.progress import Progress
from leafbook_engine.trees.keys import BLANK_RANK, RANK_SHIFT, ROW, sort_keys
from leafbook_engine.trees.ordering import ORDERING_ROOM, fill_order


@kernel
def order_of(values, order, spare):
    fill_order(values, order, spare)


@pytest.mark.parametrize("count", [0, 1, 47, 48, 3000])
def test_it_is_a_stable_argsort(count):
    random = np.random.default_rng(count)
    for values in (
        random.normal(size=count),
        1 + random.normal(size=count) * 1e-12,
        random.choice([-np.inf, -1.5, -0.0, 0.0, 5e-324, 2.0, np.inf], count),
    ):
        order = np.empty(count, np.int64)
        order_of(values, order, np.empty(count + ORDERING_ROOM, np.int64))
        assert order.tolist() == np.argsort(values, kind="stable").tolist()


@pytest.mark.parametrize("count", [1, 2, 3000])
def test_keys_rank_values_that_differ_only_in_their_last_bits(count):
    random = np.random.default_rng(count)
    apart = random.normal(size=count)
    matrix = np.array(
        [
            np.append(apart, np.nextafter(apart, random.choice([-9, 9], count))),  # close in pairs
            1 + random.integers(500, size=2 * count) * 2.0**-52,  # all close
            random.choice([-1.0, -5e-324, -0.0, 0.0, 5e-324, np.nan], 2 * count),
            np.full(2 * count, np.nan),
        ]
    )
    for values, line in zip(matrix, sort_keys(matrix, 1, Progress())[:-1], strict=True):
        order = np.argsort(values, kind="stable")
        ranks = np.where(np.isnan(values), BLANK_RANK, np.unique(values, return_inverse=True)[1] + 1)
        assert (line & ROW).tolist() == order.tolist()
        assert (line >> RANK_SHIFT).tolist() == ranks[order].tolist()

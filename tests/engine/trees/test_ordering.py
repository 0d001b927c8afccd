"""The sort that orders a category's levels."""

import numpy as np
import pytest

from leafbook_engine.core.kernel import kernel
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

"""Compiles a method's kernels, or loads them from the cache, before the user needs them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from leafbook_engine.analysis.fitting import fit
from leafbook_engine.analysis.methods import method_named
from leafbook_engine.core.kernel import cache_folder
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import encode
from leafbook_engine.effects.charts import Fan
from leafbook_engine.effects.dependence import each_row
from leafbook_engine.effects.fan_picture import fan_picture
from leafbook_engine.effects.grids import default_grid
from leafbook_engine.effects.groups import one_group
from leafbook_engine.effects.reasons import reasons
from leafbook_engine.effects.response import Response
from leafbook_engine.model.base import Model
from leafbook_engine.trees.keys import ranks_of_rows, renumber
from leafbook_engine.trees.model import TreeModel

EFFECTS = "effects"  # warmed up as if it were a method
_ROWS = 60
_BRIEF: dict[str, Any] = {
    "trees": 3,
    "pairs": 0,
}  # more would load no more kernels, and take the GIL from the window


def needs_compiling(method: str) -> bool:
    """Whether `warm_up` would be slow, and would leave its work on disk for other processes."""
    marker = _marker(method)
    return marker is not None and not marker.exists()


def warm_up(method: str, progress: Progress) -> None:
    numbers = np.arange(_ROWS)
    frame = pd.DataFrame({"number": numbers * 0.5, "level": (numbers % 4).astype(str)})
    for outcomes in (numbers % 7 * 1.5, numbers % 7 > 2, (numbers % 3).astype(str)):
        rows = frame.assign(target=outcomes)
        options = method_named("tree" if method == EFFECTS else method).options()
        options = replace(options, **{name: _BRIEF[name] for name in _BRIEF.keys() & options.specs().keys()})
        model = fit(rows, "target", options, threads=1, progress=progress)
        model.predict(rows)
        if method == EFFECTS:
            _try_effects(model, rows, progress)
        if isinstance(model, TreeModel):  # the tree viewer's kernels, which run on the GUI thread
            model.tree.leaf_counts[model.tree.is_under(0)].sum()
    _try_rare_kernels(progress)
    if (marker := _marker(method)) is not None:
        with suppress(OSError):
            marker.touch()


def _try_rare_kernels(progress: Progress) -> None:
    """Those that only a long or a wide table calls for."""
    keys = np.zeros((2, 1), np.int64)
    renumber(keys, 0, 1, np.zeros(1, np.int32))
    ranks_of_rows(keys, progress)


def _try_effects(model: Model, rows: pd.DataFrame, progress: Progress) -> None:
    matrix, places = encode(rows, model.schema), np.arange(_ROWS)
    grid = default_grid(model.schema[0], matrix[0])
    curves = each_row(Response(model), matrix, {0: grid.points}, progress)[:, :, 0]
    fan = Fan(grid, curves, matrix[0], curves[:, 0], places, places, one_group(_ROWS))
    fan_picture(fan, (0, 0, 1, 1), (8, 8), 1, places[:0], progress)
    reasons(model, matrix[:, 0], 0, matrix, progress)


def _marker(method: str) -> Path | None:
    folder = cache_folder()
    return folder and folder / f"{method}.compiled"

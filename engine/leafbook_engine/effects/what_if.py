"""One row with some of its values changed: its prediction, its curves and its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import briefly_alike, counted, percent
from leafbook_engine.data.encoding import encode
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.table import Table
from leafbook_engine.effects.charts import Waterfall
from leafbook_engine.effects.grids import Grid, default_grid, value_text, without_tails
from leafbook_engine.effects.reasons import reasons
from leafbook_engine.effects.response import Response, has_raw_scores
from leafbook_engine.model.base import Model

_STEPS = 50
_MOST_REASONS = 10


@dataclass(frozen=True, eq=False)
class Scenario:
    row: Floats  # encoded
    measure: str  # such as "Predicted Price"
    prediction: float  # the number, or the chosen class's probability
    original_prediction: float  # of the row before it was changed
    decision: str  # the predicted class; empty for a number
    curves: dict[int, tuple[Grid, Floats]]  # by predictor: the prediction if only that one changed
    scale: tuple[float, float]  # the least and most of all the curves
    warnings: list[str]
    note: str  # on how to read the reasons


class WhatIf:
    def __init__(self, model: Model, training: Floats) -> None:
        self.model, self._training = model, training
        self._ranges = np.fmin.reduce(training, axis=1), np.fmax.reduce(training, axis=1)
        self._grids: dict[int, Grid] = {}

    def row_of(self, table: Table, position: int) -> Floats:
        return encode(table.frame.iloc[[position]], self.model.schema)[:, 0].copy()

    def scenario(
        self, row: Floats, original: Floats, places: Sequence[int], code: int, progress: Progress
    ) -> Scenario:
        grids = [self._grid(place, row[place], original[place]) for place in places]
        ends = np.cumsum([2, *map(len, grids)])
        made_up = np.repeat(row[:, None], ends[-1], axis=1)
        made_up[:, 1] = original
        for place, grid, end in zip(places, grids, ends[1:], strict=True):
            made_up[place, end - len(grid) : end] = grid.points
        outputs, target = self.model.outputs(made_up, progress), self.model.target
        (now, before), *values = np.split(outputs[:, code], ends[:-1])
        note = "Each bar is a predictor's share (its Shapley value) of the way from the average to this row."
        if has_raw_scores(self.model):
            note += " They add up on the model's raw scale, not as probabilities."
        return Scenario(
            row,
            Response(self.model).title(code),
            float(now),
            float(before),
            target.class_names[self.model.decide(outputs[:1])[0]] if target.classes else "",
            dict(zip(places, zip(grids, values, strict=True), strict=True)),
            (float(outputs[:, code].min()), float(outputs[:, code].max())),
            self._warnings(row),
            note,
        )

    def waterfall(self, row: Floats, code: int, title: str, progress: Progress) -> Waterfall:
        found, schema = reasons(self.model, row, code, self._training, progress), self.model.schema
        order = np.argsort(-np.abs(found.amounts), kind="stable")[: np.count_nonzero(found.amounts)]
        named, rest = np.split(order, [_MOST_REASONS + (len(order) == _MOST_REASONS + 1)])
        steps = [(f"{schema[j].name} = {value_text(row[j], schema[j])}", found.amounts[j]) for j in named]
        if len(rest):
            steps.append((counted(len(rest), "other predictor"), found.amounts[rest].sum()))
        if found.correction:
            steps.append(("Correction for oversampling", found.correction))
        response = Response(self.model, raw=True)
        total_label = "This row"
        if response.is_score:
            total_label += f" ({percent(self.model.outputs(row.reshape(-1, 1).copy())[0, code])})"
        labels, amounts = tuple(each[0] for each in steps), np.array([each[1] for each in steps])
        return Waterfall(
            title,
            response.title(code),
            "Average row",
            total_label,
            found.base,
            labels,
            amounts,
            response.is_share,
        )

    def _grid(self, place: int, *own: float) -> Grid:
        """With the row's own values, so that the curve passes through the prediction."""
        if place not in self._grids:
            spanned, _ = without_tails(self.model.schema[place], self._training[place])
            self._grids[place] = default_grid(self.model.schema[place], spanned, _STEPS)
        grid = self._grids[place]
        return Grid(grid.predictor, np.unique(np.append(grid.points, own)))

    def _warnings(self, row: Floats) -> list[str]:
        warnings = []
        for predictor, value, low, high in zip(self.model.schema, row, *self._ranges, strict=True):
            if np.isnan(value) and not predictor.has_blanks:
                warnings.append(f"{predictor.name} was never blank in the training rows.")
            elif predictor.has_levels and value == len(predictor.levels):
                warnings.append(f"The training rows never had this level of {predictor.name}.")
            elif not predictor.has_levels and (value < low or value > high):
                now, least, most = (value_text(each, predictor) for each in (value, low, high))
                if predictor.type is ColumnType.NUMBER:
                    now, least, most = briefly_alike(value, low, high)
                warnings.append(f"{predictor.name} = {now} is outside the training range, {least} to {most}.")
        return warnings and [*warnings, "The model has nothing to go on there."]

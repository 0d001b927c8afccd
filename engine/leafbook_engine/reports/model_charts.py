"""What a model relies on, and how an ensemble's error fell as it grew."""

import numpy as np

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.chart import (
    ACCENT_COLOUR,
    CLASS_COLOURS,
    PARTITION_COLOURS,
    BarChart,
    Line,
    LineChart,
    Mark,
)
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import in_a_phrase
from leafbook_engine.ensembles.history import TRAINING
from leafbook_engine.ensembles.model import EnsembleModel, History
from leafbook_engine.evaluation.importance import REPEATS, Shuffled
from leafbook_engine.model.base import Model
from leafbook_engine.reports.report import Format, Listing
from leafbook_engine.reports.tree_tables import Columns, listing

_POINTS = 400


def _largest(values: Floats, most: int) -> Ints:
    order = np.argsort(-values, kind="stable")
    return order[np.flatnonzero(values[order])][:most]


def risk_chart(model: Model, shares: Floats, most: int) -> BarChart:
    order = _largest(shares, most)
    names = tuple(model.schema[each].name for each in order)
    return BarChart(
        "Top predictors", "Predictor", model.importance_basis.axis, names, shares[order], shares=True
    )


def permutation_chart(model: Model, shuffled: Shuffled, most: int) -> BarChart:
    order = _largest(shuffled.mean, most)
    return BarChart(
        "Permutation importance",
        "Predictor",
        f"Rise in {shuffled.measure} when shuffled",
        tuple(model.schema[each].name for each in order),
        shuffled.mean[order],
        CLASS_COLOURS[0],
        spread=shuffled.spread[order],
    )


def permutation_caption(shuffled: Shuffled, rows_name: str) -> str:
    text = (
        f"How much worse the model does on {figure(shuffled.rows)} {rows_name} rows when one predictor is "
        f"shuffled: the average of {REPEATS} shuffles, with their standard deviation."
    )
    return text + " No rows were held out, so noise that it has learned counts too." * (
        rows_name == "training"
    )


def importance_listing(model: Model, shares: Floats, shuffled: Shuffled) -> Listing:
    order = np.lexsort((-shares, -shuffled.mean))
    columns: Columns = {
        "Predictor": ([model.schema[each].name for each in order], Format.GENERAL),
        f"Rise in {shuffled.measure} when shuffled": (shuffled.mean[order], Format.DECIMAL),
        "Standard deviation": (shuffled.spread[order], Format.DECIMAL),
        f"{model.importance_basis.axis} in training": (shares[order], Format.PERCENT),
    }
    return listing("Every predictor", columns)


def history_chart(history: History, kept: int | None = None, per_round: int = 1) -> LineChart:
    """`kept` marks the size of the model, if it is not the last."""
    count = len(history.trees)
    # Early sizes, where the error falls fastest, are drawn closest.
    steps = (
        np.unique(
            np.concatenate([np.linspace(1, count, _POINTS), np.arange(1, min(count, 50) + 1)]).astype(
                np.int64
            )
        )
        - 1
    )
    sizes = history.trees.astype(np.float64)
    colours = PARTITION_COLOURS | {
        name: CLASS_COLOURS[3] for name in history.errors if name not in PARTITION_COLOURS
    }
    lines = tuple(
        Line(name, sizes[steps], errors[steps], colours[name]) for name, errors in history.errors.items()
    )
    marks: tuple[Mark, ...] = ()
    if kept is not None and kept < sizes[-1]:
        errors = next(
            (each for name, each in history.errors.items() if name != TRAINING), history.errors[TRAINING]
        )
        marks = (Mark("Kept", kept, float(np.interp(kept, sizes, errors)), ACCENT_COLOUR),)
    label = "Trees" if per_round == 1 else f"Rounds of {per_round} trees"
    return LineChart("Error by trees", label, history.measure, lines, marks=marks)


def ensemble_chart(model: EnsembleModel) -> LineChart:
    return history_chart(model.history, model.rounds, len(model.members.trees) // model.rounds)


def history_listing(model: EnsembleModel) -> Listing:
    history = model.history
    columns = {
        f"{name} {in_a_phrase(history.measure)}": (errors, Format.DECIMAL)
        for name, errors in history.errors.items()
    }
    return listing(
        "Error by trees", {ensemble_chart(model).x_label: (history.trees, Format.COUNT), **columns}
    )

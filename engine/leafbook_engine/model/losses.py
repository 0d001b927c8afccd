"""The usual measure of a model's error: squared error for a number, and log loss for classes."""

import numpy as np

from leafbook_engine.core.arrays import Floats
from leafbook_engine.model.classes import SMALLEST_PROBABILITY
from leafbook_engine.model.problem import Rows


def usual_losses(outcomes: Floats, outputs: Floats) -> Floats:
    """By row, of [row, 1] numbers or [row, class] probabilities."""
    classes = outputs.shape[1]
    if classes == 1:
        return np.square(outcomes - outputs[:, 0])
    codes = outcomes.astype(np.int64)
    of_actual = outputs[np.arange(len(codes)), np.minimum(codes, classes - 1)]
    # A class that training never saw has a probability of 0.
    return np.asarray(-np.log(np.maximum(of_actual * (codes < classes), SMALLEST_PROBABILITY)))


def error_on(rows: Rows, outputs: Floats) -> float:
    """RMSE or log loss. Rows with NaN do not count."""
    losses = usual_losses(rows.outcomes, outputs)
    counts = ~np.isnan(losses)
    if not (weight := rows.weights.sum(where=counts)):
        return np.nan
    mean = float((losses * rows.weights).sum(where=counts) / weight)
    return mean**0.5 if outputs.shape[1] == 1 else mean

"""Predictions as columns to put beside the rows."""

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats
from leafbook_engine.model.base import Model
from leafbook_engine.trees.model import TreeModel


def prediction_columns(
    model: Model, matrix: Floats, outputs: Floats, outcomes: Floats | None = None
) -> pd.DataFrame:
    """Prediction; how far off it is, if `outcomes` are known; probabilities; the leaf."""
    columns: dict[str, object] = {"Prediction": predictions(model, outputs)}
    if not model.target.is_known:
        columns["Outlier"] = pd.Categorical.from_codes((outputs[:, 0] > 0) * 1, pd.Index(["No", "Yes"]))
    elif not model.target.classes:
        if outcomes is not None:
            columns["Residual"] = outcomes - outputs[:, 0]
    else:
        if outcomes is not None:
            is_right = model.decide(outputs) == outcomes
            columns["Result"] = pd.Categorical.from_codes(
                is_right.astype(np.int8), pd.Index(["Wrong", "Right"])
            )
        columns |= dict(zip(probability_names(model), outputs.T, strict=True))
    if isinstance(model, TreeModel):
        columns["Leaf"] = model.tree.leaf_of_rows(matrix) + 1
    return pd.DataFrame(columns)


def predictions(model: Model, outputs: Floats) -> Floats | pd.Categorical:
    if not model.target.classes:
        return outputs[:, 0]
    return pd.Categorical.from_codes(model.decide(outputs), pd.Index(model.target.classes))


def probability_names(model: Model) -> list[str]:
    return [f"Probability of {name}" for name in model.target.class_names]

"""Single figures for how well predictions match outcomes. A figure that is undefined is NaN."""

import math
from dataclasses import dataclass

import numpy as np

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import compact, percent, rounded
from leafbook_engine.model.base import Model
from leafbook_engine.model.losses import usual_losses

Metrics = dict[str, float]


@dataclass(frozen=True)
class Metric:
    label: str
    help: str
    is_share: bool = False
    decimals: int | None = None  # for figures on a fixed scale

    def text(self, value: float) -> str:
        if self.is_share:
            return percent(value)
        if self.decimals is None or not math.isfinite(value):
            return compact(value) if abs(value) >= 1e7 else rounded(value)
        return figure(value, f"z.{self.decimals}f")


METRICS = {
    "rmse": Metric("RMSE", "The typical size of an error, in the target's units. Large errors count extra."),
    "mae": Metric("MAE", "The average size of an error. XLMiner calls it MAD."),
    "r2": Metric("R²", "The share of the target's variation that the model explains.", decimals=3),
    "average_error": Metric("Average error", "Actual less predicted, on average. Near 0 means no bias."),
    "mse": Metric("MSE", "The average squared error."),
    "sse": Metric("SSE", "The sum of squared errors."),
    "accuracy": Metric("Accuracy", "The share of rows whose class is predicted rightly.", is_share=True),
    "error_rate": Metric("Error rate", "The share of rows whose class is predicted wrongly.", is_share=True),
    "auc": Metric("AUC", "How well rows are ranked: a half is chance and 1 is perfect.", decimals=3),
    "log_loss": Metric("Log loss", "How good the probabilities are. Lower is better.", decimals=3),
    "sensitivity": Metric("Sensitivity", "The share of the class of interest that is found.", is_share=True),
    "specificity": Metric("Specificity", "The share of other rows that is left alone.", is_share=True),
    "precision": Metric("Precision", "How often predicting the class of interest is right.", is_share=True),
    "f1": Metric("F1", "The harmonic mean of sensitivity and precision.", decimals=3),
    "average_cost": Metric("Average cost", "The cost of mistakes per row, at the costs you gave."),
    "outlier_share": Metric("Outliers", "The share of rows that score above 0.", is_share=True),
    "average_score": Metric("Average score", "It rises where rows are less like training's.", decimals=3),
}


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole > 0 else math.nan


def measure(outcomes: Floats, outputs: Floats, weights: Floats, model: Model) -> Metrics:
    if not model.target.is_known:
        scores, weight = outputs[:, 0], weights.sum()
        return {
            "outlier_share": ratio(weights[scores > 0].sum(), weight),
            "average_score": ratio((weights * scores).sum(), weight),
        }
    if not model.target.classes:
        return _regression_metrics(outcomes, outputs[:, 0], weights)
    return _class_metrics(outcomes, outputs, weights, model)


def headline_metric(model: Model) -> str:
    """The one figure for a list of models."""
    return "error_rate" if model.target.classes else "rmse" if model.target.is_known else "outlier_share"


def row_losses(key: str, outcomes: Floats, outputs: Floats, model: Model) -> Floats:
    """What each row adds to that metric, which is their mean or, for RMSE, its root."""
    if key in ("log_loss", "rmse"):
        return usual_losses(outcomes, outputs)
    if key == "error_rate":
        return np.asarray(model.decide(outputs) != outcomes, np.float64)
    return np.abs(outcomes - outputs[:, 0])


def squared_error_metrics(sse: float, weight: float, total_squares: float) -> Metrics:
    mse = ratio(sse, weight)
    return {"rmse": math.sqrt(mse), "r2": 1 - ratio(sse, total_squares), "mse": mse, "sse": float(sse)}


def _regression_metrics(actual: Floats, predicted: Floats, weights: Floats) -> Metrics:
    residuals, weight = actual - predicted, weights.sum()
    deviations = actual - actual[0]
    deviations -= ratio((weights * deviations).sum(), weight)
    mae, bias = ratio((weights * np.abs(residuals)).sum(), weight), ratio((weights * residuals).sum(), weight)
    return {
        **squared_error_metrics((weights * residuals**2).sum(), weight, (weights * deviations**2).sum()),
        "mae": mae,
        "average_error": 0.0 if abs(bias) < 1e-11 * mae else bias,  # a tree's training bias is rounding alone
    }


def confusion(actual: Ints, predicted: Ints, weights: Floats, classes: int) -> Floats:
    """[actual, predicted], with a last row for classes that training never saw."""
    cells = np.bincount(actual * classes + predicted, weights, minlength=(classes + 1) * classes)
    return cells.reshape(classes + 1, classes).astype(np.float64)


def _class_metrics(outcomes: Floats, probabilities: Floats, weights: Floats, model: Model) -> Metrics:
    classes = len(model.target.classes)
    # With more than two classes, AUC is the mean over each class against the rest.
    areas = [
        auc(outcomes == each, probabilities[:, each], weights)
        for each in ([model.target.positive] if classes == 2 else range(classes))
    ]
    areas = [area for area in areas if not math.isnan(area)]
    cells = confusion(outcomes.astype(np.int64), model.decide(probabilities), weights, classes)
    losses = row_losses("log_loss", outcomes, probabilities, model)
    return confusion_metrics(cells, model) | {
        "auc": ratio(sum(areas), len(areas)),
        "log_loss": ratio((weights * losses).sum(), weights.sum()),
    }


def confusion_metrics(cells: Floats, model: Model) -> Metrics:
    """Those that follow from a confusion matrix, and so move with the cutoff."""
    positive, weight = model.target.positive, cells.sum()
    found, present, claimed = cells[positive, positive], cells[positive].sum(), cells[:, positive].sum()
    metrics = {
        "accuracy": ratio(cells.trace(), weight),
        "error_rate": ratio(weight - cells.trace(), weight),
        "sensitivity": ratio(found, present),
        "specificity": 1 - ratio(claimed - found, weight - present),
        "precision": ratio(found, claimed),
        "f1": ratio(2 * found, present + claimed),
    }
    if model.costs is not None:
        metrics["average_cost"] = ratio((cells[:-1] * model.costs).sum() + cells[-1].sum(), weight)
    return metrics


def tied_blocks(scores: Floats, *amounts: Floats) -> list[Floats]:
    """The distinct scores, highest first, then each of `amounts` summed over the rows with that score."""
    order = np.argsort(-scores)
    falling = scores[order]
    starts = np.flatnonzero(np.append(True, falling[1:] != falling[:-1]))
    return [falling[starts], *(np.add.reduceat(amount[order], starts) for amount in amounts)]


def auc(is_positive: Flags, scores: Floats, weights: Floats) -> float:
    """The chance that a positive row outranks a negative one, a tie counting half."""
    _, positives, negatives = tied_blocks(scores, weights * is_positive, weights * ~is_positive)
    outranked = (negatives * (np.cumsum(positives) - positives / 2)).sum()
    return ratio(outranked, positives.sum() * negatives.sum())

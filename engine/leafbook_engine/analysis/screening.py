"""Finds the columns that would mislead a model: IDs, and those that give the answer away."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.encoding import learn_schema
from leafbook_engine.data.profile import looks_like_id, varies
from leafbook_engine.data.target import Target
from leafbook_engine.evaluation.metrics import auc

ID_LIKE = "looks like an ID"

_TOO_GOOD = 0.999
_FEWEST_ROWS = 200
_MOST_ROWS = 5_000  # checked for leaks; more would not change the verdict
_FEWEST_OF_A_CLASS = 5


def screen(
    frame: pd.DataFrame,
    names: Sequence[str],
    ignored: frozenset[str],
    target: Target,
    training: Ints,
    progress: Progress,
) -> dict[str, str]:
    """For each doubtful column, why: a phrase that follows its name."""
    outcomes = target.outcomes(frame)
    sample = _sample(training, outcomes, bool(target.classes))
    doubts, leaks = {}, {}
    for place, name in enumerate(names):
        progress.report(place / len(names))
        values = frame[name]
        (predictor,), (encoded,) = learn_schema(values.iloc[sample].to_frame(), [name])
        if not varies(encoded) and not varies(learn_schema(values.iloc[training].to_frame(), [name])[1][0]):
            doubts[name] = "is empty" if values.isna().all() else "is the same in every training row"
        elif looks_like_id(values):
            doubts[name] = ID_LIKE
        elif len(training) >= _FEWEST_ROWS and _leaks(
            encoded, predictor.has_levels, outcomes[sample], target
        ):
            leaks[name] = f"alone gives {target.name} away"
    if len(usable := set(names) - ignored - doubts.keys()) == 1:
        leaks.pop(usable.pop(), None)  # the only predictor is the model that the user wants
    return doubts | leaks


def _sample(rows: Ints, outcomes: Floats, are_classes: bool) -> Ints:
    """Equally many of each class, as far as they go, so that a rare one is not lost."""
    if len(rows) <= _MOST_ROWS:
        return rows
    random, classes = np.random.default_rng(0), outcomes[rows]
    groups = [rows[classes == each] for each in np.unique(classes)] if are_classes else [rows]
    most = _MOST_ROWS // len(groups)
    return np.concatenate([random.choice(each, min(most, len(each)), replace=False) for each in groups])


def _leaks(x: Floats, has_levels: bool, outcomes: Floats, target: Target) -> bool:
    if not target.classes:
        y = outcomes - outcomes.mean()
        errors = [float(((y - _left_out_predictions(x, has_levels, y)) ** 2).sum())]
        if not has_levels and not np.isnan(x).any():
            errors.append(_left_out_line_error(x, y))
        return bool(min(errors) < (1 - _TOO_GOOD) * (y**2).sum())

    def separates(code: np.intp) -> bool:
        is_class, weights = outcomes == code, np.ones(len(x))
        if auc(is_class, _left_out_predictions(x, has_levels, is_class * 1.0), weights) >= _TOO_GOOD:
            return True
        return not has_levels and abs(auc(is_class, np.nan_to_num(x), weights) - 0.5) >= _TOO_GOOD - 0.5

    common = np.flatnonzero(np.bincount(outcomes.astype(np.int64)) >= _FEWEST_OF_A_CLASS)
    return len(common) > 1 and all(map(separates, common))


def _left_out_predictions(x: Floats, has_levels: bool, y: Floats) -> Floats:
    """Leave-one-out: the mean of the other rows of the same value or, if none, of its neighbours."""
    values, group, counts = np.unique(x, return_inverse=True, return_counts=True)
    sums = np.bincount(group, y)
    alone = np.full(len(values), y.mean())
    if not has_levels and (present := int((~np.isnan(values)).sum())) > 2:
        means, at = (sums / counts)[:present], values[:present]
        along = (at[1:-1] - at[:-2]) / (at[2:] - at[:-2])
        alone[:present] = np.r_[means[1], means[:-2] + along * (means[2:] - means[:-2]), means[-2]]
    return np.where(counts[group] > 1, (sums[group] - y) / np.maximum(counts[group] - 1, 1), alone[group])


def _left_out_line_error(x: Floats, centred_y: Floats) -> float:
    """A straight line reaches the extreme rows, which have no neighbour on one side."""
    if not np.ptp(x):
        return np.inf
    x = (x - x.mean()) / np.ptp(x)
    leverage = 1 / len(x) + x**2 / (x**2).sum()
    residuals = centred_y - x * (x * centred_y).sum() / (x**2).sum()
    return float(((residuals / np.maximum(1 - leverage, 1e-12)) ** 2).sum())

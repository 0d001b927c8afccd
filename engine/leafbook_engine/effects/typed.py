"""Values of a predictor, as the user types them."""

import re

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import PLAIN, figure, number_style, restyled
from leafbook_engine.data.encoding import Predictor, as_numbers, level_codes
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.spelling import read_dates, read_numbers
from leafbook_engine.effects.grids import BLANK, STEPS, Grid

_RANGE = re.compile(r"(?P<low>.+?) to (?P<high>.+?)(?: by (?P<step>.+))?")
MOST_POINTS = 1_000


def typed_value(text: str, predictor: Predictor) -> float:
    """Encoded. Nothing at all is a blank."""
    folded = text.strip().casefold()
    if predictor.has_levels:
        if (code := level_codes(pd.Series([text.strip()]), predictor.levels)[0]) < len(predictor.levels):
            return float(code)
    elif predictor.type is ColumnType.DATE:
        if not np.isnan(moment := read_dates([folded]).values(False)[0]):
            return float(as_numbers(pd.Series([np.datetime64(int(moment), "ms")]), ColumnType.DATE)[0])
    elif not np.isnan(number := read_numbers([folded]).values(False)[0]):
        return float(number)
    if folded in ("", "blank", BLANK):
        return np.nan
    kind = "date, such as 2024-03-31" if predictor.type is ColumnType.DATE else "number"
    raise InputError(
        f"'{text.strip()}' is not a {f'level of {predictor.name}' if predictor.has_levels else kind}."
    )


def typed_grid(text: str, predictor: Predictor) -> Grid:
    """From '1, 2, 5', '10 to 50' or '10 to 50 by 5'. Semicolons separate too; a date's step is in days."""
    parts = [_points(part, predictor) for part in _parts(text)]
    points = np.concatenate([np.zeros(0), *parts])
    if not 0 < len(points) <= MOST_POINTS:
        raise InputError(f"Give from 1 to {figure(MOST_POINTS)} points for {predictor.name}.")
    return Grid(predictor, pd.unique(points) if predictor.has_levels else np.unique(points))


def styled_points(text: str) -> str:
    """Plain points of a number in this thread's style. A comma between two must not pass for a mark."""
    return text if number_style() == PLAIN else "; ".join(map(restyled, _parts(text)))


def _parts(text: str) -> list[str]:
    separator = ";" if ";" in text else ", " if ", " in text else ","
    return [part.strip() for part in text.split(separator) if part.strip()]


def _points(text: str, predictor: Predictor) -> Floats:
    if predictor.has_levels or (match := _RANGE.fullmatch(text.casefold())) is None:
        return np.array([typed_value(text, predictor)])
    low, high = typed_value(match["low"], predictor), typed_value(match["high"], predictor)
    step = (high - low) / (STEPS - 1)
    if match["step"]:
        step = typed_value(match["step"], Predictor("", ColumnType.NUMBER))
    if not (low < high and step > 0 and (high - low) / step < MOST_POINTS):
        raise InputError(f"'{text}' must run from low to high, in at most {figure(MOST_POINTS)} steps.")
    return np.asarray(low + step * np.arange(int((high - low) / step + 1e-9) + 1))

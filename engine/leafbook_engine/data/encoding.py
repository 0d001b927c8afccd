"""From a DataFrame to the one array that models see: float64, [predictor, row], NaN for a blank.

A level is its position in the predictor's levels, and a new level the position after the last.
A date is Excel's serial number, so that a cut means the same in a worksheet.
"""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import level_text
from leafbook_engine.data.schema import Column, ColumnType, LevelRules
from leafbook_engine.sheets.words import fold, name_key

EXCEL_EPOCH = np.datetime64("1899-12-30", "us")
_NUMERAL = re.compile(r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]\d+)?")


@dataclass(frozen=True)
class Predictor(Column):
    """A column, with what the training rows showed of it."""

    has_blanks: bool = False
    whole_days: bool = False  # dates with no time of day


def column_of(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    """The column of that name or, failing that, the only one that differs from it in case or spacing."""
    if name in frame.columns and frame.columns.is_unique:
        return frame[name]
    # A target keeps its name as text, whatever kind of label its column has.
    labels = frame.columns
    exact = [place for place, each in enumerate(labels) if name in (each, str(labels[place]))]
    key = name_key(level_text(name))
    places = exact or [place for place, each in enumerate(labels) if name_key(level_text(each)) == key]
    if not places:
        raise InputError(f"There is no column named '{name}'; the columns are {_some_names(frame)}.")
    if len(places) > 1:
        raise InputError(f"More than one column is named '{name}'; rename all but one.")
    return frame.iloc[:, places[0]]


def _some_names(frame: pd.DataFrame, most: int = 12) -> str:
    names = ", ".join(map(str, frame.columns[:most]))
    return names + (f" and {frame.shape[1] - most:,} more" if frame.shape[1] > most else "")


def type_of(values: pd.Series) -> ColumnType:
    held = dtypes.infer_dtype(values)
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "timedelta64"):
        return ColumnType.NUMBER
    return ColumnType.DATE if held in ("datetime64", "datetime", "date") else ColumnType.CATEGORY


def as_numbers(values: pd.Series, column_type: ColumnType = ColumnType.NUMBER) -> Floats:
    """Numbers, dates or durations (in days) as float64. Infinities are blanks."""
    try:
        if column_type is ColumnType.DATE:
            numbers = _serial_days(values)
        elif values.dtype.kind == "m":
            numbers = pd.TimedeltaIndex(values).to_numpy() / np.timedelta64(1, "D")
        else:
            numbers = values.to_numpy(np.float64, na_value=np.nan)
    except TypeError, ValueError:
        raise InputError(f"'{values.name}' must hold {column_type}s, but some cells do not.") from None
    infinite = np.isinf(numbers)
    return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


def _serial_days(values: pd.Series) -> Floats:
    if type_of(values) is ColumnType.NUMBER and values.notna().any():
        raise TypeError("pandas would read these numbers as nanoseconds")
    dates = pd.DatetimeIndex(pd.to_datetime(values, format="ISO8601")).tz_localize(None).as_unit("us")
    return np.asarray((dates.to_numpy() - EXCEL_EPOCH) / np.timedelta64(1, "D"))


def _factorize(values: pd.Series) -> tuple[Ints, list[Hashable]]:
    if isinstance(array := values.array, pd.Categorical):  # its own codes, less the levels that no row has
        is_used = np.zeros(len(array.categories) + 1, bool)
        is_used[array.codes] = True  # a blank marks the spare place at the end
        renumbered = np.append(np.cumsum(is_used[:-1]) - 1, -1)
        return renumbered[array.codes], array.categories[is_used[:-1]].tolist()
    try:
        codes, found = pd.factorize(values)
    except TypeError:
        raise InputError(f"'{values.name}' holds lists or the like; each cell needs one value.") from None
    return codes, found.tolist()


def date_of(serial: float) -> datetime:
    """To the millisecond, which is as fine as a serial number goes."""
    epoch: datetime = EXCEL_EPOCH.item()
    return epoch + timedelta(milliseconds=round(serial * 86_400_000))


def find_levels(values: pd.Series) -> tuple[tuple[Hashable, ...], Ints]:
    """The levels that occur, in an order that owes nothing to the rows', and each row's code (-1: blank)."""
    codes, levels = _factorize(values)
    order = sorted(range(len(levels)), key=lambda place: _sort_key(levels[place]))
    new_codes = np.append(np.argsort(order), -1).astype(np.int64)
    return tuple(levels[place] for place in order), new_codes[codes]


def _sort_key(level: object) -> tuple[float, str, str]:
    text = level_text(level)
    if isinstance(level, Real):
        return float(level), "", ""
    # Numerals sort as numbers, so that making a column categorical keeps 2 before 10.
    return (float(text), "", text) if _NUMERAL.fullmatch(text) else (np.inf, text.casefold(), text)


def level_codes(values: pd.Series, levels: Sequence[Hashable], rules: LevelRules | None = None) -> Floats:
    """Match by text, so that 3, 3.0 and '3' are one level, and then ignoring case and spacing."""
    codes, found = _factorize(values)
    exact = {level_text(level): code for code, level in enumerate(levels)}
    rules = rules or LevelRules()
    loose: dict[str, float] = {} if rules.keeps_case else {fold(text): code for text, code in exact.items()}
    loose |= dict.fromkeys(rules.missing_words, np.nan)
    known = [exact.get(text, loose.get(fold(text), len(levels))) for text in map(level_text, found)]
    return np.array([*known, np.nan])[codes]


def learn_schema(
    frame: pd.DataFrame, names: Sequence[str], progress: Progress | None = None
) -> tuple[tuple[Predictor, ...], Floats]:
    """The predictors as the training rows show them, and those rows encoded."""
    matrix = np.empty((len(names), len(frame)))
    schema = []
    for name, encoded in zip(names, matrix, strict=True):
        if progress:
            progress.check()
        values = column_of(frame, name)
        column_type = type_of(values)
        levels: tuple[Hashable, ...] = ()
        if column_type is ColumnType.CATEGORY:
            levels, codes = find_levels(values)
            encoded[:] = np.where(codes < 0, np.nan, codes)
        else:
            encoded[:] = as_numbers(values, column_type)
        whole_days = column_type is ColumnType.DATE and not (encoded % 1 > 0).any()
        has_blanks = bool(np.isnan(encoded).any())
        schema.append(Predictor(name, column_type, levels, has_blanks=has_blanks, whole_days=whole_days))
    return tuple(schema), matrix


def encode(frame: pd.DataFrame, schema: Sequence[Column], progress: Progress | None = None) -> Floats:
    matrix = np.empty((len(schema), len(frame)))
    for column, encoded in zip(schema, matrix, strict=True):
        if progress:
            progress.check()
        values = column_of(frame, column.name)
        encoded[:] = (
            level_codes(values, column.levels, column.rules)
            if column.has_levels
            else as_numbers(values, column.type)
        )
    return matrix

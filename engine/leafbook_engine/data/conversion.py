"""Turning untyped columns into numbers, dates and categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.wording import level_text
from leafbook_engine.data.doubts import Concern, Doubt, quoted
from leafbook_engine.data.inference import infer_type
from leafbook_engine.data.levels import (
    all_as_text,
    categorical,
    level_doubts,
    own_labels,
    schema_labels,
    without_words,
)
from leafbook_engine.data.schema import Column, ColumnType
from leafbook_engine.data.spelling import DAY, Readings, read_dates, read_numbers
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.sheets.words import BOOLEANS, CURRENCY, fold, tidy

Values = NDArray[Any] | pd.Categorical

_UNIT = re.compile(f"{CURRENCY}|%")
SERIAL_OF_1970 = 25_569
_SERIALS = (10_000, 80_000)  # 1927 to 2119; other numbers are unlikely to be dates


@dataclass(frozen=True)
class Conventions:
    """How to read texts that have two meanings; None where nothing has settled it."""

    decimal: str | None = None
    day_first: bool | None = None
    separator: str | None = None  # of a text file; it hints at the other two
    usual_decimal: str | None = None  # of whoever pasted the cells; it yields to their evidence


@dataclass(frozen=True, eq=False)
class Draft:
    """A column whose type is known, but whose ambiguous texts wait for the evidence of other columns."""

    column: Column
    cells: Cells
    readings: Readings | None  # None for plain words
    reads_dates: bool = False


def draft_inferred(name: str, cells: Cells) -> Draft:
    column_type, readings = infer_type(cells)
    if readings is None:
        return Draft(Column(name, column_type), all_as_text(cells), None)
    return Draft(Column(name, column_type), cells, readings, column_type is ColumnType.DATE)


def draft_as(column: Column, cells: Cells) -> Draft:
    """A column that must have the given type, whatever it holds."""
    if column.type is not ColumnType.NUMBER:
        cells = all_as_text(cells)
    if column.has_levels and not column.levels:
        return Draft(column, cells, None)
    if column.has_levels:
        levels = _folded_levels(column)
        reads_dates = bool(read_dates(levels).valid.all() and not read_numbers(levels).valid.any())
    else:
        reads_dates = column.type is ColumnType.DATE
    return Draft(column, cells, _read_leniently(cells.folded, reads_dates), reads_dates)


def settle(drafts: Sequence[Draft], given: Conventions) -> Conventions:
    """Fill in what the user has not said from the columns that can be read only one way."""

    def agreed(dates: bool) -> bool | None:
        readings = (draft.readings for draft in drafts if draft.reads_dates == dates)
        evidence = {way for each in readings if each is not None for way in each.evidence}
        return evidence.pop() if len(evidence) == 1 else None

    decimal = given.decimal or {True: ",", False: ".", None: given.usual_decimal}[agreed(dates=False)]
    return Conventions(
        decimal, agreed(dates=True) if given.day_first is None else given.day_first, given.separator
    )


def convert(draft: Draft, conventions: Conventions) -> tuple[Values, list[Doubt]]:
    column, cells = draft.column, draft.cells
    if draft.readings is None:
        merge_case = column.type is ColumnType.CATEGORY and not column.rules.keeps_case
        labels = without_words(cells, own_labels(cells, merge_case), column.rules.missing_words)
        return categorical(cells, labels), level_doubts(column.name, cells, labels)

    other_way, doubts = _choose_reading(draft, draft.readings, conventions)
    per_text = draft.readings.values(other_way)
    if column.has_levels:
        level_values = _read_leniently(_folded_levels(column), draft.reads_dates).values(other_way=False)
        labels = schema_labels(cells, per_text, column, level_values)
        labels = without_words(cells, labels, column.rules.missing_words)
        return categorical(cells, labels), doubts if np.isfinite(level_values).all() else []

    values = cells.spread(per_text, np.nan)
    if column.type is ColumnType.NUMBER:
        np.copyto(values, cells.numbers, where=np.isfinite(cells.numbers))
        return values, doubts + _mixed_units(draft, per_text) + _lost_cells(
            draft, values, Concern.NOT_NUMBERS
        )
    doubts += _fill_from_serials(draft, values)
    dates = values.astype("datetime64[ms]").astype("datetime64[us]")
    return dates, doubts + _lost_cells(draft, values, Concern.NOT_DATES)


def as_written(cells: Cells, doubts: Sequence[Doubt]) -> pd.Series | None:
    """The words that converting replaced, by position, so that the grid can show and restore them."""
    lossy = (Concern.CASE_MERGED, Concern.NOT_NUMBERS, Concern.NOT_DATES, Concern.ERRORS)
    if not (found := [doubt.rows for doubt in doubts if doubt.concern in lossy]):
        return None
    rows = np.sort(np.concatenate(found))
    words = all_as_text(cells.take(rows))
    return pd.Series(categorical(words, [tidy(text) or None for text in words.texts]), rows).dropna()


def _folded_levels(column: Column) -> list[str]:
    return [fold(level_text(level)) for level in column.levels]


def _read_leniently(folded: list[str], dates: bool) -> Readings:
    """Where a number is called for, TRUE counts as 1, as in Excel's arithmetic."""
    if dates:
        return read_dates(folded)
    return read_numbers([level_text(BOOLEANS[text]) if text in BOOLEANS else text for text in folded])


def _choose_reading(draft: Draft, readings: Readings, conventions: Conventions) -> tuple[bool, list[Doubt]]:
    """Whether to read with a decimal comma or the day first: by the column's evidence, else the file's."""
    evidence = readings.evidence
    if len(evidence) == 1 or not readings.ambiguous.any():
        return True in evidence, []
    example = draft.cells.folded[int(np.argmax(readings.ambiguous))]
    continental = conventions.separator == ";"
    if draft.reads_dates:
        if conventions.day_first is not None:
            return conventions.day_first, []
        day_first = continental or re.match(r"\d+\.", example) is not None
        choice = "day first" if day_first else "month first"
        return day_first, [Doubt(Concern.DATE_ORDER, draft.column.name, example, choice=choice)]
    if conventions.decimal is not None:
        return conventions.decimal == ",", []
    if conventions.separator == "," and "," not in example and not evidence:
        return False, []  # where commas separate cells, points mark decimals
    comma = continental and "," in example
    choice = "decimals" if comma or "," not in example else "thousands"
    return comma, [Doubt(Concern.DECIMAL_MARK, draft.column.name, example, choice=choice)]


def _fill_from_serials(draft: Draft, moments: Floats) -> list[Doubt]:
    """Read plain numbers in a date column as Excel's day counts: they are dates that lost their format."""
    cells, gaps = draft.cells, np.flatnonzero(np.isnan(moments))
    rest = cells.take(gaps)
    serials = np.fmax(rest.numbers, rest.spread(read_numbers(rest.folded).usual, np.nan))
    is_date = (serials >= _SERIALS[0]) & (serials < _SERIALS[1])
    if not is_date.any():
        return []
    rows = gaps[is_date]
    moments[rows] = np.round((serials[is_date] - SERIAL_OF_1970) * DAY)
    return [Doubt(Concern.DATE_SERIALS, draft.column.name, quoted([cells.text(rows[0])]), rows)]


def _mixed_units(draft: Draft, per_text: Floats) -> list[Doubt]:
    numbers = compress(draft.cells.folded, (~np.isnan(per_text)).tolist())
    units = sorted({unit for text in numbers if text.strip("-0123456789.,") for unit in _UNIT.findall(text)})
    return [Doubt(Concern.MIXED_UNITS, draft.column.name, quoted(units))] if len(units) > 1 else []


def _lost_cells(draft: Draft, values: Floats, concern: Concern) -> list[Doubt]:
    cells = draft.cells
    has_text = cells.spread(np.array([bool(text) for text in cells.texts], bool), False)
    rows = np.flatnonzero(np.isnan(values) & (has_text | ~np.isnan(cells.numbers)))
    examples = [cells.text(row) for row in rows[:100]]
    return [Doubt(concern, draft.column.name, quoted(examples), rows)] if len(rows) else []

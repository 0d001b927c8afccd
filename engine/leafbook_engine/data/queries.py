"""Finding cells, and filtering rows by what they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Flags, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import unstyled
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.spelling import DAY, read_dates, read_numbers
from leafbook_engine.sheets.words import fold


@dataclass(frozen=True)
class Between:
    """For numbers and dates. The ends are as typed, and included; an empty one is open."""

    low: str = ""
    high: str = ""
    values: bool = True  # False leaves only the blanks
    blanks: bool = False

    def matches(self, column: pd.Series) -> Flags:
        is_date = column.dtype.kind == "M"
        is_blank = column.isna().to_numpy()
        numbers = column.to_numpy("datetime64[ms]").astype(np.float64) if is_date else column.to_numpy()
        low = _bound(self.low, is_date) if self.low.strip() else -np.inf
        high = _bound(self.high, is_date) if self.high.strip() else np.inf
        if is_date and np.isfinite(high) and not high % DAY:
            high += DAY - 1  # to the end of that day
        return np.where(is_blank, self.blanks, (numbers >= low) & (numbers <= high) & self.values)


@dataclass(frozen=True)
class Among:
    """For categories and text: the levels that contain some text, less those that are named."""

    containing: str = ""
    named: frozenset[str] = frozenset()
    only_named: bool = False  # keep those, and no others
    blanks: bool = False

    def matches(self, column: pd.Series) -> Flags:
        levels = column.cat.categories
        is_kept = levels.isin(self.named) == self.only_named
        if self.containing:
            is_kept &= _contain(levels, self.containing)
        matches: Flags = np.append(is_kept, self.blanks)[column.cat.codes.to_numpy()]
        return matches


Condition = Between | Among


def equal_to(column: pd.Series, text: str) -> Condition:
    """`text` is a cell's content in full."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Among(named=frozenset([text]), only_named=True, blanks=not text)
    return Between(text, text, values=bool(text), blanks=not text)


def filtered(rows: Ints, conditions: Sequence[tuple[pd.Series, Condition]]) -> Ints:
    for column, condition in conditions:
        rows = rows[condition.matches(column)[rows]]
    return rows


def commonest_levels(column: pd.Series, containing: str, most: int) -> tuple[dict[str, int], int]:
    """The rows of up to `most` levels that contain that text, in the levels' order, and how many more do."""
    levels, codes = column.cat.categories, column.cat.codes.to_numpy()
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    if containing:
        counts *= _contain(levels, containing)
    found = int(np.count_nonzero(counts))
    chosen = np.sort(np.argsort(-counts, kind="stable")[: min(most, found)])
    return dict(zip(levels[chosen].tolist(), counts[chosen].tolist(), strict=True)), found - len(chosen)


@dataclass(frozen=True, eq=False)
class Hits:
    """The cells that a search found, numbered along each row in view and then down."""

    cells: Ints
    width: int

    def nearest(self, row: int, column: int, step: int) -> tuple[int, int, int]:
        """Which hit follows (step 1), precedes (-1) or is at or after (0) that cell; its row and column."""
        here = row * self.width + column
        number = int(np.searchsorted(self.cells, here + (step > 0)) - (step < 0)) % len(self.cells)
        return number, *divmod(int(self.cells[number]), self.width)


def find(columns: Sequence[pd.Series], rows: Ints, text: str, progress: Progress) -> Hits:
    """Words match in part and in any letter case; numbers and dates match by value."""
    is_hit = np.zeros((len(rows), len(columns)), bool)
    for place, column in enumerate(columns):
        progress.report(place / len(columns))
        is_date = column.dtype.kind == "M"
        if isinstance(column.dtype, pd.CategoricalDtype):
            is_hit[:, place] = Among(text).matches(column)[rows]
        elif not np.isnan(_value(plain := text if is_date else unstyled(text), is_date)):
            is_hit[:, place] = Between(plain, plain).matches(column)[rows]
    return Hits(np.flatnonzero(is_hit), len(columns))


def _contain(levels: pd.Index, text: str) -> Flags:
    wanted = fold(text)
    return np.fromiter((wanted in level.casefold() for level in np.asarray(levels)), bool, len(levels))


def _value(text: str, is_date: bool) -> float:
    return float((read_dates if is_date else read_numbers)([fold(text)]).values(other_way=False)[0])


def _bound(text: str, is_date: bool) -> float:
    if np.isnan(value := _value(text, is_date)):
        wanted = "a date; write one such as 2024-03-15" if is_date else "a number; write one such as 12.5"
        raise InputError(f'"{text}" is not {wanted}.')
    return value

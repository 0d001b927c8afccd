"""A sheet's table once its columns have types."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.notices import Notice
from leafbook_engine.data.schema import ColumnType, LevelRules
from leafbook_engine.sheets.addresses import Place
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.sheets.pasted import Pasted


@dataclass(frozen=True)
class Source:
    """Where a table was found."""

    origin: Path | Pasted
    sheet: str | None  # None for a text file
    cells: str  # such as "A4:N90", header included
    header_row: int | None  # as Excel numbers it
    sheets: tuple[str, ...] = ()  # every visible worksheet in the file
    encoding: str | None = None  # of a text file
    separator: str | None = None
    # How the file writes numbers and dates as text, where it shows that or the user has said.
    decimal: str | None = None
    day_first: bool | None = None
    partition_column: str | None = None  # of a sheet that XLMiner partitioned
    places: tuple[Place, ...] = ()  # the tables that could be chosen

    @property
    def usual_decimal(self) -> str | None:
        return self.origin.decimal if isinstance(self.origin, Pasted) else None

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def title(self) -> str:
        return self.sheet or self.origin.stem


@dataclass(frozen=True, eq=False)
class RawTable:
    """A table's cells as they were written, before its columns have types."""

    source: Source
    row_numbers: Ints
    columns: dict[str, Cells]
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers are float64, dates datetime64, and categories and text pandas Categoricals."""

    frame: pd.DataFrame  # unique names; a RangeIndex
    types: dict[str, ColumnType]
    row_numbers: Ints  # each row's number on its sheet
    column_letters: tuple[str, ...]
    source: Source
    notices: tuple[Notice, ...] = ()
    # By column, the words that reading merged into another level or took as missing, indexed by position.
    as_written: dict[str, pd.Series] = field(default_factory=dict)
    rules: dict[str, LevelRules] = field(default_factory=dict)  # where they are not the usual ones
    excluded: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # positions that no model sees
    is_changed: bool = False  # by the analyst, in more than which columns are categories

    def positions(self, row_numbers: Ints) -> Ints:
        """Where those rows of the sheet are in the frame, or -1."""
        places = np.searchsorted(self.row_numbers, row_numbers).clip(max=len(self.row_numbers) - 1)
        return np.where(self.row_numbers[places] == row_numbers, places, -1)

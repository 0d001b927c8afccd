"""A DataFrame as a table model that formats only the cells on screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from leafbook_app.widgets.basics import tip
from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.number_style import figure, local
from leafbook_engine.core.wording import cell_text, in_full, local_cell_text, percent, rounded, visible_text
from leafbook_engine.reports.report import Format, p_value_text, suitable_decimals

Index = QModelIndex | QPersistentModelIndex

_WORDS: dict[Format, Callable[[float], str]] = {
    Format.PERCENT: percent,
    Format.SIGNIFICANT: rounded,
    Format.P_VALUE: p_value_text,
}

_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_ROOT = QModelIndex()
_EDITED = QColor("#389B6BDF")
_SHORT_TEXT = 16
_SAMPLE = 500


class Ink(Enum):
    PLAIN = auto()
    DIMMED = auto()  # in an ignored column
    STRUCK = auto()  # in an excluded row
    UNREAD = auto()  # a word that counts as blank


@dataclass(frozen=True, eq=False)
class Heading:
    """What the header shows besides the column's name."""

    letter: str = ""
    note: str = ""  # its type or role
    is_stressed: bool = False
    is_dimmed: bool = False
    bars: Floats | None = None  # a thumbnail of its distribution
    doubt: str = ""  # why the column may mislead a model


class GridColumn:
    """One column's values in the form that is quickest to index."""

    def __init__(self, values: pd.Series, style: Format = Format.GENERAL) -> None:
        self.name, self.series = str(values.name), values
        self.levels: NDArray[Any] | None = None
        if isinstance(values.dtype, pd.CategoricalDtype):
            self.values, self.levels = values.cat.codes.to_numpy(), np.asarray(values.cat.categories)
        else:
            self.values = values.to_numpy()
        self.is_numeric = self.levels is None and self.values.dtype.kind in "fi"
        self.is_right_aligned = self.is_numeric or self.values.dtype.kind == "M"
        self.is_edited: Flags | None = None
        self.as_written: pd.Series | None = None  # words that reading replaced, by row
        self.words: Callable[[Any], str] = local_cell_text if self.is_numeric else cell_text
        if self.is_numeric and style in _WORDS:
            self.words = _WORDS[style]
        elif self.is_numeric and style is not Format.GENERAL:
            decimals = (
                0 if style is Format.COUNT else suitable_decimals(self.values[:_SAMPLE].astype(np.float64))
            )
            self.words = lambda value: figure(value, f"z,.{decimals}f")

    def value(self, row: int) -> object:
        """None for a blank."""
        value = self.values.item(row)
        if self.levels is not None:
            return None if value < 0 else self.levels.item(value)
        return None if value != value else value

    def text(self, row: int) -> str:
        return self.unread_word(row) if (value := self.value(row)) is None else self.words(value)

    def in_full(self, row: int) -> str:
        value = self.value(row)
        return "" if value is None else in_full(value) if isinstance(value, float) else cell_text(value)

    def as_typed(self, row: int) -> str:
        """In full, and in the user's number style."""
        return local(self.in_full(row)) if self.is_numeric else self.in_full(row)

    def unread_word(self, row: int) -> str:
        """What the file has in a cell that counts as blank, such as "n/a" among numbers."""
        if self.as_written is None or self.value(row) is not None or self.was_edited(row):
            return ""
        place = int(self.as_written.index.searchsorted(row))
        is_there = place < len(self.as_written) and self.as_written.index[place] == row
        return str(self.as_written.iloc[place]) if is_there else ""

    def was_edited(self, row: int) -> bool:
        return self.is_edited is not None and self.is_edited.item(row)

    def sort_keys(self) -> Floats:
        """NaN for blanks."""
        if self.is_numeric:
            return self.values.astype(np.float64)
        codes = self.values if self.levels is not None else pd.factorize(self.values, sort=True)[0]
        return np.where(codes < 0, np.nan, codes)


class GridModel(QAbstractTableModel):
    """`order` lists the rows in view. Sorting and filtering change nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[GridColumn] = []
        self.headings: Sequence[Heading] = ()
        self.row_numbers: Ints | None = None
        self.order: Ints = np.empty(0, np.int64)
        self.tints: Mapping[int, Mapping[object, QColor]] = {}  # by column, then value
        self.is_excluded: Flags | None = None

    def show_frame(
        self, frame: pd.DataFrame, formats: Mapping[int, Format], row_numbers: Ints | None = None
    ) -> None:
        self.beginResetModel()
        self.columns = [
            GridColumn(values, formats.get(place, Format.GENERAL))
            for place, (_, values) in enumerate(frame.items())
        ]
        self.headings = [Heading()] * len(self.columns)
        self.row_numbers, self.order = row_numbers, np.arange(len(frame))
        self.endResetModel()

    def refresh_frame(self, frame: pd.DataFrame) -> None:
        """New values in the same rows and columns, so that the order, selection and scrolling stay."""
        self.columns = [GridColumn(values) for _, values in frame.items()]

    def show_rows(self, order: Ints) -> None:
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def show_headings(self, headings: Sequence[Heading]) -> None:
        self.headings = headings
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)

    def row_number(self, place: int) -> int:
        return place + 1 if self.row_numbers is None else int(self.row_numbers[self.order[place]])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        """For tooltips and screen readers; `painting` does without it."""
        if role == _DISPLAY:
            return visible_text(self.columns[index.column()].text(self.order.item(index.row())))
        if role == _TOOLTIP and len(text := str(self.data(index))) > _SHORT_TEXT:
            return tip(text)
        return None

    def ink(self, row: int, place: int) -> Ink:
        """`row` is a position in the frame, here and in `tint`."""
        if self.is_excluded is not None and self.is_excluded.item(row):
            return Ink.STRUCK
        if self.columns[place].unread_word(row):
            return Ink.UNREAD
        return Ink.DIMMED if self.headings[place].is_dimmed else Ink.PLAIN

    def tint(self, row: int, place: int) -> QColor | None:
        column = self.columns[place]
        if tints := self.tints.get(place):
            return tints.get(column.value(row))
        return _EDITED if column.was_edited(row) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role != _DISPLAY and role != _TOOLTIP:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.row_number(section)) if role == _DISPLAY else None
        name = self.columns[section].name
        return name if role == _DISPLAY else tip(f"{name} {self.headings[section].doubt}".strip())

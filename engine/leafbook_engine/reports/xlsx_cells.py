"""The one way in which a value becomes a cell: text stays text, and a number keeps every digit."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.formula import ArrayFormula

from leafbook_engine.core.chart import ACCENT_COLOUR
from leafbook_engine.core.wording import visible_text

if TYPE_CHECKING:  # the stubs leave out most of what a write-only sheet borrows from an ordinary one
    from openpyxl.worksheet.worksheet import Worksheet as WriteOnlyWorksheet
else:
    from openpyxl.worksheet._write_only import WriteOnlyWorksheet

MAX_TEXT_LENGTH = 32_767  # in UTF-16 units, as Excel counts
MAX_ROW_HEIGHT = 409  # points
USUAL_ROW_HEIGHT = 15
DATE_FORMAT = "yyyy-mm-dd"
DATE_TIME_FORMAT = "yyyy-mm-dd hh:mm:ss"
DURATION_FORMAT = "[h]:mm:ss"

GREEN = ACCENT_COLOUR.removeprefix("#")
GREY = "595959"
LIGHT_GREY = "D9D9D9"

_FIRST_YEAR = 1900
_FIRST_INEXACT_INTEGER = 10**15  # Excel shows zeros after the 15th digit
# Excel reads _x0041_ as the letter A unless the first underscore is itself escaped.
_ESCAPE_LOOKALIKE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    align: Literal["left", "right"] = "left"
    indent: int = 0
    wrap: bool = False
    size: int = 11
    bold: bool = False
    underlined: bool = False
    colour: str = "000000"
    fill: str | None = None
    line_below: str | None = None


def shortened(text: str, length: int) -> str:
    """The start of `text` that fits `length` UTF-16 units."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")


@lru_cache(maxsize=4_096)  # a column of levels repeats a few texts
def _as_stored(text: str) -> str:
    text = _ESCAPE_LOOKALIKE.sub("_x005F_", visible_text(text))
    if len(text) > MAX_TEXT_LENGTH // 2 and shortened(text, MAX_TEXT_LENGTH) != text:
        note = f"… [cut here: an Excel cell holds {MAX_TEXT_LENGTH:,} characters]"
        text = shortened(text, MAX_TEXT_LENGTH - len(note)) + note
    return text


def date_format(has_time: bool) -> str:
    return DATE_TIME_FORMAT if has_time else DATE_FORMAT


class StreamedSheet(WriteOnlyWorksheet):
    """A write-only sheet that takes rows of finished cells.

    openpyxl recognises a finished cell by raising and catching an exception, which slows a large table by
    half, and it offers no way to abandon a sheet. Both need its private parts, which only this module uses.
    """

    _rows: Any
    _writer: Any
    close: Callable[[], None]

    def __init__(self, workbook: Workbook, name: str) -> None:
        super().__init__(workbook, name)
        workbook._add_sheet(self)  # type: ignore[attr-defined]
        self.next_row = 1
        self.depth = 0.0  # in points, of the rows so far

    def add_row(self, cells: list[Cell | None], height: float | None = None) -> None:
        if height is not None:
            self.row_dimensions[self.next_row].height = min(height, MAX_ROW_HEIGHT)
        self.depth += USUAL_ROW_HEIGHT if height is None else min(height, MAX_ROW_HEIGHT)
        self.append(cells)
        self.row_dimensions.pop(self.next_row, None)  # written, so no longer worth its memory
        self.next_row += 1

    def _values_to_row(self, cells: Iterable[Cell | None], row: int) -> Iterator[Cell]:
        for column, cell in enumerate(cells, 1):
            if cell is not None:
                cell.row, cell.column = row, column
                if cell.hyperlink is not None:
                    cell.hyperlink.ref = cell.coordinate
                yield cell

    def discard(self) -> None:
        """Close and delete the scratch file of a sheet that will not be saved."""
        if self._writer is None:
            return
        for stream in filter(None, (self._rows, self._writer)):
            with suppress(Exception):  # a stream that has failed once fails again as it closes
                stream.close()
        with suppress(FileNotFoundError):
            self._writer.cleanup()


class SharedFormula(ArrayFormula):
    """An ordinary formula, stored once for a range. openpyxl writes attributes only for an ArrayFormula."""

    def __init__(self, index: int, cells: str = "", formula: str = "") -> None:
        super().__init__(cells, f"={formula}")
        self._index = index

    def __iter__(self) -> Iterator[tuple[str, str]]:
        yield from (("t", "shared"), ("si", str(self._index)))
        if self.ref:
            yield "ref", self.ref

    @cached_property
    def copied(self) -> SharedFormula:
        """For the cells after the first."""
        return SharedFormula(self._index)


class _StyledCell(Cell):
    """A cell whose style never changes, so that it is looked up once and not for every row."""

    has_style = True

    def __init__(self, sheet: StreamedSheet, style: Style) -> None:
        super().__init__(sheet, row=1, column=1)
        self.number_format = style.number_format
        self.font = Font(
            name="Calibri",
            size=style.size,
            bold=style.bold,
            color=f"FF{style.colour}",
            underline="single" if style.underlined else None,
        )
        self.alignment = Alignment(style.align, "top", wrap_text=style.wrap, indent=style.indent)
        if style.fill:
            self.fill = PatternFill("solid", f"FF{style.fill}")
        if style.line_below:
            self.border = Border(bottom=Side("thin", f"FF{style.line_below}"))

    @cached_property
    def style_id(self) -> int:
        return super().style_id

    def holding(self, content: str | SharedFormula | None, data_type: Literal["s", "n", "b", "f"]) -> Cell:
        # Assigning to `value` would guess at formulas and errors, and round numbers to 16 digits.
        self._value, self.data_type = content, data_type
        return self


class CellWriter:
    """Turns values into cells of one style. It reuses its cells, so each column needs a writer of its own."""

    def __init__(self, sheet: StreamedSheet, style: Style) -> None:
        self._sheet, self._style = sheet, style
        self._cell = _StyledCell(sheet, style)
        self._time_cells = {style.number_format: self._cell}

    def __call__(self, value: object) -> Cell | None:
        if isinstance(value, float):
            return self._number(value)
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, bool):
            return self._cell.holding(str(int(value)), "b")
        if isinstance(value, int):
            return self._cell.holding(str(value), "n" if abs(value) < _FIRST_INEXACT_INTEGER else "s")
        if value is None or value is pd.NA or value is pd.NaT:
            return self._empty()
        if isinstance(value, date):
            return self._date(value)
        if isinstance(value, time | timedelta):
            return self._serial(value, DURATION_FORMAT)
        if isinstance(value, np.datetime64):
            return self(pd.Timestamp(value))
        if isinstance(value, np.generic):
            return self(value.item())
        return self._text(str(value))

    def formula(self, formula: SharedFormula) -> Cell:
        """The only way to a formula: no value, whatever it looks like, becomes one."""
        return self._cell.holding(formula, "f")

    def _empty(self) -> Cell | None:
        is_drawn = self._style.fill or self._style.line_below
        return self._cell.holding(None, "n") if is_drawn else None

    def _number(self, number: float) -> Cell | None:
        if math.isfinite(number):
            return self._cell.holding(float.__repr__(number).removesuffix(".0"), "n")
        return self._empty() if math.isnan(number) else self._text("∞" if number > 0 else "−∞")

    def _text(self, text: str) -> Cell:
        return self._cell.holding(_as_stored(text), "s")

    def _date(self, day: date) -> Cell:
        moment = datetime.combine(day, day.time() if isinstance(day, datetime) else time.min)
        if moment.year < _FIRST_YEAR:
            return self._text(str(moment).removesuffix(" 00:00:00"))
        column_shows_time = self._style.number_format == DATE_TIME_FORMAT
        return self._serial(moment, date_format(column_shows_time or moment.time() != time.min))

    def _serial(self, value: datetime | time | timedelta, number_format: str) -> Cell:
        if number_format not in self._time_cells:
            style = replace(self._style, number_format=number_format)
            self._time_cells[number_format] = _StyledCell(self._sheet, style)
        days = to_excel(value)  # type: ignore[no-untyped-call]
        return self._time_cells[number_format].holding(repr(days), "n")

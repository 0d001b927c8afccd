"""An axis for a predictor: numbers, dates or levels, and a place for blanks."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from leafbook_app.charts.axes import Axis, Ticks
from leafbook_engine.core.wording import rounded, visible_text
from leafbook_engine.data.encoding import as_numbers, date_of
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.effects.grids import BLANK, Grid

_GENTLE, _STEEP = 32, 60  # degrees of slant
_CLOSEST = 0.8  # of a line's height, from one label to the next
_GAP = 6
_LEAST_ROOM = 44  # for an upright label
_DATE_ROOM = 90
_EXCEL_DAYS = (-100_000, 2_900_000)  # within what a datetime can hold
# Days between ticks, pandas' name for that step, and how a tick reads.
_DATE_STEPS = (
    *((minutes / 1440, f"{minutes}min", "%d %b %H:%M") for minutes in (1, 10, 60, 360)),
    *((days, f"{days}D", "%d %b %Y") for days in (1, 2, 7, 14)),
    (30, "MS", "%b %Y"),
    (91, "QS", "%b %Y"),
    (182, "2QS", "%b %Y"),
    *((365 * years, f"{years}YS", "%Y") for years in (1, 2, 5, 10, 50, 1000)),
)


def _elided(text: str, room: float) -> str:
    """In the middle, since long levels tend to differ at their ends."""
    return QFontMetrics(QApplication.font()).elidedText(
        visible_text(text), Qt.TextElideMode.ElideMiddle, round(room)
    )


def _wrapped(text: str, room: float) -> list[str]:
    """On one line or two."""
    breaks = [len(text), *(each.end() for each in reversed(list(re.finditer(r"[\s/_-]", text))))]
    end = next(
        (each for each in breaks if _elided(text[:each].strip(), room) == text[:each].strip()), len(text)
    )
    return [_elided(line.strip(), room) for line in (text[:end], text[end:]) if line]


class EffectAxis(Axis):
    """Along the bottom it paints the names of levels itself, on two lines or on a slant."""

    def __init__(self, side: str) -> None:
        self._grid: Grid | None = None
        self._date_form, self._slant, self.longest_label = "", 0, 150
        super().__init__(side)

    @property
    def _paints_levels(self) -> bool:
        return self.orientation == "bottom" and self._grid is not None and self._grid.predictor.has_levels

    def show_amounts(self, shares: bool) -> None:
        self._grid = None
        if shares:
            self.show_numbers(lambda share: f"{rounded(100 * share)}%")
        else:
            self.show_numbers()

    def show_grid(self, grid: Grid) -> None:
        self._grid, self._slant = grid, 0
        if grid.predictor.has_levels:
            self.show_labels([_elided(each, self.longest_label) for each in grid.labels])
        else:
            self.show_numbers(whole=not (grid.points % 1 > 0).any())

    def fit_labels(self, length: float) -> int:
        """For an axis of about that many pixels. Returns the height that its labels need beyond one line."""
        if not self._paints_levels or self._grid is None:
            return 0
        metrics, room = QFontMetrics(QApplication.font()), length / len(self._grid) - _GAP
        widest = max(map(metrics.horizontalAdvance, self._labels))
        self.picture, self._slant = None, 0
        is_slanted = widest > room and (
            room < _LEAST_ROOM
            or any("…" in line for each in self._grid.labels for line in _wrapped(each, room))
        )
        if is_slanted:
            has_room = (room + _GAP) * math.sin(math.radians(_GENTLE)) >= _CLOSEST * metrics.height()
            self._slant = _GENTLE if has_room else _STEEP
            return round(widest * math.sin(math.radians(self._slant)))
        return metrics.height() * (widest > room)

    def labelled_ticks(self, low: float, high: float, pixels: float) -> list[tuple[float, str]]:
        """For a chart that paints its own axes."""
        places = [place for _, some in self.tickValues(low, high, pixels) for place in some]
        return list(zip(places, self.tickStrings(places), strict=True))

    def tickValues(self, low: float, high: float, pixels: float) -> Ticks:
        grid = self._grid
        if self._paints_levels or not (pixels > 0 and high > low):
            return []
        if grid is None:
            return super().tickValues(low, high, pixels)
        if grid.predictor.has_levels:
            step = math.ceil((high - low) * _CLOSEST * QFontMetrics(QApplication.font()).height() / pixels)
            return [(step, [each for each in grid.places[::step].tolist() if low <= each <= high])]
        if grid.predictor.type is ColumnType.DATE:
            places = self._date_ticks(low, high, pixels)
        else:
            places = [place for _, some in super().tickValues(low, high, pixels) for place in some]
        if grid.joined < len(grid):
            blank, room = (
                grid.places[-1],
                (55 if self.orientation == "bottom" else 16) * (high - low) / pixels,
            )
            last = min(grid.edges[-2], blank - room)
            places = [each for each in places if each <= last] + [float(blank)] * bool(low <= blank <= high)
        return [(1, places)]

    def _date_ticks(self, low: float, high: float, pixels: float) -> list[float]:
        least = (high - low) * (_DATE_ROOM if self.orientation == "bottom" else 36) / pixels
        _, step, self._date_form = next((each for each in _DATE_STEPS if each[0] >= least), _DATE_STEPS[-1])
        start, end = (pd.Timestamp(date_of(float(each))) for each in np.clip([low, high], *_EXCEL_DAYS))
        # From a fixed origin, so that ticks stay put as the chart is dragged.
        start = start.normalize() if step.endswith("min") else pd.Timestamp(start.year // 10 * 10, 1, 1)
        places = as_numbers(pd.Series(pd.date_range(start, end, freq=step)), ColumnType.DATE)
        return [each for each in places.tolist() if each >= low]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        grid, texts = self._grid, super().tickStrings(values)
        if grid is None or grid.predictor.has_levels:
            return texts
        if grid.predictor.type is ColumnType.DATE:
            texts = [date_of(each).strftime(self._date_form) for each in values]
        blank = grid.places[-1] if grid.joined < len(grid) else None
        return [BLANK if place == blank else text for place, text in zip(values, texts, strict=True)]

    def drawPicture(self, painter: QPainter, *specs: Any) -> None:
        super().drawPicture(painter, *specs)
        if not self._paints_levels or self._grid is None:
            return
        (low, high), width, line = (
            self.range,
            self.geometry().width(),
            QFontMetrics(QApplication.font()).height(),
        )
        pixels_each, slant = width / (high - low), math.radians(self._slant)
        widest = max(map(QFontMetrics(QApplication.font()).horizontalAdvance, self._labels))
        room = _CLOSEST * line / math.sin(slant) if self._slant else min(widest + _GAP, _LEAST_ROOM)
        step = math.ceil(room / pixels_each)
        painter.setPen(self.textPen())
        painter.setClipping(False)
        for place in range(0, len(self._labels), step):
            if not 0 <= (x := (place - low) * pixels_each) <= width:
                continue
            painter.save()
            if self._slant:
                painter.translate(x + 3, 9)
                painter.rotate(-self._slant)
                across = (x + self.geometry().left()) / math.cos(slant)
                down = (self.geometry().height() - 14) / math.sin(slant)
                text = _elided(self._grid.labels[place], min(across, down, self.longest_label))
                painter.drawText(QRectF(-300, -line / 2, 300, line), Qt.AlignmentFlag.AlignRight, text)
            else:
                for below, text in enumerate(_wrapped(self._grid.labels[place], step * pixels_each - _GAP)):
                    painter.drawText(
                        QRectF(x - 300, 4 + below * (line - 3), 600, line),
                        Qt.AlignmentFlag.AlignHCenter,
                        text,
                    )
            painter.restore()

"""The what-if panel's line for one predictor: its value, and a slider that is also its curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QToolTip, QWidget

from leafbook_app.charts.drawing import faded
from leafbook_app.effects.painted import write
from leafbook_app.widgets.basics import (
    ComboBox,
    ElidedLabel,
    column,
    explained,
    row,
    set_choices,
    styled,
    tip,
)
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import unstyled
from leafbook_engine.core.wording import local_cell_text
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.effects.charts import amount_text
from leafbook_engine.effects.grids import Grid, value_text
from leafbook_engine.effects.typed import typed_value

_INSET, _LABEL_HEIGHT, _LEAST_LABEL_WIDTH = 8, 16, 28
_NAME_WIDTH = 190
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageUp: 10, Qt.Key.Key_PageDown: -10}


class CurveSlider(QWidget):
    moved = Signal(float)  # by the user, to an encoded value

    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid | None = None
        self.values: Floats = np.zeros(0)
        self.value = self.original = np.nan
        self._scale, self._shares = (0.0, 1.0), False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setMouseTracking(True)

    def sizeHint(self) -> QSize:
        return QSize(200, 56)

    def show_curve(self, grid: Grid, values: Floats, scale: tuple[float, float], shares: bool) -> None:
        self.grid, self.values, self._scale, self._shares = grid, values, scale, shares
        self.update()

    def _xs(self, grid: Grid, places: Floats) -> Floats:
        low, high = (grid.edges if grid.predictor.has_levels or len(grid) == 1 else grid.places)[[0, -1]]
        return np.asarray(_INSET + (places - low) / (high - low) * (self.width() - 2 * _INSET))

    def _nearest(self, grid: Grid, x: float) -> int:
        return int(np.abs(self._xs(grid, grid.places) - x).argmin())

    def paintEvent(self, event: QPaintEvent) -> None:
        if (grid := self.grid) is None:
            return
        theme, (low, high) = colours(), self._scale
        xs, (now, original) = (
            self._xs(grid, grid.places),
            self._xs(grid, grid.place_of(np.array([self.value, self.original]))),
        )
        heights = (self.values - low) / (high - low) if high > low else np.full(len(xs), 0.5)
        floor = self.height() - _LABEL_HEIGHT
        ys = floor - 2 - heights * (floor - 2 - _INSET)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent if self.hasFocus() else theme.line))
            painter.setBrush(QColor(theme.window))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            self._paint_labels(painter, grid, xs)
            joined = 0 if grid.predictor.has_levels else grid.joined
            if joined:
                x, y = xs[:joined], ys[:joined]
                under = pg.arrayToQPath(np.r_[x[0], x, x[-1]], np.r_[floor, y, floor])
                painter.fillPath(under, faded(theme.accent, 0.14))
                painter.strokePath(pg.arrayToQPath(x, y), QPen(QColor(theme.accent), 1.6))
            width = min(22, 0.7 * (self.width() - 2 * _INSET) / len(xs)) if grid.predictor.has_levels else 8
            for x, y in zip(xs[joined:].tolist(), ys[joined:].tolist(), strict=True):
                painter.fillRect(QRectF(x - width / 2, y, width, floor - y), faded(theme.accent, 0.4))
            if np.isfinite(original) and original != now:
                painter.setPen(QPen(QColor(theme.faint), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(original, 3, original, floor))
            if np.isfinite(now):
                painter.setPen(QPen(QColor(theme.surface), 1.5))
                painter.setBrush(QColor(theme.text))
                painter.drawEllipse(QPointF(now, ys[self._nearest(grid, now)]), 5, 5)

    def _paint_labels(self, painter: QPainter, grid: Grid, xs: Floats) -> None:
        """Every level if they fit, and otherwise the two ends."""
        font, top, each = self.font(), self.height() - _LABEL_HEIGHT, (self.width() - 2 * _INSET) / len(grid)
        font.setPointSizeF(0.85 * font.pointSizeF())
        painter.setFont(font)
        painter.setPen(QColor(colours().muted))
        if len(grid) == 1 or (grid.predictor.has_levels and each >= _LEAST_LABEL_WIDTH):
            for x, text in zip(xs.tolist(), grid.labels, strict=True):
                write(painter, QRectF(x - each / 2 + 2, top, each - 4, _LABEL_HEIGHT - 1), text)
            return
        half = QRectF(_INSET, top, self.width() / 2 - _INSET, _LABEL_HEIGHT - 1)
        last = (
            f"{grid.labels[grid.joined - 1]}   {grid.labels[-1]}"
            if grid.joined < len(grid)
            else grid.labels[-1]
        )
        write(painter, half, grid.labels[0], Qt.AlignmentFlag.AlignLeft)
        write(painter, half.translated(half.width(), 0), last, Qt.AlignmentFlag.AlignRight)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (grid := self.grid) is None:
            return
        at = self._nearest(grid, event.position().x())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(grid.points[at])
        else:
            text = f"At {grid.labels[at]}: {amount_text(self.values[at], self._shares)}"
            QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (grid := self.grid) is None or event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        at = (
            grid.nearest(np.nan_to_num(grid.place_of(np.array([self.value]))[0]))
            + _STEPS[Qt.Key(event.key())]
        )
        self.moved.emit(grid.points[min(max(at, 0), len(grid) - 1)])


class _LevelBox(ComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the list of dials, and must not change one on the way."""
        event.ignore()


class Dial(QWidget):
    changed = Signal(float)
    refused = Signal(str)  # why what was typed cannot be used

    def __init__(self, predictor: Predictor) -> None:
        super().__init__()
        self._predictor, self.slider = predictor, CurveSlider()
        self._name = ElidedLabel(predictor.name)
        self._name.elision = Qt.TextElideMode.ElideMiddle  # long names tend to differ at their ends
        self.editor: QComboBox | QLineEdit
        if predictor.has_levels:
            self.editor = levels = _LevelBox()
            codes = [*range(len(predictor.levels) + 1), np.nan]
            set_choices(levels, dict(enumerate(value_text(each, predictor) for each in codes)), None)
            levels.activated.connect(lambda place: self.changed.emit(codes[place]))
        else:
            self.editor = QLineEdit(placeholderText="blank")
            self.editor.editingFinished.connect(self._take_typed)
        explained(
            self.editor, f"Try another value of {predictor.name}. The sheet does not change.", predictor.name
        )
        self.slider.setAccessibleName(f"Curve of {predictor.name}")
        self._name.setFixedWidth(_NAME_WIDTH)
        self.editor.setFixedWidth(_NAME_WIDTH)
        self.slider.moved.connect(self.changed)
        self.setLayout(row(column(self._name, self.editor, None, spacing=2), (self.slider, 1), spacing=10))

    def show_value(self, value: float, original: float) -> None:
        self.slider.value, self.slider.original = value, original
        self.slider.update()
        is_same = value == original or (np.isnan(value) and np.isnan(original))
        styled(self._name, "muted" if is_same else "heading")
        self._name.setText(
            self._predictor.name + f" (was {value_text(original, self._predictor)})" * (not is_same)
        )
        if isinstance(self.editor, QComboBox):
            self.editor.setCurrentIndex(self.editor.count() - 1 if np.isnan(value) else int(value))
        else:
            is_date = self._predictor.type is ColumnType.DATE
            text = (
                ""
                if np.isnan(value)
                else value_text(value, self._predictor)
                if is_date
                else local_cell_text(value)
            )
            styled(self.editor, "").setText(text)

    def _take_typed(self) -> None:
        if isinstance(self.editor, QLineEdit) and self.editor.isModified():
            try:
                self.changed.emit(typed_value(unstyled(self.editor.text()), self._predictor))
            except InputError as error:
                styled(self.editor, "error")
                self.refused.emit(str(error))

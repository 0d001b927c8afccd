"""The frozen headers: each column's letter, name, role and a thumbnail of its values; each row's number."""

from collections.abc import Collection

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView

from leafbook_app.grid.model import GridModel
from leafbook_app.widgets.theme import blend, bold, colours, icon
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.wording import visible_text

_PADDING = 6
_THUMBNAIL_WIDTH = 30
_WARNING = "#D98A00"
_Align, _WRAP = Qt.AlignmentFlag, Qt.TextFlag.TextWordWrap
_NUMBER_SIDE = _Align.AlignRight | _Align.AlignVCenter


class GridHeader(QHeaderView):
    """Painting it here also spares Qt's own check of whether a column is selected, which visits every row."""

    def __init__(self, model: GridModel, shows_roles: bool) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model, self._shows_roles = model, shows_roles
        self.current = -1
        self.sorted: tuple[int, bool] | None = None  # the column, and whether it falls
        self.filtered: Collection[int] = ()
        self._funnel, self._warning = icon("filter"), icon("alert", _WARNING)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(0, 3 * line + 9 if self._shows_roles else 2 * line + 8)

    def needed_width(self, section: int) -> int:
        name, heading = self._model.columns[section].name, self._model.headings[section]
        measure = self.fontMetrics().horizontalAdvance
        if self._shows_roles:
            widest = max(measure(name) * 1.1, measure(heading.note) + _THUMBNAIL_WIDTH + _PADDING)
        else:
            widest = 1.1 * max(*map(measure, f"{name} ↓".split()), 0.62 * measure(f"{name} ↓"))
        return round(widest) + 2 * _PADDING + 2

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, heading = colours(), self._model.headings[section]
        painter.fillRect(rect, QColor(theme.selection if section == self.current else theme.window))
        painter.setPen(theme.line)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.setPen(theme.border)
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())

        column = self._model.columns[section]
        arrow = "" if not self.sorted or self.sorted[0] != section else " ↓" if self.sorted[1] else " ↑"
        inside = rect.adjusted(_PADDING, 2, -_PADDING, -3)
        painter.setFont(bold(self.font()))
        painter.setPen(theme.faint if heading.is_dimmed else theme.text)
        if not self._shows_roles:
            side = _Align.AlignRight if column.is_right_aligned else _Align.AlignLeft
            title = _fitted(painter.fontMetrics(), visible_text(column.name), arrow, inside)
            painter.drawText(inside, side | _Align.AlignVCenter | _WRAP, title)
            return
        room = inside.width() - painter.fontMetrics().horizontalAdvance(arrow)
        name = painter.fontMetrics().elidedText(visible_text(column.name), Qt.TextElideMode.ElideRight, room)
        painter.drawText(inside, _Align.AlignLeft | _Align.AlignVCenter, name + arrow)

        painter.setFont(self.font())
        painter.setPen(theme.faint)
        painter.drawText(inside, _Align.AlignHCenter | _Align.AlignTop, heading.letter)
        size = self.fontMetrics().height() - 2
        if heading.doubt:
            self._warning.paint(painter, QRect(inside.left(), inside.top() + 1, size, size))
        if section in self.filtered:
            self._funnel.paint(painter, QRect(inside.right() - size, inside.top() + 1, size, size))
        painter.setFont(bold(self.font()) if heading.is_stressed else self.font())
        painter.setPen(theme.accent if heading.is_stressed else theme.muted)
        painter.drawText(inside, _Align.AlignLeft | _Align.AlignBottom, heading.note)
        if heading.bars is not None and len(heading.bars) and inside.width() >= 2.2 * _THUMBNAIL_WIDTH:
            height = self.fontMetrics().ascent() - 2
            area = QRectF(
                inside.right() - _THUMBNAIL_WIDTH, inside.bottom() - height - 2, _THUMBNAIL_WIDTH, height
            )
            tint = theme.faint if heading.is_dimmed else theme.accent
            _paint_bars(painter, area, heading.bars, blend(theme.window, tint, 0.6))


class RowHeader(QHeaderView):
    """Likewise spares Qt's check of whether a row is selected, which visits every column."""

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model = model
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        numbers = self._model.row_numbers
        widest = str(self._model.rowCount() if numbers is None else numbers[-1])
        return QSize(self.fontMetrics().horizontalAdvance(widest.zfill(2)) + 3 * _PADDING, 0)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme = colours()
        painter.fillRect(rect, QColor(theme.window))
        painter.setPen(theme.line)
        painter.drawPolyline([rect.topRight(), rect.bottomRight(), rect.bottomLeft()])
        painter.setPen(theme.muted)
        painter.drawText(
            rect.adjusted(0, 0, -_PADDING, -1), _NUMBER_SIDE, str(self._model.row_number(section))
        )


def _fitted(metrics: QFontMetrics, name: str, ending: str, area: QRect) -> str:
    """As much of the name as wraps within the area."""
    for length in range(2 * area.width(), 0, -metrics.height()):
        title = metrics.elidedText(name, Qt.TextElideMode.ElideRight, length) + ending
        if metrics.boundingRect(area, _WRAP, title).height() <= area.height():
            return title
    return ending


def _paint_bars(painter: QPainter, area: QRectF, bars: Floats, colour: QColor) -> None:
    step = min(area.width() / len(bars), 7)
    left = area.right() - step * len(bars)
    for place, share in enumerate((bars / bars.max()).tolist()):
        height = max(share * area.height(), 1 if share else 0)
        painter.fillRect(
            QRectF(left + place * step, area.bottom() - height, step - (step > 3), height), colour
        )

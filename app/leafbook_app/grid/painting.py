"""Paints the cells in view. Left to Qt, each would cost seven calls back into Python."""

from collections.abc import Sequence

from PySide6.QtCore import QLine, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QTableView

from leafbook_app.grid.model import GridModel, Ink
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.wording import visible_text

Block = tuple[range, range]  # rows and columns in view

_PADDING = 6
_LONGEST_TEXT = 1_000  # characters; more would not fit in any cell
_MIDDLE = Qt.AlignmentFlag.AlignVCenter.value
_LEFT = Qt.AlignmentFlag.AlignLeft.value | _MIDDLE | Qt.TextFlag.TextSingleLine.value
_RIGHT = Qt.AlignmentFlag.AlignRight.value | _MIDDLE | Qt.TextFlag.TextSingleLine.value
_WRAPPED = Qt.AlignmentFlag.AlignLeft.value | _MIDDLE | Qt.TextFlag.TextWordWrap.value
_ELIDE = Qt.TextElideMode.ElideRight
_DIMMED, _UNREAD = QColor("#8A948F"), QColor("#D0655C")


def paint_cells(
    view: QTableView, grid: GridModel, selected: Sequence[Block], wrapped: int | None, area: QRect
) -> None:
    rows = _sections(view.verticalHeader(), area.top(), area.bottom())
    columns = _sections(view.horizontalHeader(), area.left(), area.right())
    if not rows or not columns:
        return
    theme = colours()
    selection, plain = QColor(theme.selection), QColor(theme.text)
    pens = {Ink.PLAIN: plain, Ink.DIMMED: _DIMMED, Ink.STRUCK: _DIMMED, Ink.UNREAD: _UNREAD}
    struck = QFont(font := view.font())
    struck.setStrikeOut(True)
    elided, last_ink = view.fontMetrics().elidedText, None
    with QPainter(view.viewport()) as painter:
        for place, left, width in columns:
            column, room = grid.columns[place], width - 2 * _PADDING - 1
            flags = _WRAPPED if place == wrapped else _RIGHT if column.is_right_aligned else _LEFT
            chosen = [down for down, across in selected if place in across]
            for line, top, height in rows:
                row = grid.order.item(line)
                if tint := selection if any(line in each for each in chosen) else grid.tint(row, place):
                    painter.fillRect(left, top, width, height, tint)
                if not (text := visible_text(column.text(row))):
                    continue
                if (ink := grid.ink(row, place)) is not last_ink:
                    painter.setPen(pens[last_ink := ink])
                    painter.setFont(struck if ink is Ink.STRUCK else font)
                if place != wrapped:
                    text = elided(text[:_LONGEST_TEXT].replace("\n", " "), _ELIDE, room)
                painter.drawText(left + _PADDING, top, room, height - 1, flags, text)

        rights = [left + width - 1 for _, left, width in columns]
        bottoms = [top + height - 1 for _, top, height in rows]
        painter.setPen(theme.line)
        painter.drawLines([QLine(x, 0, x, bottoms[-1]) for x in rights])
        painter.drawLines([QLine(0, y, rights[-1], y) for y in bottoms])
        if view.hasFocus() and view.currentIndex().isValid():
            painter.setPen(QPen(QColor(theme.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(view.visualRect(view.currentIndex()).adjusted(1, 1, -1, -1))


def _sections(header: QHeaderView, start: int, end: int) -> list[tuple[int, int, int]]:
    """The number, position and size of each row or column between those pixels."""
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(end)
    places = range(first, header.count() if last < 0 else last + 1) if first >= 0 else ()
    return [(place, header.sectionViewportPosition(place), header.sectionSize(place)) for place in places]

"""The small map in the corner of a tree that does not all fit."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from leafbook_app.tree_view.layout import Layout
from leafbook_app.tree_view.painting import box_of
from leafbook_app.widgets.theme import colours

_SIZE = QSizeF(170, 80)
_INSET = 8


@dataclass(frozen=True)
class Minimap:
    layout: Layout
    window: QRectF

    @property
    def area(self) -> QRectF:
        return QRectF(
            self.window.bottomRight() - QPointF(_SIZE.width() + _INSET, _SIZE.height() + _INSET), _SIZE
        )

    def place_in_tree(self, position: QPointF) -> QPointF:
        return self._transform().inverted()[0].map(position)

    def paint(self, painter: QPainter, visible: QRectF) -> None:
        theme = colours()
        painter.resetTransform()
        painter.setPen(theme.border)
        painter.setBrush(QColor(theme.window))
        painter.drawRoundedRect(self.area, 4, 4)
        painter.setClipRect(self.area)
        painter.setTransform(self._transform())
        faint = QColor(theme.faint)
        for node in self.layout.places:
            painter.fillRect(box_of(self.layout, node), faint)
        painter.setPen(QPen(QColor(theme.accent), 0))
        painter.setBrush(QColor(f"#22{theme.accent[1:]}"))
        painter.drawRect(visible)

    def _transform(self) -> QTransform:
        inside, layout = self.area.adjusted(5, 5, -5, -5), self.layout
        return QTransform(
            inside.width() / layout.width, 0, 0, inside.height() / layout.height, inside.left(), inside.top()
        )

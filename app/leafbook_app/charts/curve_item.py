"""A chart's line."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from leafbook_engine.core.arrays import Floats


class InView(pg.GraphicsObject):  # type: ignore[misc]
    """Covers whatever is in view."""

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()


class CurveItem(InView):
    """A line whose width is in points. pyqtgraph's is in pixels, and so thins on a sharp screen."""

    def __init__(self, x: Floats, y: Floats, pen: QPen) -> None:
        super().__init__()
        self._path, self._pen = pg.arrayToQPath(x, y, connect="finite"), pen

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_scene = self.sceneTransform()
        painter.setWorldTransform(pg.functions.invertQTransform(to_scene), combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(to_scene.map(self._path), self._pen)

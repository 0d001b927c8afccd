"""What effects add to a pyqtgraph plot: the fan of ICE curves, the rug, and a box for choosing curves."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter

from leafbook_app.charts.curve_item import InView
from leafbook_app.charts.drawing import faded
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.theme import blend, colours, scheme
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.progress import Progress
from leafbook_engine.effects.charts import CurveChart, Fan
from leafbook_engine.effects.fan_picture import fan_picture

_SETTLING_MS = 40
_MOST_CURVES_AFRESH = 500
_RUG_HEIGHT = 9


class FanItem(InView):
    """A job paints the curves. While the view moves, the last picture is stretched to fit."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.fan: Fan | None = None
        self._inked: Fan | None = None
        self.chosen: Ints = np.zeros(0, np.int64)
        self._picture: tuple[QImage, QRectF] | None = None
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._repaint)

    @property
    def is_sharp(self) -> bool:
        return self._picture is not None and self._picture[1] == self.boundingRect()

    def show_fan(self, fan: Fan | None, chosen: Ints) -> None:
        self._picture = self._picture if fan is self.fan else None
        self.fan, self.chosen, self._inked = fan, chosen, fan and _for_theme(fan)
        self._jobs.cancel_all(self)
        self._settling.start(0)

    def view_moved(self) -> None:
        if not self._settling.isActive():
            self._settling.start(_SETTLING_MS)

    def _repaint(self) -> None:
        if (fan := self._inked) is None or (widget := self.getViewWidget()) is None:
            return
        if any(job.owner is self for job in self._jobs.running):
            self._settling.start(_SETTLING_MS)  # cancelling would leave a long drag with no picture at all
            return
        area, sharpness, chosen = self.boundingRect(), widget.devicePixelRatioF(), self.chosen
        size = self._size(sharpness)

        def show(image: QImage) -> None:
            self._picture = image, area
            self.update()

        self._jobs.start(
            lambda progress: _image(fan, area, size, sharpness, chosen, progress), show, owner=self
        )

    def _size(self, sharpness: float) -> tuple[int, int]:
        box = self.getViewBox().boundingRect()
        return max(1, round(box.width() * sharpness)), max(1, round(box.height() * sharpness))

    def paint(self, painter: QPainter, _: Any, widget: object = None) -> None:
        if (fan := self._inked) is None:
            return
        # Painting a great many afresh for a saved picture would stall the window, so it gets the screen's.
        if widget is not None or (len(fan.values) > _MOST_CURVES_AFRESH and self.is_sharp):
            if self._picture is not None:
                painter.drawImage(self._picture[1], self._picture[0])
        elif painter.paintEngine().type() != QPaintEngine.Type.Raster:
            _draw_vectors(painter, fan)
        else:
            area = self.boundingRect()
            painter.drawImage(area, _image(fan, area, self._size(2), 2, self.chosen, Progress()))


def _for_theme(fan: Fan) -> Fan:
    """Faint lines of a deep colour would sink into a dark background."""
    if colours() is not scheme("dark"):
        return fan
    lighter = tuple(blend(each, "#FFFFFF", 0.3).name() for each in fan.groups.colours)
    return replace(fan, groups=replace(fan.groups, colours=lighter))


def _image(
    fan: Fan, area: QRectF, size: tuple[int, int], sharpness: float, chosen: Ints, progress: Progress
) -> QImage:
    box = area.x(), area.y(), area.width(), area.height()
    pixels = fan_picture(fan, box, size, sharpness, chosen, progress)
    image = QImage(pixels.data, *size, QImage.Format.Format_RGBA8888_Premultiplied)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied).copy()


def _draw_vectors(painter: QPainter, fan: Fan) -> None:
    # In the page's own units, since SVG keeps six digits and the data may need more.
    to_page = painter.worldTransform()
    painter.save()
    painter.resetTransform()
    for x, y, own_x, own_y, group in zip(
        *fan.paths, fan.own_places, fan.own_values, fan.groups.of_rows, strict=True
    ):
        colour = fan.groups.colours[group]
        painter.setPen(pg.mkPen(faded(colour, 0.3), width=1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(to_page.map(pg.arrayToQPath(x, y, connect="finite")))
        if np.isfinite(own_x):
            painter.setBrush(QColor(colour))
            painter.drawEllipse(to_page.map(pg.Point(own_x, own_y)), 1.8, 1.8)
    painter.restore()


class RugItem(InView):
    """Along the foot of the plot: a tick for each of some rows, or bars where values repeat."""

    def __init__(self, chart: CurveChart, colour: str) -> None:
        super().__init__()
        grid, places, self._colour = chart.grid, chart.rug[np.isfinite(chart.rug)], colour
        repeat = np.isin(places, grid.places).all() and len(np.unique(places)) < len(places) / 4
        self._are_bars = grid.predictor.has_levels or bool(repeat)
        if self._are_bars:
            reach = 0.35 * min(
                np.diff(grid.edges).min(), np.inf if grid.predictor.has_levels else np.ptp(grid.edges) / 25
            )
            reach = max(reach, np.ptp(grid.edges) / 500 * (not grid.predictor.has_levels))
            x = np.add.outer(grid.places, reach * np.array([-1, -1, 1, 1])).ravel()
            heights = chart.counts / chart.counts.max(initial=1)
            self._path = pg.arrayToQPath(x, np.outer(heights, np.array([0, 2, 2, 0])).ravel())
            self._path.setFillRule(Qt.FillRule.WindingFill)
        else:
            self._path = pg.arrayToQPath(
                np.repeat(places, 2), np.tile([0.0, 1], len(places)), connect="pairs"
            )

    def paint(self, painter: QPainter, *_: Any) -> None:
        area, pixels = self.boundingRect(), self.getViewBox().height() or 1
        painter.translate(0, area.top())
        painter.scale(1, area.height() * _RUG_HEIGHT / pixels)
        if self._are_bars:
            painter.fillPath(self._path, faded(self._colour, 0.3))
        else:
            painter.strokePath(self._path, pg.mkPen(faded(self._colour, 0.3)))


class ChoosingBox(pg.ViewBox):  # type: ignore[misc]
    """Where there are curves to choose, dragging draws a box round some; with Shift it still pans."""

    box_drawn = Signal(QRectF)
    clicked = Signal(object)  # the point, in the plot's coordinates

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.can_choose = False
        self.rbScaleBox.setPen(pg.mkPen("#2A9466"))
        self.rbScaleBox.setBrush(faded("#2A9466", 0.15))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not (self.can_choose and is_plain and axis is None):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            corners = self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())
            self.box_drawn.emit(QRectF(*corners).normalized())

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            event.accept()
            self.clicked.emit(self.mapToView(event.pos()))

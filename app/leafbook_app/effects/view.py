"""The flat charts of effects: curves with their fan, and the heat map."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsView

from leafbook_app.charts.copying import copy_numbers_of
from leafbook_app.charts.curve_item import CurveItem
from leafbook_app.charts.drawing import Drawn, faded
from leafbook_app.charts.legend import Entry
from leafbook_app.charts.view import ChartView
from leafbook_app.effects.axis import EffectAxis
from leafbook_app.effects.colour_scale import (
    BAR_ROOM,
    colours_of,
    heights_of,
    paint_colour_bar,
    surface_read_out,
)
from leafbook_app.effects.items import ChoosingBox, FanItem, RugItem
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.numbers import shown
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.wording import counted
from leafbook_engine.effects.charts import Curve, CurveChart, SurfaceChart, amount_text
from leafbook_engine.reports.effect_tables import effect_table

_NEAR_PIXELS = 6
_MOST_POINTS_WITH_DOTS = 16
_MOST_READ_OUT_LINES = 12
_HEAT_PIXELS = 1000
_TALLEST_SMALL_AXIS = 76
_NO_CURVES: Ints = np.zeros(0, np.int64)


def _colour_of(chart: CurveChart, curve: Curve) -> str:
    """Over a fan, only the text's colour is sure to differ from every group's."""
    return colours().text if chart.fan is not None and not curve.is_pinned else curve.colour


def legend_of(chart: CurveChart) -> list[Entry]:
    legend = [
        Entry(shown(each.name), _colour_of(chart, each), "dashes" if each.is_pinned else "line")
        for each in chart.curves
    ]
    if chart.fan is not None:
        groups = chart.fan.groups
        names = [
            f"{groups.title}: " * bool(groups.title) + shown(groups.names[0]),
            *map(shown, groups.names[1:]),
        ]
        legend += [Entry(name, colour, "dot") for name, colour in zip(names, groups.colours, strict=True)]
    return legend


class _ColourBar(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.chart: SurfaceChart | None = None
        self._axis = EffectAxis("left")

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.chart is not None:
            paint_colour_bar(painter, self.rect(), self.chart, self._axis)


class EffectView(ChartView):
    curves_chosen = Signal()
    curve_clicked = Signal(int)
    clicked = Signal()  # anywhere else
    axis_fitted = Signal()  # a small chart leaves the height of its axis to its owner

    def __init__(self, jobs: Jobs, is_small: bool = False) -> None:
        self.effect: CurveChart | SurfaceChart | None = None
        self.box, self.wanted_axis_height = ChoosingBox(), 0
        super().__init__(EffectAxis, self.box)
        self._is_small, self._hovered = is_small, -1
        self.fan, self._highlight, self._bar = FanItem(jobs), pg.PlotCurveItem(antialias=True), _ColourBar()
        self.plot.layout.addItem(self._bar, 2, 3)
        # Slanted labels stray outside their axis, and partial updates would leave bits of them behind.
        self.canvas.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.box.sigTransformChanged.connect(self.fan.view_moved)
        self.box.box_drawn.connect(self._choose_in)
        self.box.clicked.connect(self._click)
        if is_small:
            self.box.setMouseEnabled(x=False, y=False)
            self.canvas.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_effect(self, effect: CurveChart | SurfaceChart) -> None:
        self.effect = effect
        self.setAccessibleName(effect.title)
        self.redraw()

    def choose(self, curves: Ints) -> None:
        self.fan.show_fan(self.fan.fan, curves)
        self.curves_chosen.emit()

    def redraw(self) -> None:
        if (effect := self.effect) is None:
            return
        fan = effect.fan if isinstance(effect, CurveChart) else None
        self.fan.show_fan(fan, self.fan.chosen if fan is self.fan.fan else _NO_CURVES)
        self.box.can_choose = fan is not None and not self._is_small
        self.plot.clear()
        self._hovered = -1
        self._bar.update()
        self._bar.chart = effect if isinstance(effect, SurfaceChart) else None
        self.plot.layout.setColumnFixedWidth(3, BAR_ROOM * (self._bar.chart is not None))
        self.frame_drawing(
            self._heat_map(effect) if isinstance(effect, SurfaceChart) else self._curves(effect)
        )
        self._fit_bottom_axis()

    def copy_numbers(self) -> None:
        if self.effect is not None:
            copy_numbers_of(effect_table(self.effect))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_bottom_axis()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._light_up(-1)

    def _fit_bottom_axis(self) -> None:
        if (effect := self.effect) is not None:
            axis, line = self.plot.getAxis("bottom"), self.fontMetrics().height()
            axis.show_grid(effect.grid if isinstance(effect, CurveChart) else effect.x)
            more = axis.fit_labels(
                self.width() - (50 if self._is_small else 70 if self._bar.chart is None else 260)
            )
            if self._is_small:
                self.wanted_axis_height = max(2 * line, min(line + more, _TALLEST_SMALL_AXIS))
                self.axis_fitted.emit()
            else:
                axis.setHeight(2 * line + 8 + more)

    def _curves(self, chart: CurveChart) -> Drawn:
        grid, fan, theme = chart.grid, chart.fan, colours()
        self.plot.getAxis("left").show_amounts(chart.shares)
        self.plot.showGrid(x=False, y=True)
        self.plot.addItem(RugItem(chart, theme.muted))
        if fan is not None:
            self.plot.addItem(self.fan)
        for curve in chart.curves:
            self._add_curve(chart, curve, _colour_of(chart, curve))
        self._highlight.clear()
        self._highlight.setPen(theme.accent, width=2)
        self.plot.addItem(self._highlight)

        low, high = chart.reach
        margin = 0.05 * (high - low) or 0.1 * abs(high) or 1
        if grid.predictor.has_levels or len(grid) == 1:
            across = grid.edges[0], grid.edges[-1]
        else:
            places = np.concatenate([grid.place_of(each.grid.points) for each in chart.curves])
            side, blanks = 0.02 * np.ptp(places), (grid.joined < len(grid)) * (5 if self._is_small else 2)
            across = (
                places.min() - side,
                places.max() + side * max(1, blanks),
            )  # the label for blanks needs room
        up = low - (3.5 if self._is_small else 2) * margin, high + margin  # with room for the rug
        if self._is_small:
            return Drawn("", "", across, up, [], self._curve_read_out)
        return Drawn(chart.x_label, shown(chart.y_label), across, up, legend_of(chart), self._curve_read_out)

    def _add_curve(self, chart: CurveChart, curve: Curve, colour: str) -> None:
        places, joined = chart.grid.place_of(curve.grid.points), curve.grid.joined
        has_levels = curve.grid.predictor.has_levels
        style = Qt.PenStyle.DashLine if curve.is_pinned else Qt.PenStyle.SolidLine
        width = 2 if self._is_small or curve.is_pinned else 2.6
        # Nothing lies between two levels, so their line is only a guide for the eye.
        is_guide = has_levels and chart.fan is None
        pen = QPen(faded(colour, 0.45 if is_guide else 1), 1.4 if has_levels else width, style)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.plot.addItem(CurveItem(places[:joined], curve.values[:joined], pen))
        dotted = slice(0 if has_levels or joined <= _MOST_POINTS_WITH_DOTS else joined, None)
        if len(places[dotted]):
            size = min(
                7 if self._is_small or not has_levels else 10, max(3, self.width() / 2 / len(places[dotted]))
            )
            brush = colours().surface if curve.is_pinned else colour
            self.plot.addItem(
                pg.ScatterPlotItem(
                    places[dotted],
                    curve.values[dotted],
                    size=size,
                    pen=colour,
                    brush=brush,
                    antialias=True,
                    useCache=False,
                )
            )

    def _heat_map(self, chart: SurfaceChart) -> Drawn:
        self.plot.getAxis("left").show_grid(chart.y)
        self.plot.showGrid(x=False, y=False)
        # The grid is uneven, so it is spread over pixels that are not.
        x_cells, y_cells = (
            np.searchsorted(grid.edges[1:-1], np.linspace(grid.edges[0], grid.edges[-1], _HEAT_PIXELS))
            for grid in (chart.x, chart.y)
        )
        pixels = colours_of(heights_of(chart.values)).transpose(1, 0, 2).take(x_cells, 1).take(y_cells, 0)
        (left, right), (bottom, top) = chart.x.edges[[0, -1]], chart.y.edges[[0, -1]]
        image = pg.ImageItem(pixels, axisOrder="row-major", autoLevels=False)
        image.setRect(QRectF(left, bottom, right - left, top - bottom))
        self.plot.addItem(image)
        dots = {"size": 3.5, "pen": pg.mkPen(faded("#000000", 0.25)), "brush": faded("#FFFFFF", 0.7)}
        self.plot.addItem(pg.ScatterPlotItem(*chart.rug, **dots, antialias=True))

        def read_out(point: QPointF) -> str:
            return surface_read_out(chart, chart.x.nearest(point.x()), chart.y.nearest(point.y()))

        return Drawn(chart.x_label, chart.y_label, (left, right), (bottom, top), [], read_out)

    def _curve_read_out(self, point: QPointF) -> str:
        if not isinstance(chart := self.effect, CurveChart):
            return ""
        at, near = chart.grid.nearest(point.x()), self._curve_near(point)
        self._light_up(near)
        where = f"{chart.grid.name}: {chart.grid.labels[at]}"
        if (fan := chart.fan) is not None and near >= 0:
            group = f"\n{fan.groups.title}: {shown(fan.groups.names[fan.groups.of_rows[near]])}" * bool(
                fan.groups.title
            )
            value = amount_text(fan.values[near, at], chart.shares)
            return f"Row {fan.row_numbers[near]}{group}\n{where}\n{chart.y_label}: {value}\nClick for what-if"
        lines = [
            f"{where} ({counted(chart.counts[at], 'row')})" if chart.grid.predictor.has_levels else where
        ]
        for curve in chart.curves[:_MOST_READ_OUT_LINES]:
            if len(curve.values):
                own = np.abs(chart.grid.place_of(curve.grid.points) - chart.grid.places[at]).argmin()
                lines.append(f"{curve.name}: {amount_text(curve.values[own], chart.shares)}")
        return "\n".join(lines)

    def _curve_near(self, point: QPointF) -> int:
        if (fan := self.fan.fan) is None or self._is_small:
            return -1
        distances = np.abs(fan.at(point.x()) - point.y())
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= _NEAR_PIXELS * self.box.viewPixelSize()[1] else -1

    def _light_up(self, curve: int) -> None:
        if curve != self._hovered and (fan := self.fan.fan) is not None:
            self._hovered = curve
            self._highlight.setData(fan.paths[0][curve], fan.paths[1][curve], connect="finite")
            self._highlight.setVisible(curve >= 0)

    def _choose_in(self, area: QRectF) -> None:
        if (fan := self.fan.fan) is not None:
            self.choose(fan.crossing(area.left(), area.right(), area.top(), area.bottom()))

    def _click(self, point: QPointF) -> None:
        if (curve := self._curve_near(point)) >= 0:
            self.curve_clicked.emit(curve)
        else:
            self.clicked.emit()

"""The widget in which every chart is shown, with its read-out, zoom and copying."""

import html
from functools import cached_property

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from leafbook_app.charts.axes import Axis
from leafbook_app.charts.copying import copy_actions, copy_numbers_of
from leafbook_app.charts.drawing import Drawn, draw, mark_spots
from leafbook_app.charts.legend import Legend
from leafbook_app.charts.pictures import Picture
from leafbook_app.widgets.actions import Action, context_menu
from leafbook_app.widgets.basics import column, readable, tip
from leafbook_app.widgets.focus import RING_WIDTH, paint_focus
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.chart import BarChart, Chart, LineChart

_MARGIN = 10  # round a copied picture


class _Canvas(pg.PlotWidget):  # type: ignore[misc]
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel alone scrolls the page that the chart is on; with Ctrl it zooms."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.parent().reset_zoom()

    def sizeHint(self) -> QSize:
        return QSize(240, 160)


class ChartView(QWidget):
    def __init__(self, axis: type[Axis] = Axis, box: pg.ViewBox | None = None) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._drawn: Drawn | None = None
        self._legend = Legend()
        self._marks = pg.ScatterPlotItem(antialias=True, useCache=False)
        self._axis_type, self._view_box = axis, box
        self._layout = column(self._legend, margins=RING_WIDTH, spacing=0)
        self.setLayout(self._layout)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the menu key reaches it

    @cached_property
    def canvas(self) -> _Canvas:
        """Made on first need: it takes 10 ms, and many a view never shows a chart."""
        axes = {side: self._axis_type(side) for side in ("left", "bottom")}
        canvas = _Canvas(axisItems=axes, viewBox=self._view_box, enableMenu=False)
        canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        canvas.scene().sigMouseMoved.connect(self._read_out)
        plot = canvas.getPlotItem()
        plot.hideButtons()
        plot.layout.setContentsMargins(0, 7, 12, 2)
        plot.getViewBox().sigResized.connect(self._show_titles)
        self._layout.addWidget(canvas, 1)
        return canvas

    @property
    def plot(self) -> pg.PlotItem:
        return self.canvas.getPlotItem()

    def show_chart(self, chart: Chart) -> None:
        before, self.chart = self.chart, chart
        self.setAccessibleName(chart.title)
        if (
            isinstance(before, LineChart)
            and isinstance(chart, LineChart)
            and before.lines is chart.lines
            and len(before.marks) == len(chart.marks)
        ):
            self._marks.setData(mark_spots(chart))  # all that a slider moves
        elif chart is not before:
            self.redraw()

    def redraw(self) -> None:
        if self.chart is None:
            return
        self.plot.clear()
        drawn = draw(self.plot, self.chart, self.width())
        if isinstance(self.chart, LineChart):
            self._marks.setData(mark_spots(self.chart))
            self.plot.addItem(self._marks)
        self.frame_drawing(drawn)

    def frame_drawing(self, drawn: Drawn) -> None:
        """Put axes and a legend round what has been drawn."""
        self._drawn, theme = drawn, colours()
        self.canvas.setBackground(theme.surface)
        for side in ("bottom", "left"):
            axis = self.plot.getAxis(side)
            axis.setPen(theme.border)
            axis.setTickPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setZValue(-1000)  # grid lines go behind the data
        self._show_titles()
        self.plot.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 2)
        self._legend.show_entries(drawn.legend if len(drawn.legend) > 1 else ())
        self.reset_zoom()

    def _show_titles(self) -> None:
        """Cut to the axis's length where need be, and then in full as a tooltip."""
        if self._drawn is None:
            return
        box = self.plot.getViewBox()
        for side, title, room in (
            ("bottom", self._drawn.x_label, box.width() + 24),
            ("left", self._drawn.y_label, box.height() + 14),
        ):
            axis, shown = (
                self.plot.getAxis(side),
                self.fontMetrics().elidedText(readable(title), Qt.TextElideMode.ElideRight, round(room)),
            )
            axis.setLabel(html.escape(shown), color=colours().muted)
            axis.showLabel(bool(title))
            axis.label.setToolTip("" if shown == readable(title) else tip(title))

    def reset_zoom(self) -> None:
        if self._drawn is not None:
            self.plot.getViewBox().setRange(xRange=self._drawn.x_range, yRange=self._drawn.y_range, padding=0)

    def chart_actions(self) -> list[Action | None]:
        return [
            Action("reset", "&Reset zoom", self.reset_zoom, icon="fit-to-screen-outline"),
            None,
            *copy_actions(self, self.picture, self.copy_numbers),
        ]

    def copy_numbers(self) -> None:
        if self.chart is not None:
            copy_numbers_of(self.chart)

    def picture(self) -> Picture:
        def paint(painter: QPainter) -> None:
            painter.translate(_MARGIN, _MARGIN)
            painter.save()  # or the plot would be filled with the last brush that the legend used
            self._legend.paint(painter)
            painter.restore()
            self.canvas.scene().render(painter, QRectF(self.canvas.geometry()), QRectF(self.canvas.rect()))

        return Picture(self.accessibleName(), self.size() + QSize(2 * _MARGIN, 2 * _MARGIN), paint)

    def _read_out(self, position: QPointF) -> None:
        box, text = self.plot.getViewBox(), ""
        if self._drawn is not None and box.sceneBoundingRect().contains(position):
            text = self._drawn.read_out(box.mapSceneToView(position))
        QToolTip.showText(self.canvas.mapToGlobal(position.toPoint()), tip(text), self.canvas)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        context_menu(self, self.chart_actions()).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.picture().copy()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_focus(self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if isinstance(self.chart, BarChart) and event.size().width() != event.oldSize().width():
            self.redraw()  # its labels are cut to a share of the width

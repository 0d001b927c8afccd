"""Puts each kind of chart into a pyqtgraph plot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen
from PySide6.QtWidgets import QApplication

from leafbook_app.charts.axes import Axis
from leafbook_app.charts.curve_item import CurveItem
from leafbook_app.charts.legend import Entry, Shape
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import BarChart, Chart, LineChart
from leafbook_engine.core.wording import percent, rounded, visible_text

_LEGEND_SHAPES: dict[str, Shape] = {"dashed": "dashes", "points": "dot"}


@dataclass(frozen=True)
class Drawn:
    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    legend: list[Entry]
    read_out: Callable[[QPointF], str]  # of a point in the plot's coordinates


def draw(plot: pg.PlotItem, chart: Chart, width: int) -> Drawn:
    for side in ("left", "bottom"):
        plot.getAxis(side).show_numbers()
    plot.invertY(isinstance(chart, BarChart) and chart.horizontal)
    return _bars(plot, chart, width) if isinstance(chart, BarChart) else _lines(plot, chart)


def _padded(values: Floats, share: float) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = share * (high - low) or 0.1 * abs(high) or 1
    return low - margin, high + margin


def _across(chart: LineChart, x: Floats) -> Floats:
    return np.log10(x) if chart.log_x else x


def _show_scale(axis: Axis, values: Floats, are_shares: bool, log: bool = False) -> None:
    if are_shares:
        axis.show_numbers(lambda share: f"{rounded(100 * share)}%")
    else:
        axis.show_numbers(log=log, whole=not (values % 1 > 0).any())


def _lines(plot: pg.PlotItem, chart: LineChart) -> Drawn:
    xs, ys = (np.concatenate([getattr(line, axis) for line in chart.lines]) for axis in "xy")
    _show_scale(plot.getAxis("bottom"), xs, chart.x_shares, chart.log_x)
    _show_scale(plot.getAxis("left"), ys, chart.y_shares)
    plot.showGrid(x=False, y=True)
    for band in chart.bands:
        edges = (pg.PlotCurveItem(_across(chart, band.x), each) for each in (band.low, band.high))
        plot.addItem(pg.FillBetweenItem(*edges, brush=faded(band.colour, 0.25)))
    for line in chart.lines:
        x = _across(chart, line.x)
        if line.style != "points":
            pen = QPen(QColor(line.colour), 2, j=Qt.PenJoinStyle.RoundJoin)
            if line.style == "dashed":
                pen.setWidth(1)
                pen.setDashPattern([4, 5])
            plot.addItem(CurveItem(x, line.y, pen))
        if line.style in ("points", "dotted") or len(x) == 1:
            brush = faded(line.colour, 0.45 if line.style == "points" else 1)
            plot.addItem(
                pg.ScatterPlotItem(
                    x, line.y, size=5 if line.style == "points" else 7, pen=None, brush=brush, antialias=True
                )
            )
    legend = [Entry(each.name, each.colour, _LEGEND_SHAPES.get(each.style, "line")) for each in chart.lines]
    legend += [Entry(each.name, each.colour, "area") for each in chart.bands]
    legend += [
        Entry(each.name, each.colour, "dot" if place % 2 else "ring")
        for place, each in enumerate(chart.marks)
    ]
    x_range, y_range = _padded(_across(chart, xs), 0.03), _padded(ys, 0.07)

    def read_out(point: QPointF) -> str:
        x_words, y_words = (percent if shares else rounded for shares in (chart.x_shares, chart.y_shares))
        lines: list[str] = []
        for line in chart.lines:
            distance = np.abs(_across(chart, line.x) - point.x()) / np.ptp(x_range)
            if line.style == "points":
                distance = np.hypot(distance, (line.y - point.y()) / np.ptp(y_range))
            if line.style != "dashed" and not np.isnan(distance).all():
                at = np.nanargmin(distance)
                lines = lines or [f"{chart.x_label}: {x_words(line.x[at])}"]
                lines.append(
                    f"{chart.y_label if line.style == 'points' else line.name}: {y_words(line.y[at])}"
                )
        return "\n".join(lines)

    return Drawn(chart.x_label, chart.y_label, x_range, y_range, legend, read_out)


def mark_spots(chart: LineChart) -> list[dict[str, object]]:
    """Rings and dots take turns, so that two marks on one point both show."""
    return [
        {
            "pos": (_across(chart, np.array([mark.x]))[0], mark.y),
            "size": 7 if place % 2 else 13,
            "pen": pg.mkPen(mark.colour, width=2),
            "brush": pg.mkBrush(mark.colour if place % 2 else None),
        }
        for place, mark in enumerate(chart.marks)
        if np.isfinite(mark.y)
    ]


def faded(colour: str, opacity: float) -> QColor:
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def _bars(plot: pg.PlotItem, chart: BarChart, width: int) -> Drawn:
    label_side, value_side = ("left", "bottom") if chart.horizontal else ("bottom", "left")
    metrics = QFontMetrics(QApplication.font())
    labels = [
        metrics.elidedText(visible_text(each), Qt.TextElideMode.ElideRight, round(width * 0.42))
        for each in chart.labels
    ]
    plot.getAxis(label_side).show_labels(labels)
    values = np.nan_to_num(chart.values)
    _show_scale(plot.getAxis(value_side), values, chart.shares)
    plot.showGrid(x=chart.horizontal, y=not chart.horizontal)
    places = np.arange(len(labels))
    spread = np.zeros(len(labels)) if chart.spread is None else chart.spread
    shape = {"x": places, "y0": 0, "height": values, "width": 0.86}
    whiskers = {"x": places, "y": values, "height": 2 * spread}
    if chart.horizontal:
        shape = {"y": places, "x0": 0, "width": values, "height": 0.66}
        whiskers = {"y": places, "x": values, "width": 2 * spread}
    strong = len(labels) if chart.faded_from is None else chart.faded_from
    if labels:
        brushes = [faded(chart.colour, 1 if place < strong else 0.35) for place in places]
        plot.addItem(pg.BarGraphItem(**shape, brushes=brushes, pen=pg.mkPen(None)))
    if spread.any():
        plot.addItem(pg.ErrorBarItem(**whiskers, beam=0.25, pen=pg.mkPen(colours().text)))

    def read_out(point: QPointF) -> str:
        place = round(point.y() if chart.horizontal else point.x())
        if not 0 <= place < len(labels):
            return ""
        value = (percent if chart.shares else rounded)(chart.values[place])
        value += f" ± {rounded(spread[place], 2)}" if spread.any() else ""
        return f"{chart.label_axis}: {chart.labels[place]}\n{chart.value_axis}: {value}"

    along = (-0.6, len(labels) - 0.4)
    high = 1.06 * (values + spread).max(initial=0) or 1
    reach = (
        min(1.06 * (values - spread).min(initial=0), -0.004 * high),
        high,
    )  # a tick on the very edge is dropped
    if chart.horizontal:
        return Drawn(chart.value_axis, "", reach, along, [], read_out)
    return Drawn(chart.label_axis, chart.value_axis, along, reach, [], read_out)

"""A row's reasons, as steps from the average prediction to its own."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from leafbook_app.effects.axis import EffectAxis
from leafbook_app.effects.painted import PaintedChart, write
from leafbook_app.widgets.numbers import shown
from leafbook_app.widgets.theme import bold, colours
from leafbook_engine.core.number_style import local, restyled
from leafbook_engine.effects.charts import FALL_COLOUR, RISE_COLOUR, Waterfall, amount_text

_TOP, _FOOT, _TALLEST_LINE = 6, 44, 34
_MOST_DECIMALS = 6
_RIGHT = Qt.AlignmentFlag.AlignRight


def _lines(chart: Waterfall, measured: set[str]) -> list[tuple[str, str]]:
    """Each line's label and figure."""
    decimals = max(0, 2 - math.floor(math.log10(np.abs(chart.steps).max(initial=0) or abs(chart.base) or 1)))

    def figure(value: float, sign: str = "-") -> str:
        if chart.shares or decimals > _MOST_DECIMALS:
            return amount_text(value, chart.shares, signed=sign == "+")
        return local(f"{value:{sign}z,.{decimals}f}").replace("-", "−")

    def label(text: str) -> str:
        name, _, value = text.rpartition(" = ")
        return f"{name} = {local(value)}" if name in measured else shown(text)

    steps = [(label(text), figure(step, "+")) for text, step in zip(chart.labels, chart.steps, strict=True)]
    return [
        (chart.base_label, figure(chart.base)),
        *steps,
        (restyled(chart.total_label), figure(chart.running[-1])),
    ]


class WaterfallView(PaintedChart[Waterfall]):
    def __init__(self) -> None:
        super().__init__()
        self.measured: set[str] = set()  # the predictors whose values are figures, and not levels
        self._axis = EffectAxis("bottom")
        self.setMinimumSize(340, 240)

    def _line_height(self, chart: Waterfall) -> float:
        return min(_TALLEST_LINE, (self.height() - _TOP - _FOOT) / (len(chart.steps) + 2))

    def paint(self, painter: QPainter) -> None:
        if (chart := self.effect) is None:
            return
        theme, lines, running, tall = (
            colours(),
            _lines(chart, self.measured),
            chart.running,
            self._line_height(chart),
        )
        width_of, font = self.fontMetrics().horizontalAdvance, self.font()
        labels = min(0.45 * self.width(), max(width_of(text) for text, _ in lines) + 14)
        figures = max(width_of(figure) for _, figure in lines) + 22
        area = QRectF(labels + 14, _TOP, self.width() - labels - figures - 24, tall * len(lines))
        margin = 0.05 * np.ptp(running) or 0.1 * abs(running[0]) or 1
        low, high = running.min() - margin, running.max() + margin

        def x_of(value: float) -> float:
            return float(area.left() + (value - low) / (high - low) * area.width())

        self._axis.show_amounts(chart.shares)
        for place, text in self._axis.labelled_ticks(low, high, area.width()):
            painter.fillRect(QRectF(round(x_of(place)), area.top(), 1, area.height()), QColor(theme.line))
            painter.setPen(QColor(theme.muted))
            write(painter, QRectF(x_of(place) - 50, area.bottom() + 2, 100, 18), text)
        reach = self.width() - area.center().x()
        write(
            painter, QRectF(area.center().x() - reach, area.bottom() + 21, 2 * reach, 18), chart.value_label
        )

        for line, (text, figure) in enumerate(lines):
            top, is_end = area.top() + line * tall, line in (0, len(lines) - 1)
            start, end = x_of(running[max(line - 1, 0)]), x_of(running[min(line, len(running) - 1)])
            if line < len(lines) - 1:
                painter.setPen(QPen(QColor(theme.faint), 1))
                painter.drawLine(QLineF(end, top + tall / 2, end, top + 1.5 * tall))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.text if is_end else RISE_COLOUR if end > start else FALL_COLOUR))
            if is_end:
                painter.drawEllipse(QPointF(end, top + tall / 2), 5, 5)
            else:
                bar = QRectF(min(start, end), top + 0.18 * tall, max(abs(end - start), 1.5), 0.64 * tall)
                painter.drawRoundedRect(bar, 2, 2)
            painter.setPen(QColor(theme.text))
            painter.setFont(bold(font) if is_end else font)
            write(painter, QRectF(4, top, labels, tall), text, _RIGHT)
            write(painter, QRectF(self.width() - figures - 6, top, figures, tall), figure, _RIGHT)
        painter.setFont(font)

    def read_out(self, point: QPointF) -> str:
        if (chart := self.effect) is None:
            return ""
        lines, line = _lines(chart, self.measured), int((point.y() - _TOP) // self._line_height(chart))
        return ": ".join(lines[line]) if 0 <= line < len(lines) else ""

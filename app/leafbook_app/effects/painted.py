"""What the charts that paint themselves have in common."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from leafbook_app.charts.copying import copy_actions, copy_numbers_of
from leafbook_app.charts.pictures import Picture
from leafbook_app.widgets.actions import Action, context_menu
from leafbook_app.widgets.basics import readable, tip
from leafbook_app.widgets.focus import paint_focus
from leafbook_app.widgets.theme import colours
from leafbook_engine.effects.charts import SurfaceChart, Waterfall
from leafbook_engine.reports.effect_tables import effect_table


def write(
    painter: QPainter, room: QRectF, text: str, side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter
) -> None:
    """One line. What does not fit goes from the middle, since long names tend to differ at their ends."""
    text = painter.fontMetrics().elidedText(readable(text), Qt.TextElideMode.ElideMiddle, round(room.width()))
    painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter, text)


def paint_label(painter: QPainter, label: QLabel, place: QPoint) -> None:
    """As text, where `QWidget.render` would put pixels into an SVG or a PDF."""
    painter.save()
    painter.setFont(label.font())
    painter.setPen(QColor(colours().muted if label.property("look") == "muted" else colours().text))
    painter.drawText(
        QRect(place, label.size() + QSize(4, 0)), label.alignment() | Qt.TextFlag.TextWordWrap, label.text()
    )
    painter.restore()


class PaintedChart[Shown: (SurfaceChart, Waterfall)](QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.effect: Shown | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_effect(self, effect: Shown) -> None:
        self.effect = effect
        self.setAccessibleName(effect.title)
        self.update()

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def read_out(self, point: QPointF) -> str:
        raise NotImplementedError

    def picture(self) -> Picture:
        return Picture(self.accessibleName(), self.size(), self.paint)

    def copy_numbers(self) -> None:
        if self.effect is not None:
            copy_numbers_of(effect_table(self.effect))

    def chart_actions(self) -> list[Action | None]:
        return copy_actions(self, self.picture, self.copy_numbers)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter)
        paint_focus(self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        QToolTip.showText(event.globalPosition().toPoint(), tip(self.read_out(event.position())), self)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        context_menu(self, self.chart_actions()).popup(event.globalPos())

"""The ring that shows where the keyboard is, for widgets that paint themselves."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from leafbook_app.widgets.theme import colours

RING_WIDTH = 2
_USES_KEYBOARD = "uses_keyboard"


def show_focus_rings(window: QWidget) -> None:
    window.setProperty(_USES_KEYBOARD, True)


def paint_focus(widget: QWidget) -> None:
    """Last in a paintEvent. There is no ring until the user has pressed Tab."""
    if widget.hasFocus() and widget.window().property(_USES_KEYBOARD):
        with QPainter(widget) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().accent), 1.5))
            painter.drawRoundedRect(QRectF(widget.rect()).adjusted(1, 1, -1, -1), 4, 4)

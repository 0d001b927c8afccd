"""Uses any one widget that is in view, knowing nothing of what it is for. New screens are thus covered."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QToolBar,
    QWidget,
)

TEXTS = ("", "0", "1", "3", "40", "0.5", "-2", "n/a", "North", "<i>Süd & 東", "=1+1", "2024-03-01", "A1:D30")

_Key, _LEFT = Qt.Key, Qt.MouseButton.LeftButton
_KEYS = (
    _Key.Key_Left,
    _Key.Key_Right,
    _Key.Key_Up,
    _Key.Key_Down,
    _Key.Key_End,
    _Key.Key_Return,
    _Key.Key_F2,
)
_MODIFIERS = (*[Qt.KeyboardModifier.NoModifier] * 3, Qt.KeyboardModifier.ControlModifier)
_CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QAbstractSlider)


def click(button):
    if button.isVisible() and button.isEnabled():
        button.click()


def poke(qtbot, random, within):
    """Returns what it did, in words."""
    widget = random.choice([each for each in within.findChildren(QWidget) if _can_be_used(each)] or [within])
    name = f"{type(widget).__name__} {widget.accessibleName()}"
    match widget:
        case QAbstractButton():
            name += widget.text()
            widget.click()
        case QComboBox() if widget.count():
            widget.setCurrentIndex(random.randrange(widget.count()))
            name += f" {widget.currentText()}"
            widget.activated.emit(widget.currentIndex())
        case QLineEdit():
            name += f" {(text := random.choice(TEXTS))!r}"
            widget.selectAll()
            widget.insert(text)
            qtbot.keyClick(widget, random.choice([_Key.Key_Tab, _Key.Key_End]))
        case QAbstractSpinBox():
            widget.stepBy(random.choice([-10, -1, 1, 3]))
        case QAbstractSlider():
            widget.setValue(random.randint(widget.minimum(), widget.maximum()))
        case _:
            name += f" {_use_surface(qtbot, random, widget)}"
    return name


def _can_be_used(widget):
    if not widget.isVisible() or not widget.isEnabled() or isinstance(widget, QLabel | QScrollArea):
        return False
    if isinstance(widget.parent(), QToolBar):  # its commands are moves of their own
        return False
    if isinstance(widget, QLineEdit) and widget.isReadOnly():
        return False
    if isinstance(widget, QAbstractButton) and getattr(widget, "menu", lambda: None)():
        return False  # Qt would run the menu's own event loop, and the monkey with it
    answers_the_mouse = type(widget).mousePressEvent is not QWidget.mousePressEvent
    return isinstance(widget, (*_CONTROLS, QAbstractScrollArea)) or answers_the_mouse


def _use_surface(qtbot, random, widget):
    """A table, a chart or a picture."""
    surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    start, end = (
        QPoint(random.randrange(max(surface.width(), 1)), random.randrange(max(surface.height(), 1)))
        for _ in range(2)
    )
    match way := random.choice(["click", "click", "double click", "drag", "key", "menu"]):
        case "click":
            qtbot.mouseClick(surface, _LEFT, pos=start)
        case "double click":
            qtbot.mouseClick(surface, _LEFT, pos=start)
            if QApplication.activeModalWidget() in (None, surface.window()) and surface.isVisible():
                qtbot.mouseDClick(surface, _LEFT, pos=start)
                qtbot.mouseRelease(surface, _LEFT, pos=start)
        case "drag":
            qtbot.mousePress(surface, _LEFT, pos=start)
            qtbot.mouseMove(surface, end)
            qtbot.mouseRelease(surface, _LEFT, pos=end)
        case "key":
            qtbot.keyClick(widget, random.choice(_KEYS), random.choice(_MODIFIERS))
        case "menu" if widget.contextMenuPolicy() != Qt.ContextMenuPolicy.ActionsContextMenu:
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, surface.mapToGlobal(start))
            QApplication.sendEvent(surface, event)
    return way

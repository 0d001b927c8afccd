"""Finds what the main window has one of, from any widget or dialog under it."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget


def of_main_window[Child: QObject](widget: QWidget, kind: type[Child]) -> Child | None:
    while (parent := widget.parentWidget()) is not None:
        widget = parent
    return widget.findChild(kind, options=Qt.FindChildOption.FindDirectChildrenOnly)

"""Keeps a text box from taking one of the window's shortcuts."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, Slot
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget


class ReservedKey(QObject):
    """On Linux, a box reads Ctrl+E as End."""

    def __init__(self, owner: QWidget, key: QKeySequence) -> None:
        super().__init__(owner)
        self._key = key
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._watch)

    @Slot(QWidget, QWidget)
    def _watch(self, _: QWidget | None, focus: QWidget | None) -> None:
        if isinstance(focus, QLineEdit | QAbstractSpinBox):
            focus.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and QKeySequence(cast(QKeyEvent, event).keyCombination()) == self._key
        )

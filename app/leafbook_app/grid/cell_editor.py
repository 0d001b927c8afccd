"""The box in which a cell is typed.

It is not a delegate: that needs `flags()` in Python, which Qt calls for every row of a selected column.
"""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from leafbook_app.grid.view import GridView
from leafbook_app.widgets.basics import explained
from leafbook_app.widgets.theme import colours

_Key = Qt.Key
_STEPS: dict[int, tuple[int, int]] = {
    _Key.Key_Return: (1, 0),
    _Key.Key_Enter: (1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Up: (-1, 0),
    _Key.Key_Tab: (0, 1),
    _Key.Key_Backtab: (0, -1),
}
_SIDEWAYS: dict[int, tuple[int, int]] = {_Key.Key_Left: (0, -1), _Key.Key_Right: (0, 1)}
_NARROWEST = 90


class CellEditor(QLineEdit):
    entered = Signal(int, int, str)  # the row's position in the frame, the column in view, and the text

    def __init__(self, view: GridView) -> None:
        super().__init__(view.viewport())
        explained(self, "Enter keeps what you typed, and Esc discards it.", "Cell")
        self._view = view
        self._cell: tuple[int, int] | None = None
        self._before, self._steps = "", _STEPS
        self.hide()
        view.verticalScrollBar().valueChanged.connect(self.commit)
        view.horizontalScrollBar().valueChanged.connect(self.commit)
        view.grid.modelAboutToBeReset.connect(self.abandon)

    def begin(self, typed: str | None = None) -> None:
        """Typing replaces the content, and then all arrows leave the cell, as in Excel."""
        view, index = self._view, self._view.currentIndex()
        view.scrollTo(index)
        self._cell = row, column = view.grid.order.item(index.row()), index.column()
        self._before = view.grid.columns[column].as_typed(row) or view.grid.columns[column].unread_word(row)
        self._steps = _STEPS if typed is None else _STEPS | _SIDEWAYS
        area = view.visualRect(index).adjusted(-1, -1, 1, 1)
        area.setWidth(max(area.width(), _NARROWEST))
        self.setGeometry(area)
        self.setStyleSheet(f"border: 2px solid {colours().accent}; border-radius: 0; padding: 0 1px;")
        self.setText(self._before if typed is None else typed)
        self.show()
        self.setFocus()

    def commit(self) -> None:
        cell = self._cell
        self.abandon()
        if cell is not None and self.text() != self._before:
            self.entered.emit(*cell, self.text())

    def abandon(self) -> None:
        self._cell = None
        if self.hasFocus():
            self._view.setFocus()
        self.hide()

    def event(self, event: QEvent) -> bool:
        """Not `keyPressEvent`, which never sees Tab."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return super().event(event)
        if event.key() == _Key.Key_Escape:
            self.abandon()
        elif event.key() in self._steps:
            self.commit()
            self._view.step(*self._steps[event.key()])
        else:
            super().event(event)
        event.accept()  # or the grid would get the keys that this box has no use for
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.commit()

"""A toolbar that keeps every button in view."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

_WITH_TEXT, _ICON_ONLY = Qt.ToolButtonStyle.ToolButtonTextUnderIcon, Qt.ToolButtonStyle.ToolButtonIconOnly


class Toolbar(QToolBar):
    """Where it is too narrow, the `sparable` actions lose their text, one at a time, until it fits."""

    def __init__(self, sparable: Sequence[QAction]) -> None:
        super().__init__(iconSize=QSize(20, 20), toolButtonStyle=_WITH_TEXT)
        self._sparable = sparable
        self.setStyleSheet("QToolBar { padding: 0 6px; } QToolButton { padding: 0 5px; }")  # to stay low

    def resizeEvent(self, event: QResizeEvent) -> None:
        buttons = [
            each for each in map(self.widgetForAction, self._sparable) if isinstance(each, QToolButton)
        ]
        for button in buttons:
            button.setToolButtonStyle(_WITH_TEXT)
        excess = self.sizeHint().width() - self.width()
        for button in buttons:
            if excess > 0:
                excess -= button.sizeHint().width()
                button.setToolButtonStyle(_ICON_ONLY)
                excess += button.sizeHint().width()
        super().resizeEvent(event)

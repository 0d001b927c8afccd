"""Opens the guide, from F1 in any window or from a button."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from leafbook_app.help.topics import topic_for
from leafbook_app.widgets.family import of_main_window

if TYPE_CHECKING:
    from leafbook_app.help.viewer import GuideViewer

HELP_KEY = "F1"


class Guide(QObject):
    """A child of the main window. Its viewer has no parent, and so no dialog blocks it."""

    sample_chosen = Signal(Path)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.viewer: GuideViewer | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._give_key)

    def open(self, topic: str) -> None:
        from leafbook_app.help.viewer import GuideViewer

        if self.viewer is None:
            self.viewer = GuideViewer()
            self.viewer.sample_chosen.connect(self.sample_chosen)
        if self.viewer.pin.isChecked() and topic != self.viewer.topic:  # other pages' tables need room
            self.viewer.pin.click()
        self.viewer.go(topic)
        self.viewer.setWindowState(self.viewer.windowState() & ~Qt.WindowState.WindowMinimized)
        self.viewer.show()
        self.viewer.raise_()
        self.viewer.activateWindow()

    def close(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
            self.viewer.deleteLater()
            self.viewer = None

    @Slot(QWidget, QWidget)
    def _give_key(self, _: QWidget | None, focus: QWidget | None) -> None:
        """A dialog does not hear the window's shortcuts, so each gets its own."""
        dialog = None if focus is None else focus.window()
        if isinstance(dialog, QDialog) and not dialog.property("has_help_key"):
            dialog.setProperty("has_help_key", True)
            QShortcut(QKeySequence(HELP_KEY), dialog).activated.connect(self._open_for_active_window)

    def _open_for_active_window(self) -> None:
        if (window := QApplication.activeWindow()) is not None:
            self.open(topic_for(window))


def show_help(screen: QWidget) -> None:
    if (guide := of_main_window(screen, Guide)) is not None:
        guide.open(topic_for(screen.window()))

"""Tells the user of unexpected errors, without ever burying the window in dialogs."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMainWindow
from shiboken6 import isValid

from leafbook_app.faults.box import FaultBox
from leafbook_app.faults.log import record

_LINES_THAT_TELL = 3  # the same fault can be reached from many callers
_REMINDER = "That went wrong again. Help > About shows where the log is."
_REMINDER_MILLISECONDS = 6000


class Teller(QObject):
    """A child of the main window, where `widgets.messages.show_error` finds it."""

    def __init__(self, window: QMainWindow, saver: Callable[[], Callable[[], object] | None]) -> None:
        """`saver` gives what saves the open project, if there is one."""
        super().__init__(window)
        self._window, self._saver = window, saver
        self._box: FaultBox | None = None
        self._told: set[tuple[str, ...]] = set()

    def tell(self, error: BaseException) -> None:
        """Each gets one dialog. One from painting comes again as soon as that closes."""
        details = record(error)
        place = tuple(details.splitlines()[-_LINES_THAT_TELL:])
        if self._box is not None and isValid(self._box) and self._box.isVisible():
            self._box.add(details)
        elif place not in self._told:
            self._box = FaultBox(QApplication.activeModalWidget() or self._window, self._saver())
            self._box.add(details)
            self._box.open()
        elif not self._window.statusBar().currentMessage():  # showing it paints, which may be what fails
            self._window.statusBar().showMessage(_REMINDER, _REMINDER_MILLISECONDS)
        self._told.add(place)

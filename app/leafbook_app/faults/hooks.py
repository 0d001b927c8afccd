"""Catches the errors that nothing else does, on any thread."""

import sys
import threading
import traceback
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal, Slot

from leafbook_app.faults.log import record
from leafbook_engine.core.errors import Cancelled


class Hooks(QObject):
    """`tell` is called on the GUI thread, and later: a dialog cannot open in the middle of painting."""

    _caught = Signal(object)

    def __init__(self, parent: QObject, tell: Callable[[BaseException], object]) -> None:
        super().__init__(parent)
        self._tell = tell
        self._caught.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda kind, error, trace: self._catch(error)
        threading.excepthook = lambda ended: self._caught.emit(ended.exc_value)
        # These come from tidying up, and spoil nothing that the user asked for.
        sys.unraisablehook = lambda lost: lost.exc_value and record(lost.exc_value)

    def _catch(self, error: BaseException) -> None:
        traceback.clear_frames(error.__traceback__)  # a painter that outlives its event can crash Qt
        self._caught.emit(error)

    @Slot(object)
    def _pass_on(self, error: BaseException) -> None:
        if isinstance(error, Cancelled | SystemExit):
            return
        try:
            self._tell(error)
        except Exception as another:  # left alone it would come straight back here, for ever
            record(another)

"""Starts the application."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from leafbook_app.faults.hooks import Hooks
from leafbook_app.faults.log import log_folder, record, start_log
from leafbook_app.preferences.values import Preferences
from leafbook_app.shell.window import MainWindow
from leafbook_app.widgets.theme import dress

_COLLECTION_MILLISECONDS = 500
_SWITCH_SECONDS = 0.0005


class _Application(QApplication):
    file_given = Signal(Path)  # by macOS's Finder, which puts none in the arguments

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_given.emit(Path(event.file()))
            return True
        return super().event(event)


def launch(file: Path | None) -> int:
    start_log(log_folder())
    app = _Application(sys.argv[:1])
    app.setOrganizationName("Leafbook")
    app.setApplicationName("Leafbook")
    app.setDesktopFileName("leafbook")
    try:
        window = start_window(app)
    except Exception as error:
        record(error)  # an installed app has no console to say it on
        raise
    Hooks(window, window.show_failure)
    app.file_given.connect(window.open_file)
    window.closed.connect(app.exit)
    if file is not None:
        window.open_file(file)
    window.offer_recovery()
    return app.exec()


def start_window(app: QApplication) -> MainWindow:
    # The GUI thread asks for the GIL many times a frame, and by default waits 5 ms for it each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    dress(app)
    Preferences.stored().apply()
    window = MainWindow()
    _collect_garbage_on_this_thread(window)
    window.show()
    return window


def _collect_garbage_on_this_thread(window: MainWindow) -> None:
    """Left to itself the collector runs on any thread, and would destroy Qt's objects in a worker."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        # While libraries load there is much to walk and nothing to free.
        if due[0] and not window.services.engine.is_loading:
            gc.collect(2 if due[2] else 1 if due[1] else 0)

    gc.disable()
    timer = QTimer(window, interval=_COLLECTION_MILLISECONDS)
    timer.timeout.connect(collect)
    timer.start()

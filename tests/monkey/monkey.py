"""Makes random moves in a window, often without waiting for its jobs, and checks it as it goes."""

import gc
import random
import time
from collections import Counter, deque

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication

from leafbook_app.shell.window import MainWindow
from tests.app.analyst import PATIENCE
from tests.monkey import checks, moves

_REMEMBERED = 40
_LONG_JOB_SECONDS = 4  # after which the monkey loses patience and cancels it


def hide_dialogs():
    while (dialog := QApplication.activePopupWidget() or QApplication.activeModalWidget()) is not None:
        dialog.hide()


class Monkey:
    """The seed fixes its choices. When jobs end is up to the machine, so two runs may part ways."""

    def __init__(self, analyst, files, seed, faults):
        self.analyst, self.qtbot, self.files, self.seed = analyst, analyst.qtbot, files, seed
        self.random, self.faults = random.Random(seed), faults
        self.last_moves, self.counts = deque(maxlen=_REMEMBERED), Counter()
        self.new_windows = []
        self.interrupted = set()  # ids of the screens whose work it cancelled, which keep their old result

    @property
    def window(self):
        return self.analyst.window

    @property
    def jobs(self):
        return self.window.services.jobs

    def run(self, count):
        watchdog = QTimer(interval=2 * PATIENCE)
        watchdog.timeout.connect(self._break_out)
        try:
            for _ in range(count):
                watchdog.start()
                self._move()
            self.settle()
        except BaseException as error:
            error.add_note("\n  ".join([f"Seed {self.seed}, move {self.counts.total()}:", *self.last_moves]))
            raise
        finally:
            watchdog.stop()

    def _break_out(self):
        self.faults.append(TimeoutError("a move is stuck in a dialog's or menu's own event loop"))
        hide_dialogs()

    def note(self, detail):
        self.last_moves[-1] += f": {detail}"

    def cancel(self, job):
        self.interrupted.add(id(job.owner))
        self.jobs.cancel(job)

    def settle(self):
        """Until every job has ended. Then all that is on screen must be up to date."""
        deadline = time.monotonic() + PATIENCE / 1000
        while self.jobs.running:
            assert time.monotonic() < deadline, f"hung in {self.jobs.running}"
            for job in list(self.jobs.running):
                if job.title and time.monotonic() - job.started > _LONG_JOB_SECONDS and job.key != "open":
                    self.cancel(job)
            self._breathe(5)
        if self.window.workspace is not None and self.window.isVisible():
            checks.at_rest(self.window.workspace, self.interrupted, self.files.folder)

    def _move(self):
        if not self.window.isVisible():
            self._start_again()
        move = moves.pick(self)
        self.last_moves.append(move.__name__)
        self.counts[move.__name__] += 1
        move(self)
        self._breathe(self.random.choice([0, 0, 0, 1, 20]))
        if self.window.workspace is None or self.random.random() < 0.1:
            self.last_moves.append("(waits)")
            self.settle()
        else:
            checks.always(self.window.workspace)

    def _breathe(self, milliseconds):
        if milliseconds:
            self.qtbot.wait(milliseconds)
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(0)
        for fault in self.faults:
            raise fault

    def _start_again(self):
        hide_dialogs()  # which would have ended with the program
        checks.nothing_left_running()
        self.analyst.window = MainWindow()
        self.new_windows.append(self.window)
        self.window.showNormal()
        self.window.resize(1366, 768)

"""A real window with a 10 ms heartbeat on its GUI thread. Nothing heavy loads before the window shows."""

import json
import time
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import pairwise
from statistics import median

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWizard

from leafbook_app.shell.launch import start_window

FRAMES = 30


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    title: str
    started: float  # since the epoch, so that another process can tell what memory it took
    ended: float
    took: float  # for frames, the median one
    freeze: float = 0  # the longest gap between beats, or the longest frame
    busy: float = 0  # the most CPU time that the GUI thread spent between two beats
    is_frame: bool = False


class ClockedWindow:
    """Prints each timing as a line of JSON."""

    def __init__(self, launched, folder):
        self.folder, self.app = folder, QApplication([])
        self.app.setOrganizationName("Leafbook benchmarks")
        self.app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
        self.window = start_window(self.app)
        self.app.processEvents()
        self.report(Timing("Launch", launched, time.time(), time.time() - launched))
        self.beats = []
        self.heart = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self.heart.timeout.connect(self.beat)
        self.heart.start()

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def page(self):
        return self.workspace.pages.current

    def report(self, timing):
        print(json.dumps(asdict(timing)), flush=True)

    def beat(self):
        self.beats.append((time.perf_counter(), time.thread_time()))

    def pause(self, milliseconds=10):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait(self, for_engine=False):
        """For every job that the user would wait for."""
        self.pause()
        while any(for_engine or job.key not in ("engine", "autosave") for job in self.jobs):
            self.pause()
        self.pause()

    @property
    def jobs(self):
        return self.window.services.jobs.running

    @contextmanager
    def step(self, title, for_engine=False):
        started, self.beats = time.time(), []
        self.beat()
        yield
        self.wait(for_engine)
        self.beat()
        wall, cpu = ([b - a for a, b in pairwise(times)] for times in zip(*self.beats, strict=True))
        self.report(Timing(title, started, time.time(), sum(wall), max(wall), max(cpu)))

    def frames(self, title, move):
        """`move` takes the share of the way along. A frame includes any results that have come in."""
        self.wait()
        started, wall, cpu = time.time(), [], []
        for frame in range(FRAMES):
            before = time.perf_counter(), time.thread_time()
            move(frame / (FRAMES - 1))
            self.app.processEvents()
            self.app.processEvents()
            wall.append(time.perf_counter() - before[0])
            cpu.append(time.thread_time() - before[1])
            time.sleep(0.008)
        self.wait()
        self.report(Timing(title, started, time.time(), median(wall), max(wall), max(cpu), is_frame=True))

    def do(self, command):
        self.workspace.commands[command].trigger()

    def front(self, kind):
        """The dialog that is open, which must be of that kind."""
        dialog = self.app.activeModalWidget()
        assert isinstance(dialog, kind), dialog.text() if isinstance(dialog, QMessageBox) else dialog
        return dialog

    def pick_file(self, name):
        self.pause(30)
        dialog = self.front(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
        dialog.accept()

    def dismiss(self, expected):
        box = self.front(QMessageBox)
        assert expected in box.text(), box.text()
        box.close()

    def finish_wizard(self):
        self.front(QWizard).accept()

    def tabs(self):
        """Yields the title of each of the model's tabs, and a function that opens it."""
        bar = self.page.tab_bar
        for place in range(bar.count()):
            yield bar.tabText(place), lambda place=place: bar.setCurrentIndex(place)

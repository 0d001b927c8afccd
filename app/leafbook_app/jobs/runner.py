"""Runs work on threads and hands each result back on the GUI thread."""

import os
import sys
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Any, cast
from weakref import WeakSet, ref

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from shiboken6 import isValid

from leafbook_engine.core.errors import Cancelled
from leafbook_engine.core.progress import Isolator, Progress

_BREATH_SECONDS = 0.012  # long enough for a repaint and the timers
_NICENESS = 10
_THREADS = 16  # so that a quick job never queues behind long ones


def _give_way_to_the_window() -> None:
    """Jobs fill every core. Windows and macOS favour the GUI thread by themselves."""
    if sys.platform == "linux":
        os.nice(_NICENESS)  # of this thread alone, and of the threads and processes that it starts


@dataclass(eq=False)
class Job:
    title: str  # empty for a quick one that the status bar need not show
    owner: QObject
    key: Hashable
    done: Callable[[Any], object]
    failed: Callable[[BaseException], object]
    isolator: Isolator | None = None
    writes_file: bool = False  # one that the user asked for, so closing the window asks first
    started: float = field(default_factory=monotonic)
    share: float = 0
    stage: str = ""

    def __post_init__(self) -> None:
        job = ref(self)  # a cycle would keep all that the job was given until the next full collection

        def note(share: float, stage: str) -> None:
            """The status bar reads these on a timer, so that a busy job cannot flood the event queue."""
            if (alive := job()) is not None:
                alive.share, alive.stage = share, stage

        self.progress = Progress(note, self.isolator)


class Jobs(QObject):
    changed = Signal()
    failed = Signal(object)  # the exception of a job that has no handler of its own
    _ended = Signal(object, object)

    def __init__(self, parent: QObject, isolator: Isolator | None = None) -> None:
        super().__init__(parent)
        self._isolator = isolator
        self._threads = ThreadPoolExecutor(_THREADS, "leafbook-job", _give_way_to_the_window)
        self._ended.connect(self._queue, Qt.ConnectionType.QueuedConnection)
        # One result to a turn of the event loop: several at once would add up to a freeze.
        self._results: deque[tuple[Job, Future[object]]] = deque()
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._deliver_next)
        self._owners: WeakSet[QObject] = WeakSet()
        self._is_shut_down = False
        self.running: list[Job] = []

    @staticmethod
    def of(child: QObject) -> Jobs:
        """Those of the window that holds it."""
        while (parent := child.parent()) is not None:
            child = parent
        return cast(Jobs, child.findChild(Jobs))

    def start[Result](
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        owner: QObject,
        title: str = "",
        key: Hashable = None,
        failed: Callable[[BaseException], object] | None = None,
        writes_file: bool = False,
    ) -> Job:
        """`work` must not touch widgets. Its result is dropped if it is cancelled.

        A job cancels its owner's last one with the same `key`, and deleting `owner` cancels them all.
        """
        if key is not None:
            self.cancel_all(owner, key)
        if owner not in self._owners:
            self._owners.add(owner)
            # Queued, so that nothing hears of it while a page is half destroyed.
            owner.destroyed.connect(self._cancel_orphans, Qt.ConnectionType.QueuedConnection)
        job = Job(title, owner, key, done, failed or self.failed.emit, self._isolator, writes_file)
        if self._is_shut_down:  # a timer or an event may still arrive as the window closes
            return job
        self.running.append(job)
        self._threads.submit(work, job.progress).add_done_callback(lambda ended: self._ended.emit(job, ended))
        self.changed.emit()
        return job

    def later(
        self, action: Callable[[], object], owner: QObject, key: Hashable = None, writes_file: bool = False
    ) -> None:
        """After the window has painted and answered the user: for breaking up slow work on widgets."""
        self.start(
            lambda _: sleep(_BREATH_SECONDS),
            lambda _: action(),
            owner=owner,
            key=key,
            writes_file=writes_file,
        )

    def cancel(self, job: Job) -> None:
        job.progress.cancel()
        if job in self.running:
            self.running.remove(job)
            self.changed.emit()

    def cancel_all(self, owner: QObject | None = None, key: Hashable = None) -> None:
        for job in list(self.running):
            if owner in (None, job.owner) and key in (None, job.key):
                self.cancel(job)

    def shut_down(self) -> None:
        self._is_shut_down = True
        self.cancel_all()
        self._threads.shutdown(cancel_futures=True)

    @Slot()
    def _cancel_orphans(self) -> None:
        for job in [each for each in self.running if not isValid(each.owner)]:
            self.cancel(job)

    @Slot(object, object)
    def _queue(self, job: Job, ended: Future[object]) -> None:
        self._results.append((job, ended))
        self._next_turn.start()

    @Slot()
    def _deliver_next(self) -> None:
        job, ended = self._results.popleft()
        if self._results:
            self._next_turn.start()
        if job not in self.running:
            return
        self.running.remove(job)
        try:
            if not isValid(job.owner):
                return
            if (error := ended.exception()) is None:
                job.done(ended.result())
            elif not isinstance(error, Cancelled):
                job.failed(error)
        finally:
            self.changed.emit()

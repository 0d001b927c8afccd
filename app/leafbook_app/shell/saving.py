"""Save, Save as, autosave, and the question before unsaved work is closed."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from leafbook_app.document.document import Document
from leafbook_app.jobs.runner import Jobs
from leafbook_app.shell.recovery import Shelter
from leafbook_app.widgets.files import ask_to_save, folder_for_output
from leafbook_app.widgets.messages import explain, offer
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.project.file import save_project
from leafbook_engine.project.records import Project
from leafbook_engine.sheets.suffixes import PROJECT_SUFFIX

AUTOSAVE_MILLISECONDS = 20_000  # after the first change that no copy holds

Then = Callable[[], object]


class Saving(QObject):
    changed = Signal()  # the path, or whether there is unsaved work
    saved = Signal(object)  # the path
    autosave_failed = Signal(str)

    def __init__(
        self, owner: QWidget, document: Document, jobs: Jobs, path: Path | None, recovered: Shelter | None
    ) -> None:
        super().__init__(owner)
        self._owner, self._document, self._jobs, self.path = owner, document, jobs, path
        self._shelter = recovered or Shelter()
        self._on_disk: Project | None = None if recovered else document.project
        # Writers take turns, so that an older project cannot land after a newer one.
        self._turn = threading.Lock()
        self.timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self.timer.timeout.connect(self._autosave)
        document.changed.connect(self._follow_changes)

    @property
    def title(self) -> str:
        return self.path.name if self.path else self._document.project.source.origin.name

    @property
    def is_unsaved(self) -> bool:
        project = self._document.project
        return project is not self._on_disk and (self.path is not None or project.holds_work)

    def save(self, then: Then = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        source = self._document.project.source
        name = self.path or folder_for_output(source.path) / f"{source.origin.stem}{PROJECT_SUFFIX}"
        kinds = {PROJECT_SUFFIX.removeprefix("."): "Leafbook project"}
        ask_to_save(self._owner, name, kinds, lambda path: self._write(path, then))

    def unless_work_is_lost(self, proceed: Then) -> None:
        if not self.is_unsaved:
            proceed()
            return
        text = f"Save your work on {self.title}?"
        if self.path is None:
            text += " A project file keeps your models and edits; the source is not changed."
        # It asks again after saving, in case something has changed meanwhile.
        choices = {
            "&Save": lambda: self.save(lambda: self.unless_work_is_lost(proceed)),
            "Do&n't save": proceed,
        }
        offer(self._owner, text, choices)

    def close(self) -> None:
        """The work has been saved or given up."""
        self.timer.stop()
        self._jobs.cancel_all(self)
        with self._turn:
            self._shelter.discard()

    def _write(self, path: Path, then: Then) -> None:
        project = self._document.project
        if path == self.path:
            self._on_disk = None  # a Cancel may come too late to stop the file from being replaced
            self.changed.emit()
        for job in [each for each in self._jobs.running if each.title == f"Reading {path.name}"]:
            self._jobs.cancel(job)  # or it would open as saved what the file no longer holds

        def work(progress: Progress) -> None:
            with self._turn:
                save_project(project, path, progress)

        def done(_: None) -> None:
            self.path, self._on_disk = path, project
            self._autosave()
            self.changed.emit()
            self.saved.emit(path)
            then()

        def failed(error: BaseException) -> None:
            if isinstance(error, InputError):
                offer(self._owner, str(error), {"Save &elsewhere…": lambda: self.save_as(then)})
            else:
                self._jobs.failed.emit(error)

        self._jobs.start(
            work, done, owner=self, title=f"Saving {path.name}", key="save", failed=failed, writes_file=True
        )

    def _follow_changes(self) -> None:
        if not self.timer.isActive():
            self.timer.start()
        self.changed.emit()

    def _autosave(self) -> None:
        """Brings the copy into step: it holds the unsaved work, or is gone."""
        project, home, is_unsaved = self._document.project, self.path, self.is_unsaved
        if is_unsaved and any(job.owner is self for job in self._jobs.running):
            self.timer.start()  # a large project may take longer to write than the interval
            return

        def work(progress: Progress) -> None:
            with self._turn:
                progress.check()
                if is_unsaved:
                    title = home.stem if home else project.source.origin.stem
                    save_project(project, self._shelter.prepare(title, home), progress)
                else:
                    self._shelter.discard()

        def failed(error: BaseException) -> None:
            self.autosave_failed.emit(f"No recovery copy could be made, so save your work. {explain(error)}")

        self._jobs.start(work, lambda _: None, owner=self, key="autosave", failed=failed)

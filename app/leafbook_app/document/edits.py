"""Changes to a sheet's cells, rows and types. They take turns, so that none is lost to quick typing."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject

from leafbook_app.document.document import Document
from leafbook_app.jobs.runner import Jobs
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.changes import Changes
from leafbook_engine.data.editing import Edited
from leafbook_engine.data.profile import profile_columns
from leafbook_engine.project.records import DataSheet

Amendment = Callable[[Edited], Changes]  # runs on a job's thread, and may refuse with InputError


class Edits(QObject):
    def __init__(self, document: Document, jobs: Jobs, owner: QObject) -> None:
        super().__init__(owner)
        self._document, self._jobs, self._owner = document, jobs, owner
        self._waiting: deque[tuple[int, str | None, str, Amendment]] = deque()
        jobs.changed.connect(self._take_next)

    def make(self, sheet_id: int, title: str, amend: Amendment) -> None:
        if (sheet := self._document.project.sheet(sheet_id)) is not None:
            self._waiting.append((sheet_id, sheet.fingerprint, title, amend))
            self._take_next()

    def _take_next(self) -> None:
        if not self._waiting or any(job.key == "edit" for job in self._jobs.running):
            return
        sheet_id, fingerprint, title, amend = request = self._waiting.popleft()
        if (sheet := self._document.project.sheet(sheet_id)) is None:
            self._take_next()
            return
        if sheet.fingerprint != fingerprint:  # its row numbers may now be those of other rows
            self._jobs.failed.emit(
                InputError(f"{title} was not done, because {sheet.name} was reloaded first.")
            )
            self._take_next()
            return

        def work(progress: Progress) -> DataSheet:
            data = sheet.data.changed(amend(sheet.data), progress.part(0, 0.5))
            names = data.changes.columns_unlike(sheet.data.changes)
            profiles = profile_columns(data.table.frame, names, progress.part(0.5, 1))
            return replace(sheet, data=data, profiles={**sheet.profiles, **profiles})

        def apply(changed: DataSheet) -> None:
            now = self._document.project.sheet(sheet_id)
            if now is not None and now.data is sheet.data:
                plan = now.plan.carried_over(now.table, changed.table)
                self._document.change(title, self._document.project.with_sheet(replace(changed, plan=plan)))
            else:  # an undo or a fresh reading came between
                self._waiting.appendleft(request)

        self._jobs.start(work, apply, owner=self._owner, title=title, key="edit")

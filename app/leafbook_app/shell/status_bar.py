"""What is in view on the left; the running job, with Cancel, on the right."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from leafbook_app.jobs.runner import Job, Jobs
from leafbook_app.widgets.basics import ElidedLabel, button, frame, label, row

_QUIET_SECONDS = 0.2  # a job that ends sooner is never shown
_TICK_MILLISECONDS = 50
_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.summary, self.selection, self.stage = (
            ElidedLabel(look="muted"),
            label(look="muted"),
            ElidedLabel(),
        )
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setFixedWidth(150)
        self.cancel = button("Cancel", self._cancel, "link")
        self._job = frame(row(self.stage, self._bar, self.cancel))
        self._job.hide()
        self.addWidget(
            frame(row((self.summary, 1), self.selection, self._job, margins=(8, 0, 8, 0), spacing=24)), 1
        )
        self.setFixedHeight(self.fontMetrics().height() + 8)
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        jobs.changed.connect(self._refresh)

    def _shown_jobs(self) -> list[Job]:
        return [job for job in self._jobs.running if job.title and monotonic() - job.started > _QUIET_SECONDS]

    def _refresh(self) -> None:
        if not any(job.title for job in self._jobs.running):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        jobs = self._shown_jobs()
        self._job.setVisible(bool(jobs))
        if jobs:
            job = jobs[0]
            text = job.title if job.stage in ("", job.title) else f"{job.title}: {job.stage}"
            self.stage.setText(text + (f" (and {len(jobs) - 1} more)" if jobs[1:] else ""))

    def _tick(self) -> None:
        """Only here does the bar move, since that repaints the window at once."""
        self._refresh()
        for job in self._shown_jobs()[:1]:
            self._bar.setValue(round(job.share * _STEPS))

    def _cancel(self) -> None:
        for job in self._shown_jobs():
            self._jobs.cancel(job)

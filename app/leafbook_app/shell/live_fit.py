"""A card over the corner of the window, on which an ensemble's error is drawn while it grows."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from leafbook_app.charts.view import ChartView
from leafbook_app.jobs.runner import Job, Jobs
from leafbook_app.widgets.basics import ElidedLabel, button, column, row, styled
from leafbook_engine.core.number_style import figure
from leafbook_engine.ensembles.model import History
from leafbook_engine.reports.model_charts import history_chart

_TICK_MILLISECONDS = 200
_SIZE = (440, 250)
_INSET = 14


class LiveFit(QFrame):
    def __init__(self, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, self._corner_of = jobs, parent
        self._job: Job | None = None
        self._history: History | None = None
        self.title, self.chart = ElidedLabel(look="heading"), ChartView()
        self.stop = button("Stop", lambda: self._end(keep=True))
        self.cancel = button("Cancel", lambda: self._end(keep=False))
        self.stop.setToolTip("Finish now, and keep the trees so far.")
        self.cancel.setToolTip("Discard this model.")
        top = row((self.title, 1), self.stop, self.cancel)
        styled(self, "floating").setLayout(column(top, (self.chart, 1), margins=12, spacing=4))
        self.resize(*_SIZE)
        self.hide()
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._follow_jobs)

    def _end(self, keep: bool) -> None:
        if self._job is not None and keep:
            self._job.progress.stop()
        elif self._job is not None:
            self._jobs.cancel(self._job)

    def _follow_jobs(self) -> None:
        if self._job not in self._jobs.running:
            self._job = self._history = None
            self.hide()
        if not self._jobs.running:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        for job in self._jobs.running:
            if isinstance(history := job.progress.so_far, History):
                self._job = job
                self.stop.setEnabled(not job.progress.stopping)
                if history is not self._history:
                    self._history = history
                    self.title.setText(f"{job.title}: {figure(history.trees[-1])} so far")
                    self.chart.show_chart(history_chart(history))
                corner = self._corner_of.rect().bottomRight()
                self.move(corner.x() - self.width() - _INSET, corner.y() - self.height() - _INSET)
                self.show()
                self.raise_()
                return

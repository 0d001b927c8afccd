"""Once a sheet has a target: which columns give it away, and how it varies with the current one."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from leafbook_app.jobs.runner import Jobs
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.analysis.study import Study, prepare
from leafbook_engine.core.chart import BarChart
from leafbook_engine.core.number_style import in_style
from leafbook_engine.data.table import Table
from leafbook_engine.data.target_profile import target_by
from leafbook_engine.project.records import DataSheet


class TargetCheck(QObject):
    checked = Signal()
    charted = Signal(object)  # a BarChart, or None

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.study: Study | None = None  # of this target and these rows, though cells may have changed since
        self._asked: tuple[Table, Settings] | None = None
        self._charts: dict[str, BarChart] = {}

    def follow(self, sheet: DataSheet, fitted: Study | None) -> None:
        """`fitted` is a model's study, which saves checking again if it is of this table and plan."""
        table, settings = sheet.table, sheet.plan.settings
        if self._asked == (table, _less_choices(settings)):
            return
        self._asked = table, _less_choices(settings)
        self._jobs.cancel_all(self)
        if (old := self.study) is not None and (
            old.settings.target != settings.target or old.table.row_numbers is not table.row_numbers
        ):
            self._use(None)
        if fitted is not None and (fitted.table, _less_choices(fitted.settings)) == self._asked:
            self._use(fitted)
        elif settings.target:
            # A target that cannot be predicted is explained by the wizard; here it just has no study.
            self._jobs.start(
                lambda progress: prepare(table, settings, progress),
                self._announce,
                owner=self,
                failed=lambda _: self._announce(None),
            )

    def chart(self, name: str | None) -> None:
        """Emits `charted` now, or once the chart is ready."""
        self._jobs.cancel_all(self, "chart")
        if (
            (study := self.study) is None
            or name is None
            or not study.target.is_known
            or name == study.target.name
        ):
            self.charted.emit(None)
            return
        self.charted.emit(self._charts.get(name))
        if name in self._charts:
            return
        frame, target, excluded = study.table.frame, study.target, study.table.excluded

        def done(chart: BarChart) -> None:
            self._charts[name] = chart
            self.charted.emit(chart)

        self._jobs.start(
            in_style(lambda _: target_by(frame[name], target, frame[target.name], excluded)),
            done,
            owner=self,
            key="chart",
        )

    def _use(self, study: Study | None) -> None:
        self.study, self._charts = study, {}

    def _announce(self, study: Study | None) -> None:
        self._use(study)
        self.checked.emit()


def _less_choices(settings: Settings) -> Settings:
    """Using or ignoring a column changes no doubt about the others."""
    return replace(settings, ignored=frozenset(), kept=frozenset())

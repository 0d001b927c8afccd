"""The Importance tab: what the model gained from each predictor, and what it loses without it."""

from leafbook_app.charts.view import ChartView
from leafbook_app.document.operations import Operations
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import STRETCH, button, card, column, label, row, scrolling
from leafbook_engine.analysis.performance import shuffle_predictors
from leafbook_engine.core.chart import BarChart
from leafbook_engine.data.partition import Part
from leafbook_engine.evaluation.importance import Shuffled
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.model_charts import (
    permutation_caption,
    permutation_chart,
    risk_chart,
)

_BARS = 40


class ImportanceTab(ResultTab):
    title = "Importance"
    help = "How much each predictor matters"
    follows_part = False

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self._is_done = False
        self.risk, self.permutation = ChartView(), ChartView()
        self.caption, self._again = (
            label(look="muted", wrap=True),
            button("Start again", self.refresh, "link"),
        )
        shuffled = card(
            "Permutation importance", self.caption, row(self._again, STRETCH), self.permutation, STRETCH
        )
        basis = fitted.analysis.model.importance_basis
        gained = card(basis.title, label(basis.caption, "muted", wrap=True), self.risk, STRETCH)
        self.setLayout(column(area := scrolling(row((shuffled, 1), (gained, 1), margins=12, spacing=12))))
        self.setFocusProxy(area)
        self.jobs.changed.connect(self._offer_to_start_again)

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return fitted.analysis.model.target.is_known

    def refresh(self) -> None:
        analysis = self.fitted.analysis
        _show(self.risk, risk_chart(analysis.model, analysis.importance, _BARS))
        self.permutation.hide()
        self.caption.setText("Shuffling each predictor in turn…")

        def show(result: tuple[Shuffled, str]) -> None:
            self.caption.setText(permutation_caption(*result))
            self._is_done = True
            _show(self.permutation, permutation_chart(analysis.model, result[0], _BARS))

        self._is_done = False
        self.jobs.start(
            lambda progress: shuffle_predictors(analysis, progress),
            show,
            owner=self,
            title="Shuffling the predictors",
            key="shuffle",
        )

    def _offer_to_start_again(self) -> None:
        was_cancelled = not self._is_done and not any(job.owner is self for job in self.jobs.running)
        self._again.setVisible(was_cancelled)
        if was_cancelled:
            self.caption.setText("The shuffling was cancelled.")


def _show(view: ChartView, chart: BarChart) -> None:
    view.setVisible(bool(chart.labels))
    view.setFixedHeight(56 + 22 * len(chart.labels))
    view.show_chart(chart)

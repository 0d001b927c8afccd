"""The Performance tab: the charts that judge a model and, for classes, the cutoff that drives them."""

from PySide6.QtCore import Qt, QTimer

from leafbook_app.charts.gallery import Gallery
from leafbook_app.document.operations import Operations
from leafbook_app.results.confusion_table import ConfusionTable
from leafbook_app.results.cutoff_card import CutoffCard
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import STRETCH, card, column, frame, label, row, scrolling
from leafbook_app.widgets.figures import Figures
from leafbook_engine.analysis.performance import Performance, choosing_part
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import Chart
from leafbook_engine.core.number_style import in_style
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import rounded
from leafbook_engine.data.partition import Part
from leafbook_engine.evaluation.metrics import METRICS, confusion_metrics
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports import summary
from leafbook_engine.reports.performance_charts import Shown, at_cutoff, cutoff_marks, performance_charts

_SIDE_WIDTH = 312
_SETTLING_MILLISECONDS = 400  # so that a whole drag is one step to undo
_LIVE_METRICS = ("accuracy", "sensitivity", "specificity", "precision", "f1", "average_cost")


class PerformanceTab(ResultTab):
    title = "Performance"
    help = "The charts that judge the model"

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        analysis, target = fitted.analysis, fitted.analysis.model.target
        self._performance: Performance | None = None
        self._charts: dict[str, Chart] = {}
        self._cutoff, self._payoffs = analysis.model.cutoff, analysis.payoffs
        self.gallery, self.metrics = Gallery(self.jobs), Figures(3)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._commit)
        side = column(card("How well it predicts", self.metrics), STRETCH)
        if target.classes:
            self.cutoff = CutoffCard(target, choosing_part(analysis).title.lower())
            self.confusion = ConfusionTable(target.class_names)
            title = row(label("Confusion matrix", "heading"), STRETCH, label("actual in rows", "muted"))
            side = column(
                self.cutoff,
                frame(column(title, self.confusion, self.metrics, margins=12, spacing=6), "card"),
                STRETCH,
            )
            self.cutoff.cutoff_moved.connect(self._move_cutoff)
            self.cutoff.payoffs_typed.connect(self._set_payoffs)
            self.cutoff.best_wanted.connect(self._use_best_cutoff)
            self.confusion.cellClicked.connect(self._show_cell)
            self.confusion.cellActivated.connect(self._show_cell)
        area = scrolling(side)
        area.setFixedWidth(_SIDE_WIDTH + 60 * (not target.classes and len(analysis.scores) > 2))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(row(area, (self.gallery, 1), margins=10))

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return fitted.analysis.model.target.is_known

    def refresh(self) -> None:
        fitted, part = self.fitted, self.part
        self.jobs.cancel_all(self, "best")  # it would be another model's, or for other payoffs
        if not self._settling.isActive():
            self._cutoff, self._payoffs = fitted.analysis.model.cutoff, fitted.analysis.payoffs
        payoffs = self._payoffs

        def work(progress: Progress) -> tuple[Performance, dict[str, Chart]]:
            performance = Performance.of(fitted.analysis, part)
            return performance, performance_charts([Shown(fitted.name, fitted.colour, performance)], payoffs)

        def show(result: tuple[Performance, dict[str, Chart]]) -> None:
            self._performance, self._charts = result
            self._show_cutoff()

        self.jobs.start(in_style(work), show, owner=self, title="Drawing the charts", key="charts")

    def _show_cutoff(self) -> None:
        analysis, performance = self.fitted.analysis, self._performance
        model = analysis.model
        if performance is None:
            return
        if not model.target.classes:
            frame = summary.metrics_frame(analysis)[[part.title for part in analysis.scores]]
            self.metrics.show_rows(
                summary.metrics_text(frame),
                stressed=1 + list(analysis.scores).index(performance.part),
                help=[METRICS[key].help for key in frame.index],
            )
            self.gallery.show_charts(self._charts)
            return
        cutoff = model.default_cutoff if self._cutoff is None else self._cutoff
        self.cutoff.show_choice(self._cutoff, model.default_cutoff, self._payoffs)
        self.gallery.show_charts(at_cutoff(self._charts, performance, cutoff, self._payoffs))
        cells = performance.confusion(self._cutoff)
        self.confusion.show_cells(cells)
        metrics = confusion_metrics(cells, model)
        keys = [key for key in _LIVE_METRICS if key in metrics]
        lines = [[METRICS[key].label, METRICS[key].text(metrics[key])] for key in keys]
        help = [METRICS[key].help for key in keys]
        if cutoff is not None:
            lines.append(
                ["Total value", rounded(cutoff_marks(performance, cutoff, self._payoffs)["Profit"].y)]
            )
            help.append("The sum of the values above over all of these rows.")
        self.metrics.show_rows([[], *lines], help=help)

    def _move_cutoff(self, cutoff: float | None) -> None:
        self._cutoff = cutoff
        self._settling.start()
        self._show_cutoff()

    def _set_payoffs(self, payoffs: Floats) -> None:
        self._payoffs = payoffs
        self._settling.start()
        self.refresh()

    def _use_best_cutoff(self) -> None:
        analysis, payoffs = self.fitted.analysis, self._payoffs
        self.jobs.start(
            lambda progress: Performance.of(analysis, choosing_part(analysis)).ranking.best_cutoff(payoffs),
            self._move_cutoff,
            owner=self,
            key="best",
        )

    def _commit(self) -> None:
        if self.cutoff.slider.isSliderDown():
            self._settling.start()
        else:
            self.operations.set_cutoff(self.fitted, self._cutoff, self._payoffs)

    def _show_cell(self, actual: int, predicted: int) -> None:
        if self._performance is not None:
            names = self.fitted.analysis.model.target.class_names
            rows = self._performance.rows_in_cell(actual, predicted, self._cutoff)
            self.rows_wanted.emit(rows, f"{self.part.title}, {names[actual]} predicted as {names[predicted]}")

"""The Summary tab: the finding in a sentence, then the figures behind it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout

from leafbook_app.charts.view import ChartView
from leafbook_app.document.operations import Operations
from leafbook_app.grid.notices import NoticeList
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import STRETCH, card, column, label, row, scrolling
from leafbook_app.widgets.figures import Figures
from leafbook_app.widgets.numbers import shown
from leafbook_engine.core.number_style import PLAIN, figure, writing_in
from leafbook_engine.core.wording import local_cell_text
from leafbook_engine.data.partition import Part
from leafbook_engine.evaluation.metrics import METRICS
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports import summary


class SummaryTab(ResultTab):
    title = "Summary"
    help = "What was found, and how well the model predicts"

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self.headline, self.findings = label(look="headline", wrap=True), label(wrap=True)
        self._cautions = label(look="muted", wrap=True)
        self.metrics, self.predictors = Figures(), ChartView()
        self.notices = NoticeList("surface", (0, 0, 0, 0))
        self.notices.remedy_chosen.connect(self.remedy_chosen)
        self._data, self._model = QFormLayout(horizontalSpacing=18), QFormLayout(horizontalSpacing=18)
        self._predictors_card = card("Top predictors, in training", (self.predictors, 9), STRETCH)
        self._notices_card = card("Worth knowing", self.notices)
        for each in (self.headline, self.findings):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        page = column(
            column(self.headline, self.findings, spacing=4, margins=(2, 0, 2, 2)),
            row(
                (card("How well it predicts", self.metrics, STRETCH, self._cautions), 1),
                (self._predictors_card, 1),
                spacing=12,
            ),
            self._notices_card,
            row((card("Data", self._data, STRETCH), 1), (card("Model", self._model, STRETCH), 1), spacing=12),
            STRETCH,
            margins=16,
            spacing=12,
        )
        self.setLayout(column(area := scrolling(page)))
        self.setFocusProxy(area)

    def refresh(self) -> None:
        analysis, part = self.fitted.analysis, self.part
        self.headline.setText(summary.headline(analysis, part))
        self.findings.setText(" ".join(summary.findings(analysis, part)))
        self._cautions.setText(" ".join(summary.cautions(analysis)))
        frame = summary.metrics_frame(analysis)
        self.metrics.show_rows(
            summary.metrics_text(frame),
            stressed=1 + list(analysis.scores).index(part),
            help=[METRICS[key].help for key in frame.index],
        )
        chart = summary.importance_chart(analysis)
        self.predictors.show_chart(chart)
        self.predictors.setMinimumHeight(56 + 21 * len(chart.labels))
        self.predictors.setMaximumHeight(56 + 32 * len(chart.labels))
        self._predictors_card.setVisible(bool(chart.labels))
        self.notices.show_notices(analysis.notices)
        self._notices_card.setVisible(bool(analysis.notices))
        with writing_in(PLAIN):  # as those among them that the model keeps are
            data, model = summary.data_inputs(analysis), summary.model_inputs(analysis)
        _fill(self._data, data)
        _fill(self._model, model)


def _words(title: str, value: object) -> str:
    if isinstance(value, int) and title.endswith(" rows"):
        return figure(value)
    return shown(value) if isinstance(value, str) else local_cell_text(value)


def _fill(form: QFormLayout, inputs: list[tuple[str, object]]) -> None:
    while form.rowCount():
        form.removeRow(0)
    for title, value in inputs:
        text = label(_words(title, value), wrap=True)
        text.setMinimumWidth(1)
        form.addRow(label(title, "muted"), text)

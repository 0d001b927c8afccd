"""The Compare tab: every model of one target and partition, side by side."""

from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from leafbook_app.charts.gallery import Gallery
from leafbook_app.document.operations import Operations
from leafbook_app.grid.view import GridView
from leafbook_app.results.part_switch import part_switch
from leafbook_app.widgets.basics import (
    STRETCH,
    ElidedLabel,
    buddy,
    button,
    column,
    combo,
    frame,
    label,
    row,
    scrolling,
    set_choices,
)
from leafbook_app.widgets.figures import Figures
from leafbook_engine.analysis.comparison import Comparison, compare, fairest_part, measures_for
from leafbook_engine.core.chart import Chart
from leafbook_engine.core.number_style import in_style
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import joined
from leafbook_engine.data.partition import SCORED_PARTS, Part
from leafbook_engine.evaluation.metrics import METRICS
from leafbook_engine.project.records import Fitted, Project
from leafbook_engine.reports import compare_tables
from leafbook_engine.reports.report import Listing


@dataclass(frozen=True)
class _Content:
    comparison: Comparison
    charts: dict[str, Chart]
    predictions: Listing


class ComparePage(QWidget):
    """It follows the newest model, and takes every other that predicts the same thing on the same rows."""

    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._operations = operations
        self.models: list[Fitted] = []
        self.comparison: Comparison | None = None
        self._part: Part | None = None  # until the user chooses, the fairest
        self.headline, self.table = label(look="headline", wrap=True), Figures(4, is_wide=True)
        self._left_out, self.measure = (
            label(look="muted", wrap=True),
            combo("Rank by", "The measure that orders the models. Lower is better."),
        )
        self.gallery, self.predictions = Gallery(operations.jobs), GridView(operations.jobs, "Predictions")
        self.parts = part_switch(SCORED_PARTS)
        self.tab_bar, stack = QTabBar(expanding=False), QStackedWidget()
        self.tab_bar.setAccessibleName("Comparison")
        self.add_test_rows = button(
            "Add test rows and fit again",
            lambda: operations.add_test_rows(self.models),
            "link",
            "Deal the sheet's rows 50/30/20, and fit each of these models again",
        )
        doubt = ElidedLabel(
            "There are no test rows, and validation rows flatter models that were chosen on them."
        )
        self._no_test = frame(row(doubt, self.add_test_rows, STRETCH, margins=(12, 3, 10, 3)), "notice")

        notes = label(compare_tables.compare_caption(), "muted", wrap=True)
        table = frame(column(self.table, notes, self._left_out, margins=14), "card")
        self.gallery.setMinimumHeight(300)
        overview = scrolling(column(self.headline, table, (self.gallery, 1), margins=12, spacing=10))
        for title, page in (("Models", overview), ("Predictions", self.predictions)):
            self.tab_bar.addTab(title)
            stack.addWidget(page)
        bar = row(
            self.tab_bar,
            STRETCH,
            buddy("&Rank by", self.measure),
            self.measure,
            self.parts,
            margins=(4, 0, 10, 0),
            spacing=10,
        )
        self.setLayout(column(frame(bar, "bar"), self._no_test, (stack, 1), spacing=0))
        self.tab_bar.currentChanged.connect(stack.setCurrentIndex)
        self.parts.chosen.connect(self._choose_part)
        self.measure.activated.connect(lambda: self._compare())

    @property
    def status(self) -> str:
        return self.models[0].analysis.study.partition.description

    def show_project(self, project: Project) -> None:
        models = project.comparable_models
        others = [each.name for each in project.models if each not in models]
        self._left_out.setText(
            f"Left out: {joined(others)}. Only models with the newest one's target, data and partition "
            "compare fairly; fit the others again to include them."
        )
        self._left_out.setVisible(bool(others))
        if models != self.models:
            self.models = models
            self._compare()

    def _choose_part(self, part: Part) -> None:
        self._part = Part(part)
        self._compare()

    def _compare(self) -> None:
        models, first = self.models, self.models[0].analysis
        part = self._part if self._part in first.scores else fairest_part(first)
        measures = {key: METRICS[key].label for key in measures_for(first.model.target)}
        measure = (
            self.measure.currentData() if self.measure.currentData() in measures else next(iter(measures))
        )
        set_choices(self.measure, measures, measure)
        self.parts.select(part)
        for each in SCORED_PARTS:
            self.parts.buttons[each].setVisible(each in first.scores)
        self._no_test.setVisible(
            Part.TEST not in first.scores and first.study.settings.partition.applies("training")
        )

        def work(progress: Progress) -> _Content:
            comparison = compare({each.name: each.analysis for each in models}, part, measure)
            charts = compare_tables.overlaid_charts(comparison, [each.colour for each in models])
            return _Content(comparison, charts, compare_tables.side_by_side(comparison))

        self._operations.jobs.start(in_style(work), self._show, owner=self, title="Comparing", key="compare")

    def _show(self, content: _Content) -> None:
        self.comparison = content.comparison
        self.headline.setText(compare_tables.compare_headline(content.comparison))
        lines = compare_tables.standings_text(content.comparison)
        self.table.show_rows(lines, stressed=lines[0].index(METRICS[content.comparison.measure].label))
        self.gallery.show_charts(content.charts)
        self.predictions.grid.show_frame(content.predictions.frame, content.predictions.formats)
        self.predictions.fit_columns()

"""Several charts at once, or any one of them large."""

import math
from collections.abc import Mapping

from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from leafbook_app.charts.view import ChartView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.basics import STRETCH, ElidedLabel, clear, column, frame, row, tip
from leafbook_app.widgets.segments import Segments
from leafbook_engine.core.chart import Chart
from leafbook_engine.reports.captions import captioned

_ALL = "All"
_ACROSS = 3


class Gallery(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.views: dict[str, ChartView] = {}
        self._charts: Mapping[str, Chart] = {}
        self._cards: dict[str, QFrame] = {}
        self._insides: dict[str, QVBoxLayout] = {}
        self._chooser, self._grid = row(), QGridLayout()
        self._grid.setSpacing(8)
        self.setLayout(column(self._chooser, (self._grid, 1)))

    def show_charts(self, charts: Mapping[str, Chart]) -> None:
        """By short name."""
        is_new, self._charts = charts.keys() != self._charts.keys(), charts
        if is_new:
            self._rebuild()
        for name, view in self.views.items():
            view.show_chart(charts[name])

    def _rebuild(self) -> None:
        clear(self._chooser)
        clear(self._grid)
        self.choice = Segments(
            "Chart",
            {_ALL: (_ALL, "Every chart at once")}
            | {name: (name, captioned(chart).caption) for name, chart in self._charts.items()},
        )
        self.choice.chosen.connect(self._arrange)
        self.choice.select(_ALL)
        self._chooser.addLayout(row(self.choice, STRETCH))
        self.views = {}
        self._insides = {name: column(margins=(10, 8, 4, 6), spacing=0) for name in self._charts}
        self._cards = {name: frame(inside, "card") for name, inside in self._insides.items()}
        for card in self._cards.values():
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._arrange(_ALL)
        self._jobs.later(self._add_view, self, "view")

    def _add_view(self) -> None:
        """One at a time, since making six at once would freeze the window."""
        name, chart = list(self._charts.items())[len(self.views)]
        self.views[name] = view = ChartView()
        view.show_chart(chart)
        title = ElidedLabel(chart.title, "heading")
        title.setToolTip(tip(captioned(chart).caption))
        self._insides[name].addWidget(title)
        self._insides[name].addWidget(view, 1)
        if len(self.views) < len(self._charts):
            self._jobs.later(self._add_view, self, "view")

    def _arrange(self, chosen: str) -> None:
        shown = [name for name in self._cards if chosen in (_ALL, name)]
        across = min(_ACROSS, len(shown))
        for name, card in self._cards.items():
            self._grid.removeWidget(card)
            if name in shown:
                self._grid.addWidget(card, *divmod(shown.index(name), across))
            card.setVisible(name in shown)
        for place in range(len(self._cards)):
            self._grid.setColumnStretch(place, int(place < across))
            self._grid.setRowStretch(place, int(place < math.ceil(len(shown) / across)))

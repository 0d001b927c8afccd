"""Small charts of several predictors, on one y scale."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import batched

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from leafbook_app.charts.copying import copy_actions, copy_numbers_of
from leafbook_app.charts.legend import Legend
from leafbook_app.charts.pictures import Picture
from leafbook_app.effects.painted import paint_label
from leafbook_app.effects.view import EffectView, legend_of
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.actions import Action
from leafbook_app.widgets.basics import ElidedLabel, column, frame, icon_button, label, row, tip
from leafbook_app.widgets.numbers import shown
from leafbook_engine.analysis.effect_requests import Plot
from leafbook_engine.core.number_style import figure
from leafbook_engine.effects.charts import CurveChart
from leafbook_engine.effects.grids import OMITS
from leafbook_engine.reports.effect_tables import effect_table

PANELS = 6


class Overview(QWidget):
    enlarged = Signal(str)  # a predictor's name
    turned = Signal(int)  # by a page, either way

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.plots: Sequence[Plot] = ()
        self.views: list[EffectView] = []
        self._cards: list[tuple[QFrame, ElidedLabel]] = []
        self._tail_notes: list[QLabel] = []
        self._drawn = 0
        self.title, self.caption, self._legend = (
            ElidedLabel(look="heading"),
            ElidedLabel(look="muted"),
            Legend(),
        )
        self._count, self._grid = label(look="muted"), QGridLayout()
        self._grid.setSpacing(8)
        self.earlier = icon_button("chevron-left", "More important predictors", partial(self.turned.emit, -1))
        self.later = icon_button("chevron-right", "Less important predictors", partial(self.turned.emit, 1))
        top = row((self.title, 1), self._count, self.earlier, self.later, spacing=2)
        self.setLayout(
            column(top, self._legend, (self._grid, 1), self.caption, margins=(12, 6, 12, 6), spacing=5)
        )

    def show_plots(self, plots: Sequence[Plot], first: int, total: int) -> None:
        """They are those from the `first`, of `total` predictors."""
        self.plots, self._drawn = plots, 0
        for each in (self._count, self.earlier, self.later):
            each.setVisible(total > PANELS)
        self._count.setText(f"{first + 1} to {min(first + PANELS, total)} of {figure(total)}")
        self.earlier.setEnabled(first > 0)
        self.later.setEnabled(first + PANELS < total)
        if plots and isinstance(chart := plots[0].chart, CurveChart):
            self.title.setText(
                chart.y_label.partition(", change from ")[0]
                + ", change from the left edge" * (plots[0].request.kind == "centred")
            )
            entries = legend_of(chart)
            self._legend.show_entries(entries if len(entries) > 1 else ())
            self.caption.setText(f"Click a chart to enlarge it. {shown(plots[0].caption)}")
        self._across = 3 if len(plots) > 4 else 2 if len(plots) > 1 else 1
        for place in range(3):
            self._grid.setColumnStretch(place, int(place < self._across))
            self._grid.setRowStretch(place, int(place < math.ceil(len(plots) / self._across)))
        for place, (card, _) in enumerate(self._cards):
            card.setVisible(place < len(plots))
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place if place < len(plots) else 0, self._across))
        self._jobs.later(self._draw_next, self, "panel")

    def _draw_next(self) -> None:
        """One at a time, so that the window stays live."""
        if self._drawn >= len(self.plots):
            return
        place, self._drawn = self._drawn, self._drawn + 1
        if place == len(self.views):
            view, name = EffectView(self._jobs, is_small=True), ElidedLabel(look="heading")
            view.clicked.connect(lambda: self.enlarged.emit(self.plots[place].request.predictors[0]))
            view.axis_fitted.connect(self._level_axes)
            self._tail_notes.append(note := label("tail omitted", "muted"))
            card = frame(
                column(
                    row((name, 1), note, margins=(0, 0, 7, 0)), (view, 1), margins=(10, 7, 3, 4), spacing=0
                ),
                "card",
            )
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.views.append(view)
            self._cards.append((card, name))
            self._grid.addWidget(card, *divmod(place, self._across))
        if isinstance(chart := self.plots[place].chart, CurveChart):
            self._cards[place][1].setText(chart.grid.name)
            self._tail_notes[place].setVisible(OMITS in (caption := self.plots[place].caption))
            self._tail_notes[place].setToolTip(tip(shown(caption)))
            self.views[place].show_effect(chart)
        self._jobs.later(self._draw_next, self, "panel")

    def _level_axes(self) -> None:
        """Charts side by side keep one height, or their shared scale would not look shared."""
        views = self.views[: len(self.plots)]
        for line in batched(views, self._across, strict=False):
            for view in line:
                view.plot.getAxis("bottom").setHeight(max(each.wanted_axis_height for each in line))

    def picture(self) -> Picture:
        def paint(painter: QPainter) -> None:
            notes = [each for each in self._tail_notes if each.isVisible()]
            for each in (self.title, *(name for _, name in self._cards[: len(self.plots)]), *notes):
                paint_label(painter, each, each.mapTo(self, QPoint()))
            painter.save()
            painter.translate(self._legend.pos())
            self._legend.paint(painter)
            painter.restore()
            for view in self.views[: len(self.plots)]:
                target = QRectF(view.canvas.mapTo(self, QPoint()), view.canvas.size())
                view.canvas.scene().render(painter, target, QRectF(view.canvas.rect()))

        return Picture("Effects", self.size(), paint)

    def copy_numbers(self) -> None:
        copy_numbers_of(*(effect_table(each.chart, 0) for each in self.plots))

    def chart_actions(self) -> list[Action | None]:
        return copy_actions(self, self.picture, self.copy_numbers)

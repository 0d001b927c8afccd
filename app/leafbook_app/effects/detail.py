"""One chart, large, with its title, its caption and what has been chosen in it."""

import numpy as np
from PySide6.QtCore import QPoint, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStackedWidget, QWidget

from leafbook_app.charts.pictures import Picture, picture_actions
from leafbook_app.effects.painted import paint_label
from leafbook_app.effects.surface import SurfaceView
from leafbook_app.effects.titles_dialog import TitlesDialog
from leafbook_app.effects.view import EffectView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.actions import Action
from leafbook_app.widgets.basics import ElidedLabel, button, column, icon_button, label, row
from leafbook_app.widgets.numbers import shown
from leafbook_engine.analysis.effect_requests import Plot
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.effects.charts import CurveChart, SurfaceChart, Waterfall


class Detail(QWidget):
    titles_changed = Signal(object)
    rows_wanted = Signal(object, str)
    row_clicked = Signal(int)  # its number on the sheet

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.title, self.caption = ElidedLabel(look="headline"), label(look="muted", wrap=True)
        self.flat, self.solid, self._stack = EffectView(jobs), SurfaceView(), QStackedWidget()
        for each in (self.flat, self.solid):
            self._stack.addWidget(each)
        self.edit = icon_button("pencil-outline", "Edit the title and axis labels", self._edit_titles)
        self.chosen = ElidedLabel(look="muted")
        self.show_rows = button("Show rows", self._show_chosen_rows, "link")
        self.clear = button("Clear", self._clear_choice, "link")
        top = row(self.title, self.edit, None, self.chosen, self.show_rows, self.clear, spacing=4)
        self.setLayout(column(top, (self._stack, 1), self.caption, margins=(14, 8, 8, 8), spacing=4))
        self.flat.curves_chosen.connect(self._show_choice)
        self.flat.clicked.connect(self._clear_choice)
        self.flat.curve_clicked.connect(self._open_row)
        self._show_choice()

    @property
    def view(self) -> EffectView | SurfaceView:
        return self.solid if self._stack.currentWidget() is self.solid else self.flat

    def show_plot(self, plot: Plot) -> None:
        self.plot, chart = plot, plot.chart
        self.title.setText(chart.title)
        self.caption.setText(shown(plot.caption))
        if isinstance(chart, SurfaceChart) and chart.is_solid:
            self._stack.setCurrentWidget(self.solid)
            self.solid.show_effect(chart)
        elif not isinstance(chart, Waterfall):
            self._stack.setCurrentWidget(self.flat)
            self.flat.show_effect(chart)
        self._show_choice()

    def picture(self) -> Picture:
        """With its title and caption, so that it can stand alone in a slide."""
        chart = self.view.picture()
        top = self._stack.y() - 6

        def paint(painter: QPainter) -> None:
            paint_label(painter, self.title, self.title.pos())
            paint_label(painter, self.caption, QPoint(self.caption.x(), top + chart.size.height()))
            painter.translate(4, top)
            chart.paint(painter)

        return Picture(chart.name, chart.size + QSize(8, top + self.caption.height() + 8), paint)

    def chart_actions(self) -> list[Action | None]:
        with_titles = {each.id: each for each in picture_actions(self, self.picture)}
        return [each and with_titles.get(each.id, each) for each in self.view.chart_actions()]

    def _show_choice(self) -> None:
        fan, chosen = self.flat.fan.fan if self.view is self.flat else None, self.flat.fan.chosen
        is_own = self.plot is not None and self.plot.request.rows.is_own
        text = (
            "Drag a box to choose rows; Shift-drag pans"
            if fan
            else "Drag to turn it"
            if self.view is self.solid
            else ""
        )
        if fan is not None and len(chosen):
            numbers = f": {listed([str(each) for each in fan.row_numbers[chosen]], 30)}"
            text = f"{counted(len(chosen), 'row')} chosen" + numbers * (not is_own)
        self.chosen.setText(text)
        self.clear.setVisible(fan is not None and len(chosen) > 0)
        self.show_rows.setVisible(fan is not None and len(chosen) > 0 and is_own)

    def _clear_choice(self) -> None:
        self.flat.choose(np.zeros(0, np.int64))

    def _show_chosen_rows(self) -> None:
        if (fan := self.flat.fan.fan) is not None:
            self.rows_wanted.emit(fan.rows[self.flat.fan.chosen], f"Curves chosen for {fan.grid.name}")

    def _open_row(self, curve: int) -> None:
        if (fan := self.flat.fan.fan) is not None:
            self.row_clicked.emit(int(fan.row_numbers[curve]))

    def _edit_titles(self) -> None:
        if self.plot is not None and isinstance(chart := self.plot.chart, CurveChart | SurfaceChart):
            usual = chart.title, chart.x_label, chart.y_label
            TitlesDialog(self, self.plot.request.titles, usual, self.titles_changed.emit).open()

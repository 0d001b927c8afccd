"""The what-if panel: change a row's values, and watch its prediction, curves and reasons move."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from leafbook_app.effects.dials import Dial
from leafbook_app.effects.waterfall import WaterfallView
from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.basics import (
    STRETCH,
    Banner,
    ElidedLabel,
    buddy,
    button,
    clear,
    column,
    combo,
    explained,
    frame,
    label,
    row,
    scrolling,
    set_choices,
)
from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.number_style import in_style
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.table import Table
from leafbook_engine.effects.charts import amount_text
from leafbook_engine.effects.what_if import Scenario, WhatIf

_DIALS = 12  # to begin with; others are added by name


def _headline(scenario: Scenario) -> str:
    return f"{scenario.measure}: {amount_text(scenario.prediction, bool(scenario.decision))}"


class _RowBox(QSpinBox):
    """Steps through the rows of a table, by their numbers on the sheet."""

    numbers: Ints = np.zeros(1, np.int64)

    def place(self) -> int:
        return int(np.abs(self.numbers - self.value()).argmin())

    def stepBy(self, steps: int) -> None:
        self.setValue(int(self.numbers[min(max(self.place() + steps, 0), len(self.numbers) - 1)]))


class WhatIfPanel(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._explorer: WhatIf | None = None
        self._table: Table | None = None
        self._original: Floats = np.zeros(0)
        self._row, self._code = self._original, 0
        self._ranking: Sequence[int] = ()
        self._stale: set[str] = set()
        self.scenario: Scenario | None = None
        self.dials: dict[int, Dial] = {}

        self.row_box = _RowBox()
        self.row_box.setKeyboardTracking(False)
        self.row_box.setMinimumWidth(86)
        explained(self.row_box, "Any row, by its number on the sheet")
        self.classes = combo("Class", "The class whose probability is shown")
        self.others = combo("Another predictor", "Add a less important predictor to the list")
        self.others.setPlaceholderText("Another predictor…")
        self.prediction, self.change = label(look="headline"), ElidedLabel(look="muted")
        self._measure = ElidedLabel(look="heading")  # apart, so that a long name never hides the figure
        self._sheet = ElidedLabel(look="muted")
        self._sheet.setMaximumWidth(180)
        self.reset = button("Reset", self._reset, "link", "Put back the row's own values")
        self.reset.hide()
        self.warning = Banner()
        self.waterfall, self._note = WaterfallView(), label(look="muted", wrap=True)
        self._dial_list = column(spacing=6)
        top = row(
            buddy("Ro&w", self.row_box),
            self.row_box,
            self._sheet,
            self.classes,
            row(self._measure, self.prediction, spacing=6),
            self.change,
            self.reset,
            STRETCH,
            margins=(14, 8, 14, 8),
            spacing=12,
        )
        help = ElidedLabel("Drag along a curve, or type a value. All curves share one scale.", "muted")
        dials = scrolling(
            column(help, self._dial_list, row(self.others, STRETCH), STRETCH, margins=(14, 8, 8, 10))
        )
        reasons = column(
            label("Reasons for this prediction", "heading"),
            (self.waterfall, 1),
            self._note,
            margins=(14, 10, 14, 10),
            spacing=4,
        )
        left = frame(column((dials, 1), self.warning, spacing=0), "surface")
        self.setLayout(
            column(frame(top, "bar"), (row((left, 1), (frame(reasons, "panel"), 1), spacing=0), 1), spacing=0)
        )

        self.row_box.valueChanged.connect(lambda: self._read_row())
        self.classes.activated.connect(self._set_class)
        self.others.activated.connect(lambda: self._add_dials([self.others.currentData()]))

    def show_table(
        self, explorer: WhatIf, table: Table, ranking: Sequence[int], code: int, number: int | None
    ) -> None:
        """`ranking` has the predictors, most important first, and `number` is a row's on the sheet."""
        if (explorer, table, code, number) == (self._explorer, self._table, self._code, None):
            return
        if explorer is not self._explorer:
            clear(self._dial_list)
            self.dials = {}
        self._explorer, self._table, self._ranking, self._code = explorer, table, ranking, code
        set_choices(self.classes, dict(enumerate(explorer.model.target.class_names)), code)
        self.classes.setVisible(self.classes.count() > 2)
        self._sheet.setText(f"of {table.source.title}")
        self.row_box.numbers = numbers = table.row_numbers
        with QSignalBlocker(self.row_box):
            self.row_box.setRange(int(numbers[0]), int(numbers[-1]))
            self.row_box.setValue(self.row_box.value() if number is None else number)
        self._read_row()

    @property
    def caption(self) -> str:
        return f"{_headline(self.scenario)}. {self.scenario.note}" if self.scenario else ""

    def _add_top_dials(self) -> None:
        """A few at a time, so that the window stays live."""
        if lacking := [each for each in self._ranking[:_DIALS] if each not in self.dials]:
            self._add_dials(lacking[:3])
            self._jobs.later(self._add_top_dials, self, "dials")

    def _add_dials(self, places: Sequence[int]) -> None:
        if self._explorer is None:
            return
        schema = self._explorer.model.schema
        for place in places:
            self.dials[place] = dial = Dial(schema[place])
            dial.show_value(self._row[place], self._original[place])
            dial.changed.connect(partial(self.set_value, place))
            dial.refused.connect(self.warning.say)
            self._dial_list.addWidget(dial)
        set_choices(
            self.others, {each: schema[each].name for each in self._ranking if each not in self.dials}, None
        )
        self.others.setVisible(self.others.count() > 0)
        self._follow()

    def _read_row(self) -> None:
        if (explorer := self._explorer) is None or (table := self._table) is None:
            return
        place = self.row_box.place()
        with QSignalBlocker(self.row_box):
            self.row_box.setValue(int(self.row_box.numbers[place]))

        def show(row: Floats) -> None:
            self._row = self._original = row
            self._add_top_dials()
            self._reset()

        self._jobs.cancel_all(self)
        self._jobs.start(lambda _: explorer.row_of(table, place), show, owner=self, key="row")

    def _reset(self) -> None:
        self._row = self._original
        for each, dial in self.dials.items():
            dial.show_value(self._row[each], self._original[each])
        self._follow()

    def _set_class(self, code: int) -> None:
        self._code = code
        self._follow()

    def set_value(self, place: int, value: float) -> None:
        self._row = self._row.copy()  # a job may be reading the last one
        self._row[place] = value
        self.dials[place].show_value(value, self._original[place])
        self._follow()

    def _follow(self) -> None:
        self._work_out_curves()
        self._work_out_reasons()

    def _latest[Result](
        self,
        key: str,
        work: Callable[[Progress], Result],
        show: Callable[[Result], None],
        again: Callable[[], None],
    ) -> None:
        """One job at a time. Cancelling the last would freeze a slow model's charts during a drag."""

        def done(result: Result) -> None:
            show(result)
            if key in self._stale:
                again()

        if any(job.owner is self and job.key == key for job in self._jobs.running):
            self._stale.add(key)
        else:
            self._stale.discard(key)
            self._jobs.start(work, done, owner=self, key=key)

    def _work_out_curves(self) -> None:
        if (explorer := self._explorer) is not None:
            work = partial(explorer.scenario, self._row, self._original, list(self.dials), self._code)
            self._latest("curves", in_style(work), self._show_scenario, self._work_out_curves)

    def _work_out_reasons(self) -> None:
        if (explorer := self._explorer) is not None:
            changed = "" if np.array_equal(self._row, self._original, equal_nan=True) else ", as changed"
            work = partial(
                explorer.waterfall, self._row, self._code, f"Reasons for row {self.row_box.value()}{changed}"
            )
            self.waterfall.measured = {each.name for each in explorer.model.schema if not each.has_levels}
            self._latest("reasons", work, self.waterfall.show_effect, self._work_out_reasons)

    def _show_scenario(self, scenario: Scenario) -> None:
        self.scenario, shares = scenario, bool(scenario.decision)
        self._measure.setText(f"{scenario.measure}:")
        self.prediction.setText(amount_text(scenario.prediction, shares))
        notes = [f"predicts {scenario.decision}"] * shares
        if is_changed := not np.array_equal(scenario.row, self._original, equal_nan=True):
            notes.append(f"was {amount_text(scenario.original_prediction, shares)}")
        self.change.setText(", ".join(notes))
        self.reset.setVisible(is_changed)
        for place, (grid, values) in scenario.curves.items():
            if place in self.dials:
                self.dials[place].slider.show_curve(grid, values, scenario.scale, shares)
        self._note.setText(scenario.note)
        self.warning.say(" ".join(scenario.warnings))

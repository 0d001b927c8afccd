"""The cutoff's slider, and what each outcome is worth."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QGridLayout, QSlider

from leafbook_app.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    explained,
    label,
    row,
    styled,
    tip,
)
from leafbook_app.widgets.numbers import LARGEST_AMOUNT, DecimalBox
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.number_style import number_style
from leafbook_engine.data.target import Target

_STEPS = 100


class _Amount(DecimalBox):
    def __init__(self, name: str, low: float, high: float, decimals: int) -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(78)

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(number_style().decimal)

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)


class CutoffCard(QFrame):
    cutoff_moved = Signal(object)  # None for the default
    payoffs_typed = Signal(object)
    best_wanted = Signal()

    def __init__(self, target: Target, chosen_on: str) -> None:
        super().__init__()
        name = target.class_names[target.positive]
        others = target.class_names[1 - target.positive] if len(target.classes) == 2 else "other"
        self._name = name
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.box, self._rule = _Amount("Cutoff", 0, 100, 6), label(look="muted", wrap=True)
        self.box.setSuffix("%")
        for each in (self.slider, self.box):
            explained(each, f"A lower cutoff predicts {name} for more rows, rightly and wrongly.", "Cutoff")
        self.amounts = [
            [
                _Amount(f"Value of {actual} predicted {predicted}", -LARGEST_AMOUNT, LARGEST_AMOUNT, 4)
                for predicted in (name, others)
            ]
            for actual in (name, others)
        ]
        self.best = button("Use best cutoff", self.best_wanted.emit, "primary")
        self.best.setToolTip(tip(f"The cutoff with the highest total value on the {chosen_on} rows."))
        self.reset = button("Reset", lambda: self.cutoff_moved.emit(None), "link", "Back to the usual cutoff")

        values = QGridLayout()
        values.setVerticalSpacing(4)
        values.setColumnStretch(0, 1)
        values.addWidget(label("If predicted", "muted"), 0, 0)
        lines = (2, 1) if target.positive == 1 else (1, 2)  # in the confusion matrix's order
        for place, title in enumerate((name, others)):
            heading = ElidedLabel(title, "muted")
            heading.setAlignment(Qt.AlignmentFlag.AlignRight)
            heading.setMaximumWidth(78)
            values.addWidget(heading, 0, lines[place])
            values.addWidget(ElidedLabel(f"Actually {title}", "muted"), lines[place], 0)
            for across, amount in enumerate(self.amounts[place]):
                values.addWidget(amount, lines[place], lines[across])
                amount.setToolTip("A profit for each such row, or a cost as a negative number.")
                amount.valueChanged.connect(self._emit_payoffs)
        top = row(label("Cutoff", "heading"), (self.slider, 1), self.box)
        worth = label("Value of each outcome (costs are negative)", "heading")
        layout = column(
            top, self._rule, worth, values, row(self.best, self.reset, STRETCH), margins=12, spacing=6
        )
        styled(self, "card").setLayout(layout)
        self.slider.valueChanged.connect(lambda step: self.cutoff_moved.emit(step / _STEPS))
        self.box.valueChanged.connect(lambda percentage: self.cutoff_moved.emit(round(percentage / 100, 8)))

    def show_choice(self, cutoff: float | None, default: float | None, payoffs: Floats) -> None:
        shown = default if cutoff is None else cutoff
        self.slider.blockSignals(True)
        self.slider.setValue(round(_STEPS * (0.5 if shown is None else shown)))
        self.slider.blockSignals(False)
        self.box.show_value(50 if shown is None else 100 * shown)
        self.reset.setEnabled(cutoff is not None)
        rule = f"Predicts {self._name} when its probability is at least this."
        self._rule.setText("Not set: each row gets its likeliest class." if shown is None else rule)
        for line, amounts in zip(payoffs, self.amounts, strict=True):
            for value, amount in zip(line, amounts, strict=True):
                if amount.value() != value:  # leaves alone what is being typed
                    amount.show_value(value)

    def _emit_payoffs(self) -> None:
        self.payoffs_typed.emit(np.array([[each.value() for each in line] for line in self.amounts]))

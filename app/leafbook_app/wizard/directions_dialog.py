"""Which way the prediction may move with each number or date."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QDialog, QWidget

from leafbook_app.grid.roles import Role
from leafbook_app.widgets.basics import ElidedLabel, column, combo, label, row, scrolling, set_choices
from leafbook_app.widgets.dialogs import set_up_dialog
from leafbook_app.wizard.draft import Draft
from leafbook_engine.core.options import DIRECTIONS, Spec

_CHOICES = {None: "Either way"} | {each: each.capitalize() for each in DIRECTIONS}


class DirectionsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        draft: Draft,
        spec: Spec,
        chosen: Mapping[str, str],
        put: Callable[[object], None],
    ) -> None:
        super().__init__(parent)
        buttons, levels = set_up_dialog(self, spec.label), draft.levels
        self.boxes = {
            name: combo(name, f"Which way the prediction may move as {name} rises")
            for name, role in draft.roles.items()
            if role is Role.PREDICTOR and name not in levels
        }
        form = column(spacing=6)
        for name, box in self.boxes.items():
            set_choices(box, _CHOICES, chosen.get(name))
            form.addLayout(row((ElidedLabel(name), 1), box))
        if not self.boxes:
            form.addWidget(label("This applies only to numbers and dates, and no predictor is one.", "muted"))
        form.addStretch(1)
        self.accepted.connect(
            lambda: put(
                {name: box.currentData() for name, box in self.boxes.items() if box.currentData()} or None
            )
        )
        self.setLayout(
            column(label(spec.help, wrap=True), (scrolling(form), 1), buttons, margins=16, spacing=12)
        )
        self.resize(520, 420)

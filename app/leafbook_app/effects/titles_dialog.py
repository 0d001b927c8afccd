"""A chart's title and axis labels, in the user's own words."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from leafbook_app.widgets.basics import buddy, column, explained, label
from leafbook_app.widgets.dialogs import set_up_dialog

_FIELDS = {
    "&Title": "The line above the chart.",
    "&Across": "The label under the chart.",
    "&Up": "The label at the chart's left.",
}


class TitlesDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        given: Sequence[str],
        usual: Sequence[str],
        done: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent)
        buttons, form = set_up_dialog(self, "Titles"), QFormLayout(horizontalSpacing=16)
        fields = [QLineEdit(text, placeholderText=hint) for text, hint in zip(given, usual, strict=True)]
        for (title, help), field in zip(_FIELDS.items(), fields, strict=True):
            form.addRow(buddy(title, explained(field, help)), field)
        self.accepted.connect(lambda: done(tuple(each.text().strip() for each in fields)))
        hint = label("Leave one empty for the usual wording.", "muted")
        self.setLayout(column(form, hint, buttons, margins=16, spacing=12))
        self.setMinimumWidth(440)

"""Preferences. Each choice takes effect at once, and is remembered."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QWidget

from leafbook_app.help.opening import show_help
from leafbook_app.preferences.values import NUMBER_STYLES, SYSTEM, Preferences, nearest_style
from leafbook_app.widgets.basics import STRETCH, buddy, button, column, combo, label, row, set_choices, tip
from leafbook_engine.core.threads import usable_cores

_EXAMPLE = "1,234.5"
_WIDTH = 480


class PreferencesDialog(QDialog):
    numbers_changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Preferences")
        self._now = Preferences.stored()
        self._form = QGridLayout()
        self._form.setHorizontalSpacing(16)
        self._form.setVerticalSpacing(4)
        self._form.setColumnStretch(1, 1)
        examples = {name: style.of(_EXAMPLE) for name, style in NUMBER_STYLES.items()}
        self.theme = self._add(
            "theme",
            "&Theme",
            {SYSTEM: "Same as the system", "light": "Light", "dark": "Dark"},
            "Reports and PDF summaries are always light.",
        )
        self.numbers = self._add(
            "numbers",
            "&Numbers",
            {SYSTEM: f"Same as the system ({examples[nearest_style(QLocale.system())]})", **examples},
            "How figures are shown, typed and copied. Files are read and written as before.",
        )
        cores = usable_cores()
        self.threads = self._add(
            "threads",
            "Th&reads",
            {0: f"Automatic ({cores})", **{count: str(count) for count in range(1, cores + 1)}},
            "How many of the processor's cores a fit may use. Fewer leave more for other programs; "
            "the model is the same.",
        )
        close = button("Close", self.accept)
        close.setDefault(True)
        buttons = row(button("&Help", lambda: show_help(self)), STRETCH, close)
        self.setLayout(column(self._form, STRETCH, buttons, margins=20))
        self.setMinimumWidth(_WIDTH)

    def _add(self, name: str, title: str, choices: Mapping[Any, str], help: str) -> QComboBox:
        box, line = combo(title.replace("&", "")), self._form.rowCount()
        box.setToolTip(tip(help))
        set_choices(box, choices, getattr(self._now, name))
        box.activated.connect(lambda: self._change(replace(self._now, **{name: box.currentData()})))
        note = label(help, "muted", wrap=True)
        note.setContentsMargins(0, 0, 0, 12)
        self._form.addWidget(buddy(title, box, "heading"), line, 0)
        self._form.addWidget(box, line, 1)
        self._form.addWidget(note, line + 1, 1)
        return box

    def _change(self, wanted: Preferences) -> None:
        before, self._now = self._now, wanted
        wanted.store()
        wanted.apply(before)
        if wanted.numbers != before.numbers:
            self.numbers_changed.emit()

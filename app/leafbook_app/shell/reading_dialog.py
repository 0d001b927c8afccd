"""Changes how a sheet is read, where a guess was wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from leafbook_app.widgets.basics import column, combo, explained, set_choices
from leafbook_app.widgets.dialogs import set_up_dialog
from leafbook_app.widgets.messages import offer
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.wording import listed
from leafbook_engine.data.table import Source
from leafbook_engine.project.records import DataSheet
from leafbook_engine.sheets.addresses import Place

CELLS_HELP = "The table's cells, header included, such as A4:N90. Leave it empty to let Leafbook find them."
_HELP = {
    "header": "Whether the table's first row holds the names of its columns.",
    "day_first": "How to read dates that are written as text and could mean either.",
    "decimal": "How to read numbers that are written as text.",
    "encoding": "Choose another if accents or other alphabets look garbled.",
}
_CHOICES: dict[str, tuple[str, dict[object, str]]] = {
    "header": ("&First row", {True: "Names the columns", False: "Is data"}),
    "day_first": ("&Dates like 01/02/2024", {True: "Day first: 1 February", False: "Month first: January 2"}),
    "decimal": ("Decimal &mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "encoding": (
        "Text &encoding",
        {
            "utf-8": "Unicode (UTF-8)",
            "utf-16": "Unicode (UTF-16)",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp1255": "Hebrew",
            "cp1256": "Arabic",
            "cp932": "Japanese",
            "gb18030": "Simplified Chinese",
            "cp950": "Traditional Chinese",
            "cp949": "Korean",
        },
    ),
}


class ReadingDialog(QDialog):
    def __init__(
        self, parent: QWidget, source: Source, reading: dict[str, Any], read: Callable[..., None]
    ) -> None:
        super().__init__(parent)
        buttons = set_up_dialog(self, "How the sheet is read")
        self.sheet = combo("Sheet", "The sheet that holds the table.")
        self.cells = explained(QLineEdit(source.cells, placeholderText="Find the table"), CELLS_HELP)
        set_choices(self.sheet, {name: name for name in source.sheets}, source.sheet)
        self.tables, self._places = (
            combo("Table", "A table or named range that the workbook defines."),
            source.places,
        )
        self.tables.setPlaceholderText("Choose a table or named range")
        here = next(
            (
                n
                for n, each in enumerate(source.places)
                if (each.sheet, each.cells) == (source.sheet, source.cells)
            ),
            None,
        )
        set_choices(self.tables, dict(enumerate(map(_title, source.places))), here)
        self.tables.activated.connect(self._use_place)
        self.sheet.activated.connect(self.cells.clear)
        for changed in (self.sheet.activated, self.cells.textEdited):
            changed.connect(lambda: self.tables.setCurrentIndex(-1))
        self.totals = QCheckBox("&Keep rows that look like totals")
        self.totals.setChecked(reading.get("totals", False))
        explained(self.totals, "A last row that adds up the others is left out, unless this is ticked.")
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        form.addRow("&Table", self.tables)
        form.setRowVisible(self.tables, bool(source.places))
        form.addRow("&Sheet", self.sheet)
        form.setRowVisible(self.sheet, source.sheet is not None)
        form.addRow("&Range", self.cells)
        self.boxes = {
            name: combo(title.replace("&", ""), _HELP[name]) for name, (title, _) in _CHOICES.items()
        }
        for name, (title, choices) in _CHOICES.items():
            set_choices(self.boxes[name], {None: "Automatic"} | choices, reading.get(name))
            form.addRow(title, self.boxes[name])
        form.setRowVisible(self.boxes["encoding"], source.encoding is not None)
        form.addRow("", self.totals)
        self.setLayout(column(form, buttons, margins=16, spacing=16))
        self.setMinimumWidth(420)

        def apply() -> None:
            how: dict[str, Any] = {name: box.currentData() for name, box in self.boxes.items()}
            # A range that was found, and not typed, is found afresh: another encoding may move it.
            cells = self.cells.text().strip()
            is_elsewhere = (self.sheet.currentData(), cells) != (source.sheet, source.cells)
            is_typed = is_elsewhere or reading.get("cells")
            how["totals"] = self.totals.isChecked()
            read(sheet=self.sheet.currentData(), cells=cells if cells and is_typed else None, **how)

        self.accepted.connect(apply)

    def _use_place(self, number: int) -> None:
        place = self._places[number]
        if place.sheet is not None and self.sheet.findData(place.sheet) < 0:
            self.sheet.addItem(place.sheet, place.sheet)  # a hidden one
        self.sheet.setCurrentIndex(self.sheet.findData(place.sheet))
        self.cells.setText(place.cells)


def ask_date_order(parent: QWidget, notice: Notice, sheet: DataSheet, read: Callable[..., None]) -> None:
    choices = {
        title: partial(read, **sheet.reading | {"day_first": day_first})
        for day_first, title in _CHOICES["day_first"][1].items()
    }
    offer(parent, f"In {listed(notice.columns, 4)}, what would 01/02/2024 mean?", choices)


def _title(place: Place) -> str:
    cells = f"{place.sheet}!{place.cells}" if place.sheet else place.cells
    return f"{place.name}  ({cells})" if place.name else cells

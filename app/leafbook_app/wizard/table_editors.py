"""Dialogs for the options that hold a value for each class, or for each pair of classes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from leafbook_app.widgets.basics import column, label, tip
from leafbook_app.widgets.dialogs import set_up_dialog
from leafbook_app.widgets.numbers import DecimalCells
from leafbook_app.widgets.tables import set_up_table
from leafbook_app.widgets.theme import colours
from leafbook_app.wizard.directions_dialog import DirectionsDialog
from leafbook_app.wizard.draft import Draft
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.options import Kind, Spec
from leafbook_engine.model.classes import cost_matrix

Cells = list[list[float | None]]  # None where there is nothing to edit


def edit_in_table(
    parent: QWidget, draft: Draft, spec: Spec, value: Any, put: Callable[[object], None]
) -> None:
    if draft.study is None:
        return
    target = draft.study.target
    classes = target.class_names
    if spec.kind is Kind.DIRECTIONS:
        DirectionsDialog(parent, draft, spec, value or {}, put).open()
        return
    if spec.kind is Kind.CLASS_SHARES:
        shares = value if isinstance(value, Mapping) else dict.fromkeys(classes, 100 / len(classes))

        def read(cells: Cells) -> object:
            given = {name: line[0] for name, line in zip(classes, cells, strict=True)}
            if not spec.allows(given):
                raise InputError("Every class needs a share above 0.")
            return given

        TableDialog(parent, spec, classes, ["Share"], [[shares[name]] for name in classes], read, put).open()
        return

    def read_costs(cells: Cells) -> object:
        costs: Any = {
            actual: {name: cost for name, cost in zip(classes, line, strict=True) if cost is not None}
            for actual, line in zip(classes, cells, strict=True)
        }
        if not spec.allows(costs):
            raise InputError("Costs must be 0 or more.")
        cost_matrix(costs, target)
        return costs

    matrix: Cells = cost_matrix(value or {}, target).tolist()
    for place, line in enumerate(matrix):
        line[place] = None
    rows, columns = [f"Actually {name}" for name in classes], [f"Predicted\n{name}" for name in classes]
    TableDialog(parent, spec, rows, columns, matrix, read_costs, put).open()


class TableDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        spec: Spec,
        rows: Sequence[str],
        columns: Sequence[str],
        cells: Cells,
        read: Callable[[Cells], object],
        put: Callable[[object], None],
    ) -> None:
        """`read` makes the option's value from the cells, or raises InputError."""
        super().__init__(parent)
        self._read, self._put = read, put
        buttons, self.table = set_up_dialog(self, spec.label), QTableWidget(len(rows), len(columns))
        set_up_table(self.table, spec.label, padding=12)
        self.table.setItemDelegate(DecimalCells(self.table))
        self.table.setVerticalHeaderLabels(rows)
        self.table.setHorizontalHeaderLabels(columns)
        self.table.horizontalHeader().setMinimumSectionSize(110)
        self.table.verticalHeader().setMaximumWidth(220)
        self.table.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for down, line in enumerate(cells):
            for across, number in enumerate(line):
                item = QTableWidgetItem()
                item.setData(Qt.ItemDataRole.EditRole, None if number is None else float(number))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setToolTip(tip(f"{rows[down]}\n{columns[across]}"))
                if number is None:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                    item.setBackground(QColor(colours().window))
                self.table.setItem(down, across, item)
        self.problem = label(look="error", wrap=True)
        buttons.addButton(f"Use: {spec.unset}", QDialogButtonBox.ButtonRole.ResetRole).clicked.connect(
            lambda: self._finish(None)
        )
        self.setLayout(
            column(label(spec.help, wrap=True), self.table, self.problem, buttons, margins=16, spacing=12)
        )
        self.resize(580, 320)

    def accept(self) -> None:
        model = self.table.model()
        cells = [
            [model.index(down, across).data() for across in range(model.columnCount())]
            for down in range(model.rowCount())
        ]
        try:
            self._finish(self._read(cells))
        except InputError as error:
            self.problem.setText(str(error))

    def _finish(self, value: object) -> None:
        self._put(value)
        super().accept()

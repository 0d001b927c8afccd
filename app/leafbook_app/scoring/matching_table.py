"""Which column of the new rows stands for each predictor."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
)

from leafbook_app.widgets.basics import combo, set_choices, tip
from leafbook_app.widgets.tables import cell_alignment, set_up_table
from leafbook_app.widgets.theme import colours, icon
from leafbook_engine.analysis.new_rows import Matching

MISSING = "(treat as missing)"


class MatchingTable(QTableWidget):
    """A click or Space on a row lists the columns. A box in each row would be slow with thousands of them."""

    chosen = Signal(str, object)  # a predictor, and its column or None

    def __init__(self) -> None:
        super().__init__(0, 2)
        self.predictors: list[str] = []
        self.columns: list[str] = []
        self.matching: Matching = {}
        set_up_table(self, "Each predictor's column", padding=12)
        self.setHorizontalHeaderLabels(["The model needs", "Column of the new rows"])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(cell_alignment(False))
        self.verticalHeader().hide()
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.clicked.connect(self._offer_columns)
        self.chooser = combo("Column")  # only its list is ever seen
        self.chooser.setParent(self.viewport())
        self.chooser.hide()
        self.chooser.activated.connect(self._choose)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)

    def show_predictors(self, predictors: Sequence[str], columns: Sequence[str], matching: Matching) -> None:
        """Those that need attention come first, and then stay where they are."""
        self.predictors, self.columns = sorted(predictors, key=matching.__contains__), list(columns)
        self.setRowCount(0)
        self.setRowCount(len(predictors))
        self.show_matching(matching)

    def show_matching(self, matching: Matching) -> None:
        self.matching = matching
        for place, predictor in enumerate(self.predictors):
            name = QTableWidgetItem(predictor)
            name.setToolTip(tip(predictor))
            if predictor in matching:
                column = QTableWidgetItem(icon("check"), matching[predictor] or MISSING)
            elif not self.columns:
                column = QTableWidgetItem()
            else:
                column = QTableWidgetItem(icon("alert-outline", colours().error), "Choose…")
                column.setForeground(QColor(colours().error))
            column.setToolTip(
                column.text() and tip(f"{column.text()}\nClick, or press Space, to choose another column.")
            )
            self.setItem(place, 0, name)
            self.setItem(place, 1, column)

    def _offer_columns(self, index: QModelIndex) -> None:
        if not (self.columns and index.isValid()):
            return
        self.setCurrentIndex(index)
        free_first = sorted(self.columns, key=set(self.matching.values()).__contains__)
        choices = {None: MISSING} | {name: name for name in free_first}
        set_choices(self.chooser, choices, self.matching.get(self.predictors[index.row()], False))
        self.chooser.setGeometry(self.visualRect(index.siblingAtColumn(1)))
        self.chooser.showPopup()

    def _choose(self) -> None:
        self.chosen.emit(self.predictors[self.currentRow()], self.chooser.currentData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2, Qt.Key.Key_F4):
            self._offer_columns(self.currentIndex())
        else:
            super().keyPressEvent(event)

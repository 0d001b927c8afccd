"""Which column of the new rows stands for each predictor."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
)

from leafbook_app.widgets.basics import literal, tip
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
        predictor, menu = self.predictors[index.row()], QMenu(self)
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        menu.aboutToHide.connect(menu.deleteLater)
        free_first = sorted(self.columns, key=set(self.matching.values()).__contains__)
        for name in (None, *free_first):
            action = menu.addAction(literal(name or MISSING), partial(self.chosen.emit, predictor, name))
            action.setCheckable(True)
            if self.matching.get(predictor, False) == name:
                action.setChecked(True)
                menu.setActiveAction(action)
        cell = self.visualRect(index.siblingAtColumn(1))
        menu.setMinimumWidth(cell.width())
        menu.popup(self.viewport().mapToGlobal(cell.bottomLeft()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2, Qt.Key.Key_F4):
            self._offer_columns(self.currentIndex())
        else:
            super().keyPressEvent(event)

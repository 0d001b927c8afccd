"""The confusion matrix. A click on a cell asks for its rows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from leafbook_app.widgets.basics import tip
from leafbook_app.widgets.tables import set_up_table
from leafbook_app.widgets.theme import blend, colours
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.chart import CLASS_COLOURS
from leafbook_engine.core.wording import percent, rounded, visible_text

_ROWS_IN_VIEW = 6
_WIDEST_NAME = 96


class ConfusionTable(QTableWidget):
    def __init__(self, classes: list[str]) -> None:
        super().__init__(len(classes), len(classes))
        self._classes = classes
        set_up_table(self, "Confusion matrix", padding=10)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for place, name in enumerate(classes):
            for put, side in (
                (self.setHorizontalHeaderItem, "Predicted"),
                (self.setVerticalHeaderItem, "Actually"),
            ):
                heading = QTableWidgetItem(
                    self.fontMetrics().elidedText(
                        visible_text(name), Qt.TextElideMode.ElideRight, _WIDEST_NAME
                    )
                )
                heading.setToolTip(tip(f"{side} {name}"))
                put(place, heading)
            for predicted in range(len(classes)):
                cell = QTableWidgetItem()
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(place, predicted, cell)
        height = self.verticalHeader().defaultSectionSize()
        self.horizontalHeader().setMinimumSectionSize(56)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setFixedHeight(height)
        self.setFixedHeight(height * (min(len(classes), _ROWS_IN_VIEW) + 1) + (2 if len(classes) < 4 else 14))

    def show_cells(self, cells: Floats) -> None:
        theme = colours()
        for actual, name in enumerate(self._classes):
            total = cells[actual].sum()
            for predicted, count in enumerate(cells[actual]):
                if (cell := self.item(actual, predicted)) is None:
                    continue
                share = count / (total or 1)
                tint = theme.accent if actual == predicted else CLASS_COLOURS[1]
                cell.setText(rounded(count))
                cell.setBackground(QBrush(blend(theme.surface, tint, 0.45 * share)))
                text = (
                    f"{percent(share)} of the rows that are {name} are predicted {self._classes[predicted]}."
                )
                cell.setToolTip(tip(f"{text} Click to see them."))

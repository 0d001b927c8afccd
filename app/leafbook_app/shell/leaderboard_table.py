"""The table of Find best model's candidates."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from leafbook_app.widgets.basics import tip
from leafbook_app.widgets.tables import cell_alignment, set_up_table
from leafbook_app.widgets.theme import bold, colours
from leafbook_engine.reports.search_tables import NUMERIC_COLUMNS

_SETTINGS_COLUMN, _TEST_COLUMN = 1, 4
_EMPTY = "Each model that is tried will be listed here, the best first."


class LeaderboardTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[str]] = []
        set_up_table(self, "Leaderboard", padding=8)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, _EMPTY)

    def show_lines(self, lines: list[list[str]]) -> None:
        """The headings come first. Only the models that are kept have a test error, and they are bold."""
        self.lines = lines
        headings, *entries = lines or [[]]
        self.setColumnCount(len(headings))
        self.setRowCount(len(entries))
        for across, heading in enumerate(headings):
            self.setHorizontalHeaderItem(across, _cell(heading, across))
        for down, line in enumerate(entries):
            for across, text in enumerate(line):
                self.setItem(down, across, cell := _cell(text, across))
                if line[_TEST_COLUMN]:
                    cell.setFont(bold(self.font()))
        if headings:
            self.resizeColumnsToContents()
            self.horizontalHeader().setSectionResizeMode(_SETTINGS_COLUMN, QHeaderView.ResizeMode.Stretch)


def _cell(text: str, across: int) -> QTableWidgetItem:
    cell = QTableWidgetItem(text)
    cell.setTextAlignment(cell_alignment(across in NUMERIC_COLUMNS))
    if across == _SETTINGS_COLUMN:
        cell.setToolTip(tip(text))
    return cell

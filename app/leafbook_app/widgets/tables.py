"""What the small tables in dialogs and panels have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from leafbook_app.widgets.basics import styled


def set_up_table(table: QTableView, name: str, padding: int = 6) -> None:
    """Its rows are one line high, and Tab leaves it."""
    styled(table, "boxed").setAccessibleName(name)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setCornerButtonEnabled(False)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    table.verticalHeader().setHighlightSections(False)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + padding)


def cell_alignment(is_number: bool) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
